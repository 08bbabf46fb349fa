// A published claim, set beside what the model makes of it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <dapsim/cli/options/setup.hpp>

namespace dapsim::cli {

struct Citation {
  std::string quote;  ///< the source's own words, unless `source` says that they are paraphrased
  std::string source = "Grother";

  bool operator==(const Citation&) const = default;
};

/// A claim's result on any machine.
using Measure = std::function<double(const Machine&)>;

struct Claim {
  std::string id;
  std::string title;
  std::optional<double> published;  ///< none where the source gives no number
  std::string unit;
  /// "fitted" if calibration aimed at it, "counted" if no fitted number enters, or "independent".
  std::string basis;
  Citation citation{"", ""};  ///< empty for a figure of our own
  double unfitted = 0;
  double modelled = 0;
  Interval range{};  ///< of the unfitted figure, over the costs that the sources allow or over the seeds
  std::string verdict{};
  std::vector<std::pair<std::string, double>> extras{};  ///< more figures, for JSON
  std::string published_range{};  ///< where the source gives one; `published` is then its middle
  Measure measure{};              ///< for --sensitivity. Claims that need training have none
};

/// Claims that belong in one table, with what a reader should know about them.
struct Section {
  std::string title;
  std::string preface{};  ///< what must be read before the figures
  std::vector<Claim> claims{};
  std::vector<std::string> notes{};
  bool over_seeds = false;  ///< its figures are medians
};

inline Machine without_fit(Machine machine) {
  machine.fitted = {};
  return machine;
}

/// Fills in a claim's results from `measure`.
Claim measured(Claim claim, const Machine& machine, Measure measure);

/// The post's nets, all with sigmoid layers, and its times for a pattern.
struct PostedNet {
  std::string_view sizes;
  double microseconds;
  const char* quote;
};
inline constexpr std::array<PostedNet, 3> posted_nets{
    {{"32:32:10", 79, "a 32:32:10 MLP with 24 bit floats is taking 79 microsecs per input vector"},
     {"128:64:10", 305, "Through a 128:64:10 takes 305 microsecs"},
     {"1024:512:32", 1237, "a 1024:512:32 takes 1237"}}};
/// The batch that all the timings are taken over, resident in the array.
inline constexpr Index timed_patterns = 1024;

/// The inner product's time over the outer product's, for a layer with weights of this shape.
double inner_over_outer(const Machine& machine, Format format, View weights);

/// Runs the nets with values, and adds what that cost to `ledger`.
Section timing_claims(const Setup& setup, Ledger& ledger);
Section product_claims(const Setup& setup);
Section backprop_claims(const Setup& setup);
Section fixed_point_claims();
Section coprocessor_claims(const Setup& setup);
Section schedule_claims(const Setup& setup, Ledger& ledger);
/// Trains on the --data, or else on synthetic digits, and adds what that cost to `ledger`.
Section training_claims(const Arguments& arguments, const Setup& setup, Ledger& ledger);

}  // namespace dapsim::cli
