// What a network costs, found by running it on the count engine.
#pragma once

#include <dapsim/mlp/net/price.hpp>
#include <dapsim/mlp/optimisers/recipe.hpp>

namespace dapsim {

enum class PassKind : std::uint8_t {
  forward,
  train,  ///< a step of backprop with momentum: forward, backward, gradient and update
};

template <>
inline constexpr auto names<PassKind> = std::to_array<std::string_view>({"forward", "train"});

struct Workload {
  PassKind pass = PassKind::forward;
  Index batch = 1024;
  Kernel kernel = Kernel::outer;
  Loss loss = Loss::squared;
};

/// The price by `kernel`. For `automatic`, that is the cheapest of all those that fit, streaming included.
Price cheapest(Kernel kernel, const std::function<Price(Kernel)>& price_by);

/// Of `options`, only the format and the word length matter. A network that does not fit is priced too.
Price price(const Machine& machine, EmulatorOptions options, const Network& network,
            const Workload& workload);

/// An m by k matrix times a k by n one, whose columns are taken as the patterns.
Price price_product(const Machine& machine, EmulatorOptions options, Kernel kernel, Index m, Index k,
                    Index n);
/// Likewise for operands that may be transposed. Only their shapes are read.
Price price_product(const Machine& machine, EmulatorOptions options, Kernel kernel, View a, View b);
/// c = a·b, by the kernel and with the memory and the streaming of its price.
void multiply_as_priced(Emulator& emulator, const Price& price, View a, View b, MutableView c);

/// The work of the products in a ledger, without biases or activations.
struct ProductWork {
  std::uint64_t multiply_adds = 0;  ///< those on real values
  double utilisation = 0;           ///< their share of those issued to the PEs
};

ProductWork product_work(const Ledger& ledger, const Machine& machine);

}  // namespace dapsim
