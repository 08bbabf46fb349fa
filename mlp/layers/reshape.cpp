#include <dapsim/mlp/layers/reshape.hpp>

#include <dapsim/kernels/temporary.hpp>

namespace dapsim {
namespace {

/// One pattern's column, cut into a column for each channel.
template <class T>
BasicView<T> channels_of(const BasicView<T>& flat, Index pattern, const ImageShape& image) {
  return flat.col_range(pattern, 1).as_columns(image.pixels(), image.channels);
}

template <class T>
BasicView<T> pixels_of(const BasicView<T>& images, Index pattern, const ImageShape& image) {
  return images.col_range(pattern * image.pixels(), image.pixels());
}

void to_pixels(Emulator& emulator, const ImageShape& image, const View& flat, const MutableView& images) {
  emulator.grid().repeat(flat.cols, [&](Index i) {
    emulator.transpose(channels_of(flat, i, image), pixels_of(images, i, image));
  });
}

void to_columns(Emulator& emulator, const ImageShape& image, const View& images, const MutableView& flat) {
  emulator.grid().repeat(flat.cols, [&](Index i) {
    emulator.transpose(pixels_of(images, i, image), channels_of(flat, i, image));
  });
}

Windows cropped_and_flipped(const ImageShape& image, const Noise& noise, Index pattern) {
  const Noise own = noise.part(noise.first_pattern + pattern);
  const Index reach = noise.augmentation.crop;
  // Unsigned arithmetic wraps, so a pixel before the start is beyond the end, and both are padding.
  const Index down = own.draw(0) % (2 * reach + 1) - reach;
  const Index across = own.draw(1) % (2 * reach + 1) - reach;
  const bool mirrored = noise.augmentation.flip && own.draw(2) % 2 == 1;
  return {image.pixels(), image.pixels(), 1, [=](Index pixel, Index /*tap*/) {
            const Index col = pixel % image.width;
            return image.pixel_at(pixel / image.width + down,
                                  (mirrored ? image.width - 1 - col : col) + across);
          }};
}

}  // namespace

void Unflatten::forward(const Pass& pass, const View& /*weights*/, const View& in, const MutableView& out,
                        const std::optional<Function>& then) const {
  const ImageShape& image = this->in();
  if (pass.noise && pass.noise->augmentation.any()) {
    const Temporary plain(pass.emulator, out.rows, out.cols);
    to_pixels(pass.emulator, image, in, plain);
    pass.emulator.grid().repeat(in.cols, [&](Index i) {
      pass.emulator.gather_windows({cropped_and_flipped(image, *pass.noise, i)},
                                   pixels_of(plain.view(), i, image), pixels_of(out, i, image));
    });
  } else {
    to_pixels(pass.emulator, image, in, out);
  }
  finish(pass, then, out);
}

// Only a network's first layer augments, and no error is wanted from that one.
void Unflatten::backward(const Pass& pass, const View& /*weights*/, const View& in, const View& error,
                         const MutableView& in_error, const std::optional<Function>& then) const {
  to_columns(pass.emulator, out(), error, in_error);
  finish(pass, then, in_error, in);
}

void Flatten::forward(const Pass& pass, const View& /*weights*/, const View& in, const MutableView& out,
                      const std::optional<Function>& then) const {
  to_columns(pass.emulator, this->in(), in, out);
  finish(pass, then, out);
}

void Flatten::backward(const Pass& pass, const View& /*weights*/, const View& in, const View& error,
                       const MutableView& in_error, const std::optional<Function>& then) const {
  to_pixels(pass.emulator, out(), error, in_error);
  finish(pass, then, in_error, in);
}

}  // namespace dapsim
