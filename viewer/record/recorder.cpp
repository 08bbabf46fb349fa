#include <dapsim/viewer/record/recorder.hpp>

#include <algorithm>

#include <fmt/format.h>

#include <dapsim/viewer/record/busy.hpp>
#include <dapsim/viewer/record/naming.hpp>

namespace dapsim {
namespace {

[[noreturn]] void too_large(Index limit, std::string_view what) {
  throw TraceTooLarge(fmt::format("this trace is too large for a page: it has more than {} {}", limit, what));
}

}  // namespace

void check_traceable(Index rows, Index cols) {
  if (rows > 0 && cols > max_traced_elements / rows) too_large(max_traced_elements, "values in one matrix");
}

Recorder::Recorder(Grid& grid, std::string name)
    : grid_(&grid), trace_{std::move(name), grid.machine(), grid.format()} {
  if (grid.side() > max_traced_side) {
    throw InputError(fmt::format("a trace shows a grid of up to {0}x{0}, not {1}x{1}; 4 or 8 is best",
                                 max_traced_side, grid.side()));
  }
  if (!grid.has_values()) throw InputError("a trace needs values, which the count engine does not compute");
  if (grid.traced()) throw std::logic_error("this grid is being traced already");
  grid.meter().set_tracer(this);
}

Recorder::~Recorder() { grid_->meter().set_tracer(nullptr); }

Trace Recorder::trace() const {
  Trace trace = trace_;
  name_values(trace);
  mark_busy(trace);
  return trace;
}

void Recorder::charged(Primitive primitive, Cycles cycles) { begin_step(primitive, cycles); }

void Recorder::addressed(const Event& event) {
  begin_step(std::nullopt, {});
  did(event);
}

void Recorder::did(const Event& event) {
  Trace::Step& step = trace_.steps.back();
  step.operation = event.operation;
  step.route = event.route;
  for (detail::Cell* operand : event.operands) {
    // One that is not known was made before the recording began.
    if (operand != nullptr)
      step.operands.push_back(values_.contains(operand) ? values_[operand] : add_value(*operand));
  }
  if (event.result != nullptr) step.result = add_value(*event.result);
  if (!event.part.empty()) locate(event, step);
}

void Recorder::noted(std::string_view pseudo_code) {
  const Trace::Note note{grid_->meter().path(), std::string(pseudo_code)};
  note_ = static_cast<Index>(std::ranges::find(trace_.notes, note) - trace_.notes.begin());
  if (note_ == trace_.notes.size()) trace_.notes.push_back(note);
  note_is_new_ = true;
}

void Recorder::labelled(std::string_view name, View matrix, Index number) {
  check_traceable(matrix.rows, matrix.cols);
  if (matrix.flipped) matrix = matrix.t();
  for (Index i = 0; i < matrix.size(); ++i)
    elements_[&matrix(i / matrix.cols, i % matrix.cols)] = {views_.size(), i};
  views_.push_back(matrix);
  trace_.matrices.push_back(
      {number == 0 ? std::string(name) : fmt::format("{}{}", name, number), matrix.rows, matrix.cols, {}});
}

void Recorder::begin_step(std::optional<Primitive> primitive, Cycles cycles) {
  if (trace_.steps.size() == max_traced_steps) too_large(max_traced_steps, "steps");
  const std::string& scope = grid_->meter().path();
  // A note lapses with the scope that it was made in.
  if (note_ && !scope.starts_with(trace_.notes[*note_].scope)) note_.reset();
  trace_.steps.push_back(
      {primitive, cycles, trace_.cycles() + cycles, scope, note_, std::exchange(note_is_new_, false)});
}

Index Recorder::add_value(detail::Cell& cell) {
  numbers_ += cell.size;
  if (numbers_ > max_traced_numbers) too_large(max_traced_numbers, "numbers");
  const Trace::Kind whole = cell.is_mask ? Trace::Kind::mask : Trace::Kind::sheet;
  trace_.values.push_back({cell.size == grid_->side() ? Trace::Kind::vector : whole,
                           {cell.values(), cell.values() + cell.size},
                           cell.extent});
  return values_[&cell] = trace_.values.size() - 1;
}

void Recorder::locate(const Event& event, Trace::Step& step) {
  const View part = event.part;
  if (!elements_.contains(part.data)) labelled("M", event.matrix, views_.size() + 1);
  const Index matrix = elements_[part.data].matrix;
  step.matrix = matrix;
  for (Index row = 0; row < part.rows; ++row) {
    for (Index col = 0; col < part.cols; ++col) {
      const auto found = elements_.find(&part(row, col));
      if (found != elements_.end() && found->second.matrix == matrix)
        step.places.push_back({row * grid_->side() + col, found->second.index});
    }
  }
  Trace::Stored& stored = trace_.matrices[matrix];
  if (std::exchange(stored.used, true) || !step.result) return;
  for (Index i = 0; i < views_[matrix].size(); ++i)
    stored.initial.push_back(views_[matrix](i / stored.cols, i % stored.cols));
}

}  // namespace dapsim
