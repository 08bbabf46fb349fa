// The formats that people bring, how each is recognised, and the way from it to one that dapsim reads.
#pragma once

#include <array>
#include <initializer_list>

#include <dapsim/io/file/file_kind.hpp>

namespace dapsim {

class Contents {
 public:
  constexpr Contents() = default;
  constexpr Contents(std::initializer_list<Content> members) {
    for (const Content member : members) bits_ |= bit(member);
  }
  constexpr bool has(Content content) const { return (bits_ & bit(content)) != 0; }

 private:
  static constexpr unsigned bit(Content content) { return 1U << static_cast<unsigned>(content); }
  unsigned bits_ = 0;
};

/// Advice is given only to someone who wants what it leads to.
struct Way {
  Contents leads_to{};
  std::string_view advice{};
};

struct FileKind {
  std::string_view name;
  bool (*matches)(InputFile&) = nullptr;
  std::array<Way, 2> ways{};
  Contents read_as{};
};

inline constexpr Way images_to_arrays{
    {Content::data_set},
    "load the images at one size, as with Pillow, and numpy.save one array of them and one of their labels"};

/// Null if the file is of none of the kinds. It is left unread.
const FileKind* kind_of(InputFile& file);

}  // namespace dapsim
