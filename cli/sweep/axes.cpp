#include <dapsim/cli/sweep/axes.hpp>

#include <algorithm>
#include <numeric>

#include <fmt/ranges.h>

#include <dapsim/cli/options/network_options.hpp>
#include <dapsim/cli/sweep/values.hpp>
#include <dapsim/simulator/machine_file.hpp>

namespace dapsim::cli {
namespace {

Index whole(double value) { return static_cast<Index>(value); }

Axis labelled(std::string name, std::vector<std::string> labels, std::function<void(Case&, double)> set) {
  std::vector<double> places(labels.size());
  std::iota(places.begin(), places.end(), 0);
  return {std::move(name), places, std::move(set), std::move(labels)};
}

/// The parts of the machine's costs that a name covers: a primitive, one unit of it, or a whole cause.
std::vector<std::pair<Primitive, Unit>> costs_named(const std::string& name) {
  const std::vector<std::string> path = split(name, ".");
  std::vector<std::string_view> choices(names<Primitive>.begin(), names<Primitive>.end());
  choices.insert(choices.end(), {"arithmetic", "buses"});
  const Index choice = find_name("cost", path[0], choices);
  const Cause group = choice == names<Primitive>.size() ? Cause::arithmetic : Cause::broadcast;
  if (path.size() > 2)
    throw InputError(fmt::format("'{}' is not a cost: write a primitive, perhaps with .array or .alu", name));
  std::vector<std::pair<Primitive, Unit>> parts;
  for (const Primitive primitive : every<Primitive>) {
    if (choice < names<Primitive>.size() ? index_of(primitive) != choice : cause_of(primitive) != group)
      continue;
    for (const Unit unit : every<Unit>) {
      if (path.size() == 1 || unit == from_name<Unit>("part of a cost", path[1]))
        parts.emplace_back(primitive, unit);
    }
  }
  return parts;
}

Axis cost_axis(const std::string& text) {
  const std::vector<std::string> sides = split(text, "=");
  if (sides.size() != 2)
    throw InputError(fmt::format("--cost takes a name and factors, as in broadcast=1,2,4, not '{}'", text));
  const std::vector<double> factors = parse_values("--cost", sides[1]);
  if (factors[0] < 0) throw InputError("--cost: a factor cannot be negative");
  return {fmt::format("{}_factor", sides[0]), factors,
          [parts = costs_named(sides[0])](Case& chosen, double factor) {
            for (const auto& [primitive, unit] : parts) {
              chosen.machine.costs[primitive][unit].multiply_by(factor);
              if (primitive == Primitive::activation_overhead && unit == Unit::array)
                chosen.machine.fitted.activation_overhead *= factor;
            }
          }};
}

void add_machine_axes(std::vector<Axis>& axes, const Arguments& arguments) {
  std::vector<std::string> files;
  for (const std::string& list : arguments.all("machine")) {
    // A file's own name may have a comma in it.
    std::ranges::copy(split(list, std::filesystem::exists(list) ? "" : ","), std::back_inserter(files));
  }
  if (files.empty()) files.emplace_back("dap510c");
  std::vector<Machine> machines(files.size());
  std::ranges::transform(files, machines.begin(), load_machine);
  axes.push_back(labelled("machine", files,
                          [machines](Case& chosen, double i) { chosen.machine = machines[whole(i)]; }));
  if (const auto list = arguments.text("grid")) {
    axes.push_back({"grid", parse_sizes("--grid", *list),
                    [](Case& chosen, double side) { chosen.machine.side = whole(side); }});
  }
  if (const auto list = arguments.text("bits")) {
    axes.push_back({"bits", parse_sizes("--bits", *list),
                    [](Case& chosen, double bits) { chosen.emulator.word_bits = whole(bits); }});
  }
  for (const std::string& text : arguments.all("cost")) {
    Axis axis = cost_axis(text);
    if (std::ranges::count(axes, axis.name, &Axis::name) > 0)
      throw InputError(fmt::format("--cost {}: that cost is given twice; put its factors in one list", text));
    axes.push_back(std::move(axis));
  }
}

Axis size_axis(std::string name, std::string_view option, const std::string& list) {
  return {std::move(name), parse_sizes(option, list),
          [](Case& chosen, double size) { chosen.sizes.push_back(whole(size)); }};
}

/// The list within a word of a net, such as the 4..16 of conv4..16k3; empty if there is none.
std::string_view list_in(std::string_view word) {
  constexpr std::string_view list_letters = "0123456789.,+*";
  const std::size_t mark = std::min(word.find(','), word.find(".."));
  if (mark == std::string_view::npos) return {};
  const std::size_t first = word.find_last_not_of(list_letters, mark) + 1;  // npos wraps round to 0
  return word.substr(first, word.find_first_not_of(list_letters, mark) - first);
}

bool is_list(std::string_view text) { return !list_in(text).empty(); }

void add_net_axes(std::vector<Axis>& axes, const Arguments& arguments) {
  const std::vector<std::string> nets = arguments.all("net");
  axes.push_back(labelled("net", nets, [](Case& chosen, double i) { chosen.net = whole(i); }));
  if (nets.size() > 1 && std::ranges::any_of(nets, is_list))
    throw InputError("give several nets, or one net with lists among its sizes, but not both");
  const std::vector<std::string> sizes = split(nets[0], ":");
  for (Index i = 0; i < sizes.size(); ++i) {
    if (is_list(sizes[i]))
      axes.push_back(
          size_axis(i == 0 ? "inputs" : fmt::format("layer_{}", i), "--net", std::string(list_in(sizes[i]))));
  }
  axes.push_back({"batch",
                  parse_sizes("--batch", arguments.text("batch").value_or(std::to_string(default_batch))),
                  [](Case& chosen, double batch) { chosen.batch = whole(batch); }});
}

}  // namespace

std::vector<Axis> read_axes(const Arguments& arguments) {
  std::vector<Axis> axes;
  add_machine_axes(axes, arguments);
  if (arguments.one_of({"shape", "net"}) == "net") {
    add_net_axes(axes, arguments);
    return axes;
  }
  arguments.refuse({"batch", "pass", "activation", "output-activation", "loss"},
                   "with --shape, whose N is the batch");
  const std::vector<std::string> sizes = split(arguments.all("shape").back(), "xX");
  if (sizes.size() != 3) throw InputError("--shape takes three lists, as in 32x8..1024x1024");
  for (Index i = 0; i < sizes.size(); ++i)
    axes.push_back(size_axis(std::string(1, "mkn"[i]), "--shape", sizes[i]));
  return axes;
}

std::string net_of(const std::vector<std::string>& patterns, const Case& chosen) {
  std::vector<std::string> sizes = split(patterns[chosen.net], ":");
  auto next = chosen.sizes.begin();
  for (std::string& size : sizes) {
    const std::string_view list = list_in(size);
    if (!list.empty())
      size.replace(static_cast<Index>(list.data() - size.data()), list.size(), std::to_string(*next++));
  }
  return fmt::format("{}", fmt::join(sizes, ":"));
}

}  // namespace dapsim::cli
