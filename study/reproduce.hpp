// Each published figure beside the model's, and how far to trust it.
#pragma once

#include <functional>
#include <optional>

#include <dapsim/mlp/data/dataset.hpp>
#include <dapsim/study/run.hpp>

namespace dapsim {

struct ReproduceRequest {
  bool training = false;          ///< also test the claims that need training, on synthetic digits
  std::optional<Dataset> data{};  ///< test them on these patterns instead
  bool sensitivity = false;
  bool for_report = false;  ///< also find what a report plots
  /// Any thread may call it, with the fraction of the training that is done.
  std::function<void(double)> progress = [](double) {};
};

struct Citation {
  std::string quote;  ///< the source's own words, unless `source` says that they are paraphrased
  std::string source = "Grother";

  bool operator==(const Citation&) const = default;
};

/// A claim's result on any machine.
using Measure = std::function<double(const Machine&)>;

/// A result's range as each uncertain number in the machine file moves in turn.
struct ClaimSensitivity {
  Interval unfitted;
  Interval modelled;
  std::string most_sensitive_to;  ///< of the modelled result
};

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
  Measure measure{};              ///< claims that need training, or that no cost enters, have none
  std::optional<ClaimSensitivity> sensitivity{};  ///< if it was asked for, and there is a `measure`
};

/// Claims that belong in one table, with what a reader should know about them.
struct Section {
  std::string title;
  std::string preface{};  ///< what must be read before the figures
  std::vector<Claim> claims{};
  std::vector<std::string> notes{};
  bool over_seeds = false;  ///< its figures are medians
};

/// The inner product's time over the outer product's, for a layer of one shape.
struct LayerRatio {
  Index inputs = 0;
  Index outputs = 0;
  double ratio = 0;
};

struct Reproduction {
  RunSetup setup;
  std::vector<Section> sections{};
  Ledger ledger{};                       ///< of all that was run with values
  std::vector<LayerRatio> ratio_grid{};  ///< for a report
};

/// The setup's engine must compute values, and its kernel is not used. Throws InputError.
Reproduction run_reproduce(const RunSetup& setup, const ReproduceRequest& request = {});

/// As `dapsim reproduce` prints it, with and without --json.
Json as_json(const Reproduction& result);
std::string as_text(const Reproduction& result);

}  // namespace dapsim
