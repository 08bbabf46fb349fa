#include <dapsim/mlp/layers/pooling.hpp>

#include <algorithm>

#include <dapsim/kernels/temporary.hpp>

namespace dapsim {
namespace {

constexpr float below_all = -0x1.FFFEp127F;  // the lowest real24

Windows one_tap_at_a_time(const Windows& windows) {
  std::vector<std::uint32_t> picks(windows.picks().size());
  for (Index i = 0; i < picks.size(); ++i)
    picks[i % windows.taps() * windows.places() + i / windows.taps()] = windows.picks()[i];
  return {windows.sources(), 1, std::move(picks)};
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

Windows Pooling::users(Index columns, const std::function<Index(Index, Index)>& column) const {
  const Index most = divide_up(window_.down.size, window_.down.stride) *
                     divide_up(window_.across.size, window_.across.stride);
  std::vector<std::uint32_t> picks(in().pixels() * most, Windows::padding);
  std::vector<Index> found(in().pixels());
  for (Index i = 0; i < sources_.picks().size(); ++i) {
    const Index pixel = sources_.picks()[i];
    if (pixel != Windows::padding)
      picks[pixel * most + found[pixel]++] =
          static_cast<std::uint32_t>(column(i / window_.taps(), i % window_.taps()));
  }
  return {columns, most, std::move(picks)};
}

MaxPool::MaxPool(const ImageShape& image, const Window& window)
    : Pooling(image, window),
      tap_by_tap_(one_tap_at_a_time(sources())),
      users_(users(tap_by_tap_.places(),
                   [&](Index place, Index tap) { return tap * out().pixels() + place; })) {}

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
  emulator.grid().for_each_run(in.cols, this->in().pixels(), [&](Index first, Index pixels) {
    const View image = in.col_range(first, pixels);
    const MutableView image_error = in_error.col_range(first, pixels);
    emulator.gather_windows({.windows = sources(), .taps = Taps::largest, .padding = below_all}, image,
                            largest);
    emulator.gather_windows({.windows = tap_by_tap_, .padding = below_all}, image, taps);
    View left = error.col_range(first / pixels * places, places);
    emulator.grid().repeat(window().taps(), [&](Index i) {
      const MutableView tap = taps.view().col_range(i * places, places);
      emulator.map(fn::MaxPoolBackward{}, {tap, unclaimed}, {tap, largest, left});
      left = unclaimed;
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
  for (Index place = 0; place < out().pixels(); ++place) {
    const auto padding = static_cast<Index>(std::ranges::count(
        sources().picks().subspan(place * window.taps(), window.taps()), Windows::padding));
    shares_(0, place) = 1 / static_cast<float>(window.taps() - (counts_padding ? 0 : padding));
  }
}

void AveragePool::weigh(const Pass& pass, const View& from, const MutableView& to) const {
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
