#include <dapsim/io/array/npy.hpp>

#include <ostream>

#include <boost/endian/conversion.hpp>
#include <fmt/format.h>

#include <dapsim/io/table/fields.hpp>
#include <dapsim/io/text/number.hpp>

namespace dapsim {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

[[noreturn]] void refuse_header(const Place& place) { place.fail("its .npy header is damaged"); }

// The header is a Python dictionary: {'descr': '<f4', 'fortran_order': False, 'shape': (150, 4), }
std::string_view text_after_key(std::string_view dictionary, std::string_view key, const Place& place) {
  const Index colon = dictionary.find(':', dictionary.find(key));
  if (colon == std::string_view::npos) refuse_header(place);
  return trimmed(dictionary.substr(colon + 1));
}

void read_type(std::string_view text, const Place& place, ArrayHeader& header) {
  if (text.starts_with('[')) place.fail("it holds records; save a plain array of numbers");
  const Index close = text.find_first_of("'\"", 1);
  if (close == std::string_view::npos || close < 3) refuse_header(place);
  const std::string_view type = text.substr(1, close - 1);
  if (std::string_view("fiub").find(type[1]) == std::string_view::npos) {
    place.fail(
        fmt::format("its type {} is not a real number; save it as float32 or as integers", excerpt(type)));
  }
  header.byte_order = type[0] == '>' ? std::endian::big : std::endian::little;
  header.kind = type[1];
  header.value_bytes = parse_count(type.substr(2)).value_or(0);
}

std::vector<Index> read_shape(std::string_view text, const Place& place) {
  const Index close = text.find(')');
  FieldSplitter splitter(',');
  if (!text.starts_with('(') || close == std::string_view::npos ||
      !splitter.split(text.substr(1, close - 1))) {
    refuse_header(place);
  }
  std::vector<Index> shape;
  for (std::string_view field : splitter.fields()) {
    if (field.ends_with('L')) field.remove_suffix(1);  // as Python 2 wrote them
    const std::optional<Index> length = parse_count(field);
    if (!length) refuse_header(place);
    shape.push_back(*length);
  }
  return shape;
}

std::string_view read_dictionary(InputFile& file) {
  constexpr Index longest = 10'000;  // NumPy's own limit
  const int version = static_cast<unsigned char>(file.read(magic.size() + 2)[magic.size()]);
  if (version < 1 || version > 3) file.whole().fail(fmt::format(".npy version {} is not supported", version));
  const auto* bytes = reinterpret_cast<const unsigned char*>(file.read(version == 1 ? 2 : 4).data());
  const Index length =
      version == 1 ? boost::endian::load_little_u16(bytes) : boost::endian::load_little_u32(bytes);
  if (length > longest) refuse_header(file.whole());
  return file.read(length);
}

}  // namespace

bool is_npy(InputFile& file) { return file.peek(magic.size()) == magic; }

Array read_npy(InputFile& file) {
  const Place place = file.whole();
  const std::string_view dictionary = read_dictionary(file);
  ArrayHeader header;
  read_type(text_after_key(dictionary, "descr", place), place, header);
  const std::string_view order = text_after_key(dictionary, "fortran_order", place);
  header.fortran_order = order.starts_with("True");
  if (!header.fortran_order && !order.starts_with("False")) refuse_header(place);
  header.shape = read_shape(text_after_key(dictionary, "shape", place), place);
  return read_array_body(file, header);
}

void write_npy(std::ostream& out, View matrix) {
  // Padded so that the values start at byte 128, a multiple of 64. Any two lengths fit.
  constexpr char dictionary_bytes = 118;
  const std::string dictionary = fmt::format(
      "{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}", matrix.rows, matrix.cols);
  out << magic << '\1' << '\0' << dictionary_bytes << '\0'
      << fmt::format("{:<{}}\n", dictionary, dictionary_bytes - 1);

  std::vector<std::uint32_t> line(matrix.cols);
  for (Index row = 0; row < matrix.rows; ++row) {
    for (Index col = 0; col < matrix.cols; ++col) {
      line[col] = boost::endian::native_to_little(std::bit_cast<std::uint32_t>(matrix(row, col)));
    }
    out.write(reinterpret_cast<const char*>(line.data()), std::ssize(std::as_bytes(std::span(line))));
  }
}

}  // namespace dapsim
