#include <dapsim/viewer/record/naming.hpp>

#include <fmt/format.h>

namespace dapsim {
namespace {

/// The "sum" of "  sum(i,) = ...", or nothing if the step's note is not an assignment.
std::string assigned_by(const Trace& trace, const Trace::Step& step) {
  if (!step.note) return {};
  std::string_view text = trace.notes[*step.note].text;
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  if (text.starts_with('#') || text.starts_with("do ") || text.find(" = ") == std::string_view::npos)
    return {};
  return std::string(text.substr(0, text.find_first_of(" (")));
}

/// In Grother's notation, which counts from 1: A(2,) is a row and A(,2) a column.
std::string line_name(std::string_view of, Line line, Index index) {
  return line == Line::row ? fmt::format("{}({},)", of, index + 1) : fmt::format("{}(,{})", of, index + 1);
}

std::string read_name(const Trace::Step& step, const Trace::Stored& matrix) {
  if (!step.primitive) return matrix.name;
  const Index first = step.places.front().element;
  return line_name(matrix.name, step.route.line,
                   step.route.line == Line::row ? first / matrix.cols : first % matrix.cols);
}

std::string natural_name(const Trace& trace, const Trace::Step& step, Trace::Kind kind) {
  if (step.matrix) return read_name(step, trace.matrices[*step.matrix]);
  if (kind == Trace::Kind::vector)
    return line_name(trace.values[step.operands[0]].name, step.route.line, step.route.index);
  if (kind == Trace::Kind::mask) return "mask";
  if (step.primitive == Primitive::shift) return "shifted";
  if (step.primitive == Primitive::broadcast) return "replicas";
  if (step.primitive == Primitive::scalar_broadcast) return "constant";
  const std::string assigned = assigned_by(trace, step);
  return assigned.empty() ? "result" : assigned;
}

/// Whether no later step under the same note makes a value.
bool ends_its_note(const Trace& trace, Index i) {
  for (Index next = i + 1; next < trace.steps.size(); ++next) {
    const Trace::Step& step = trace.steps[next];
    if (step.begins_note || step.note != trace.steps[i].note) break;
    if (step.result) return false;
  }
  return true;
}

}  // namespace

void name_values(Trace& trace) {
  for (Trace::Value& value : trace.values) value.name = name_of(value.kind);
  for (Index i = 0; i < trace.steps.size(); ++i) {
    const Trace::Step& step = trace.steps[i];
    if (!step.result) continue;
    Trace::Value& value = trace.values[*step.result];
    const std::string assigned = assigned_by(trace, step);
    const bool takes_it = !assigned.empty() && value.kind != Trace::Kind::vector && ends_its_note(trace, i);
    value.name = takes_it ? assigned : natural_name(trace, step, value.kind);
  }
}

}  // namespace dapsim
