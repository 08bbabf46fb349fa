// dapsim reproduce: each published figure beside the model's, and how far to trust it.
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <dapsim/cli/data_options.hpp>
#include <dapsim/cli/ledger_output.hpp>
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

std::string posted(const Claim& claim) {
  if (!claim.published_range.empty()) return fmt::format("{} {}", claim.published_range, claim.unit);
  return claim.published ? quantity(*claim.published, claim.unit) : "";
}

void show(const Section& section, Output out) {
  const bool counted = section.claims.at(0).basis == "counted";
  Table table = counted ? Table("lrrl", {"", "published", "counted", "verdict"})
                        : Table("lrrrl", {"", "posted", "unfitted", "calibrated", "verdict"});
  for (const Claim& claim : section.claims) {
    std::vector row{claim.title, posted(claim), quantity(claim.unfitted, claim.unit)};
    if (!counted) row.push_back(quantity(claim.modelled, claim.unit));
    row.push_back(claim.verdict);
    table.add(row);
    out.json["claims"].push_back({{"id", claim.id},
                                  {"title", claim.title},
                                  {"published", claim.published ? Json(*claim.published) : Json()},
                                  {"unfitted", claim.unfitted},
                                  {"modelled", claim.modelled},
                                  {"unit", claim.unit},
                                  {"basis", claim.basis},
                                  {"verdict", claim.verdict},
                                  {"section", section.title}});
    for (const auto& [key, value] : claim.extras) out.json["claims"].back()[key] = value;
  }
  out.text += fmt::format("\n{}\n\n{}", section.title, table.text());
  for (const std::string& note : section.notes) {
    out.text += fmt::format("\n{}", paragraph(note));
    out.json["notes"].push_back(note);
  }
}

void show_sensitivity(const std::vector<Section>& sections, const Machine& machine, Output out) {
  Table table("lrrl", {"", "unfitted", "calibrated", "most sensitive to"});
  Index place = 0;
  for (const Section& section : sections) {
    for (const Claim& claim : section.claims) {
      Json& entry = out.json["claims"][place++];
      if (!claim.measure) continue;
      const Range unfitted = range_of(claim, without_fit(machine));
      const Range modelled = range_of(claim, machine);
      const auto text = [&](const Range& range) {
        return fmt::format("{} to {}", figure(range.low), quantity(range.high, claim.unit));
      };
      table.add({claim.id, text(unfitted), text(modelled), modelled.most_sensitive_to});
      entry["sensitivity"] = {{"low", modelled.low},
                              {"high", modelled.high},
                              {"unfitted_low", unfitted.low},
                              {"unfitted_high", unfitted.high},
                              {"most_sensitive_to", modelled.most_sensitive_to}};
    }
  }
  out.text += fmt::format(
      "\nEach result's range as each assumed cost in turn moves by a quarter, with no new calibration\n\n{}",
      table.text());
}

void run(const Arguments& arguments, Output out) {
  arguments.operands(0, 0);
  const Setup setup(arguments);
  setup.require_values();
  Ledger ledger;
  std::vector sections{timing_claims(setup, ledger), product_claims(setup), backprop_claims(setup)};
  if (arguments.has("training") || arguments.has("data"))
    sections.push_back(training_claims(arguments, setup, ledger));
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
    for (const Section& section : sections) out.json["section_notes"][section.title] = section.notes;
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
           {"data", "DATA...", "test them on these patterns instead"},
           option::label_column,
           option::ignore_column,
           {"sensitivity", "", "give each result's range as each assumed cost moves by a quarter"},
           option::report,
           option::machine,
           option::grid,
           option::format,
           option::engine,
           option::device,
           option::threads,
           option::seed},
          run};
}

}  // namespace dapsim::cli
