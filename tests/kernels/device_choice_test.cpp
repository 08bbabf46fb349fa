#include <gmock/gmock.h>

#include <dapsim/kernels/engines/gpu/gpu.hpp>

namespace dapsim::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

const std::vector<gpu::DeviceInfo> devices{{"Built-in", "Intel", true, 1, "correctly rounded division", 1},
                                           {"Card", "NVIDIA", true, 1, "", 2},
                                           {"Card", "NVIDIA", true, 1, "", 3},
                                           {"Card", "Mesa", true, 1, "", 4},
                                           {"Processor", "Intel", false, 1, "", 5}};

std::vector<Index> three_turns(const std::string& choice) {
  const auto taken = [&](Index turn) { return gpu::choose_among(devices, choice, turn).number; };
  return {taken(0), taken(1), taken(2)};
}

TEST(TheDefaultDevice, IsTheFirstUsableOne) { EXPECT_EQ(gpu::choose_among(devices, "").number, 2); }

TEST(RanksOnOneComputer, GoRoundTheUsableGpusOfOneDriver) {
  EXPECT_THAT(three_turns(""), ElementsAre(2, 3, 2));
  EXPECT_THAT(three_turns("card"), ElementsAre(2, 3, 2));
  EXPECT_THAT(three_turns("intel"), ElementsAre(5, 5, 5));
}

TEST(RanksOnOneComputer, AllTakeADeviceGivenByItsNumber) {
  EXPECT_THAT(three_turns("3"), ElementsAre(3, 3, 3));
}

TEST(AnUnusableDevice, IsRefusedWithWhatItLacks) {
  const auto lacks =
      ThrowsMessage<InputError>(HasSubstr("Built-in cannot be used, because it lacks correctly"));
  EXPECT_THAT([] { gpu::choose_among(devices, "1"); }, lacks);
  EXPECT_THAT([] { gpu::choose_among(std::span(devices).first(1), ""); }, lacks);
  EXPECT_THAT([] { gpu::choose_among(devices, "6"); },
              ThrowsMessage<InputError>(HasSubstr("no OpenCL device matches")));
}

}  // namespace
}  // namespace dapsim::test
