#include <dapsim/io/array/idx.hpp>

#include <boost/endian/conversion.hpp>

namespace dapsim {
namespace {

std::optional<ArrayHeader> header_for(std::string_view magic) {
  if (magic.size() < 4 || magic[0] != 0 || magic[1] != 0 || magic[3] == 0) return std::nullopt;
  const auto header = [&](char kind, Index value_bytes) {
    return ArrayHeader{.kind = kind,
                       .value_bytes = value_bytes,
                       .byte_order = std::endian::big,
                       .shape = std::vector<Index>(static_cast<unsigned char>(magic[3]))};
  };
  switch (magic[2]) {
    case 0x08:
      return header('u', 1);
    case 0x09:
      return header('i', 1);
    case 0x0B:
      return header('i', 2);
    case 0x0C:
      return header('i', 4);
    case 0x0D:
      return header('f', 4);
    case 0x0E:
      return header('f', 8);
    default:
      return std::nullopt;
  }
}

constexpr Index word_bytes = 4;

// A length that is cut short is left as zero.
void read_lengths(std::string_view bytes, std::span<Index> shape) {
  const auto* words = reinterpret_cast<const unsigned char*>(bytes.data());
  for (Index i = 0; i < bytes.size() / word_bytes; ++i)
    shape[i] = boost::endian::load_big_u32(words + i * word_bytes);
}

}  // namespace

bool is_idx(InputFile& file) { return header_for(file.peek(word_bytes)).has_value(); }

bool has_sound_idx_header(InputFile& file) {
  std::optional<ArrayHeader> header = header_for(file.peek(word_bytes));
  if (!header) return false;
  read_lengths(file.peek(word_bytes * (1 + header->shape.size())).substr(word_bytes), header->shape);
  Index room = max_matrix_values;
  for (const Index length : header->shape) room = length == 0 ? 0 : room / length;
  return room > 0;
}

Array read_idx(InputFile& file) {
  ArrayHeader header = header_for(file.read(word_bytes)).value();
  read_lengths(file.read(word_bytes * header.shape.size()), header.shape);
  return read_array_body(file, header);
}

}  // namespace dapsim
