// The operators that slide a window over an image: convolution and pooling, in two dimensions.
#include <algorithm>

#include <dapsim/io/onnx/node.hpp>
#include <dapsim/io/text/text.hpp>
#include <dapsim/mlp/layers/convolution.hpp>
#include <dapsim/mlp/layers/pooling.hpp>

namespace dapsim::onnx_io {
namespace {

/// An attribute with as many values as `usual`, which stands in if it is absent.
std::vector<Index> sizes(const Node& node, std::string_view name, const Integers& usual, std::int64_t least) {
  const Integers values = node.list(name).value_or(usual);
  const auto in_range = [&](std::int64_t value) {
    return value >= least && value <= std::int64_t{max_units};
  };
  if (values.size() != usual.size() || !std::ranges::all_of(values, in_range))
    refuse("{} must be {} numbers from {} to {}", name, usual.size(), least, max_units);
  return {values.begin(), values.end()};
}

/// Pads so that a window starts at every stride. An odd pixel goes at the end if `upper`.
void pad_to_same(Span& span, Index length, bool upper) {
  const Index reach = (divide_up(length, span.stride) - 1) * span.stride + span.size;
  const Index padding = std::max(reach, length) - length;
  span.pad_before = upper ? padding / 2 : padding - padding / 2;
  span.pad_after = padding - span.pad_before;
}

Window window_of(const Node& node, const ImageShape& image, const Integers& usual_size = {0, 0}) {
  const std::vector<Index> dilations = sizes(node, "dilations", {1, 1}, 1);
  if (dilations != std::vector<Index>{1, 1})
    refuse("dilations = [{}, {}] is not supported", dilations[0], dilations[1]);
  const std::vector<Index> size = sizes(node, "kernel_shape", usual_size, 1);
  const std::vector<Index> stride = sizes(node, "strides", {1, 1}, 1);
  const std::vector<Index> pads = sizes(node, "pads", {0, 0, 0, 0}, 0);
  Window window{{size[0], stride[0], pads[0], pads[2]}, {size[1], stride[1], pads[1], pads[3]}};

  const std::string_view mode = node.text("auto_pad", "NOTSET");
  if (mode != "NOTSET" && std::ranges::max(pads) > 0) refuse("it has both pads and auto_pad");
  if (mode == "SAME_UPPER" || mode == "SAME_LOWER") {
    pad_to_same(window.down, image.height, mode == "SAME_UPPER");
    pad_to_same(window.across, image.width, mode == "SAME_UPPER");
  } else if (mode != "NOTSET" && mode != "VALID") {
    refuse("auto_pad = {} is not supported", excerpt(mode));
  }
  return window;
}

/// ceil_mode keeps a last window that passes the end, provided that it starts within the image.
void pad_for_last_window(Span& span, Index length) {
  const Index padded = span.pad_before + length + span.pad_after;
  const Index start = divide_up(std::max(padded, span.size) - span.size, span.stride) * span.stride;
  if (start < span.pad_before + length) span.pad_after += start + span.size - padded;
}

Window with_ceil_mode(const Node& node, const ImageShape& image, const Window& given) {
  if (node.integer("ceil_mode", 0) == 0) return given;
  Window window = given;
  pad_for_last_window(window.down, image.height);
  pad_for_last_window(window.across, image.width);
  // ONNX's definition and its runtimes disagree on this.
  if (window != given && node.text("auto_pad", "NOTSET") != "NOTSET")
    refuse("ceil_mode = 1 is not supported together with auto_pad");
  return window;
}

Tensor add(const Node& node, const std::shared_ptr<const ImageLayer>& layer, Matrix weights = {}) {
  node.chain().add_on_image(layer, std::move(weights));
  return node.result(batch_of(node.input(0).shape.front(), layer->out()));
}

template <class Pool, class... Options>
Tensor pool(const Node& node, const ImageShape& image, const Window& window, Options... options) {
  node.chain().windows().spend(window, image, image.channels);
  return add(node, std::make_shared<Pool>(image, window, options...));
}

Tensor convolution(const Node& node) {
  const ImageShape image = node.chain().image_in(node.patterns(0));
  node.require("group", 1, 1);
  const Reals& values = node.reals(1);
  const Shape& shape = node.input(1).shape;
  if (shape.size() != 4 || values.empty() || std::cmp_not_equal(shape[1], image.channels)) {
    refuse("weights of shape {} do not fit an input of shape {}", shape_text(shape),
           shape_text(node.input(0).shape));
  }
  const Window window = window_of(node, image, {shape[2], shape[3]});
  if (std::cmp_not_equal(window.down.size, shape[2]) || std::cmp_not_equal(window.across.size, shape[3]))
    refuse("kernel_shape does not fit weights of shape {}", shape_text(shape));
  if (node.has_input(2) && node.input(2).shape != Shape{shape[0]})
    refuse("a bias of shape {} does not fit {} filters", shape_text(node.input(2).shape), shape[0]);

  const auto filters = static_cast<Index>(shape[0]);
  node.chain().windows().spend(window, image, filters);
  const auto layer = std::make_shared<Convolution>(image, filters, window);
  const Index patch = values.size() / filters;
  Matrix weights(filters, patch + 1, Order::by_columns);
  for (Index filter = 0; filter < filters; ++filter) {
    for (Index i = 0; i < patch; ++i) weights(filter, filter_column(*layer, i)) = values[filter * patch + i];
    if (node.has_input(2)) weights(filter, patch) = node.reals(2)[filter];
  }
  return add(node, layer, std::move(weights));
}

Tensor max_pool(const Node& node) {
  const ImageShape image = node.chain().image_in(node.patterns(0));
  return pool<MaxPool>(node, image, with_ceil_mode(node, image, window_of(node, image)));
}

Tensor average_pool(const Node& node) {
  const ImageShape image = node.chain().image_in(node.patterns(0));
  const Window given = window_of(node, image);
  const Window window = with_ceil_mode(node, image, given);
  const bool counts_padding = node.integer("count_include_pad", 0) != 0;
  // What ceil_mode adds is never counted, and a layer counts all of its padding or none.
  if (counts_padding && window != given && given.is_padded())
    refuse("ceil_mode = 1 is not supported together with pads and count_include_pad = 1");
  return pool<AveragePool>(node, image, window, counts_padding && window == given);
}

template <class Pool>
Tensor global_pool(const Node& node) {
  const ImageShape image = node.chain().image_in(node.patterns(0));
  return pool<Pool>(node, image, {{image.height, image.height}, {image.width, image.width}});
}

}  // namespace

// storage_order concerns only MaxPool's second output, which nothing can use.
std::vector<Operator> image_operators() {
  return {
      {"AveragePool",
       average_pool,
       1,
       {"auto_pad", "ceil_mode", "count_include_pad", "dilations", "kernel_shape", "pads", "strides"}},
      {"Conv", convolution, 3, {"auto_pad", "dilations", "group", "kernel_shape", "pads", "strides"}},
      {"GlobalAveragePool", global_pool<AveragePool>, 1, {}, 1},
      {"GlobalMaxPool", global_pool<MaxPool>, 1, {}, 1},
      {"MaxPool",
       max_pool,
       1,
       {"auto_pad", "ceil_mode", "dilations", "kernel_shape", "pads", "storage_order", "strides"}},
  };
}

}  // namespace dapsim::onnx_io
