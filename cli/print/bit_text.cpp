#include <dapsim/cli/print/bit_text.hpp>

#include <algorithm>
#include <functional>

#include <fmt/ranges.h>

#include <dapsim/study/text.hpp>

namespace dapsim::cli {
namespace {

using Field = BitTrace::Field;
using Frame = BitTrace::Frame;

/// Such as "0001 1000 = 18". A flag is only its bit.
std::string field_text(const Field& field, const Frame& frame, Index pe) {
  std::vector<std::string> groups;
  std::string hex;
  for (const std::vector<Index>& digit : field.digits) {
    std::string& bits = groups.emplace_back();
    for (const Index plane : digit) bits += frame.bit(plane, pe) ? '1' : '0';
    if (digit.size() == 4 || !field.whole_digits_only)
      hex += fmt::format("{:X}", std::stoi(bits, nullptr, 2));
  }
  const std::string bits = fmt::format("{}", fmt::join(groups, " "));
  return bits.size() == 1 ? bits : fmt::format("{} = {}", bits, hex);
}

/// A row for each PE and a column for each field, in as many tables as a terminal needs.
std::string fields_text(const BitTrace& trace, const Frame& frame,
                        const std::function<bool(const Field&)>& shown) {
  constexpr Index room = 92;
  std::vector<std::vector<const Field*>> tables;
  Index width = room;
  for (const Field& field : trace.fields) {
    if (!shown(field)) continue;
    const Index wanted = 2 + std::max(field.name.size(), field_text(field, frame, 0).size());
    if (width + wanted > room) {
      tables.emplace_back();
      width = 0;
    }
    tables.back().push_back(&field);
    width += wanted;
  }
  std::string text;
  for (const auto& fields : tables) {
    Table table("l");
    for (Index line = 0; line <= trace.pes.size(); ++line) {
      std::vector<std::string> row{line == 0 ? "" : fmt::format("  PE {}", line)};
      for (const Field* field : fields)
        row.push_back(line == 0 ? field->name : field_text(*field, frame, line - 1));
      table.add(row);
    }
    text += table.text();
  }
  return text.empty() ? "  No field changes.\n" : text;
}

std::string instructions_text(const BitTrace& trace, const BitTrace::Stage& stage) {
  std::vector<std::string> header{"  cycle", "instruction"};
  for (Index pe = 0; pe < trace.pes.size(); ++pe) header.push_back(fmt::format(" PE {}", pe + 1));
  Table table("rl");
  table.add(header);
  for (Index cycle = stage.first; cycle <= stage.last; ++cycle) {
    const Frame& frame = trace.frames[cycle];
    std::vector<std::string> row{std::to_string(cycle), frame.words};
    for (Index pe = 0; pe < trace.pes.size(); ++pe) {
      const bool active = frame.bit(BitTrace::a, pe);
      const std::string bits =
          fmt::format("{:d}{:d}{:d} {}", frame.bit(BitTrace::q, pe), frame.bit(BitTrace::c, pe), active,
                      frame.plane ? fmt::format("{:d}", frame.bit(*frame.plane, pe)) : "-");
      row.push_back(active ? fmt::format(" {} ", bits) : fmt::format("({})", bits));
    }
    table.add(row);
  }
  return table.text() + "\n";
}

}  // namespace

std::string bit_trace_text(const BitTrace& trace, bool every_instruction) {
  std::string text = paragraph(
      every_instruction
          ? "After each instruction come each PE's Q, C and A, and its bit of the plane named. Brackets mark "
            "an inactive PE. After each stage come the fields that it changed, in binary and in hex."
          : "After each stage come the fields that it changed, in binary and in hex. Add --instructions to "
            "see every cycle.");
  const auto differs = [&](const Frame& before, const Frame& after) {
    return [&](const Field& field) {
      for (Index pe = 0; pe < trace.pes.size(); ++pe) {
        if (field_text(field, before, pe) != field_text(field, after, pe)) return true;
      }
      return false;
    };
  };
  const auto named = [](std::string_view word) {
    return [word](const Field& field) { return field.name.substr(0, field.name.find('.')) == word; };
  };
  text += "\nThe operands\n";
  for (const std::string_view word : {"a", trace.in_place ? "result" : "b"})
    text += fields_text(trace, trace.frames[0], named(word));
  for (const BitTrace::Stage& stage : trace.stages) {
    text += fmt::format("\nCycles {} to {}. {}\n", stage.first, stage.last, stage.purpose);
    if (every_instruction) text += instructions_text(trace, stage);
    const Frame& after = trace.frames[stage.last];
    text += fields_text(trace, after, differs(trace.frames[stage.first - 1], after));
  }
  return fmt::format("{}\nThe result\n{}\n", text, fields_text(trace, trace.frames.back(), named("result")));
}

}  // namespace dapsim::cli
