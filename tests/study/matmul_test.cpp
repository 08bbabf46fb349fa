// One product, through the library.
#include <dapsim/simulator/machine_file.hpp>
#include <dapsim/study/matmul.hpp>

#include "support/files.hpp"

namespace dapsim::test {
namespace {

TEST(MatmulCall, OperandsInMemoryAndInFilesGiveTheSameProduct) {
  const TempFolder folder;
  const Matrix a{{1, 2}, {3, 4}};
  const auto file = folder.write("a.csv", "1,2\n3,4\n");
  const MatmulOutcome held = run_matmul(load_machine(), {}, Kernel::outer, a, a.view().t());
  const MatmulOutcome read = run_matmul(load_machine(), {}, {.files = {file, file}, .transpose_b = true});
  EXPECT_TRUE(held.values == (Matrix{{5, 11}, {11, 25}}));
  EXPECT_TRUE(read.values == held.values);
  EXPECT_EQ(read.ledger.cycles(), held.ledger.cycles());
}

TEST(MatmulCall, OperandsThatAreMissingOrDoNotMatchAreRefused) {
  const Matrix a(2, 3);
  EXPECT_THROW(run_matmul(load_machine(), {}, {}), InputError);
  EXPECT_THROW(run_matmul(load_machine(), {}, Kernel::outer, a, a), InputError);
}

}  // namespace
}  // namespace dapsim::test
