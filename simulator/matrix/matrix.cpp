#include <dapsim/simulator/matrix.hpp>

#include <algorithm>
#include <bit>
#include <utility>

#include <boost/align/aligned_allocator.hpp>
#include <boost/core/noinit_adaptor.hpp>
#include <boost/multi_array.hpp>
#include <fmt/format.h>

#include <dapsim/simulator/base/error.hpp>

namespace dapsim {

// Behind a pointer because a multi_array cannot be moved. Aligned to a cache line, the widest host vector.
struct Matrix::Storage {
  boost::multi_array<float, 2, boost::noinit_adaptor<boost::alignment::aligned_allocator<float, 64>>> array;
  Allocation allocation;

  Storage(Index lines, Index length) : array(std::array{lines, length}) {
    allocation.values = array.data();
    allocation.size = array.num_elements();
  }
};

Matrix Matrix::unfilled(Index rows, Index cols, Order order) {
  if (cols != 0 && rows > max_matrix_values / cols) {
    throw InputError(
        fmt::format("a {}x{} matrix is too large: the limit is {} values", rows, cols, max_matrix_values));
  }
  if (order == Order::by_columns) return unfilled(cols, rows).into_transpose();
  Matrix matrix;
  matrix.storage_ = std::make_unique<Storage>(rows, cols);
  matrix.view_ = {.data = matrix.storage_->array.data(),
                  .rows = rows,
                  .cols = cols,
                  .row_step = cols,
                  .col_step = 1,
                  .allocation = &matrix.storage_->allocation};
  return matrix;
}

Matrix Matrix::without_values(Index rows, Index cols) {
  Matrix matrix;
  matrix.view_ = shape_only(rows, cols);
  return matrix;
}

Matrix::Matrix() = default;
Matrix::~Matrix() = default;

Matrix::Matrix(Index rows, Index cols, Order order) : Matrix(unfilled(rows, cols, order)) {
  std::ranges::fill(values(), 0.0F);
}

Matrix::Matrix(std::initializer_list<std::initializer_list<float>> rows)
    : Matrix(unfilled(rows.size(), rows.size() == 0 ? 0 : rows.begin()->size())) {
  float* next = view_.data;
  for (const auto& row : rows) {
    if (row.size() != cols()) throw InputError("the rows of a matrix must be equally long");
    next = std::ranges::copy(row, next).out;
  }
}

Matrix::Matrix(View source, Order order) : Matrix(unfilled(source.rows, source.cols, order)) {
  const View from = order == Order::by_rows ? source : source.t();
  float* next = view_.data;
  for (Index row = 0; row < from.rows; ++row) {
    for (Index col = 0; col < from.cols; ++col) *next++ = from(row, col);
  }
}

Matrix::Matrix(const Matrix& other)
    : Matrix(other.storage_ ? unfilled(other.rows(), other.cols(), other.order_)
                            : without_values(other.rows(), other.cols())) {
  std::ranges::copy(other.values(), view_.data);
}

Matrix::Matrix(Matrix&& other) noexcept
    : storage_(std::move(other.storage_)), view_(std::exchange(other.view_, {})), order_(other.order_) {}

Matrix& Matrix::operator=(Matrix other) noexcept {
  std::swap(storage_, other.storage_);
  std::swap(view_, other.view_);
  std::swap(order_, other.order_);
  return *this;
}

Matrix Matrix::into_transpose() && {
  view_ = view_.t();
  view_.flipped = false;
  order_ = order_ == Order::by_rows ? Order::by_columns : Order::by_rows;
  return std::move(*this);
}

bool operator==(const Matrix& a, const Matrix& b) {
  if (a.rows() != b.rows() || a.cols() != b.cols()) return false;
  for (Index row = 0; row < a.rows(); ++row) {
    for (Index col = 0; col < a.cols(); ++col) {
      if (std::bit_cast<std::uint32_t>(a(row, col)) != std::bit_cast<std::uint32_t>(b(row, col)))
        return false;
    }
  }
  return true;
}

}  // namespace dapsim
