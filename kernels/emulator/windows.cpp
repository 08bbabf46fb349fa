#include <dapsim/kernels/emulator/windows.hpp>

#include <fmt/format.h>

#include <dapsim/simulator/base/error.hpp>

namespace dapsim {

Windows::Windows(Index sources, Index places, Index taps, Rule rule)
    : sources_(sources), places_(places), taps_(taps), rule_(std::move(rule)) {
  if (sources == 0 || places == 0 || taps == 0) throw InputError("windows need a source, a place and a tap");
  if (sources >= padding || taps > max_picks / places) {
    throw InputError(
        fmt::format("the windows are too large: places times taps may be at most {}", max_picks));
  }
}

std::uint32_t Windows::pick(Index place, Index tap) const {
  const Index source = rule_(place, tap);
  return source < sources_ ? static_cast<std::uint32_t>(source) : padding;
}

std::optional<Index> Windows::source(Index column, Index tap) const {
  const std::uint32_t within = pick(column % places_, tap);
  if (within == padding) return std::nullopt;
  return column / places_ * sources_ + within;
}

std::span<const std::uint32_t> Windows::picks() const {
  std::call_once(has_picks_, [&] {
    picks_.reserve(places_ * taps_);
    for (Index place = 0; place < places_; ++place) {
      for (Index tap = 0; tap < taps_; ++tap) picks_.push_back(pick(place, tap));
    }
  });
  return picks_;
}

const Windows::Runs& Windows::runs() const {
  std::call_once(has_runs_, [&] {
    Runs runs;
    runs.first.reserve(places_);
    for (Index place = 0; place < places_; ++place) {
      runs.first.push_back(static_cast<std::uint32_t>(runs.all.size()));
      std::uint32_t next = padding;  // what would continue the run
      for (Index tap = 0; tap < taps_; ++tap) {
        const std::uint32_t source = pick(place, tap);
        if (tap == 0 || source != next) runs.all.push_back({source, 0});
        ++runs.all.back().taps;
        next = source == padding ? padding : source + 1;
      }
    }
    runs_ = std::move(runs);
  });
  return runs_;
}

}  // namespace dapsim
