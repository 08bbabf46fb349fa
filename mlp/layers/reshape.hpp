// Between an image as one column and as a column for each pixel. Each way is a transposition, and is charged.
#pragma once

#include <dapsim/mlp/layers/image_layer.hpp>

namespace dapsim {

/// Takes a column as an image. In training it also crops and flips, if the pass asks for that.
class Unflatten final : public ImageLayer {
 public:
  explicit Unflatten(const ImageShape& image) : ImageLayer(image, image) {}

  AnyLayer as_variant() const override { return this; }
  std::string word() const override { return in().text(); }
  std::optional<ImageShape> image_after(const std::optional<ImageShape>& before) const override {
    Layer::image_after(before);  // NOLINT(bugprone-parent-virtual-call): like most layers, it takes no image
    return out();
  }
  void forward(const Pass& pass, const View& weights, const View& in, const MutableView& out,
               const std::optional<Function>& then) const override;
  void backward(const Pass& pass, const View& weights, const View& in, const View& error,
                const MutableView& in_error, const std::optional<Function>& then) const override;
};

class Flatten final : public ImageLayer {
 public:
  explicit Flatten(const ImageShape& image) : ImageLayer(image, image) {}

  AnyLayer as_variant() const override { return this; }
  std::string word() const override { return ""; }
  std::optional<ImageShape> image_after(const std::optional<ImageShape>& before) const override {
    ImageLayer::image_after(before);
    return std::nullopt;
  }
  void forward(const Pass& pass, const View& weights, const View& in, const MutableView& out,
               const std::optional<Function>& then) const override;
  void backward(const Pass& pass, const View& weights, const View& in, const View& error,
                const MutableView& in_error, const std::optional<Function>& then) const override;
};

}  // namespace dapsim
