// Does what `dapsim cost` and `dapsim train` do, each with one call.
#include <iostream>

#include <dapsim/simulator/machine_file.hpp>
#include <dapsim/study/cost.hpp>
#include <dapsim/study/train.hpp>

using namespace dapsim;

int main() {
  const Bill bill = run_cost({load_machine("dap510c")}, {parse_network("128:64:10")});
  std::cout << bill.seconds_a_pattern() << " s a pattern\n" << as_text(bill);

  const TrainOutcome trained = run_train({.choices = {.epochs = 5}, .synthetic = 500});
  const float loss = trained.result.starts.at(0).training.loss;
  std::cout << "loss " << loss << '\n';
  return loss < 2 ? 0 : 1;
}
