#include <dapsim/viewer/page/bit_caption.hpp>

#include <fmt/format.h>

#include <dapsim/simulator/base/names.hpp>

namespace dapsim {
namespace {

struct Wording {
  std::string_view mnemonic;
  std::string_view pattern;
};

/// In the order of `bit::Op`.
constexpr auto wordings = std::to_array<Wording>({{"load_q", "Load Q with {}"},
                                                  {"load_q_where", "Where active, load Q with {}"},
                                                  {"and_q", "AND Q with {}"},
                                                  {"or_q", "OR Q with {}"},
                                                  {"xor_q", "XOR Q with {}"},
                                                  {"load_a", "Load A with {}"},
                                                  {"and_a", "AND A with {}"},
                                                  {"load_c", "Load C with {}"},
                                                  {"carry", "Keep in C the carry of Q + C + {}"},
                                                  {"add_into", "Where active, add Q and C into {}"},
                                                  {"store_q", "Store Q in {}"},
                                                  {"store_q_where", "Where active, store Q in {}"},
                                                  {"store_a", "Store A in {}"},
                                                  {"store_c", "Store C in {}, and clear C"}});
static_assert(wordings.size() == index_of(bit::Op::shift_q));

}  // namespace

BitCaption caption_of(const bit::Instruction& instruction, std::string_view plane) {
  const auto& [mnemonic, pattern] = wordings.at(index_of(instruction.op));
  const bit::Bit m = instruction.m;
  const std::string operand = m.base == bit::Base::zeros
                                  ? fmt::format("{:d}", m.inverted)
                                  : fmt::format("{}{}", m.inverted ? "NOT " : "", plane);
  return {mnemonic, fmt::format(fmt::runtime(pattern), operand)};
}

}  // namespace dapsim
