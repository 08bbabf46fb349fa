// The seam between kernels and engines. A backend finds the values that a kernel would have computed,
// with the same roundings in the same order. It charges nothing and checks no shapes.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include <dapsim/kernels/functions/function.hpp>
#include <dapsim/kernels/gather.hpp>
#include <dapsim/kernels/reduction.hpp>

namespace dapsim {

/// What follows a product: c = then(c + bias, operand). Each part is optional.
struct Epilogue {
  View bias{};  ///< one column
  std::optional<Function> then{};
  View operand{};
};

class Backend {
 public:
  virtual ~Backend() = default;

  /// How many independent tasks it would like at once, and the running of them.
  virtual Index most_tasks() const = 0;
  virtual void side_by_side(Index tasks, const std::function<void(Index)>& task) = 0;
  /// The value of a 1x1 matrix.
  virtual float read(const View& value) { return value(0, 0); }

  /// Term k goes to running sum k mod `partial_sums`, and those combine by recursive doubling.
  virtual void multiply(const View& a, const View& b, const MutableView& c, Index partial_sums,
                        const Epilogue& epilogue) = 0;
  virtual void map(const Function& function, std::span<const MutableView> outputs,
                   std::span<const View> inputs) = 0;
  virtual void reduce_rows(Reduction reduction, View a, MutableView result) = 0;
  virtual void gather_columns(View a, std::span<const Index> picks, MutableView result) = 0;
  virtual void gather_windows(const Gather& gather, Range used, View a, MutableView result) = 0;
};

}  // namespace dapsim
