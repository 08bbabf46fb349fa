#include <dapsim/mlp/net/layouts.hpp>

#include <algorithm>

namespace dapsim {
namespace {

/// The cheapest way found to one layout of one layer's output.
struct Route {
  Cycles cycles;
  std::vector<bool> spread;
};

MutableView laid_out(MutableView shape, bool spread) { return spread ? shape.as_spread() : shape; }

}  // namespace

std::vector<bool> cheapest_layouts(const Pass& pass, const Network& network, View inputs, View outputs) {
  const std::vector<Network::Stage>& stages = network.stages();
  const auto takes_spread = [&](Index i) { return stages[i].layer->takes_spread(); };
  const auto gives_spread = [&](Index i) {
    return takes_spread(i) && stages[i].activation != Activation::softmax;
  };
  if ((inputs.spread && !takes_spread(0)) || (outputs.spread && !gives_spread(stages.size() - 1))) {
    throw InputError("this network's first or last layer cannot work on a spread matrix");
  }
  if (pass.kernel != Kernel::scalar && pass.kernel != Kernel::automatic)
    return std::vector(stages.size() - 1, false);

  std::vector<Route> routes{{Cycles(), {inputs.spread}}};
  for (Index i = 0; i < stages.size(); ++i) {
    const Layer& layer = *stages[i].layer;
    std::vector<Route> next;
    for (const bool spread : {false, true}) {
      if (i + 1 == stages.size() ? spread != outputs.spread
                                 : spread && !(gives_spread(i) && takes_spread(i + 1)))
        continue;
      std::vector<Route> ways = routes;
      for (Route& way : ways) {
        way.cycles += pass.emulator.grid()
                          .count([&] {
                            layer.forward(pass, layer.weight_shape(),
                                          laid_out(i == 0 ? shape_only(inputs.rows, inputs.cols)
                                                          : stages[i - 1].shape(inputs.cols),
                                                   way.spread.back()),
                                          laid_out(stages[i].shape(inputs.cols), spread),
                                          forward_function(stages[i].activation));
                          })
                          .cycles();
        way.spread.push_back(spread);
      }
      next.push_back(std::ranges::min(ways, {}, &Route::cycles));
    }
    routes = std::move(next);
  }
  return {routes[0].spread.begin() + 1, routes[0].spread.end() - 1};
}

}  // namespace dapsim
