#include <dapsim/mlp/train/result.hpp>

#include <algorithm>

namespace dapsim {

EnumMap<Phase, Cycles> by_phase(const Ledger& ledger) {
  EnumMap<Phase, Cycles> cycles;
  for (const auto& [path, tally] : ledger.scopes) {
    const auto* const named =
        std::ranges::find(names<Phase>, std::string_view(path).substr(0, path.find('/')));
    cycles[named == names<Phase>.end() ? Phase::steps : static_cast<Phase>(named - names<Phase>.begin())] +=
        tally.cycles();
  }
  return cycles;
}

}  // namespace dapsim
