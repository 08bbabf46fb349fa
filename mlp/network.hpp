// The structure of a network. Its weights are kept apart, in a Bundle with one matrix for each layer.
#pragma once

#include <string>
#include <vector>

#include <dapsim/kernels/emulator/bundle.hpp>
#include <dapsim/mlp/layers/layer.hpp>

namespace dapsim {

inline constexpr Index max_layers = 256;
inline constexpr Index max_units = Index{1} << 24;  ///< in one layer

class Network {
 public:
  struct Stage {
    std::shared_ptr<const Layer> layer;
    Activation activation = Activation::linear;
    std::string scope;                ///< its name in the ledger: "layer 1" and so on
    std::optional<ImageShape> image;  ///< if that is what it gives

    /// Of the matrix that holds its outputs.
    MutableView shape(Index patterns) const {
      return image ? shape_only(image->channels, checked_product(image->pixels(), patterns))
                   : shape_only(layer->outputs(), patterns);
    }
  };

  /// Throws InputError if the layer does not fit the one before, or passes a limit.
  void add(std::shared_ptr<const Layer> layer, Activation activation);

  const std::vector<Stage>& stages() const { return stages_; }
  Index inputs() const { return stages_.front().layer->inputs(); }
  Index outputs() const { return stages_.back().layer->outputs(); }
  Activation output_activation() const { return stages_.back().activation; }
  Index weight_count() const;
  /// The shape of the inputs, if it takes them as an image.
  std::optional<ImageShape> input_image() const { return stages_.front().image; }
  bool has_images() const;
  bool is_random() const;
  /// As --net would give it, such as "64:32:10".
  std::string describe() const;

  /// Zeros, or only their shapes on the count engine.
  Bundle zero_weights(const Emulator& emulator) const;
  /// Each `start` gives other weights from the same seed.
  Bundle random_weights(std::uint64_t seed, Index start = 0) const;

 private:
  std::vector<Stage> stages_;
};

/// Reads the layers, inputs first, such as "64:32:10", "1x28x28:conv8k5:maxpool2:10" or "cifar-small".
/// With no `hidden` activation, that is the sigmoid, or ReLU in a net for images.
Network parse_network(std::string_view text, std::optional<Activation> hidden = {},
                      Activation output = Activation::sigmoid);

}  // namespace dapsim
