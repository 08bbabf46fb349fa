// From someone's choices to a run, with no files and no command line.
#include <gtest/gtest.h>

#include <dapsim/mlp/defaults.hpp>
#include <dapsim/mlp/synthetic_digits.hpp>
#include <dapsim/simulator/machine_file.hpp>

namespace dapsim::test {
namespace {

class Jobs : public testing::Test {
 protected:
  TrainingResult run(const TrainingChoices& choices, std::optional<Resumed> resumed = {}) const {
    return train(make_job(choices, digits, std::move(resumed)), digits);
  }

  Dataset digits = synthetic_digits(16, 200, 1);
};

TEST_F(Jobs, WithNoChoicesClassesGetAdamAndASoftmax) {
  const TrainingJob job = make_job({}, digits);
  EXPECT_EQ(job.model.network.describe(), "16:128:10");
  EXPECT_EQ(job.model.network.stages().front().activation, Activation::relu);
  EXPECT_EQ(job.model.network.output_activation(), Activation::softmax);
  EXPECT_EQ(job.checkpoint.recipe.optimiser, Optimiser::adam);
  EXPECT_EQ(job.checkpoint.recipe.loss, Loss::cross_entropy);
  EXPECT_EQ(job.machine.name, "dap510c");
}

TEST_F(Jobs, OneChoiceMovesTheDefaultsThatDependOnIt) {
  EXPECT_EQ(make_job({.learning_rate = 0.1F}, digits).checkpoint.recipe.optimiser, Optimiser::backprop);
  EXPECT_EQ(make_job({.batch = whole_set}, digits).checkpoint.recipe.optimiser, Optimiser::cg);
  EXPECT_EQ(make_job({.patience = 3}, digits).checkpoint.validation_share, 0.1);
}

TEST_F(Jobs, AResumedOneKeepsEverySettingThatIsNotChosenAgain) {
  TrainingChoices choices{.net = "16:8:10",
                          .momentum = 0.5F,
                          .epochs = 4,
                          .seed = 7,
                          .machine_file = machine_text("dap610c"),
                          .side = 8,
                          .format = Format::float32,
                          .kernel = Kernel::inner};
  const TrainingResult whole = run(choices);
  choices.epochs = 2;
  const TrainingResult half = run(choices);
  const TrainingResult rest = run({.epochs = 2}, Resumed{half.model, half.checkpoint});
  EXPECT_TRUE(rest.checkpoint == whole.checkpoint);
  EXPECT_EQ(rest.checkpoint.format, Format::float32);
  EXPECT_EQ(make_job({.side = 4}, digits, Resumed{half.model, half.checkpoint}).machine.side, 4);
  EXPECT_THROW(check_choices({.net = "16:9:10"}, Resumed{half.model}), InputError);
}

TEST_F(Jobs, OneThatMakesNoSenseIsRefused) {
  EXPECT_THROW(make_job({.optimiser = Optimiser::cg, .momentum = 0.5F}, digits), InputError);
  EXPECT_THROW(make_job({}, {.inputs = digits.inputs, .targets = {}, .classes = {}}), InputError);
  EXPECT_THROW(check_choices({.net = "1000000:1000000:10"}), InputError);
}

}  // namespace
}  // namespace dapsim::test
