// The forms of Matrix Market that SciPy writes and NIST does not describe.
#include <dapsim/io/matrix_file.hpp>

#include "io/samples.hpp"

namespace dapsim::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<float> values_of(const std::string& text) {
  const Matrix matrix = read_matrix(TempFolder().write("m.mtx", "%%MatrixMarket matrix " + text));
  return {matrix.values().begin(), matrix.values().end()};
}

TEST(SciPysMatrixMarket, MayHoldUnsignedIntegers) {
  EXPECT_THAT(values_of("array unsigned-integer general\n%\n2 2\n1\n3\n2\n18446744073709551615\n"),
              ElementsAre(1, 2, 3, 0x1p64F));
  EXPECT_THAT(values_of("coordinate unsigned-integer symmetric\n%\n2 2 1\n2 1 7\n"), ElementsAre(0, 7, 7, 0));
}

TEST(SciPysMatrixMarket, MayCallARealMatrixHermitian) {
  EXPECT_THAT(values_of("array real hermitian\n%\n2 2\n1\n2\n3\n"), ElementsAre(1, 2, 2, 3));
}

TEST(SciPysMatrixMarket, IsRefusedWithTheCallThatMendsIt) {
  EXPECT_THAT(refusal([] { values_of("array unsigned-integer skew-symmetric\n2 2\n254\n"); }),
              HasSubstr("symmetry='general'"));
  EXPECT_THAT(refusal([] { values_of("coordinate real general\n1 1 2\n1 1 1\n1 1 2\n"); }),
              HasSubstr("sum_duplicates()"));
}

}  // namespace
}  // namespace dapsim::test
