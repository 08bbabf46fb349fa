// The price of a request's subject, divided among its layers.
#pragma once

#include <dapsim/study/cost.hpp>

namespace dapsim {

inline constexpr Index default_priced_batch = Workload{}.batch;

/// The loss that a net is priced with unless another is named.
inline Loss priced_loss_of(const Network& network) {
  return network.output_activation() == Activation::softmax ? Loss::cross_entropy : Loss::squared;
}

/// On this `batch`, whatever the request's own.
Priced price_parts(const RunSetup& setup, const CostRequest& request, Index batch);

}  // namespace dapsim
