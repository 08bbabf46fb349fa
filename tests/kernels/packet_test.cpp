// What ranks say to each other.
#include <dapsim/kernels/ranks.hpp>

#include "support/grids.hpp"

namespace dapsim::test {
namespace {

TEST(APacket, GivesBackWhatWasPutFromItsBytesAlone) {
  const std::vector<Matrix> matrices{Matrix{{1, 2, 3}, {4, 5, 6}}, Matrix(), Dice(1).matrix(3, 2)};
  Packet sent;
  sent.put(2.5, std::string("layer 1"), matrices, std::vector<int>{});
  Packet received;
  received.bytes = sent.bytes;
  EXPECT_EQ(received.next<double>(), 2.5);
  EXPECT_EQ(received.next<std::string>(), "layer 1");
  std::vector<Matrix> copies;
  std::vector<int> emptied{7};
  received.take(copies, emptied);
  ASSERT_EQ(copies, matrices);
  EXPECT_EQ(copies[2].order(), Order::by_columns);
  EXPECT_TRUE(emptied.empty());
}

TEST(APacket, ThatIsCutShortIsRefused) {
  Packet packet;
  packet.put(Matrix(2, 2));
  packet.bytes.pop_back();
  EXPECT_THAT(error_of<RunError>([&] { packet.next<Matrix>(); }), testing::HasSubstr("too short"));
}

}  // namespace
}  // namespace dapsim::test
