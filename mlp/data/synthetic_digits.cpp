#include <dapsim/mlp/synthetic_digits.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include <dapsim/mlp/data/random.hpp>

namespace dapsim {
namespace {

/// Each digit is one path through the points   a b
///                                             c d
///                                             e f
constexpr std::array<std::string_view, digit_classes> paths{
    "abfeab", "cbf", "abdef", "abcdfe", "acdbf", "bacdfe", "bcefdc", "abe", "abdcacefd", "dcabde"};
constexpr float stroke_radius = 0.16F;  // as a share of the image's width
constexpr float noise = 0.3F;

struct Point {
  float x;
  float y;
};

std::vector<Point> distorted_path(Index digit, Random& random) {
  const float slant = random.uniform(-0.15F, 0.15F);
  const Point centre{random.uniform(0.42F, 0.58F), random.uniform(0.45F, 0.55F)};
  const Point reach{random.uniform(0.17F, 0.27F), random.uniform(0.28F, 0.38F)};
  std::array<Point, 6> points{};
  for (Index i = 0; i < points.size(); ++i) {
    const Index row = i / 2;
    const float down = static_cast<float>(row) - 1;
    const float across = i % 2 == 0 ? -1 : 1;
    points[i] = {centre.x + across * reach.x - down * slant + random.uniform(-0.06F, 0.06F),
                 centre.y + down * reach.y + random.uniform(-0.06F, 0.06F)};
  }
  std::vector<Point> path;
  for (const char name : paths[digit]) path.push_back(points[static_cast<Index>(name - 'a')]);
  return path;
}

float distance_to_path(Point p, const std::vector<Point>& path) {
  float nearest = 1;
  for (Index i = 1; i < path.size(); ++i) {
    const Point along{path[i].x - path[i - 1].x, path[i].y - path[i - 1].y};
    const Point to{p.x - path[i - 1].x, p.y - path[i - 1].y};
    const float share =
        std::clamp((to.x * along.x + to.y * along.y) / (along.x * along.x + along.y * along.y), 0.0F, 1.0F);
    const Point gap{to.x - share * along.x, to.y - share * along.y};
    nearest = std::min(nearest, gap.x * gap.x + gap.y * gap.y);
  }
  return std::sqrt(nearest);
}

}  // namespace

Dataset synthetic_digits(Index inputs, Index patterns, std::uint64_t seed) {
  Dataset data{
      Matrix(inputs, patterns, Order::by_columns), Matrix(digit_classes, patterns, Order::by_columns), {}};
  for (Index digit = 0; digit < digit_classes; ++digit) data.classes.push_back(std::to_string(digit));
  const auto width = std::max<Index>(1, static_cast<Index>(std::sqrt(static_cast<double>(inputs))));
  const auto middle_of = [](Index cell, Index cells) {
    return (static_cast<float>(cell) + 0.5F) / static_cast<float>(cells);
  };
  Random random(seed, Stream::data);
  for (Index pattern = 0; pattern < patterns; ++pattern) {
    const Index digit = pattern % digit_classes;
    data.targets(digit, pattern) = 1;
    const std::vector<Point> path = distorted_path(digit, random);
    for (Index pixel = 0; pixel < inputs; ++pixel) {
      const Point p{middle_of(pixel % width, width), middle_of(pixel / width, divide_up(inputs, width))};
      data.inputs(pixel, pattern) =
          std::max(0.0F, 1 - distance_to_path(p, path) / stroke_radius) + random.uniform(-noise, noise);
    }
  }
  return data;
}

}  // namespace dapsim
