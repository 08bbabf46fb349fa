#include <dapsim/io/array/binary_array.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include <fmt/ranges.h>

#include <dapsim/io/array/float16.hpp>

namespace dapsim {
namespace {

template <class T>
void decode(std::string_view bytes, bool swap, std::span<float> values) {
  for (Index i = 0; i < values.size(); ++i) {
    std::array<char, sizeof(T)> raw{};
    std::memcpy(raw.data(), &bytes[i * sizeof(T)], sizeof(T));
    if (swap) std::ranges::reverse(raw);
    values[i] = static_cast<float>(std::bit_cast<T>(raw));
  }
}

struct Decoder {
  char kind;
  Index value_bytes;
  void (*decode)(std::string_view, bool, std::span<float>);
};

template <class T>
constexpr Decoder decoder(char kind) {
  return {.kind = kind, .value_bytes = sizeof(T), .decode = decode<T>};
}

constexpr std::array decoders{
    decoder<Float16>('f'),       decoder<float>('f'),         decoder<double>('f'),
    decoder<std::int8_t>('i'),   decoder<std::int16_t>('i'),  decoder<std::int32_t>('i'),
    decoder<std::int64_t>('i'),  decoder<std::uint8_t>('u'),  decoder<std::uint16_t>('u'),
    decoder<std::uint32_t>('u'), decoder<std::uint64_t>('u'), decoder<std::uint8_t>('b')};

Index count_values(const Place& place, std::span<const Index> shape) {
  Index count = 1;
  for (const Index length : shape) {
    if (length == 0) place.fail(fmt::format("its {} array is empty", fmt::join(shape, "x")));
    if (length > max_matrix_values / count) {
      place.fail(fmt::format("its {} array has more than the limit of {} values", fmt::join(shape, "x"),
                             max_matrix_values));
    }
    count *= length;
  }
  return count;
}

// Reverses the order of the axes.
Matrix from_fortran_order(const Matrix& stored, std::span<const Index> shape) {
  Matrix matrix = Matrix::unfilled(stored.rows(), stored.cols());
  const float* next = stored.values().data();
  for (Index line = 0; line < matrix.cols(); ++line) {
    Index col = 0;
    Index rest = line;
    for (const Index length : shape.subspan(1)) {
      col = col * length + rest % length;
      rest /= length;
    }
    for (Index row = 0; row < matrix.rows(); ++row) matrix(row, col) = *next++;
  }
  return matrix;
}

void refuse_non_finite(const InputFile& file, const Matrix& matrix) {
  const std::span values = matrix.values();
  const auto found = std::ranges::find_if_not(values, [](float value) { return std::isfinite(value); });
  if (found == values.end()) return;
  const auto at = static_cast<Index>(found - values.begin());
  Place{.file = file.name(), .row = at / matrix.cols() + 1}.fail(
      fmt::format("value {} is NaN, infinite or beyond a float's 3.4e38; fill it in or remove the row",
                  at % matrix.cols() + 1));
}

}  // namespace

Array read_array_body(InputFile& file, const ArrayHeader& header) {
  const auto* const found = std::ranges::find_if(decoders, [&](const Decoder& d) {
    return d.kind == header.kind && d.value_bytes == header.value_bytes;
  });
  if (found == decoders.end()) file.whole().fail("its type of number is not supported; save it as float32");
  const Index count = count_values(file.whole(), header.shape);
  file.expect_bytes(count * header.value_bytes);

  const Index rows = header.shape.empty() ? 1 : header.shape.front();
  Matrix matrix = Matrix::unfilled(rows, count / rows);
  constexpr Index piece_values = Index{1} << 14;
  for (Index done = 0; done < count; done += piece_values) {
    const std::span piece = matrix.values().subspan(done, std::min(piece_values, count - done));
    found->decode(file.read(piece.size() * header.value_bytes), header.byte_order != std::endian::native,
                  piece);
  }
  if (!file.peek(1).empty()) file.whole().fail("more bytes follow the array that its header describes");

  if (header.fortran_order && header.shape.size() > 1) matrix = from_fortran_order(matrix, header.shape);
  if (header.kind == 'f') refuse_non_finite(file, matrix);
  return {.values = std::move(matrix), .shape = header.shape};
}

}  // namespace dapsim
