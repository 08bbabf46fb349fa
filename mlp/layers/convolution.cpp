#include <dapsim/mlp/layers/convolution.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

#include <fmt/format.h>

#include <dapsim/kernels/emulator/temporary.hpp>
#include <dapsim/mlp/data/random.hpp>

namespace dapsim {
namespace {

/// Patches are formed for this many pixels at a time: few enough to stay in the host's cache, and for a
/// running sum over them to hold in real24, but at least a sheet's width.
Index strip_width(const Pass& pass, Index patch_size) {
  constexpr Index most_values = Index{1} << 16;
  return std::clamp<Index>(std::bit_floor(most_values / patch_size),
                           std::max<Index>(pass.emulator.machine().side, 48), 1024);
}

Temporary patches_of(const Pass& pass, const Windows& windows, const View& image, Index first, Index count) {
  Temporary patches(pass.emulator, windows.taps() * image.rows, count);
  const auto scope = pass.emulator.scope("patches");
  pass.emulator.gather_windows({.windows = windows, .first = first}, image, patches);
  return patches;
}

/// result = then(filters·patches + bias, operand), a strip at a time.
void convolve(const Pass& pass, const Windows& windows, const View& filters, const View& image,
              const MutableView& result, Epilogue epilogue) {
  const View operand = epilogue.operand;
  pass.emulator.grid().for_each_run(
      result.cols, strip_width(pass, filters.cols), [&](Index first, Index count) {
        if (!operand.empty()) epilogue.operand = operand.col_range(first, count);
        pass.emulator.multiply(pass.pixel_kernel(), filters, patches_of(pass, windows, image, first, count),
                               result.col_range(first, count), epilogue);
      });
}

Windows taps_of_each_channel(Index taps, Index channels) {
  return {checked_product(channels, taps), channels, taps,
          [=](Index channel, Index tap) { return tap * channels + channel; }};
}

}  // namespace

Convolution::Convolution(const ImageShape& image, Index filters, const Window& window)
    : ImageLayer(image, window.over(image, filters)),
      window_(window),
      sources_(window.sources(image)),
      users_(window.users(image)),
      taps_of_channel_(taps_of_each_channel(window.taps(), image.channels)) {}

std::string Convolution::word() const {
  return fmt::format("conv{}k{}", out().channels, window_.text(false));
}

// A sixth of He's variance. With all of it, the first steps on CIFAR-10 kill half of a layer's ReLUs.
void Convolution::initialise(MutableView weights, Activation /*activation*/, Random& random) const {
  const float reach = 1 / std::sqrt(static_cast<float>(patch_size()));
  random.fill(weights.col_range(0, patch_size()), -reach, reach);
}

void Convolution::forward(const Pass& pass, const View& weights, const View& in, const MutableView& out,
                          const std::optional<Function>& then) const {
  convolve(pass, sources_, weights.col_range(0, patch_size()), in, out,
           {.bias = weights.col_range(patch_size(), 1), .then = then});
}

// A pixel's error comes from every window that used it, so this is a convolution too. Its filters are W's
// columns, restacked with one for each input channel and read as rows: nothing is transposed.
void Convolution::backward(const Pass& pass, const View& weights, const View& in, const View& error,
                           const MutableView& in_error, const std::optional<Function>& then) const {
  const Temporary storage(pass.emulator, in.rows, window_.taps() * error.rows);
  MutableView restacked = storage.view().t();  // stored by rows, as the host's product wants it
  restacked.flipped = false;
  {
    const auto scope = pass.emulator.scope("patches");
    pass.emulator.gather_windows({taps_of_channel_}, weights.col_range(0, patch_size()), restacked);
  }
  convolve(pass, users_, restacked.t(), error, in_error, {.then = then, .operand = then ? in : View{}});
}

void Convolution::gradient(const Pass& pass, const View& in, const View& error,
                           const MutableView& gradient) const {
  gradient_from(pass, in, error, 0, gradient.col_range(0, patch_size()));
  const auto scope = pass.emulator.scope("bias");
  pass.emulator.reduce_rows(Reduction::sum, error, gradient.col_range(patch_size(), 1));
}

// dW = error·patchesᵀ for each strip of the pixels from `first` on, and the strips combine pairwise.
void Convolution::gradient_from(const Pass& pass, const View& in, const View& error, Index first,
                                const MutableView& gradient) const {
  const Index width = strip_width(pass, patch_size());
  if (error.cols <= width) {
    return pass.emulator.multiply(pass.gradient_kernel(), error,
                                  patches_of(pass, sources_, in, first, error.cols).view().t(), gradient);
  }
  const Index half = width * std::bit_floor(divide_up(error.cols, width) - 1);
  gradient_from(pass, in, error.col_range(0, half), first, gradient);
  const Temporary rest(pass.emulator, gradient.rows, gradient.cols);
  gradient_from(pass, in, error.col_range(half, error.cols - half), first + half, rest);
  pass.emulator.map(fn::Add{}, {gradient}, {gradient, rest});
}

}  // namespace dapsim
