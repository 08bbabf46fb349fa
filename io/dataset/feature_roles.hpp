// Which columns prove not to be features, once all their rows have been read.
#pragma once

#include <dapsim/io/dataset/feature_reader.hpp>
#include <dapsim/simulator/matrix.hpp>

namespace dapsim {

/// A role for each of the reader's features, which are the columns of `values`. A column that numbers the
/// rows stays a feature if it is the only one, or if a network of `inputs` has an input for it.
std::vector<Role> sift_features(const FeatureReader& reader, const Matrix& values, Index inputs,
                                const Place& file, std::vector<std::string>& warnings);

}  // namespace dapsim
