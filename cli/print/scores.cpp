#include <dapsim/cli/print/scores.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace dapsim::cli {

void add_score(Table& table, Json& json, const std::string& name, const Evaluation& evaluation) {
  const bool classes = !evaluation.classes.empty();
  const double score = evaluation.score;
  const std::string_view measure = classes ? "accuracy" : "rmse";
  json[name.empty() ? std::string(measure) : fmt::format("{}_{}", name, measure)] = score;
  table.add({fmt::format("{}{}{}", name, name.empty() ? "" : " ", classes ? "accuracy" : "RMS error"),
             fmt::format("{} on {} patterns", classes ? fmt::format("{:.2f}%", 100 * score) : figure(score),
                         grouped(evaluation.patterns))});
}

std::string confusion_matrix(Json& json, const Evaluation& evaluation) {
  constexpr Index most_in_text = 30;
  constexpr Index most_in_json = 1000;
  const Index classes = evaluation.classes.size();
  if (classes == 0 || classes > most_in_json) return "";
  std::vector counts(classes, std::vector<Index>(classes));
  for (const auto& [cell, count] : evaluation.confusion) counts[cell.first][cell.second] = count;
  json["confusion"] = counts;
  if (classes > most_in_text) return "\nThe confusion matrix is too wide to show; --json has it.\n";

  std::vector<std::string> header{"true \\ given"};
  header.insert(header.end(), evaluation.classes.begin(), evaluation.classes.end());
  Table table("lr", header);
  for (Index truth = 0; truth < classes; ++truth) {
    std::vector<std::string> row{evaluation.classes[truth]};
    for (const Index count : counts[truth]) row.push_back(count == 0 ? "." : std::to_string(count));
    table.add(row);
  }
  return "\n" + table.text();
}

}  // namespace dapsim::cli
