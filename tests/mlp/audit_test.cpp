// An audit of whole runs: nothing reaches the grid for free, and nothing is held that was not reported.
#include <bit>
#include <numeric>
#include <unordered_map>

#include <fmt/format.h>

#include <dapsim/mlp/defaults.hpp>
#include <dapsim/mlp/training.hpp>

#include "support/grids.hpp"

namespace dapsim::test {
namespace {

/// Follows each value by its address on the host, from its arrival in the array to the last time it is read.
class Auditor : public Tracer {
 public:
  void did(const Event& event) override { addressed(event); }
  void addressed(const Event& event) override {
    event.result != nullptr ? read(event.part) : arrive(event.part);
  }
  void transferred(View matrix) override { arrive(matrix); }
  void charged(Primitive /*primitive*/, Cycles /*cycles*/) override {}
  void noted(std::string_view /*pseudo_code*/) override {}
  void labelled(std::string_view /*name*/, View /*matrix*/, Index /*number*/) override {}

  /// Reads of values that were never transferred or made there, or that the host has changed since.
  Index smuggled() const { return smuggled_; }

  /// The most values that were in the array, and still to be read, at any one time.
  Index most_held() {
    for (const auto& [address, stay] : stays_) close(stay);
    std::partial_sum(changes_.begin(), changes_.end(), changes_.begin());
    return static_cast<Index>(std::ranges::max(changes_));
  }

 private:
  struct Stay {
    std::uint32_t bits = 0;
    Index arrived = 0;
    Index last_read = 0;
  };

  void close(const Stay& stay) {
    ++changes_[stay.arrived];
    --changes_[std::max(stay.arrived, stay.last_read)];
  }

  void for_each_value(View part, const auto& visit) {
    changes_.push_back(0);
    for (Index i = 0; i < part.size(); ++i) {
      const float& value = part(i / part.cols, i % part.cols);
      visit(&value, std::bit_cast<std::uint32_t>(value), changes_.size() - 1);
    }
  }

  void arrive(View part) {
    for_each_value(part, [&](const float* address, std::uint32_t bits, Index now) {
      close(std::exchange(stays_[address], {bits, now, now}));
    });
  }

  void read(View part) {
    for_each_value(part, [&](const float* address, std::uint32_t bits, Index now) {
      const auto stay = stays_.find(address);
      if (stay != stays_.end() && stay->second.bits == bits) {
        stay->second.last_read = now;
      } else {
        ++smuggled_;
      }
    });
  }

