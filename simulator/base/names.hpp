// One table of names for each enumeration serves printing, parsing and iterating.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace dapsim {

/// Specialised beside each enumeration, in the order of its values.
template <class Enum>
inline constexpr std::array<std::string_view, 0> names{};

template <class Enum>
constexpr std::size_t index_of(Enum value) {
  return static_cast<std::size_t>(value);
}

template <class Enum>
constexpr std::string_view name_of(Enum value) {
  return names<Enum>[index_of(value)];
}

/// Every value, for a range-for.
template <class Enum>
inline constexpr auto every = [] {
  std::array<Enum, names<Enum>.size()> values{};
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<Enum>(i);
  return values;
}();

/// An array with a place for each value.
template <class Enum, class T>
struct EnumMap {
  std::array<T, names<Enum>.size()> items{};

  T& operator[](Enum key) { return items[index_of(key)]; }
  const T& operator[](Enum key) const { return items[index_of(key)]; }
  bool operator==(const EnumMap&) const = default;
};

/// Folds A to Z only, whatever the locale.
std::string lower_case(std::string_view text);

/// " (did you mean 'x'?)" if one of `choices` is close enough to `name` to have been meant; or else nothing.
std::string suggestion(std::string_view name, std::span<const std::string_view> choices);

/// The place of `name` among `choices`, in any letter case. Throws an InputError that lists them.
std::size_t find_name(std::string_view what, std::string_view name,
                      std::span<const std::string_view> choices);

template <class Enum>
Enum from_name(std::string_view what, std::string_view name) {
  return static_cast<Enum>(find_name(what, name, names<Enum>));
}

}  // namespace dapsim
