// The record of one run: every step, and every value that the steps made.
#pragma once

#include <string>
#include <vector>

#include <dapsim/simulator/machine.hpp>
#include <dapsim/simulator/tracer.hpp>

namespace dapsim {

struct Trace {
  enum class Kind : std::uint8_t { sheet, mask, vector };

  struct Value {
    Kind kind = Kind::sheet;
    std::vector<float> numbers;  ///< row by row
    detail::Extent extent;
    std::string name{};
    std::vector<bool> busy{};  ///< for each number, whether it is real and some result depends on it
  };

  /// A matrix in the array's memory, the way round that it is held.
  struct Stored {
    std::string name;
    Index rows = 0;
    Index cols = 0;
    std::vector<float> initial;  ///< row by row; empty if the run wrote to it before reading it
    bool used = false;
  };

  /// One number of a value, and the element of a stored matrix that it came from or went to.
  struct Place {
    Index position = 0;
    Index element = 0;
  };

  struct Note {
    std::string scope;
    std::string text;
    bool operator==(const Note&) const = default;
  };

  /// Values, matrices and notes are given by their places in the trace's lists.
  struct Step {
    std::optional<Primitive> primitive;  ///< none for addressing a sheet in memory, which is free
    Cycles cycles;
    Cycles clock;  ///< when it ended
    std::string scope;
    std::optional<Index> note{};
    bool begins_note = false;
    std::optional<host::Operation> operation{};
    Event::Route route{};
    std::vector<Index> operands{};
    std::optional<Index> result{};
    std::optional<Index> matrix{};  ///< read if there is a result, and written if not
    std::vector<Place> places{};

    /// For showing: these add up to the rounded clock.
    Cycles whole_cycles() const {
      Rounding rounding;
      rounding(clock - cycles);
      return rounding(cycles);
    }
  };

  std::string name;
  Machine machine;
  Format format = Format::real24;
  std::vector<Stored> matrices{};
  std::vector<Note> notes{};
  std::vector<Value> values{};
  std::vector<Step> steps{};

  Cycles cycles() const { return steps.empty() ? Cycles{} : steps.back().clock; }
};

template <>
inline constexpr auto names<Trace::Kind> = std::to_array<std::string_view>({"sheet", "mask", "vector"});

/// A primitive's name, or "load" or "store".
inline std::string_view action_of(const Trace::Step& step) {
  if (step.primitive) return name_of(*step.primitive);
  return step.result ? "load" : "store";
}

}  // namespace dapsim
