#include <dapsim/kernels/emulator/shapes.hpp>

#include <fmt/format.h>

#include <dapsim/simulator/grid/elementwise.hpp>

namespace dapsim {
namespace {

struct Arity {
  Index inputs;
  Index outputs;
};

template <class... Functions>
constexpr auto arities_of(std::type_identity<std::variant<Functions...>> /*unused*/) {
  return std::array{Arity{input_count<Functions, Sheet>, output_count<Functions, Sheet>}...};
}

constexpr auto arities = arities_of(std::type_identity<Function>{});

void check_operand(View shape, View operand) {
  if (operand.spread) throw InputError("only a product can take a spread matrix");
  if ((operand.rows != shape.rows && operand.rows != 1) ||
      (operand.cols != shape.cols && operand.cols != 1)) {
    throw InputError(fmt::format("a {}x{} operand does not fit a {}x{} result", operand.rows, operand.cols,
                                 shape.rows, shape.cols));
  }
  if (operand.size() == shape.size() && operand.flipped != shape.flipped) {
    throw InputError("element-wise operands must lie alike on the grid: transpose the one that does not");
  }
}

}  // namespace

void check_result(std::string_view what, const View& input, const View& result, Index rows, Index cols) {
  if (input.empty() || result.empty()) throw InputError(fmt::format("{} cannot take an empty matrix", what));
  if (result.rows != rows || result.cols != cols) {
    throw InputError(
        fmt::format("{} gives a {}x{} result, not {}x{}", what, rows, cols, result.rows, result.cols));
  }
}

void check_product(View a, View b, View c, const Epilogue& epilogue) {
  if (a.cols != b.rows) {
    throw InputError(
        fmt::format("cannot multiply {}x{} by {}x{}: the first has {} columns, but the second has {} rows",
                    a.rows, a.cols, b.rows, b.cols, a.cols, b.rows));
  }
  check_result("this product", a, c, a.rows, b.cols);
  if (a.spread || (b.spread && b.flipped) || (c.spread && (c.flipped || !epilogue.operand.empty()))) {
    throw InputError(
        "only a product's second operand and its result can be spread, untransposed and with no operand in "
        "the epilogue");
  }
  if (!epilogue.bias.empty()) {
    check_result("adding a bias", c, epilogue.bias, c.rows, 1);
    check_operand(c, epilogue.bias);
  }
  if (!epilogue.then) return;
  const Arity arity = arities[epilogue.then->index()];
  if (arity.outputs != 1 || arity.inputs != (epilogue.operand.empty() ? 1U : 2U)) {
    throw InputError("an epilogue's function must take the product, and the operand if there is one");
  }
  if (arity.inputs == 2) {
    check_result("an epilogue", c, epilogue.operand, c.rows, c.cols);
    check_operand(c, epilogue.operand);
  }
}

void check_windows(const Gather& gather, View a, View result) {
  const Windows& windows = gather.windows;
  check_result("gathering windows", a, result,
               gather.taps == Taps::stacked ? checked_product(a.rows, windows.taps()) : a.rows, result.cols);
  if (a.cols % windows.sources() != 0 || checked_sum(gather.first, result.cols) >
                                             checked_product(a.cols / windows.sources(), windows.places())) {
    throw InputError(fmt::format("{} columns do not hold whole patterns of {} for these windows", a.cols,
                                 windows.sources()));
  }
}

void check_map(const Function& function, std::span<const MutableView> outputs, std::span<const View> inputs) {
  const Arity arity = arities[function.index()];
  if (inputs.size() != arity.inputs || outputs.size() != arity.outputs) {
    throw InputError(fmt::format("this function has {} inputs and {} outputs, not {} and {}", arity.inputs,
                                 arity.outputs, inputs.size(), outputs.size()));
  }
  for (const View output : outputs) {
    check_result("this map", output, output, outputs[0].rows, outputs[0].cols);
    check_operand(outputs[0], output);
  }
  for (const View input : inputs) check_operand(outputs[0], input);
}

}  // namespace dapsim
