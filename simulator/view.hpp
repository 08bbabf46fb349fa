// A window on a matrix that something else owns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <dapsim/simulator/base/index.hpp>
#include <dapsim/simulator/matrix/allocation.hpp>

namespace dapsim {

/// The steps say how the host stores the values, which costs the machine nothing. `flipped` says that
/// the machine holds the transpose, so a kernel must select a row where it wants a column.
/// `spread` says that it holds each row over whole sheets, a column on each PE, as the scalar kernel wants.
/// A block remembers where it begins, since one that begins part way into a sheet must be shifted for use.
/// On the count engine `data` may be null: only the shape is read.
template <class T>
struct BasicView {
  T* data = nullptr;
  Index rows = 0;
  Index cols = 0;
  Index row_step = 0;
  Index col_step = 0;
  bool flipped = false;
  bool spread = false;
  std::uint16_t first_row = 0;  ///< in the whole matrix, modulo the PEs of the largest grid
  std::uint16_t first_col = 0;
  Allocation* allocation = nullptr;  ///< if the values are a Matrix's

  /// Makes `data` current, for code that uses it directly.
  void before_host_use() const {
    if (allocation == nullptr) return;
    std::is_const_v<T> ? allocation->before_host_reads() : allocation->before_host_writes();
  }

  T& operator()(Index row, Index col) const {
    before_host_use();
    return data[row * row_step + col * col_step];
  }
  Index size() const { return rows * cols; }
  bool empty() const { return rows == 0 || cols == 0; }

  /// The transpose, with no value moved.
  BasicView t() const {
    return {data, cols, rows, col_step, row_step, !flipped, spread, first_col, first_row, allocation};
  }
  /// The same values, said to be spread.
  BasicView as_spread() const {
    return {data, rows, cols, row_step, col_step, false, true, 0, 0, allocation};
  }
  /// The same values, said to begin at the corner of a sheet. The program must allow memory for that.
  BasicView on_sheets_of_its_own() const {
    return {data, rows, cols, row_step, col_step, flipped, spread, 0, 0, allocation};
  }

  BasicView block(Index row, Index col, Index height, Index width) const {
    return {data == nullptr ? nullptr : data + row * row_step + col * col_step,
            height,
            width,
            row_step,
            col_step,
            flipped,
            spread,
            static_cast<std::uint16_t>(first_row + row),
            static_cast<std::uint16_t>(first_col + col),
            allocation};
  }
  /// The same storage, read as whole columns of another height. It must be one run of values.
  BasicView as_columns(Index height, Index width) const {
    const Index step = rows == 1 ? col_step : row_step;
    return {data, height, width, step, height * step, false, false, 0, 0, allocation};
  }
  BasicView row_range(Index first, Index count) const { return block(first, 0, count, cols); }
  BasicView col_range(Index first, Index count) const { return block(0, first, rows, count); }

  // NOLINTNEXTLINE(*-explicit-*): adding const is safe, as it is for a pointer.
  operator BasicView<const T>() const
    requires(!std::is_const_v<T>)
  {
    return {data, rows, cols, row_step, col_step, flipped, spread, first_row, first_col, allocation};
  }
};

using View = BasicView<const float>;
using MutableView = BasicView<float>;

/// A matrix with no values, for pricing a kernel on the count engine.
inline MutableView shape_only(Index rows, Index cols) { return {.rows = rows, .cols = cols}; }

}  // namespace dapsim
