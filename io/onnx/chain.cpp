#include <dapsim/io/onnx/chain.hpp>

#include <algorithm>
#include <cmath>

#include <dapsim/mlp/layers/affine.hpp>
#include <dapsim/mlp/layers/dense.hpp>
#include <dapsim/mlp/layers/identity.hpp>
#include <dapsim/mlp/layers/reshape.hpp>

namespace dapsim::onnx_io {
namespace {

/// y = slope·x + shift, in double so that a run of steps is rounded only once.
struct Line {
  double slope = 1;
  double shift = -0.0;  // the one number that leaves every bit of what it is added to

  void then(Arithmetic operation, double operand) {
    if (operation == Arithmetic::add || operation == Arithmetic::subtract) {
      shift += operation == Arithmetic::add ? operand : -operand;
      return;
    }
    const double factor = operation == Arithmetic::multiply ? operand : 1 / operand;
    slope *= factor;
    if (shift != 0) shift *= factor;
  }
};

/// Makes each row of weights, whose bias is last, give `lines` of what it gave.
void fold(std::span<const Line> lines, Matrix& weights) {
  for (Index col = 0; col < weights.cols(); ++col) {
    for (Index row = 0; row < weights.rows(); ++row) {
      const double scaled = lines[row].slope * weights(row, col);
      weights(row, col) = static_cast<float>(col + 1 == weights.cols() ? scaled + lines[row].shift : scaled);
    }
  }
}

Matrix affine_weights(std::span<const Line> lines) {
  Matrix weights(lines.size(), 2, Order::by_columns);
  for (Index unit = 0; unit < lines.size(); ++unit) {
    weights(unit, 0) = static_cast<float>(lines[unit].slope);
    weights(unit, 1) = static_cast<float>(lines[unit].shift);
  }
  return weights;
}

/// Empty if some line is flat and not zero, which (x - offset)·factor cannot be.
Scaling as_scaling(std::span<const Line> lines) {
  Scaling scaling{Matrix(lines.size(), 1), Matrix(lines.size(), 1)};
  for (Index unit = 0; unit < lines.size(); ++unit) {
    const auto [slope, shift] = lines[unit];
    scaling.offset(unit, 0) = shift == 0 ? 0 : static_cast<float>(-shift / slope);
    scaling.factor(unit, 0) = static_cast<float>(slope);
    if (!std::isfinite(scaling.offset(unit, 0))) return {};
  }
  return scaling;
}

Matrix column_of(const Reals& values) { return Matrix(View{values.data(), values.size(), 1, 1, 1}); }

ImageShape image_of(const Shape& batch) {
  return {static_cast<Index>(batch[1]), static_cast<Index>(batch[2]), static_cast<Index>(batch[3])};
}

void require_finite(const Matrix& matrix) {
  if (!std::ranges::all_of(matrix.values(), [](float value) { return std::isfinite(value); })) {
    refuse("its constants multiply out to a weight beyond a float's range");
  }
}

}  // namespace

ImageShape Chain::image_in(const Shape& shape) const {
  if (shape.size() != 4 || count_of(std::span(shape).subspan(1)) != units_) {
    refuse("its input has the shape {}, and only 2-D images are supported: [batch, channels, height, width]",
           shape_text(shape));
  }
  return image_of(shape);
}

void Chain::push(std::shared_ptr<const Layer> layer, Matrix weights) {
  settle();
  units_ = layer->outputs();
  image_ = layer->image_after(image_);
  stages_.push_back({std::move(layer), std::move(weights)});
}

void Chain::add(std::shared_ptr<const Layer> layer, Matrix weights) {
  flatten();
  push(std::move(layer), std::move(weights));
  ++steps_;
}

void Chain::add_on_image(const std::shared_ptr<const ImageLayer>& layer, Matrix weights) {
  if (image_ != layer->in()) unflatten(layer->in());
  push(layer, std::move(weights));
  ++steps_;
}

void Chain::pass_through(std::shared_ptr<const Layer> layer) {
  push(std::move(layer));
  ++steps_;
}

void Chain::flatten() {
  if (image_) push(std::make_shared<Flatten>(*image_));
}

void Chain::unflatten(const ImageShape& image) {
  flatten();
  push(std::make_shared<Unflatten>(image));
}

void Chain::activate(Activation activation) {
  if (activation == Activation::tanh && waits_at(waiting_.size() - 1, Arithmetic::multiply) &&
      waiting_.back().operands == Reals(operands(), bipolar_slope)) {
    waiting_.pop_back();
    activation = Activation::bipolar;
  }
  settle();
  if (activation == Activation::softmax) flatten();
  if (!ends_linear()) push(std::make_shared<Identity>(units_));
  stages_.back().activation = activation;
  ++steps_;
}

void Chain::apply(Arithmetic operation, Reals operands) {
  if (operation == Arithmetic::divide && std::ranges::count(operands, 0.0F) > 0) refuse("it divides by zero");
  if (operation == Arithmetic::max || operation == Arithmetic::min) {
    if (!as_written_ || steps_ != (operation == Arithmetic::max ? 0U : 1U))
      refuse("it is supported only as dapsim writes it, to bound the inputs");
    (operation == Arithmetic::max ? low_ : high_) = column_of(operands);
    ++steps_;
    return;
  }
  if (as_written_ && waits_at(waiting_.size() - 1, Arithmetic::add)) settle();  // Add ends an affine layer
  if (operation != Arithmetic::multiply || operands.front() != bipolar_slope) require_place_for_arithmetic();
  waiting_.push_back({operation, std::move(operands)});
  ++steps_;
}

bool Chain::can_fold() const {
  if (as_written_ || !ends_linear()) return false;
  const Layer* last = stages_.back().layer.get();
  return dynamic_cast<const Dense*>(last) != nullptr || dynamic_cast<const Convolution*>(last) != nullptr;
}

void Chain::require_place_for_arithmetic() const {
  if (image_ && !can_fold())
    refuse("arithmetic on an image is supported only before the first layer, or directly after a Conv");
}

bool Chain::waits_at(Index position, Arithmetic operation) const {
  return position < waiting_.size() && waiting_[position].operation == operation;
}

// The two steps are neighbours.
Scaling Chain::take_scaling(Index offset, Index factor) {
  Scaling scaling{column_of(waiting_[offset].operands), column_of(waiting_[factor].operands)};
  const auto first = waiting_.begin() + static_cast<std::ptrdiff_t>(std::min(offset, factor));
  waiting_.erase(first, first + 2);
  return scaling;
}

void Chain::settle() {
  const bool at_input = stages_.empty() && input_scaling_.empty();
  if (as_written_ && at_input && waits_at(0, Arithmetic::subtract) && waits_at(1, Arithmetic::multiply)) {
    input_scaling_ = take_scaling(0, 1);
  }
  if (waiting_.empty()) return;

  require_place_for_arithmetic();
  std::vector<Line> lines(operands());
  for (const Waiting& step : std::exchange(waiting_, {})) {
    for (Index unit = 0; unit < lines.size(); ++unit) lines[unit].then(step.operation, step.operands[unit]);
  }
  if (!as_written_ && at_input) {
    input_scaling_ = as_scaling(lines);
    if (!input_scaling_.empty()) return;
  }
  if (can_fold()) {
    fold(lines, stages_.back().weights);
  } else {
    stages_.push_back({std::make_shared<Affine>(units_), affine_weights(lines)});
  }
}

// A network knows its input's shape only from its first layer, and data files are checked against that.
void Chain::start_with_image() {
  const auto unflattens = [](const Stage& stage) {
    return dynamic_cast<const Unflatten*>(stage.layer.get()) != nullptr;
  };
  if (input_.size() != 4 || unflattens(stages_.front()) || std::ranges::none_of(stages_, unflattens)) return;
  const ImageShape image = image_of(input_);
  stages_.insert(stages_.begin(),
                 {{std::make_shared<Unflatten>(image), {}}, {std::make_shared<Flatten>(image), {}}});
}

Model Chain::finish() && {
  Model model;
  const Index last = waiting_.size() - 1;
  if (as_written_ && waits_at(last - 1, Arithmetic::divide) && waits_at(last, Arithmetic::add)) {
    model.target_scaling = take_scaling(last, last - 1);
  }
  settle();
  if (stages_.empty()) add(std::make_shared<Identity>(units_));
  flatten();
  start_with_image();
  require_finite(input_scaling_.factor);
  if (low_.rows() != high_.rows() || (low_.rows() > 0 && low_.rows() != input_scaling_.offset.rows()))
    refuse("the bounds on its inputs must come as a pair, before their scaling");
  model.input_scaling = std::move(input_scaling_);
  model.input_scaling.low = std::move(low_);
  model.input_scaling.high = std::move(high_);
  for (Stage& stage : stages_) {
    require_finite(stage.weights);
    model.network.add(std::move(stage.layer), stage.activation);
    model.weights.push_back(std::move(stage.weights));
  }
  return model;
}

}  // namespace dapsim::onnx_io
