// Small files built byte by byte from their formats' specifications, and a way to see why one is refused.
#pragma once

#include <random>
#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <zlib.h>

#include <dapsim/simulator/error.hpp>

#include "support/files.hpp"

namespace dapsim::test {

/// The message of the InputError that `action` throws.
template <class Action>
std::string refusal(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "it was accepted";
}

inline std::string gzipped(std::string_view bytes) {
  const TempFolder folder;
  gzFile file = gzopen((folder / "packed").c_str(), "wb");
  gzwrite(file, bytes.data(), static_cast<unsigned>(bytes.size()));
  gzclose(file);
  return contents(folder / "packed");
}

inline std::string npy(std::string_view type, std::string_view shape, std::string_view body,
                       std::string_view fortran = "False") {
  const std::string dictionary =
      fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}\n", type, fortran, shape);
  return fmt::format("\x93NUMPY\1{0}{1}{0}{2}{3}", '\0', static_cast<char>(dictionary.size()), dictionary,
                     body);
}

inline std::string idx(char type, std::initializer_list<unsigned> shape, std::string_view body) {
  std::string bytes{'\0', '\0', type, static_cast<char>(shape.size())};
  for (const unsigned length : shape) {
    for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(length >> shift);
  }
  return bytes.append(body);
}

/// `bytes` with a few of them changed, dropped or added.
inline std::string damaged(std::string bytes, std::mt19937& random) {
  constexpr std::string_view telling = ",;\t \n\r\"#.-019e()";
  for (auto edits = 1 + random() % 3; edits > 0 && !bytes.empty(); --edits) {
    const char c = random() % 4 == 0 ? static_cast<char>(random()) : telling[random() % telling.size()];
    const auto at = random() % bytes.size();
    const auto removed = random() % 3;
    bytes.replace(at, removed, random() % 2, c);
  }
  return bytes;
}

}  // namespace dapsim::test
