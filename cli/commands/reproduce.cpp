// dapsim reproduce: each published figure beside the model's, and how far to trust it.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <dapsim/cli/ledger_output.hpp>
#include <dapsim/cli/options/data_options.hpp>
#include <dapsim/cli/report/report.hpp>
#include <dapsim/cli/report/series.hpp>
#include <dapsim/cli/reproduce/sensitivity.hpp>

namespace dapsim::cli {
namespace {

std::string quantity(double value, const std::string& unit) {
  const bool whole_cycles = unit == "cycles" && value == std::floor(value);
  return fmt::format("{}{}{}", whole_cycles ? grouped(static_cast<std::uint64_t>(value)) : figure(value),
                     unit == "x" || unit == "%" ? "" : " ", unit);
}

std::string quantity(Interval range, const std::string& unit) {
  if (figure(range.low) == figure(range.high)) return quantity(range.low, unit);
  return fmt::format("{} to {}", figure(range.low), quantity(range.high, unit));
}

std::string posted(const Claim& claim) {
  if (!claim.published_range.empty()) return fmt::format("{} {}", claim.published_range, claim.unit);
  return claim.published ? quantity(*claim.published, claim.unit) : "";
}

Json json_of(const Claim& claim, const Section& section) {
  Json json{{"id", claim.id},
            {"title", claim.title},
            {"published", claim.published ? Json(*claim.published) : Json()},
            {"unfitted", claim.unfitted},
            {"range", {claim.range.low, claim.range.high}},
            {"modelled", claim.modelled},
            {"unit", claim.unit},
            {"basis", claim.basis},
            {"verdict", claim.verdict},
            {"quote", claim.citation.quote},
            {"source", claim.citation.source},
            {"section", section.title}};
  for (const auto& [key, value] : claim.extras) json[key] = value;
  return json;
}

/// The table, with a mark beside each verdict for the words that it judges, which follow.
std::string table_of(const Section& section) {
  const bool counted = section.claims.at(0).basis == "counted";
  Table table = counted ? Table("lrrl", {"", "published", "counted", "verdict"})
                        : Table("lrrrl", {"", "posted", "unfitted", "calibrated", "verdict"});
  std::vector<Citation> cited;
  std::string quotes;
  for (const Claim& claim : section.claims) {
    std::vector row{claim.title, posted(claim), quantity(claim.range, claim.unit)};
    if (section.over_seeds) row.back() = fmt::format("{} ({})", figure(claim.unfitted), row.back());
    if (!counted) row.push_back(quantity(claim.modelled, claim.unit));
    row.push_back(claim.verdict);
    if (const auto& [quote, source] = claim.citation; !quote.empty()) {
      const auto mark = 1 + (std::ranges::find(cited, claim.citation) - cited.begin());
      row.back() += fmt::format(" [{}]", mark);
      if (mark > std::ssize(cited)) {
        cited.push_back(claim.citation);
        quotes += fmt::format("[{}] {}", mark, paragraph(fmt::format("{}: {}", source, quote), 4));
      }
    }
    table.add(row);
  }
  return table.text() + (quotes.empty() ? "" : "\n") + quotes;
}

std::vector<std::string> all_notes(const Section& section) {
  std::vector<std::string> notes = section.notes;
  if (!section.preface.empty()) notes.insert(notes.begin(), section.preface);
  return notes;
}

void show(const Section& section, Output out) {
  out.text += fmt::format("\n{}\n\n", section.title);
  if (!section.preface.empty()) out.text += paragraph(section.preface) + "\n";
  out.text += table_of(section);
  for (const std::string& note : section.notes) out.text += "\n" + paragraph(note);
  for (const Claim& claim : section.claims) out.json["claims"].push_back(json_of(claim, section));
  for (const std::string& note : all_notes(section)) out.json["notes"].push_back(note);
}

void show_sensitivity(const std::vector<Section>& sections, const Machine& machine, Output out) {
  Table table("lrrl", {"", "unfitted", "calibrated", "most sensitive to"});
  Index place = 0;
  for (const Section& section : sections) {
    for (const Claim& claim : section.claims) {
      Json& entry = out.json["claims"][place++];
      if (!claim.measure) continue;
      const Interval unfitted = sensitivity_of(claim.measure, without_fit(machine)).range;
      const auto [modelled, culprit] = sensitivity_of(claim.measure, machine);
      table.add({claim.id, quantity(unfitted, claim.unit), quantity(modelled, claim.unit), culprit});
      entry["sensitivity"] = {{"low", modelled.low},
                              {"high", modelled.high},
                              {"unfitted_low", unfitted.low},
                              {"unfitted_high", unfitted.high},
                              {"most_sensitive_to", culprit}};
    }
  }
  out.text += fmt::format(
      "\nEach result's range as each cost in turn moves over its source's range, or by a quarter if it is\n"
      "assumed, with no new calibration\n\n{}",
      table.text());
}

void run_reproduce(const Arguments& arguments, Output out) {
  arguments.operands(0, 0);
  const Setup setup(arguments);
  setup.require_values();
  Ledger ledger;
  std::vector sections{timing_claims(setup, ledger), product_claims(setup), backprop_claims(setup)};
  if (arguments.has("training") || arguments.has("data")) {
    sections.push_back(training_claims(arguments, setup, ledger));
  } else {
    sections.back().notes.emplace_back("Add --training for the verdicts on conjugate gradient.");
  }
  sections.push_back(fixed_point_claims());
  sections.push_back(coprocessor_claims(setup));
  sections.push_back(schedule_claims(setup, ledger));
  out.text = fmt::format("Patrick Grother's claims, beside a model of {}\n", setup.describe());
  for (const Section& section : sections) show(section, out);
  if (arguments.has("sensitivity")) show_sensitivity(sections, setup.machine, out);
  out.json["fitted"] = {{"alu_factor", setup.machine.fitted.alu_factor},
                        {"activation_overhead", setup.machine.fitted.activation_overhead}};
  if (arguments.has("report")) {
    out.json["ratio_grid"] = ratio_grid(setup);
    for (const Section& section : sections) out.json["section_notes"][section.title] = all_notes(section);
  }
  add_run(out.json, setup, ledger);
}

}  // namespace

Command reproduce_command() {
  return {"reproduce",
          "Set each of Grother's published figures beside the model's",
          "[--training [--data DATA]] [--sensitivity]",
          "--sensitivity",
          {{"training", "", "also test the claims that need training, on synthetic digits"},
           {"data", "DATA...", "test them on these patterns instead", {}, Takes::data_set},
           option::label_column,
           option::ignore_column,
           {"sensitivity", "", "give each result's range as each uncertain cost moves in turn"},
           option::report,
           option::machine,
           option::grid,
           option::format,
           option::engine,
           option::device,
           option::threads,
           option::seed},
          run_reproduce};
}

}  // namespace dapsim::cli
