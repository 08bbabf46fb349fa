// Reads a table as the one that a network was trained on was read.
#pragma once

#include <dapsim/io/dataset/column_roles.hpp>

namespace dapsim {

/// What `match_roles` needs of a training table.
Columns remember(const TableColumns& table, const ColumnRoles& roles);

/// Follows `options.trained`: by name if both tables have headers, and otherwise by position. What that
/// leaves open goes by the usual rules.
ColumnRoles match_roles(const TableColumns& table, const DataOptions& options, const Place& file);

}  // namespace dapsim
