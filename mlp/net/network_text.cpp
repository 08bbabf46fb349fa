// Reads a network from one line. docs/reference/images.md has the grammar.
#include <charconv>
#include <ranges>

#include <fmt/format.h>

#include <dapsim/mlp/layers/convolution.hpp>
#include <dapsim/mlp/layers/dense.hpp>
#include <dapsim/mlp/layers/dropout.hpp>
#include <dapsim/mlp/layers/pooling.hpp>
#include <dapsim/mlp/layers/reshape.hpp>
#include <dapsim/mlp/network.hpp>

namespace dapsim {
namespace {

constexpr std::string_view cifar_small =
    "3x32x32:conv32k5p2:relu:maxpool2:conv32k5p2:relu:maxpool2:conv64k5p2:relu:maxpool2:64:relu:10:softmax";

/// One word of the line, read from the left.
class Word {
 public:
  explicit Word(std::string_view text) : rest_(text) {}

  bool take(std::string_view prefix) {
    const bool found = rest_.starts_with(prefix);
    if (found) rest_.remove_prefix(prefix.size());
    return found;
  }

  template <class Number>
  Number number() {
    Number value{};
    const auto [end, error] = std::from_chars(rest_.data(), std::to_address(rest_.end()), value);
    if (error != std::errc{})
      throw InputError(
          fmt::format("a size from 1 to {} or a layer should be there, such as conv32k3p1, maxpool2, "
                      "avgpool2 or dropout0.5",
                      max_units));
    rest_ = {end, std::to_address(rest_.end())};
    return value;
  }

  Index size(Index least = 1) {
    const auto value = number<Index>();
    if (value < least || value > max_units)
      throw InputError(fmt::format("a size must be from {} to {}", least, max_units));
    return value;
  }

  /// One or more, with an x between them.
  std::vector<Index> sizes(Index least = 1) {
    std::vector<Index> all{size(least)};
    while (take("x")) all.push_back(size(least));
    return all;
  }

  void finish() const {
    if (!rest_.empty()) throw InputError(fmt::format("'{}' means nothing there", rest_));
  }

 private:
  std::string_view rest_;
};

Window read_window(Word& word, const std::vector<Index>& size, bool stride_is_size) {
  const std::vector<Index> usual_stride = stride_is_size ? size : std::vector<Index>{1};
  const std::vector<Index> stride = word.take("s") ? word.sizes() : usual_stride;
  const std::vector<Index> pad = word.take("p") ? word.sizes(0) : std::vector<Index>{0};
  if (size.size() > 2 || stride.size() > 2 || 4 % pad.size() != 0)
    throw InputError("a window or a stride has one size or two, and padding one, two or four");
  const auto side = [&](Index i) { return pad[i % pad.size()]; };
  return {{size.front(), stride.front(), side(0), side(2)}, {size.back(), stride.back(), side(1), side(3)}};
}

class Reader {
 public:
  void read_input(Word word) {
    const std::vector<Index> sizes = word.sizes();
    word.finish();
    if (sizes.size() > 3) throw InputError("an image is HEIGHTxWIDTH or CHANNELSxHEIGHTxWIDTH");
    units_ = sizes[0];
    if (sizes.size() == 1) return;
    const ImageShape image{sizes.size() == 3 ? sizes[0] : 1, sizes[sizes.size() - 2], sizes.back()};
    if (image.pixels() > max_units / image.channels)
      throw InputError(fmt::format("an image may have at most {} values", max_units));
    add(std::make_shared<Unflatten>(image));
  }

  void read_layer(std::string_view text) {
    Word word(text);
    if (std::ranges::find(names<Activation>, text) != names<Activation>.end()) {
      if (layers_.empty() || layers_.back().activation) throw InputError("an activation must follow a layer");
      layers_.back().activation = from_name<Activation>("activation", text);
      return;
    }
    if (word.take("conv")) {
      const Index filters = word.size();
      const std::vector<Index> size = word.take("k") ? word.sizes() : std::vector<Index>{3};
      const Window window = read_window(word, size, false);
      windows_.spend(window, image(), filters);
      add(std::make_shared<Convolution>(image(), filters, window));
    } else if (word.take("maxpool")) {
      add(std::make_shared<MaxPool>(image(), pool_window(word)));
    } else if (word.take("avgpool")) {
      const Window window = pool_window(word);
      add(std::make_shared<AveragePool>(image(), window, word.take("c")));
    } else if (word.take("dropout")) {
      add(std::make_shared<Dropout>(units_, word.number<float>()));
    } else {
      const Index outputs = word.take("flatten") ? 0 : word.size();
      flatten();
      if (outputs > 0) add(std::make_shared<Dense>(units_, outputs));
    }
    word.finish();
  }

  bool empty() const { return layers_.empty(); }

  /// A layer with weights takes `hidden` unless it is the last such, or an activation is written after it or
  /// after the layers without weights that follow it.
  Network finish(std::optional<Activation> hidden, Activation output) {
    flatten();
    const Activation usual = hidden.value_or(has_images_ ? Activation::relu : Activation::sigmoid);
    bool written = false;
    bool last = true;
    for (Entry& entry : std::views::reverse(layers_)) {
      if (&entry == &layers_.back() && !entry.activation) entry.activation = output;
      written = written || entry.activation.has_value();
      if (entry.layer->weight_shape().empty()) continue;
      if (!written && !last) entry.activation = usual;
      written = last = false;
    }
    Network network;
    for (const Entry& entry : layers_)
      network.add(entry.layer, entry.activation.value_or(Activation::linear));
    return network;
  }

 private:
  struct Entry {
    std::shared_ptr<const Layer> layer;
    std::optional<Activation> activation;
  };

  ImageShape image() const {
    if (!image_)
      throw InputError(
          "it needs an image, so begin with a shape such as 3x32x32, and put it before the dense layers");
    return *image_;
  }

  Window pool_window(Word& word) {
    const Window window = read_window(word, word.sizes(), true);
    windows_.spend(window, image(), image().channels);
    return window;
  }

  void flatten() {
    if (image_) add(std::make_shared<Flatten>(*image_));
  }

  void add(const std::shared_ptr<const Layer>& layer) {
    if (layers_.size() == max_layers)
      throw InputError(fmt::format("a network can have at most {} layers", max_layers));
    image_ = layer->image_after(image_);
    units_ = layer->outputs();
    has_images_ = has_images_ || image_.has_value();
    layers_.push_back({layer, std::nullopt});
  }

  std::vector<Entry> layers_;
  std::optional<ImageShape> image_;
  WindowBudget windows_;
  Index units_ = 0;
  bool has_images_ = false;
};

}  // namespace

Network parse_network(std::string_view text, std::optional<Activation> hidden, Activation output) {
  std::string line = lower_case(text);
  if (line == "cifar-small") line = cifar_small;
  const auto malformed = [&](std::string_view problem) {
    return InputError(fmt::format(
        "the net '{}' {}. Write the layers, inputs first, as in 64:32:10 or 1x28x28:conv8k5:maxpool2:10",
        text, problem));
  };
  Reader reader;
  Index words = 0;
  for (const auto piece : std::views::split(line, ':')) {
    const std::string_view word(piece.begin(), piece.end());
    try {
      words++ == 0 ? reader.read_input(Word(word)) : reader.read_layer(word);
    } catch (const InputError& error) {
      throw malformed(fmt::format("has '{}': {}", word, error.what()));
    }
  }
  if (words < 2 || reader.empty()) throw malformed("has no layer");
  return reader.finish(hidden, output);
}

}  // namespace dapsim
