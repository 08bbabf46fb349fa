// The most that the readers accept. docs/reference/data.md lists the same figures.
#pragma once

#include <cstdint>

#include <dapsim/simulator/view.hpp>

namespace dapsim {

inline constexpr std::uint64_t max_file_bytes = std::uint64_t{64} << 30;  ///< after decompression
inline constexpr Index max_line_bytes = Index{16} << 20;
inline constexpr Index max_columns = Index{1} << 20;
inline constexpr Index max_classes = 10'000;
inline constexpr Index max_categories = 1'000;  ///< in one feature

/// Real data sets shrink 3 to 30 times under gzip and a bomb 1,000 times. Small files may shrink any amount.
inline constexpr std::uint64_t max_expansion = 200;
inline constexpr std::uint64_t expansion_allowance_bytes = std::uint64_t{16} << 20;

/// A sparse matrix is held dense, so a file of three lines could otherwise claim all of memory.
/// Past the allowance its entries must pay for it, as those of the largest diagonal matrix do.
inline constexpr Index max_sparse_matrix_values = Index{1} << 28;
inline constexpr Index sparse_allowance_values = Index{1} << 24;
inline constexpr Index max_values_an_entry = Index{1} << 16;

}  // namespace dapsim
