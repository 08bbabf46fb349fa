// ONNX files, byte by byte, with dapsim's metadata and checkpoints.
#include "harness.hpp"

namespace dapsim::fuzz {

void fuzz(std::string_view input) { check_model_file(input); }

}  // namespace dapsim::fuzz
