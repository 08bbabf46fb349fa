#include <dapsim/mlp/score.hpp>

#include <cmath>

namespace dapsim {

Index class_of(View outputs, Index pattern, float threshold) {
  if (outputs.rows == 1) return outputs(0, pattern) > threshold ? 1 : 0;
  Index best = 0;
  float largest = outputs(0, pattern);
  for (Index row = 1; row < outputs.rows; ++row) {
    best = outputs(row, pattern) > largest ? row : best;
    largest = std::max(largest, outputs(row, pattern));
  }
  return best;
}

float net_input_at_half(Activation activation) {
  switch (activation) {
    case Activation::sigmoid:
      return 0;
    case Activation::bipolar:
      return std::log2(3.0F);
    case Activation::tanh:
      return std::atanh(0.5F);
    default:
      return 0.5F;
  }
}

Index count_right(View outputs, View targets, float threshold) {
  Index right = 0;
  for (Index pattern = 0; pattern < outputs.cols; ++pattern) {
    right += class_of(outputs, pattern, threshold) == class_of(targets, pattern) ? 1 : 0;
  }
  return right;
}

double accuracy(View outputs, View targets, float threshold) {
  return static_cast<double>(count_right(outputs, targets, threshold)) / static_cast<double>(outputs.cols);
}

double root_mean_square_error(View outputs, View targets) {
  double squares = 0;
  for (Index pattern = 0; pattern < outputs.cols; ++pattern) {
    for (Index row = 0; row < outputs.rows; ++row)
      squares += std::pow(double{outputs(row, pattern)} - targets(row, pattern), 2);
  }
  return std::sqrt(squares / static_cast<double>(outputs.size()));
}

Confusion confusion(View outputs, View targets) {
  Confusion counts;
  for (Index pattern = 0; pattern < outputs.cols; ++pattern)
    ++counts[{class_of(targets, pattern), class_of(outputs, pattern)}];
  return counts;
}

}  // namespace dapsim
