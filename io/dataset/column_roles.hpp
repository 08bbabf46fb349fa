// Which columns of a table are features and which are labels.
#pragma once

#include <vector>

#include <dapsim/io/dataset/data_options.hpp>
#include <dapsim/io/table/table_layout.hpp>

namespace dapsim {

struct ColumnRoles {
  std::vector<Index> features;  ///< never empty
  std::vector<Index> labels;
  std::vector<Index> categorical{};  ///< those that the user says are categories, in order
};

/// `--label-column none`
bool asks_for_no_labels(const DataOptions& options);

ColumnRoles assign_roles(const TableColumns& table, const DataOptions& options, const Place& file);
/// For a table whose features are known: `options.label_column` chooses among its other columns.
ColumnRoles assign_labels(const TableColumns& table, std::vector<Index> features, const DataOptions& options,
                          const Place& file);
/// The columns that `list` names, by name or number. `option` is for the message if there is no such column.
std::vector<Index> find_columns(const TableColumns& table, std::string_view list, std::string_view option,
                                const Place& file);
/// False for row names, a column that the header calls a label, and text unless it is to be `categorical`.
bool could_be_feature(const TableColumns& table, Index column, bool categorical);

}  // namespace dapsim
