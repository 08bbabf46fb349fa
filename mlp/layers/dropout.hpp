// In training, zeroes each unit at random and scales up the rest. Otherwise it changes nothing.
#pragma once

#include <dapsim/mlp/layers/same_size.hpp>

namespace dapsim {

class Dropout final : public SameSizeLayer {
 public:
  /// Throws InputError unless the share that is dropped is at least 0 and below 1.
  Dropout(Index units, float share);

  float share() const { return share_; }
  AnyLayer as_variant() const override { return this; }
  std::string word() const override;
  std::string describe() const override { return word(); }
  bool is_random() const override { return true; }
  std::optional<ImageShape> image_after(const std::optional<ImageShape>& before) const override {
    return before;
  }

 private:
  void outputs_of(const Pass& pass, View weights, View in, MutableView out) const override;
  void input_error(const Pass& pass, View weights, View /*in*/, View error,
                   MutableView in_error) const override {
    outputs_of(pass, weights, error, in_error);
  }

  float share_;
};

}  // namespace dapsim
