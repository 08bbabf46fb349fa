// NumPy's arrays.
#include <string>

#include "harness.hpp"

namespace dapsim::fuzz {

void fuzz(std::string_view input) { check_arrays(std::string("\x93NUMPY").append(input)); }

}  // namespace dapsim::fuzz
