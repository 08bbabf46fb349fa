// Which columns of a matrix each column of a result draws on, as the windows of a convolution do.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <dapsim/simulator/index.hpp>

namespace dapsim {

/// What becomes of the taps of one window.
enum class Taps : std::uint8_t {
  stacked,  ///< one above another, in a column that many times as tall
  summed,   ///< in their order
  largest,
};

/// One pattern has `sources` columns and gives `places` columns, each from `taps` of them. Further patterns
/// follow, in the matrix and in the result alike.
class Windows {
 public:
  /// Stands for a tap that lies outside the pattern.
  static constexpr std::uint32_t padding = UINT32_MAX;
  /// The most that places x taps may be.
  static constexpr Index max_picks = Index{1} << 26;

  /// Taps whose sources follow one another, or that are all padding. The host copies them in one go.
  struct Run {
    std::uint32_t source;
    std::uint32_t taps;
  };

  /// `picks` has the source of each tap of each place.
  Windows(Index sources, Index taps, std::vector<std::uint32_t> picks);

  Index sources() const { return sources_; }
  Index taps() const { return taps_; }
  Index places() const { return picks_.size() / taps_; }
  std::span<const std::uint32_t> picks() const { return picks_; }
  /// The column of the matrix for one tap of one column of the result.
  std::optional<Index> source(Index column, Index tap) const;

  std::span<const Run> runs() const { return runs_; }
  Index first_run(Index place) const { return first_runs_[place]; }

 private:
  Index sources_;
  Index taps_;
  std::vector<std::uint32_t> picks_;
  std::vector<Run> runs_;
  std::vector<std::uint32_t> first_runs_;
};

}  // namespace dapsim
