// A layer that changes nothing. It carries an activation that follows no other layer.
#pragma once

#include <dapsim/mlp/layers/same_size.hpp>

namespace dapsim {

class Identity final : public SameSizeLayer {
 public:
  using SameSizeLayer::SameSizeLayer;

  AnyLayer as_variant() const override { return this; }
  std::string describe() const override { return "identity"; }
  std::optional<ImageShape> image_after(const std::optional<ImageShape>& before) const override {
    return before;
  }

 private:
  void outputs_of(const Pass& pass, View /*weights*/, View in, MutableView out) const override {
    pass.emulator.map(fn::Copy{}, {out}, {in});
  }

  void input_error(const Pass& pass, View /*weights*/, View /*in*/, View error,
                   MutableView in_error) const override {
    pass.emulator.map(fn::Copy{}, {in_error}, {error});
  }
};

}  // namespace dapsim
