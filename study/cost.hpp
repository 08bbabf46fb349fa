// What a network or a list of layers would cost, part by part, from counting alone.
#pragma once

#include <optional>
#include <variant>

#include <dapsim/io/topology_file.hpp>
#include <dapsim/mlp/cost.hpp>
#include <dapsim/study/run.hpp>

namespace dapsim {

/// Forward products that run one after another.
struct LayerList {
  std::string name;
  std::vector<TopologyLayer> layers;
};

struct CostRequest {
  std::variant<Network, LayerList> subject;
  PassKind pass = PassKind::forward;
  std::optional<Index> batch{};  ///< with none, 1,024 for a network and 1 for a list
  std::optional<Loss> loss{};    ///< with none, cross-entropy for softmax outputs, and else squared
  bool explain = false;          ///< also say where each primitive's cost comes from
  bool for_report = false;       ///< also find what a report plots
};

/// A layer, or work that belongs to no layer.
struct PricedPart {
  std::string name;
  std::string detail;
  Ledger ledger;
};

struct Priced {
  std::string subject;
  std::string title;
  Index batch = 0;
  Kernel kernel = Kernel::outer;
  Price price;
  std::vector<PricedPart> parts;  ///< they add up to the price
};

struct ExplainedCost {
  Primitive primitive{};
  double cycles = 0;   ///< of one call, or their mean
  std::string origin;  ///< such as "96 assumed + 91 assumed x 0.818 fitted"
  std::string why;
};

/// The same subject by another kernel, or at another batch.
struct BatchPrice {
  Kernel kernel = Kernel::outer;
  Index batch = 0;
  double microseconds_a_pattern = 0;
  bool fits = true;
  bool matrix_vector = false;  ///< whether that kernel took its place
};

struct Bill {
  RunSetup setup;
  Priced priced;
  double speed_up = 0;  ///< over one such PE that does the useful arithmetic, and no communication
  std::vector<ExplainedCost> explanation{};  ///< of each primitive that was issued, if it was asked for
  std::vector<BatchPrice> by_batch{};        ///< for a report

  double seconds_a_pattern() const;
  double efficiency() const { return speed_up / static_cast<double>(setup.machine.pes()); }
};

/// What does not fit the machine is priced too. Throws InputError.
Bill run_cost(const RunSetup& setup, const CostRequest& request);

/// As `dapsim cost` prints it, with and without --json.
Json as_json(const Bill& bill);
std::string as_text(const Bill& bill);

}  // namespace dapsim
