// What a report plots beyond its command's usual result. Each is a list of objects, for the command's JSON.
#pragma once

#include <dapsim/cli/cost/job.hpp>
#include <dapsim/mlp/training.hpp>

namespace dapsim::cli {

/// The inner product's time over the outer product's, for layers of many shapes.
Json ratio_grid(const Setup& setup);

/// The job's time a pattern by each kernel, at its own batch and at powers of two.
Json batch_prices(const Job& job, Setup setup, Index own_batch);

/// Each start's learning curve. A long one is thinned evenly, and keeps its ends and the best epoch.
Json learning_curves(const Machine& machine, const TrainingResult& result);

}  // namespace dapsim::cli
