// What the layers that take an image share.
#pragma once

#include <dapsim/mlp/layers/layer.hpp>

namespace dapsim {

class ImageLayer : public Layer {
 public:
  ImageLayer(ImageShape in, ImageShape out) : in_(in), out_(out) {}

  const ImageShape& in() const { return in_; }
  const ImageShape& out() const { return out_; }
  Index inputs() const final { return in_.size(); }
  Index outputs() const final { return out_.size(); }
  std::string describe() const final { return word().empty() ? "flatten" : word(); }

  std::optional<ImageShape> image_after(const std::optional<ImageShape>& before) const override {
    if (before != in_) throw InputError("it takes an image of another shape");
    return out_;
  }

 private:
  ImageShape in_;
  ImageShape out_;
};

}  // namespace dapsim
