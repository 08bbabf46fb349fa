#include <dapsim/io/array/value_buffer.hpp>

#include <algorithm>

#include <fmt/format.h>

namespace dapsim {

std::span<float> ValueBuffer::extend(Index count, const Place& place) {
  // Pieces double, until they are large enough that the allocator hands a freed one back to the system.
  constexpr Index piece_values = Index{1} << 18;
  size_ += count;
  if (size_ > max_matrix_values)
    place.fail(fmt::format("more than the limit of {} values", max_matrix_values));
  if (pieces_.empty() || pieces_.back().used + count > pieces_.back().room.cols()) {
    pieces_.push_back({.room = Matrix::unfilled(1, std::max(count, std::min(size_, piece_values)))});
  }
  Piece& piece = pieces_.back();
  piece.used += count;
  return piece.room.values().subspan(piece.used - count, count);
}

Matrix ValueBuffer::into_matrix(Index width) && {
  Matrix matrix = Matrix::unfilled(size_ / width, width);
  // Last piece first, because a heap shrinks only from its end.
  for (auto end = matrix.values().end(); !pieces_.empty(); pieces_.pop_back()) {
    end = std::ranges::copy_backward(pieces_.back().room.values().first(pieces_.back().used), end).out;
  }
  return matrix;
}

}  // namespace dapsim
