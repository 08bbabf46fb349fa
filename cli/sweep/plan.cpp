#include <dapsim/cli/sweep/plan.hpp>

#include <algorithm>

#include <fmt/format.h>

#include <dapsim/cli/options/network_options.hpp>
#include <dapsim/cli/sweep/axes.hpp>
#include <dapsim/cli/sweep/values.hpp>
#include <dapsim/simulator/host/threads.hpp>

namespace dapsim::cli {
namespace {

constexpr Index max_points_in_report = 100'000;  // a page of about 25 MB

std::vector<Kernel> read_kernels(const Arguments& arguments) {
  const std::string list = arguments.text("kernel").value_or("outer");
  if (list == "all") return {every<Kernel>.begin(), every<Kernel>.begin() + index_of(Kernel::matrix_vector)};
  std::vector<Kernel> kernels;
  for (const std::string& name : split(list, ",")) {
    const auto kernel = from_name<Kernel>("--kernel", name);
    if (std::ranges::find(kernels, kernel) == kernels.end()) kernels.push_back(kernel);
  }
  return kernels;
}

Point point_from(const Price& price, const Machine& machine, Index patterns) {
  const Tally tally = price.ledger.total();
  const double seconds = machine.seconds(tally.cycles());
  Point point{tally.cycles(),
              seconds,
              seconds * 1e6 / static_cast<double>(patterns),
              product_work(price.ledger, machine).utilisation,
              price.memory.fits(),
              {}};
  for (const Cause cause : every<Cause>) point.by_cause[cause] = tally.rounded().cycles(cause);
  return point;
}

void price_case(const Arguments& arguments, Sweep& sweep, Index index) {
  Case chosen{{}, {.format = sweep.format, .threads = 1}, {}};
  for (Index axis = 0; axis < sweep.axes.size(); ++axis)
    sweep.axes[axis].set(chosen, sweep.axes[axis].values[sweep.step_along(axis, index)]);
  const std::optional<Network> network =
      arguments.has("net") ? std::optional(priced_network(arguments, net_of(arguments.all("net"), chosen)))
                           : std::nullopt;
  for (Index i = 0; i < sweep.kernels.size(); ++i) {
    Point& point = sweep.points[index * sweep.kernels.size() + i];
    if (network) {
      Workload workload = workload_of(arguments, *network, chosen.batch);
      workload.kernel = sweep.kernels[i];
      point = point_from(price(chosen.machine, chosen.emulator, *network, workload), chosen.machine,
                         chosen.batch);
    } else {
      const std::vector<Index>& mkn = chosen.sizes;
      point =
          point_from(price_product(chosen.machine, chosen.emulator, sweep.kernels[i], mkn[0], mkn[1], mkn[2]),
                     chosen.machine, mkn[2]);
    }
  }
}

/// The kernel that is strictly cheapest in a case.
std::optional<Kernel> winner(const Sweep& sweep, Index of_case) {
  std::vector<std::pair<Cycles, Kernel>> rivals;
  for (Index i = 0; i < sweep.kernels.size(); ++i) {
    if (competes(sweep.kernels[i])) rivals.emplace_back(sweep.point(of_case, i).cycles, sweep.kernels[i]);
  }
  std::ranges::sort(rivals);
  if (rivals.size() < 2 || rivals[0].first == rivals[1].first) return std::nullopt;
  return rivals[0].second;
}

}  // namespace

Index Sweep::stride(Index axis) const {
  Index cases = 1;
  for (Index later = axis + 1; later < axes.size(); ++later) cases *= axes[later].values.size();
  return cases;
}

std::vector<Crossover> Sweep::crossovers() const {
  std::vector<Crossover> found;
  for (Index axis = 0; axis < axes.size(); ++axis) {
    for (Index first = 0; first < cases() && axes[axis].labels.empty(); ++first) {
      if (step_along(axis, first) != 0) continue;
      std::optional<std::pair<Index, Kernel>> last;  // ties are stepped over
      for (Index step = 0; step < axes[axis].values.size(); ++step) {
        const Index here = first + step * stride(axis);
        const std::optional<Kernel> best = winner(*this, here);
        if (!best) continue;
        if (last && last->second != *best) found.push_back({axis, last->first, here, last->second, *best});
        last = {here, *best};
      }
    }
  }
  return found;
}

Sweep run_sweep(const Arguments& arguments) {
  const bool training = arguments.choice<PassKind>("pass") == PassKind::train;
  Sweep sweep{training ? "a step of backprop" : "a forward pass", read_axes(arguments),
              read_kernels(arguments), arguments.choice<Format>("format").value_or(Format::real24)};
  if (arguments.has("shape")) sweep.subject = "a product of m by k and k by n";
  Index points = sweep.kernels.size();
  for (const Axis& axis : sweep.axes) {
    points *= axis.values.size();
    if (points > max_points)
      throw InputError(fmt::format("this sweep has more than {} points: shorten a list", max_points));
  }
  if (arguments.has("report") && points > max_points_in_report) {
    throw InputError(fmt::format("this sweep has {} points, but a report holds {}: shorten a list", points,
                                 max_points_in_report));
  }
  sweep.points.resize(points);
  const Index threads = std::min(
      {arguments.whole("threads", 1).value_or(host::available_threads()), host::max_threads, sweep.cases()});
  host::in_parallel(threads, [&](Index thread) {
    const host::Share share = host::share_of(sweep.cases(), thread, threads);
    for (Index i = share.first; i < share.first + share.count; ++i) price_case(arguments, sweep, i);
  });
  return sweep;
}

}  // namespace dapsim::cli
