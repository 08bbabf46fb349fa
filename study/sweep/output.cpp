// A sweep's prices as JSON, as CSV and as text.
#include <algorithm>
#include <cmath>
#include <ostream>

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <dapsim/io/file/extension.hpp>
#include <dapsim/io/file/output_file.hpp>
#include <dapsim/study/sweep.hpp>

namespace dapsim {
namespace {

constexpr Index most_crossovers_shown = 20;

std::string label(const SweepAxis& axis, Index step) {
  return axis.labels.empty() ? fmt::format("{}", axis.values[step]) : axis.labels[step];
}
std::string label(const Sweep& sweep, Index axis, Index of_case) {
  return label(sweep.axes[axis], sweep.step_along(axis, of_case));
}

Json value(const SweepAxis& axis, Index step) {
  if (!axis.labels.empty()) return axis.labels[step];
  const double number = axis.values[step];
  return number == std::floor(number) && number < 0x1p63 ? Json(static_cast<Index>(number)) : Json(number);
}

Json place_of(const Sweep& sweep, Index of_case) {
  Json place;
  for (Index axis = 0; axis < sweep.axes.size(); ++axis)
    place[sweep.axes[axis].name] = value(sweep.axes[axis], sweep.step_along(axis, of_case));
  return place;
}

/// "name value" for each axis that `wanted` accepts.
std::string describe(const Sweep& sweep, Index of_case, const std::function<bool(Index)>& wanted) {
  std::vector<std::string> parts;
  for (Index axis = 0; axis < sweep.axes.size(); ++axis) {
    if (wanted(axis))
      parts.push_back(fmt::format("{} {}", sweep.axes[axis].name, label(sweep, axis, of_case)));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

bool varies(const Sweep& sweep, Index axis) { return sweep.axes[axis].values.size() > 1; }

/// What is priced, and the axes that have only one value.
std::string sweep_heading(const Sweep& sweep) {
  return paragraph(fmt::format("µs a pattern for {}; {}", sweep.subject,
                               describe(sweep, 0, [&](Index axis) { return !varies(sweep, axis); })));
}

std::string price_table(const Sweep& sweep) {
  std::vector<std::string> header;
  for (Index axis = 0; axis < sweep.axes.size(); ++axis) {
    if (varies(sweep, axis)) header.push_back(sweep.axes[axis].name);
  }
  for (const Kernel kernel : sweep.kernels) header.push_back(fmt::format("{} ", name_of(kernel)));
  Table table("r", header);
  for (Index i = 0; i < sweep.cases(); ++i) {
    std::vector<std::string> row;
    for (Index axis = 0; axis < sweep.axes.size(); ++axis) {
      if (varies(sweep, axis)) row.push_back(label(sweep, axis, i));
    }
    for (Index k = 0; k < sweep.kernels.size(); ++k)
      row.push_back(figure(sweep.point(i, k).microseconds_a_pattern) + (sweep.point(i, k).fits ? " " : "!"));
    table.add(row);
  }
  const bool lone_pattern = sweep.axes.back().name == "batch" && sweep.axes.back().values[0] == 1;
  return table.text() + (lone_pattern ? "A batch of 1 always uses the matrix-vector kernel.\n" : "") +
         (std::ranges::all_of(sweep.points, &SweepPoint::fits) ? "" : "! does not fit the array's memory\n");
}

std::string crossover_text(const Sweep& sweep) {
  if (std::ranges::count_if(sweep.kernels, competes) < 2)
    return "To find crossovers, give several kernels besides auto: --kernel outer,inner or --kernel all.\n";
  const std::vector<Crossover> found = sweep.crossovers();
  if (found.empty()) return "No crossover: the cheapest kernel does not change along any axis.\n";
  std::string text = "Crossovers\n";
  for (const Crossover& c : std::span(found).first(std::min(found.size(), most_crossovers_shown))) {
    const std::string others =
        describe(sweep, c.below, [&](Index axis) { return axis != c.axis && varies(sweep, axis); });
    text += fmt::format("  {} overtakes {} between {} {} and {}{}{}\n", name_of(c.to), name_of(c.from),
                        sweep.axes[c.axis].name, label(sweep, c.axis, c.below), label(sweep, c.axis, c.above),
                        others.empty() ? "" : ", at ", others);
  }
  if (found.size() > most_crossovers_shown)
    text += fmt::format("  and {} more, which --json lists\n", found.size() - most_crossovers_shown);
  return text;
}

}  // namespace

Json as_json(const Sweep& sweep) {
  Json json{{"subject", sweep.subject}, {"format", name_of(sweep.format)}, {"axes", Json::array()},
            {"kernels", Json::array()}, {"points", Json::array()},         {"crossovers", Json::array()}};
  for (const SweepAxis& axis : sweep.axes) {
    Json& entry = json["axes"].emplace_back(Json{{"name", axis.name}});
    for (Index step = 0; step < axis.values.size(); ++step) entry["values"].push_back(value(axis, step));
  }
  for (const Kernel kernel : sweep.kernels) json["kernels"].push_back(name_of(kernel));
  for (Index i = 0; i < sweep.points.size(); ++i) {
    const SweepPoint& point = sweep.points[i];
    Json& entry = json["points"].emplace_back(place_of(sweep, i / sweep.kernels.size()));
    entry["kernel"] = name_of(sweep.kernels[i % sweep.kernels.size()]);
    entry["cycles"] = point.cycles.count();
    entry["machine_seconds"] = point.seconds;
    entry["us_per_pattern"] = point.microseconds_a_pattern;
    entry["utilisation"] = point.utilisation;
    entry["fits"] = point.fits;
    for (const Cause cause : every<Cause>)
      entry["by_cause"][std::string(name_of(cause))] = point.by_cause[cause].count();
  }
  for (const Crossover& c : sweep.crossovers()) {
    json["crossovers"].push_back({{"axis", sweep.axes[c.axis].name},
                                  {"from", name_of(c.from)},
                                  {"to", name_of(c.to)},
                                  {"below", place_of(sweep, c.below)},
                                  {"above", place_of(sweep, c.above)}});
  }
  return json;
}

void check_sweep_output(const std::string& path) {
  if (extension_of(path) != ".csv" && extension_of(path) != ".json" && !is_stream(path))
    throw InputError(fmt::format("{}: a sweep is written as .csv or .json", path));
}

void write_sweep(const std::string& path, const Sweep& sweep) {
  check_sweep_output(path);
  if (extension_of(path) == ".json") return write_file(path, json_text(as_json(sweep)));
  write_file(path, [&](std::ostream& file) { write_csv(file, sweep); });
}

void write_csv(std::ostream& file, const Sweep& sweep) {
  for (const SweepAxis& axis : sweep.axes) file << csv_field(axis.name) << ',';
  file << fmt::format("kernel,cycles,machine_seconds,us_per_pattern,utilisation,fits,{}\n",
                      fmt::join(names<Cause>, ","));
  for (Index i = 0; i < sweep.points.size(); ++i) {
    const SweepPoint& point = sweep.points[i];
    for (Index axis = 0; axis < sweep.axes.size(); ++axis)
      file << csv_field(label(sweep, axis, i / sweep.kernels.size())) << ',';
    file << fmt::format("{},{},{},{},{},{}", name_of(sweep.kernels[i % sweep.kernels.size()]),
                        point.cycles.count(), point.seconds, point.microseconds_a_pattern, point.utilisation,
                        point.fits);
    for (const Cycles cycles : point.by_cause.items) file << ',' << cycles.count();
    file << '\n';
  }
}

std::string as_text(const Sweep& sweep, const std::optional<std::string>& file) {
  return fmt::format(
      "{}\n{}\n{}", sweep_heading(sweep),
      file ? fmt::format("{} points are in {}.\n", grouped(sweep.points.size()), *file) : price_table(sweep),
      crossover_text(sweep));
}

}  // namespace dapsim
