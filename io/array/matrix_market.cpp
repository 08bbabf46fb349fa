#include <dapsim/io/array/matrix_market.hpp>

#include <algorithm>

#include <fmt/format.h>

#include <dapsim/io/array/value_buffer.hpp>
#include <dapsim/io/file/limits.hpp>
#include <dapsim/io/table/row_reader.hpp>
#include <dapsim/io/text/number.hpp>

namespace dapsim {
namespace {

struct Header {
  bool sparse = false;
  bool pattern = false;  // the entries have no values, and stand for ones
  float mirror = 0;      // A(j, i) = mirror * A(i, j), or 0 for a general matrix
  Index rows = 0;
  Index cols = 0;
  Index entries = 0;
};

struct Entry {
  Index row;
  Index col;
  Index line;
  float value;
};

class Reader {
 public:
  explicit Reader(InputFile& file) : lines_(file, blanks) {}

  Array read() {
    read_banner();
    read_size();
    return {.values = header_.sparse ? read_sparse() : read_dense(), .shape = {header_.rows, header_.cols}};
  }

 private:
  [[noreturn]] void fail(std::string_view message) const { lines_.place().fail(message); }

  bool next_line() {
    while (lines_.next()) {
      if (!lines_.fields().front().starts_with('%')) return true;
    }
    return false;
  }

  std::string banner_word(Index at, std::initializer_list<std::string> allowed) const {
    std::string word = at < lines_.fields().size() ? lower_case(lines_.fields()[at]) : "";
    if (word == "complex")
      fail("the matrix is complex, and dapsim's numbers are real; save its real part or its magnitude");
    if (std::ranges::find(allowed, word) == allowed.end()) {
      fail(fmt::format("word {} of the banner is {}; expected {}", at + 1, excerpt(word), excerpts(allowed)));
    }
    return word;
  }

  void read_banner() {
    if (!lines_.next()) fail("the file is empty");
    banner_word(0, {"%%matrixmarket", "%matrixmarket"});
    banner_word(1, {"matrix"});
    header_.sparse = banner_word(2, {"coordinate", "array"}) == "coordinate";
    const std::string field = banner_word(3, {"real", "double", "integer", "unsigned-integer", "pattern"});
    header_.pattern = field == "pattern";
    if (header_.pattern && !header_.sparse) fail("a pattern matrix must be in coordinate form");
    // A real matrix that is Hermitian is symmetric.
    const std::string symmetry = banner_word(4, {"general", "symmetric", "skew-symmetric", "hermitian"});
    if (symmetry != "general") header_.mirror = symmetry == "skew-symmetric" ? -1 : 1;
    // SciPy finds that 255 is minus 1 in a byte, but does not write down the width.
    if (header_.mirror < 0 && field == "unsigned-integer")
      fail("unsigned integers have no negatives to mirror; write the matrix with symmetry='general'");
  }

  void expect_width(Index width) const {
    if (lines_.fields().size() == width) return;
    fail(fmt::format("{}, but this line should have {}", counted(lines_.fields().size(), "value"), width));
  }

  Index whole_number(Index at, Index least, Index most, std::string_view what) const {
    const std::optional<Index> number = parse_count(lines_.fields()[at]);
    if (!number || *number < least || *number > most) {
      fail(fmt::format("the {} is {}, but must be from {} to {}", what, excerpt(lines_.fields()[at]), least,
                       most));
    }
    return *number;
  }

