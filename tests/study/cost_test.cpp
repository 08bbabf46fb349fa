#include <gtest/gtest.h>

#include <dapsim/simulator/base/error.hpp>
#include <dapsim/simulator/machine_file.hpp>
#include <dapsim/study/cost.hpp>

namespace dapsim::test {
namespace {

TEST(Bills, ALayerListsProductsAreRepeatedAndWidenedByTheBatch) {
  const LayerList list{"two", {{"a", 3, 5, 7}, {"b", 2, 4, 6, 10}}};
  const Bill bill = run_cost({load_machine()}, {.subject = list, .batch = 2});
  ASSERT_EQ(bill.priced.parts.size(), 2);
  EXPECT_EQ(product_work(bill.priced.parts[0].ledger, bill.setup.machine).multiply_adds, 3 * 5 * 14);
  EXPECT_EQ(product_work(bill.priced.parts[1].ledger, bill.setup.machine).multiply_adds, 10 * 2 * 4 * 12);
}

TEST(Bills, EachPriceThatAReportPlotsIsThatOfItsOwnBill) {
  const Network network = parse_network("9:5");
  EXPECT_TRUE(run_cost({load_machine()}, {network}).by_batch.empty());
  const Bill bill = run_cost({load_machine()}, {.subject = network, .batch = 100, .for_report = true});
  ASSERT_EQ(bill.by_batch.size(), 6 * 15);  // six kernels, at 100 and at 1 to 8,192
  for (const BatchPrice& point : bill.by_batch) {
    const Bill alone = run_cost({.machine = bill.setup.machine, .kernel = point.kernel},
                                {.subject = network, .batch = point.batch});
    EXPECT_DOUBLE_EQ(point.microseconds_a_pattern, alone.seconds_a_pattern() * 1e6);
  }
}

TEST(Bills, ARequestThatCannotBePricedIsRefused) {
  const RunSetup setup{load_machine()};
  EXPECT_THROW(run_cost(setup, {LayerList{"none", {}}}), InputError);
  EXPECT_THROW(run_cost(setup, {LayerList{"one", {{"a", 2, 2, 2}}}, PassKind::train}), InputError);
  EXPECT_THROW(run_cost(setup, {.subject = parse_network("2:2"), .batch = 0}), InputError);
}

}  // namespace
}  // namespace dapsim::test
