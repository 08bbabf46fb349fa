// An instruction of the 1-bit array, in words.
#pragma once

#include <dapsim/simulator/bit/instruction.hpp>

namespace dapsim {

struct BitCaption {
  std::string_view mnemonic;
  std::string words;
};

/// For work inside the PEs. `plane` names the plane of memory, and is not used if that is a constant.
BitCaption caption_of(const bit::Instruction& instruction, std::string_view plane);

}  // namespace dapsim