  std::unordered_map<const float*, Stay> stays_;
  std::vector<std::int64_t> changes_{0};
  Index smuggled_ = 0;
};

/// Runs `work` under an auditor, and checks the ledger that it returns.
void audit(const Machine& machine, const std::function<Ledger(const EmulatorOptions&)>& work) {
  Auditor auditor;
  const Ledger ledger = work({.engine = Engine::step, .threads = 1, .tracer = &auditor});
  EXPECT_EQ(auditor.smuggled(), 0U);
  EXPECT_LE(auditor.most_held() * bits_of(Format::real24), ledger.peak_bits_per_pe * machine.pes());
  EXPECT_LE(ledger.peak_bits_per_pe, machine.memory_bits_per_pe);
}

TEST(TheAuditor, CatchesAValueThatWasNotTransferredOrThatTheHostChanged) {
  Auditor auditor;
  Emulator emulator(unfitted(), {.engine = Engine::step, .tracer = &auditor});
  Matrix a{{1, 2}, {3, 4}};
  Matrix b(2, 2);
  emulator.map(fn::Copy{}, {b}, {a});
  EXPECT_EQ(auditor.smuggled(), 4U);
  transfer(emulator.grid(), a.view());
  a(0, 0) = 5;
  emulator.map(fn::Add{}, {b}, {a, b});
  EXPECT_EQ(auditor.smuggled(), 5U);
  EXPECT_EQ(auditor.most_held(), 7U);
}

struct AuditedJob {
  Machine machine = unfitted(8);
  Model model;
  Checkpoint checkpoint;
  Dataset data;
  RunOptions options{.epochs = 1};
};

/// Its sizes are mostly whole sheets, so that little padding can hide what the memory leaves out.
AuditedJob random_job(Dice& dice) {
  AuditedJob job;
  const bool classes = dice.flip();
  const char* net = dice.one_of(std::array{"8:8", "8:8:8", "16:8:dropout0.5:8", "7:3:2", "70:2",
                                           "2x3x3:conv2k2:maxpool2s1:8", "4x4:avgpool2:8"});
  job.model.network =
      parse_network(net, Activation::tanh, classes ? Activation::softmax : Activation::linear);
  const Network& network = job.model.network;
  const Index patterns = network.has_images() ? 40 : dice.between(300, 1200);
  job.data = {dice.matrix(network.inputs(), patterns), dice.matrix(network.outputs(), patterns, 0, 1), {}};
  if (classes) job.data.classes.resize(network.outputs());
  if (dice.flip()) job.data.inputs(1, 3) = 999;
  if (dice.flip()) {
    for (Index pattern = 0; pattern < patterns; ++pattern) {
      job.data.inputs(0, pattern) += 2000;
      if (!classes) job.data.targets(0, pattern) += 2000;
    }
  }
  Recipe& recipe = job.checkpoint.recipe;
  recipe = default_recipe(dice.one_of(every<Optimiser>), dice.one_of(std::array<Index, 3>{whole_set, 32, 37}),
                          classes ? Loss::cross_entropy : Loss::squared, network, patterns);
  recipe.kernel = dice.one_of(std::span(every<Kernel>).first(index_of(Kernel::matrix_vector)));
  recipe.augmentation.flip = network.has_images() && dice.flip();
  job.checkpoint.validation_share = dice.flip() ? 0.5 : 0;
  job.checkpoint.patience = dice.between(0, 1) * 5;
  job.options.scale = job.data.inputs(0, 0) > 1 || dice.flip();
  job.options.starts = dice.between(1, 2);

  // Often there is too little memory for all the patterns.
  const auto plan = [&](const Machine& machine) {
    return plan_training(Emulator(machine), network, recipe, {patterns, 0, true});
  };
  Machine tight = job.machine;
  tight.memory_bits_per_pe = 4000;
  while (!plan(tight).fits()) tight.memory_bits_per_pe += 1000;
  if (dice.between(0, 3) > 0) job.machine.memory_bits_per_pe = tight.memory_bits_per_pe + 1500;
  return job;
}

class AnyRun : public testing::TestWithParam<std::uint64_t> {};

TEST_P(AnyRun, PaysForEveryValueThatReachesTheGridAndReportsAllThatItHolds) {
  Dice dice(GetParam());
  for (int trial = 0; trial < 6; ++trial) {
    AuditedJob job = random_job(dice);
    const Recipe recipe = job.checkpoint.recipe;
    SCOPED_TRACE(fmt::format("{}: {} by {}, {}, batch {}", trial, job.model.network.describe(),
                             name_of(recipe.optimiser), name_of(recipe.kernel), recipe.batch));
    for (const char* stage : {"new", "resumed"}) {
      SCOPED_TRACE(stage);
      audit(job.machine, [&](const EmulatorOptions& options) {
        TrainingResult result = train(job.machine, options, job.model, job.checkpoint, job.data, job.options);
        job.model = std::move(result.model);
        job.checkpoint = std::move(result.checkpoint);
        return result.ledger;
      });
      job.options.starts = 1;
    }
    audit(job.machine, [&](const EmulatorOptions& options) {
      Emulator emulator(job.machine, options);
      predict(emulator, job.model, job.data.inputs, recipe.kernel);
      return emulator.ledger();
    });
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, AnyRun, testing::Range<std::uint64_t>(1, 7));

TEST(TheStepsOfARun, CostWhatPriceSaysAndTheRestIsNamed) {
  Dice dice(1);
  const Model model{{}, parse_network("40:20:10"), {}, {}, {}};
  const Dataset data{dice.matrix(40, 1024), dice.matrix(10, 1024, 0, 1), {}};
  for (const Index batch : {1024U, 128U, 1U}) {
    const Recipe recipe{.optimiser = Optimiser::backprop, .batch = batch, .learning_rate = 0.1F};
    const Ledger ledger = train(unfitted(), {}, model, {recipe}, data, {.epochs = 2}).ledger;
    const auto phases = by_phase(ledger);
    EXPECT_EQ(
        phases[Phase::steps],
        price(unfitted(), {}, model.network, {PassKind::train, batch}).ledger.cycles() * (2048 / batch));
    EXPECT_EQ(std::accumulate(phases.items.begin(), phases.items.end(), Cycles()), ledger.cycles());
  }
}

}  // namespace
}  // namespace dapsim::test
