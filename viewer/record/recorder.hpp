// Records what a grid does, for as long as the recorder lives.
#pragma once

#include <unordered_map>

#include <dapsim/simulator/grid.hpp>
#include <dapsim/viewer/record/trace.hpp>

namespace dapsim {

// What a browser can still open and step through at once.
inline constexpr Index max_traced_side = 32;
inline constexpr Index max_traced_steps = 10'000;
inline constexpr Index max_traced_numbers = 1'500'000;
inline constexpr Index max_traced_elements = 4096;  ///< of one matrix

/// Thrown as soon as a run passes one of those limits.
struct TraceTooLarge : InputError {
  using InputError::InputError;
};

/// Throws TraceTooLarge if a page cannot show a matrix of this size.
void check_traceable(Index rows, Index cols);

class Recorder final : private Tracer {
 public:
  /// The grid must compute values, and have no other tracer.
  explicit Recorder(Grid& grid, std::string name = {});
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder() override;

  /// All that has happened so far.
  Trace trace() const;

 private:
  struct Element {
    Index matrix = 0;
    Index index = 0;
  };

  void charged(Primitive primitive, Cycles cycles) override;
  void did(const Event& event) override;
  void addressed(const Event& event) override;
  void noted(std::string_view pseudo_code) override;
  void labelled(std::string_view name, View matrix, Index number) override;

  void begin_step(std::optional<Primitive> primitive, Cycles cycles);
  Index add_value(detail::Cell& cell);
  void locate(const Event& event, Trace::Step& step);

  Grid* grid_;
  Trace trace_;
  Index numbers_ = 0;
  std::optional<Index> note_;
  bool note_is_new_ = false;
  std::unordered_map<const detail::Cell*, Index> values_;
  std::unordered_map<const float*, Element> elements_;  ///< a later label hides an earlier one
  std::vector<View> views_;                             ///< of each of the trace's matrices
};

}  // namespace dapsim
