#include <dapsim/io/dataset/table.hpp>

#include <dapsim/io/dataset/lost_digits.hpp>
#include <dapsim/io/table/table_reader.hpp>

namespace dapsim {

void add_table(InputFile& file, DatasetBuilder& builder) {
  TableReader table(file);
  const ColumnRoles roles = builder.begin_table(table.columns(), file.whole());
  TargetBuilder& targets = builder.targets();
  targets.begin_file(roles.labels.size(), LabelStyle::columns, file.whole());

  ValueBuffer features;
  LostDigits lost;
  std::vector<float> labels(roles.labels.size());
  while (table.next()) {
    const std::span<float> values = features.extend(roles.features.size(), table.place());
    table.read_all(roles.features, values);
    lost.see(table, roles.features, values);
    if (labels.size() == 1) {
      const bool is_number = table.read(roles.labels[0], labels[0]);
      targets.add(table.text(roles.labels[0]), is_number ? std::optional(labels[0]) : std::nullopt,
                  table.place());
    } else if (!labels.empty()) {
      table.read_all(roles.labels, labels);
      targets.add(labels, table.place());
    }
  }
  lost.report(table.columns(), file.whole(), builder.warnings());
  builder.end_table(std::move(features).into_matrix(roles.features.size()));
}

}  // namespace dapsim
