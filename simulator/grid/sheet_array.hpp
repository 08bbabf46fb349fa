// Sheets that a kernel picks by index.
#pragma once

#include <optional>
#include <vector>

#include <dapsim/simulator/grid.hpp>

namespace dapsim {

/// A loop that is only being counted runs for a few of its indices, so it could not fill a std::vector.
class SheetArray {
 public:
  /// Sheets that stand for a matrix which the program holds anyway take no more memory.
  enum class Memory : std::uint8_t { extra, of_a_matrix };

  SheetArray(Grid& grid, Index count, Memory memory = Memory::extra)
      : held_(grid.hold(memory == Memory::extra ? checked_product(count, grid.meter().word_bits()) : 0)),
        counting_(!grid.has_values()),
        sheets_(counting_ ? 1 : count) {}

  const Sheet& operator[](Index i) const { return sheets_.at(counting_ ? 0 : i).value(); }

  void set(Index i, Sheet sheet) {
    sheet.grid().meter().release_memory(std::exchange(sheet.cell().bits, 0));  // it lives in the array's now
    sheets_.at(counting_ ? 0 : i) = std::move(sheet);
  }

 private:
  Reservation held_;
  bool counting_;
  std::vector<std::optional<Sheet>> sheets_;
};

}  // namespace dapsim
