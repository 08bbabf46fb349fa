// Gathers a graph's operations, in order, into the layers of a Model.
#pragma once

#include <dapsim/io/onnx/tensor.hpp>
#include <dapsim/mlp/layers/convolution.hpp>
#include <dapsim/mlp/model.hpp>

namespace dapsim::onnx_io {

/// The bipolar sigmoid 2 / (1 + 2^-x) - 1 is tanh(x·ln 2 / 2), and is written so.
inline constexpr float bipolar_slope = fn::ln_2 / 2;

/// The column of the layer's weights for a filter's `i`th value in ONNX, which has them channel by channel.
inline Index filter_column(const Convolution& layer, Index i) {
  const Index taps = layer.window().taps();
  return i % taps * layer.in().channels + i / taps;
}

enum class Arithmetic : std::uint8_t { add, subtract, multiply, divide, max, min };

/// Arithmetic with constants waits until the next layer or activation shows what it is: the scaling of the
/// inputs, a part of the layer before it, or a layer of its own. Likewise the patterns are flattened, or
/// taken as images, only when a layer needs that.
class Chain {
 public:
  /// With `as_written`, for our own files, nothing is merged, so the Model is the one that was saved.
  Chain(Shape input, Index units, bool as_written)
      : input_(std::move(input)), units_(units), as_written_(as_written) {}

  /// The number of values that each pattern now has.
  Index units() const { return units_; }
  /// How many of them arithmetic can treat differently: in an image, only the channels.
  Index operands() const { return image_ ? image_->channels : units_; }
  const std::optional<ImageShape>& image() const { return image_; }
  Flow flow() const { return {steps_}; }
  /// Each pattern of a tensor of this shape. Throws InputError unless it is a batch of images.
  ImageShape image_in(const Shape& shape) const;

  /// For a layer that takes flat patterns.
  void add(std::shared_ptr<const Layer> layer, Matrix weights = {});
  WindowBudget& windows() { return windows_; }
  void add_on_image(const std::shared_ptr<const ImageLayer>& layer, Matrix weights = {});
  void flatten();
  void activate(Activation activation);
  /// `operands` has `operands()` values.
  void apply(Arithmetic operation, Reals operands);

  /// Identity, Dropout, Flatten and Reshape are layers only in our own files.
  bool as_written() const { return as_written_; }
  /// For a layer that takes flat patterns and images alike.
  void pass_through(std::shared_ptr<const Layer> layer);
  void unflatten(const ImageShape& image);

  Model finish() &&;

 private:
  struct Waiting {
    Arithmetic operation;
    Reals operands;
  };
  struct Stage {
    std::shared_ptr<const Layer> layer;
    Matrix weights;
    Activation activation = Activation::linear;
  };

  Scaling take_scaling(Index offset, Index factor);
  bool waits_at(Index position, Arithmetic operation) const;
  bool ends_linear() const { return !stages_.empty() && stages_.back().activation == Activation::linear; }
  bool can_fold() const;
  void require_place_for_arithmetic() const;
  void settle();
  void push(std::shared_ptr<const Layer> layer, Matrix weights = {});
  void start_with_image();

  Shape input_;
  Index units_;
  bool as_written_;
  std::optional<ImageShape> image_;
  Index steps_ = 0;
  WindowBudget windows_;
  std::vector<Waiting> waiting_;
  std::vector<Stage> stages_;
  Scaling input_scaling_;
  Matrix low_, high_;
};

}  // namespace dapsim::onnx_io