  void read_size() {
    if (!next_line()) fail("the file ends before the line that gives its size");
    expect_width(header_.sparse ? 3 : 2);
    const Index limit = header_.sparse ? max_sparse_matrix_values : max_matrix_values;
    const Index rows = header_.rows = whole_number(0, 1, limit, "number of rows");
    const Index cols = header_.cols = whole_number(1, 1, limit, "number of columns");
    if (rows > limit / cols)
      fail(fmt::format("a {}x{} matrix has more than the limit of {} values", rows, cols, limit));
    if (header_.mirror != 0 && rows != cols)
      fail(fmt::format("a symmetric matrix cannot be {}x{}", rows, cols));

    if (header_.sparse) {
      header_.entries = whole_number(2, 0, limit, "number of entries");
      if (rows * cols > sparse_allowance_values + header_.entries * max_values_an_entry) {
        fail(
            fmt::format("a {}x{} matrix is held dense, and its entries ({}) are too few for that much memory",
                        rows, cols, header_.entries));
      }
    } else if (header_.mirror == 0) {
      header_.entries = rows * cols;
    } else {
      header_.entries = rows * (rows - 1) / 2 + (header_.mirror > 0 ? rows : 0);
    }
  }

  template <class Visit>
  void for_each_entry(Index width, Visit visit) {
    for (Index done = 0; done < header_.entries; ++done) {
      if (!next_line()) fail(fmt::format("the file ends after {} of its {} entries", done, header_.entries));
      expect_width(width);
      visit();
    }
    if (next_line()) fail(fmt::format("more entries than the {} that the size line gives", header_.entries));
    numbers_.finish();
  }

  float value() {
    float number = 1;
    const std::string_view text = lines_.fields().back();
    if (!header_.pattern && !numbers_.read(text, lines_.place(), number))
      fail("the entry " + why_not_a_number(text));
    return number;
  }

  void set(Matrix& matrix, Index i, Index j, float number) const {
    if (header_.mirror != 0) matrix(j, i) = header_.mirror * number;
    matrix(i, j) = number;
  }

  // Column by column; of a symmetric matrix, only the lower triangle.
  Matrix read_dense() {
    ValueBuffer buffer;
    for_each_entry(1, [&] { buffer.extend(1, lines_.place()).front() = value(); });
    if (header_.mirror == 0) return Matrix(std::move(buffer).into_matrix(header_.rows).view().t());

    const Matrix triangle = std::move(buffer).into_matrix(1);
    const float* next = triangle.values().data();
    Matrix matrix(header_.rows, header_.cols);
    for (Index col = 0; col < header_.cols; ++col) {
      for (Index row = header_.mirror > 0 ? col : col + 1; row < header_.rows; ++row)
        set(matrix, row, col, *next++);
    }
    return matrix;
  }

  // All the entries come first, so that a truncated file is refused before the matrix takes any memory.
  Matrix read_sparse() {
    std::vector<Entry> entries;
    for_each_entry(header_.pattern ? 2 : 3, [&] {
      const Entry entry{.row = whole_number(0, 1, header_.rows, "row") - 1,
                        .col = whole_number(1, 1, header_.cols, "column") - 1,
                        .line = lines_.place().line,
                        .value = value()};
      if (header_.mirror < 0 && entry.row == entry.col && entry.value != 0) {
        fail("a skew-symmetric matrix has only zeros on its diagonal");
      }
      entries.push_back(entry);
    });

    Matrix matrix(header_.rows, header_.cols);
    for (const Entry& entry : entries) {
      // Some programs add repeated entries and others keep the last, so neither is safe to assume.
      if (matrix(entry.row, entry.col) != 0) {
        Place{.file = lines_.place().file, .line = entry.line}.fail(
            fmt::format("row {}, column {} already has a value; give each entry once, as SciPy does after "
                        "sum_duplicates()",
                        entry.row + 1, entry.col + 1));
      }
      set(matrix, entry.row, entry.col, entry.value);
    }
    return matrix;
  }

  RowReader lines_;
  NumberReader numbers_{blanks};
  Header header_;
};

}  // namespace

bool is_matrix_market(InputFile& file) {
  // Wherever the banner is: with a title above it, the entries would otherwise pass for a table.
  constexpr Index near_the_top = 1024;
  return lower_case(file.peek(near_the_top)).find("%matrixmarket") != std::string::npos;
}

Array read_matrix_market(InputFile& file) { return Reader(file).read(); }

}  // namespace dapsim
