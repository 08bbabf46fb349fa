// What `cost` prices: a network, or a list of products.
#pragma once

#include <dapsim/cli/options/setup.hpp>
#include <dapsim/mlp/cost.hpp>

namespace dapsim::cli {

/// A layer, or work that belongs to no layer.
struct Part {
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
  std::vector<Part> parts;  ///< they add up to the price
};

/// It can be priced on any setup, for any batch.
using Job = std::function<Priced(const Setup&, Index batch)>;

/// The job refers to `arguments`, which must outlive it.
Job read_job(const Arguments& arguments);
Index priced_batch(const Arguments& arguments);

/// The cycles that one such PE would take for the same job: the useful arithmetic, and no communication.
double cycles_on_one_pe(const Job& job, Setup setup, Index batch);

}  // namespace dapsim::cli
