// The host never changes the answer: every engine, instruction set and thread count agrees with `step`.
#include <dapsim/kernels/emulator/activation.hpp>
#include <dapsim/kernels/emulator/blocks.hpp>
#include <dapsim/kernels/engines/gpu/gpu.hpp>

#include "kernels/engines.hpp"

namespace dapsim::test {
namespace {

/// Builds its operands from the dice, runs a kernel, and returns all the memory that it may have written.
using Program = std::function<Bundle(Emulator&, Dice&)>;

/// Each runs in both formats, if it has both.
using Rivals = std::vector<EmulatorOptions>;

Rivals on_one_thread() {
  Rivals rivals{{.engine = Engine::count}, {.engine = Engine::bit}};
  for (const Isa isa : processors_isas()) {
    if (isa != host::best_isa()) rivals.push_back({.engine = Engine::step, .isa = isa});
    rivals.push_back({.threads = 1, .isa = isa});
  }
  return rivals;
}

Rivals on_threads() {
  Rivals rivals{{.engine = Engine::count}};
  for (const Isa isa : processors_isas()) {
    for (Index threads = 1; threads <= 3; ++threads) rivals.push_back({.threads = threads, .isa = isa});
  }
  return rivals;
}

/// For a kernel with no fused form, `fast` runs the very code of `step`, so the last such rival is enough.
Rivals distinct_for(Kernel kernel, Rivals rivals) {
  if (partial_sums_of(kernel, 2)) return rivals;
  const EmulatorOptions last = rivals.back();
  std::erase_if(rivals, [](const EmulatorOptions& rival) { return rival.engine == Engine::fast; });
  rivals.push_back(last);
  return rivals;
}

void expect_agreement(Index side, Index seed, const Rivals& rivals, const Program& program) {
  Machine machine = unfitted(side);
  machine.fitted.activation_overhead = 1000;
  const auto run = [&](const EmulatorOptions& options) {
    Emulator emulator(machine, options);
    Dice dice(seed);
    const Bundle written = program(emulator, dice);
    EXPECT_EQ(emulator.grid().meter().elapsed(), emulator.ledger().cycles());
    return std::pair{written, emulator.ledger()};
  };
  for (const Format format : every<Format>) {
    const auto [values, ledger] = run({.format = format, .engine = Engine::step});
    for (EmulatorOptions rival : rivals) {
      if (rival.engine == Engine::bit && format != Format::real24) continue;
      rival.format = format;
      SCOPED_TRACE(testing::Message()
                   << "seed " << seed << ", side " << side << ", " << name_of(format) << ' '
                   << name_of(rival.engine) << ' ' << name_of(rival.isa) << ", threads " << rival.threads);
      const auto [its_values, its_ledger] = run(rival);
      ASSERT_EQ(its_ledger, ledger);
      if (rival.engine != Engine::count) {
        ASSERT_EQ(its_values, values);
      }
    }
  }
}

/// Small cases, on each side from 2 to 64 in turn.
void expect_agreement_on_small(Index cases, const Program& program, const Rivals& rivals = on_one_thread()) {
  for (Index seed = 0; seed < cases && !testing::Test::HasFailure(); ++seed) {
    expect_agreement(Index{2} << seed % 6, seed, rivals, program);
  }
}

/// One case that is large enough to be split among threads, in several layouts.
void expect_agreement_on_large(Index layouts, const Program& program, const Rivals& rivals = on_threads()) {
  for (Index seed = 0; seed < layouts && !testing::Test::HasFailure(); ++seed) {
    expect_agreement(seed % 2 == 0 ? 32 : 16, seed, rivals, program);
  }
}

/// Often 1, or beside a multiple of the side.
Index awkward_size(Emulator& emulator, Dice& dice) {
  const Index side = emulator.machine().side;
  return dice.one_of(
      std::array{Index{1}, dice.between(side - 1, side + 1), dice.between(1, 70), dice.between(1, 20)});
}

Bundle product(Emulator& emulator, Dice& dice, Kernel kernel, Index m, Index k, Index n,
               std::span<const Sample> epilogues = function_samples) {
  const Operand a(dice, dice.matrix(m, k));
  const Operand b(dice, dice.matrix(k, n));
  const Operand c(dice, dice.matrix(m, n));
  const Operand bias(dice, dice.matrix(m, 1), c.view().flipped);
  const Operand operand(dice, dice.matrix(m, n, 1, 2), c.view().flipped);
  Epilogue epilogue;
  if (dice.between(0, 3) > 0) epilogue.bias = bias.view();
  const Sample sample = dice.one_of(epilogues);
  if (sample.inputs <= 2 && !sample.needs_positive) {
    epilogue.then = sample.function;
    if (sample.inputs == 2) epilogue.operand = operand.view();
  }
  emulator.multiply(kernel, a.view(), b.view(), c.view(), epilogue);
  return {c.storage()};
}

class EachProduct : public testing::TestWithParam<Kernel> {};

INSTANTIATE_TEST_SUITE_P(Engines, EachProduct, testing::ValuesIn(every<Kernel>), [](const auto& test) {
  return std::string(test.param == Kernel::matrix_vector ? "matrix_vector" : name_of(test.param));
});

TEST_P(EachProduct, AgreesForAnyShapeLayoutAndEpilogue) {
  const auto program = [](Emulator& emulator, Dice& dice) {
    const Index m = awkward_size(emulator, dice);
    const Index k = awkward_size(emulator, dice);
    return product(emulator, dice, GetParam(), m, k,
                   GetParam() == Kernel::matrix_vector ? 1 : awkward_size(emulator, dice));
  };
  expect_agreement_on_small(300, program, distinct_for(GetParam(), on_one_thread()));
}

// On a side of 2, `inner` takes runs of 2,048 and `blocked` squares of 64.
TEST_P(EachProduct, AgreesWhenItSumsInRuns) {
  for (Index seed = 0; seed < 12 && !HasFailure(); ++seed) {
    const Rivals rivals = distinct_for(GetParam(), seed == 0 ? on_threads() : on_one_thread());
    expect_agreement(seed % 3 == 2 ? 8 : 2, seed, rivals, [&](Emulator& emulator, Dice& dice) {
      const Index m = seed == 0 ? 65 : dice.between(1, 5);
      const Index k = dice.one_of(std::array{Index{2049}, Index{4096}, dice.between(1025, 9000)});
      return product(emulator, dice, GetParam(), m, k,
                     GetParam() == Kernel::matrix_vector ? 1 : dice.between(1, 5));
    });
  }
}

TEST(TheScalarKernel, AgreesWhenItSumsSpreadMatricesInRuns) {
  expect_agreement(2, 1, on_one_thread(), [](Emulator& emulator, Dice& dice) -> Bundle {
    const Matrix b = dice.matrix(2100, 7);
    const Matrix bias = dice.matrix(3, 1);
    Matrix c(3, 7);
    emulator.multiply(Kernel::scalar, dice.matrix(3, 2100), b.view().as_spread(), c.view().as_spread(),
                      {.bias = bias, .then = fn::Sigmoid{}});
    return {c};
  });
}

// The fused product works in pieces 512 deep, 256 wide at that depth, and 48 high.
TEST_P(EachProduct, AgreesAcrossCacheBlocksAndThreads) {
  using Shapes = std::vector<std::array<Index, 3>>;
  const Shapes shapes =
      GetParam() == Kernel::matrix_vector
          ? Shapes{{790, 1030, 1}, {2, 70'000, 1}}
          : Shapes{{50, 530, 270}, {270, 530, 50}, {192, 40, 192}, {2, 1100, 400}, {400, 1100, 2}};
  for (const auto& shape : shapes) {
    SCOPED_TRACE(testing::PrintToString(shape));
    const auto program = [&](Emulator& emulator, Dice& dice) {
      dice = Dice(dice.between(0, 1000) + shape[0]);  // other layouts for each shape
      return product(emulator, dice, GetParam(), shape[0], shape[1], shape[2]);
    };
    expect_agreement_on_large(4, program, distinct_for(GetParam(), on_threads()));
  }
}

Bundle windowed(Emulator& emulator, Dice& dice) {
  const auto [sources, taps, places, patterns] =
      std::array{dice.between(1, 9), dice.between(1, 5), dice.between(1, 9), dice.between(1, 5)};
  std::vector<std::uint32_t> picks(taps * places);
  for (Index i = 0; i < picks.size(); ++i) {
    picks[i] = dice.between(0, 3) == 0 ? Windows::padding
                                       : static_cast<std::uint32_t>((i + dice.between(0, 1)) % sources);
  }
  const Windows windows(sources, places, taps,
                        [&, each = taps](Index place, Index tap) { return picks[place * each + tap]; });
  const Gather gather{windows, static_cast<Taps>(dice.between(0, 2)), dice.between(0, places * patterns - 1),
                      dice.flip() ? 0 : -0.3F};
  const Operand a(dice, dice.matrix(awkward_size(emulator, dice), sources * patterns));
  const Operand result(dice, dice.matrix(a.view().rows * (gather.taps == Taps::stacked ? taps : 1),
                                         dice.between(1, places * patterns - gather.first)));
  emulator.gather_windows(gather, a.view(), result.view());
  return {result.storage()};
}

TEST(Windows, AgreeForAnyPicksAndLayout) { expect_agreement_on_small(300, windowed); }

TEST(Windows, AgreeWhenTheyAreSummedInRuns) {
  expect_agreement_on_small(3, [](Emulator& emulator, Dice& dice) -> Bundle {
    const Windows windows(50, 3, dice.between(1025, 4000),
                          [](Index place, Index tap) { return (place + tap) % 53; });
    const Operand a(dice, dice.matrix(5, 100));
    const Operand result(dice, dice.matrix(5, 5));
    emulator.gather_windows({windows, Taps::summed, 1, -0.3F}, a.view(), result.view());
    return {result.storage()};
  });
}

/// Some inputs are broadcast, and sometimes the first is also the first output.
Bundle mapped(Emulator& emulator, Dice& dice, const Sample& sample, Index rows, Index cols) {
  const bool flipped = dice.flip();
  std::vector<Operand> results;
  std::vector<Operand> operands;
  std::vector<MutableView> outputs(sample.outputs);
  std::vector<View> inputs;
  const auto draw = [&](Index height, Index width) {
    return dice.matrix(height, width, sample.needs_positive ? 0.001F : -9, 9);
  };
  for (MutableView& output : outputs) output = results.emplace_back(dice, draw(rows, cols), flipped).view();
  if (dice.flip()) inputs.push_back(outputs[0]);
  while (inputs.size() < sample.inputs) {
    const Index height = dice.between(0, 3) == 0 ? 1 : rows;
    const Index width = dice.between(0, 3) == 0 ? 1 : cols;
    inputs.push_back(operands.emplace_back(dice, draw(height, width), flipped).view());
  }
  map_any(emulator, sample.function, outputs, inputs);
  Bundle written;
  for (const Operand& result : results) written.push_back(result.storage());
  return written;
}

TEST(Engines, AgreeOnEveryFunctionForAnyShapeAndLayout) {
  for (const Sample& sample : function_samples) {
    SCOPED_TRACE(testing::Message() << "function " << sample.function.index());
    expect_agreement_on_small(30, [&](Emulator& emulator, Dice& dice) {
      const Index rows = awkward_size(emulator, dice);
      return mapped(emulator, dice, sample, rows, awkward_size(emulator, dice));
    });
  }
}

TEST(Engines, AgreeOnMapsThatThreadsSplit) {
  expect_agreement_on_large(40, [](Emulator& emulator, Dice& dice) {
    const Index rows = dice.one_of(std::array<Index, 5>{1, 23, 170, 1200, 26'000});
    return mapped(emulator, dice, dice.one_of(function_samples), rows, 26'000 / rows);
  });
}

TEST(Engines, AgreeOnAParameterTooSmallForTheFormat) {
  expect_agreement_on_small(1, [](Emulator& emulator, Dice&) {
    Matrix x{{1e30F}};
    emulator.map(fn::Times{0x1.FFFFFCp-127F}, {x}, {x});
    return Bundle{x};
  });
}

Bundle reduced(Emulator& emulator, Dice& dice, Index rows, Index cols) {
  // All of one sign, a row would show padding that took part in its maximum or minimum.
  const float low = dice.one_of(std::array{-3.0F, -1.0F, 1.0F});
  const Operand a(dice, dice.matrix(rows, cols, low, low + 2));
  Bundle written;
  for (const Reduction reduction : {Reduction::sum, Reduction::max, Reduction::min}) {
    const Operand column(dice, Matrix(rows, 1));
    const Operand row(dice, Matrix(1, cols));
    emulator.reduce_rows(reduction, a.view(), column.view());
    emulator.reduce_columns(reduction, a.view(), row.view());
    written.insert(written.end(), {column.storage(), row.storage()});
  }
  return written;
}

Bundle gathered(Emulator& emulator, Dice& dice, Index rows, Index cols) {
  const Operand a(dice, dice.matrix(rows, cols));
  std::vector<Index> picks(cols + dice.between(0, 3));
  for (Index& pick : picks) pick = dice.between(0, cols - 1);
  const Operand result(dice, Matrix(rows, picks.size()));
  emulator.gather_columns(a.view(), picks, result.view());
  return {result.storage()};
}

/// For kernels that take one matrix of any shape.
void expect_agreement_at_any_size(const std::function<Bundle(Emulator&, Dice&, Index, Index)>& kernel) {
  expect_agreement_on_small(120, [&](Emulator& emulator, Dice& dice) {
    const Index rows = awkward_size(emulator, dice);
    return kernel(emulator, dice, rows, awkward_size(emulator, dice));
  });
  expect_agreement_on_large(10, [&](Emulator& emulator, Dice& dice) {
    const Index rows = dice.one_of(std::array<Index, 3>{7, 230, 3000});
    return kernel(emulator, dice, rows, 52'000 / rows);
  });
}

TEST(Engines, AgreeOnReductions) { expect_agreement_at_any_size(reduced); }

TEST(Engines, AgreeOnGathers) { expect_agreement_at_any_size(gathered); }

TEST(Engines, AgreeOnEveryActivationBothWays) {
  expect_agreement_on_small(24, [](Emulator& emulator, Dice& dice) {
    const Index rows = awkward_size(emulator, dice);
    const Index cols = awkward_size(emulator, dice);
    Bundle written;
    for (const Activation activation : every<Activation>) {
      const Operand y(dice, dice.matrix(rows, cols, -100, 100), false);
      const Operand error(dice, dice.matrix(rows, cols), false);
      activate(emulator, activation, y.view(), y.view());
      activate_backward(emulator, activation, y.view(), error.view());
      written.insert(written.end(), {y.storage(), error.storage()});
    }
    return written;
  });
}

TEST(Engines, AgreeOnDotProducts) {
  expect_agreement_on_small(24, [](Emulator& emulator, Dice& dice) {
    const Index rows = awkward_size(emulator, dice);
    const Bundle a{dice.matrix(rows, 37), Matrix(), dice.matrix(3, rows)};
    const Bundle b{dice.matrix(rows, 37), Matrix(), dice.matrix(3, rows)};
    return Bundle{Matrix{{dot(emulator, a, b)}}};
  });
}

TEST(Engines, AgreeOnSumsOverAnyNumberOfBlocksRunAfterRun) {
  for (Index patterns = 1; patterns < 70; patterns += 3) {
    expect_agreement(4, patterns, on_threads(), [&](Emulator& emulator, Dice& dice) {
      BlockSum sum;
      Counted counted;
      Bundle written;
      for (const Index count : {patterns, patterns + 9, patterns}) {
        const Matrix values = dice.matrix(5, count);
        Bundle total{Matrix(5, 1)};
        emulator.run(counted, count, [&] {
          sum.run(emulator, {count, 4}, total, [&](Emulator& worker, Block block, Bundle& part) {
            worker.reduce_rows(Reduction::sum, block.of(values.view()), part[0]);
          });
        });
        written.push_back(total[0]);
      }
      return written;
    });
  }
}

/// A device compiles a program for each function, format and order of summation, which takes far longer than
/// running it. So these tests choose a few of those, and draw shapes, layouts and values as the others do.
class TheGpuEngine : public testing::Test {
 protected:
  void SetUp() override {
    try {
      gpu::choose_device("");
    } catch (const InputError& error) {
      GTEST_SKIP() << error.what();
    }
  }

  template <class... Functions>
  static std::vector<Sample> samples_of() {
    return {function_samples[Function(Functions{}).index()]...};
  }

  const Rivals device{{.engine = Engine::gpu}};
};

TEST_F(TheGpuEngine, AgreesOnProductsOfAnyShapeAndLayout) {
  const auto program = [](Emulator& emulator, Dice& dice) {
    const Kernel kernel = dice.one_of(std::array{Kernel::outer, Kernel::blocked, Kernel::scalar});
    const Index m = awkward_size(emulator, dice);
    const Index k =
        dice.between(0, 9) == 0 && m < 4 ? dice.between(1025, 4000) : awkward_size(emulator, dice);
    return product(emulator, dice, kernel, m, k, awkward_size(emulator, dice), samples_of<fn::Add>());
  };
  expect_agreement_on_small(120, program, device);
}

// Its tiles are larger from a side of 128, and again from 256.
TEST_F(TheGpuEngine, AgreesOnLargeProducts) {
  const auto program = [](Emulator& emulator, Dice& dice) {
    const Index least = 4096 / emulator.machine().side;
    const auto [m, k, n] =
        std::array{least + dice.between(0, 9), dice.between(1, 40), least + dice.between(0, 9)};
    return product(emulator, dice, Kernel::outer, m, k, n, samples_of<fn::Copy>());
  };
  expect_agreement_on_large(8, program, device);
}

// The side of the grid is part of the program.
TEST_F(TheGpuEngine, AgreesOnProductsWithPartialSums) {
  for (Index seed = 0; seed < 60 && !HasFailure(); ++seed) {
    expect_agreement(8, seed, device, [](Emulator& emulator, Dice& dice) {
      const Index m = awkward_size(emulator, dice);
      const Index k = awkward_size(emulator, dice);
      const Index n = awkward_size(emulator, dice);
      return product(emulator, dice, n == 1 ? Kernel::matrix_vector : Kernel::inner, m, k, n,
                     samples_of<fn::Copy>());
    });
  }
}

TEST_F(TheGpuEngine, AgreesOnMapsOfAnyShapeAndLayout) {
  for (const Sample& sample : samples_of<fn::Add, fn::SigmoidCrossEntropy, fn::Adam, fn::Rprop>()) {
    SCOPED_TRACE(testing::Message() << "function " << sample.function.index());
    const auto program = [&](Emulator& emulator, Dice& dice) {
      const Index rows = awkward_size(emulator, dice);
      return mapped(emulator, dice, sample, rows, awkward_size(emulator, dice));
    };
    expect_agreement_on_small(30, program, device);
  }
}

TEST_F(TheGpuEngine, AgreesOnReductionsGathersAndWindows) {
  for (const auto kernel : {reduced, gathered}) {
    const auto program = [&](Emulator& emulator, Dice& dice) {
      const Index rows = awkward_size(emulator, dice);
      return kernel(emulator, dice, rows, awkward_size(emulator, dice));
    };
    expect_agreement_on_small(60, program, device);
  }
  expect_agreement_on_small(120, windowed, device);
}

}  // namespace
}  // namespace dapsim::test
