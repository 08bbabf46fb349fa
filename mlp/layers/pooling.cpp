#include <dapsim/mlp/layers/pooling.hpp>

#include <algorithm>

#include <dapsim/kernels/emulator/temporary.hpp>

namespace dapsim {
namespace {

constexpr float below_all = -0x1.FFFEp127F;  // the lowest real24

/// The places along one axis whose windows have a pixel.
struct Holders {
  Holders(const Span& span, Index pixel, Index places)
      : padded(pixel + span.pad_before),
        first(padded < span.size ? 0 : (padded - span.size) / span.stride + 1),
        count(std::max(first, std::min(padded / span.stride + 1, places)) - first) {}

  Index padded;  ///< where the pixel is, counted from the start of the padding
  Index first;
  Index count;
};

/// How many taps along one axis are not padding.
Index taps_inside(const Span& span, Index place, Index length) {
  const Index start = place * span.stride;
  return std::min(start + span.size, span.pad_before + length) - std::max(start, span.pad_before);
}

}  // namespace

Pooling::Pooling(const ImageShape& image, const Window& window)
    : ImageLayer(image, window.over(image, image.channels)),
      window_(window),
      sources_(window.sources(image)) {
  for (const Span& span : {window.down, window.across}) {
    if (std::max(span.pad_before, span.pad_after) >= span.size)
      throw InputError("a pool's padding must be smaller than its window");
  }
}

Windows Pooling::users(Index columns, Windows::Rule column) const {
  const Index most = divide_up(window_.down.size, window_.down.stride) *
                     divide_up(window_.across.size, window_.across.stride);
  return {columns, in().pixels(), most, [this, column = std::move(column)](Index pixel, Index n) -> Index {
            const Holders rows(window_.down, pixel / in().width, out().height);
            const Holders cols(window_.across, pixel % in().width, out().width);
            if (n >= rows.count * cols.count) return Windows::padding;
            const Index row = rows.first + n / cols.count;
            const Index col = cols.first + n % cols.count;
            const Index down = rows.padded - row * window_.down.stride;
            const Index across = cols.padded - col * window_.across.stride;
            return column(out().pixel_at(row, col), down * window_.across.size + across);
          }};
}

MaxPool::MaxPool(const ImageShape& image, const Window& window)
    : Pooling(image, window),
      tap_by_tap_(
          image.pixels(), window.taps() * out().pixels(), 1,
          [this](Index i, Index /*tap*/) {
            return sources().source(i % out().pixels(), i / out().pixels()).value_or(Windows::padding);
          }),
      users_(users(tap_by_tap_.places(),
                   [this](Index place, Index tap) { return tap * out().pixels() + place; })) {}

void MaxPool::forward(const Pass& pass, const View& /*weights*/, const View& in, const MutableView& out,
                      const std::optional<Function>& then) const {
  pass.emulator.gather_windows({.windows = sources(), .taps = Taps::largest, .padding = below_all}, in, out);
  finish(pass, then, out);
}

// The first tap that equals a window's largest value takes all its error.
void MaxPool::backward(const Pass& pass, const View& /*weights*/, const View& in, const View& error,
                       const MutableView& in_error, const std::optional<Function>& then) const {
  Emulator& emulator = pass.emulator;
  const Index places = out().pixels();
  const Temporary largest(emulator, in.rows, places);
  const Temporary unclaimed(emulator, in.rows, places);
  const Temporary taps(emulator, in.rows, tap_by_tap_.places());
  const Index pixels = this->in().pixels();
  emulator.grid().for_each_index(in.cols / pixels, [&](Index i) {
    const Index first = i * pixels;
    const View image = in.col_range(first, pixels);
    const MutableView image_error = in_error.col_range(first, pixels);
    emulator.gather_windows({.windows = sources(), .taps = Taps::largest, .padding = below_all}, image,
                            largest);
    emulator.gather_windows({.windows = tap_by_tap_, .padding = below_all}, image, taps);
    emulator.map(fn::Copy{}, {unclaimed}, {error.col_range(i * places, places)});
    emulator.grid().for_each_run(tap_by_tap_.places(), places, [&](Index start, Index count) {
      const MutableView tap = taps.view().col_range(start, count);
      emulator.map(fn::MaxPoolBackward{}, {tap, unclaimed}, {tap, largest, unclaimed});
    });
    emulator.gather_windows({.windows = users_, .taps = Taps::summed}, taps, image_error);
    finish(pass, then, image_error, image);
  });
}

AveragePool::AveragePool(const ImageShape& image, const Window& window, bool counts_padding)
    : Pooling(image, window),
      counts_padding_(counts_padding),
      shares_(1, out().pixels()),
      users_(users(out().pixels(), [](Index place, Index) { return place; })) {
  for (Index row = 0; row < out().height; ++row) {
    for (Index col = 0; col < out().width; ++col) {
      const Index inside =
          taps_inside(window.down, row, image.height) * taps_inside(window.across, col, image.width);
      shares_(0, out().pixel_at(row, col)) = 1 / static_cast<float>(counts_padding ? window.taps() : inside);
    }
  }
}

void AveragePool::weigh(const Pass& pass, const View& from, const MutableView& to) const {
  const auto held = pass.emulator.grid().hold(pass.emulator.grid().bits_for(1, shares_.cols()));
  transfer(pass.emulator.grid(), shares_.view());
  pass.emulator.grid().for_each_run(from.cols, out().pixels(), [&](Index first, Index places) {
    pass.emulator.map(fn::Multiply{}, {to.col_range(first, places)},
                      {from.col_range(first, places), shares_});
  });
}

void AveragePool::forward(const Pass& pass, const View& /*weights*/, const View& in, const MutableView& out,
                          const std::optional<Function>& then) const {
  pass.emulator.gather_windows({.windows = sources(), .taps = Taps::summed}, in, out);
  weigh(pass, out, out);
  finish(pass, then, out);
}

void AveragePool::backward(const Pass& pass, const View& /*weights*/, const View& in, const View& error,
                           const MutableView& in_error, const std::optional<Function>& then) const {
  const Temporary shared(pass.emulator, error.rows, error.cols);
  weigh(pass, error, shared);
  pass.emulator.gather_windows({.windows = users_, .taps = Taps::summed}, shared, in_error);
  finish(pass, then, in_error, in);
}

}  // namespace dapsim
