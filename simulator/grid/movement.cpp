// The primitives that move values between PEs.
#include <dapsim/simulator/grid.hpp>

namespace dapsim {
namespace {

void check_index(const Grid& grid, Index index) {
  if (index >= grid.side()) throw std::out_of_range("no such row or column on this grid");
}

}  // namespace

Vector extract(const Sheet& sheet, Line line, Index index) {
  Grid& grid = sheet.grid();
  check_index(grid, index);
  grid.meter().charge(Primitive::extract);
  const detail::Extent extent = sheet.cell().extent;
  Vector vector(grid.new_cell(0, grid.side(), {0, line == Line::row ? extent.cols : extent.rows}));
  if (grid.has_values()) grid.engine().extract(sheet.cell(), line, index, vector.cell());
  grid.report({.result = &vector.cell(), .operands = {&sheet.cell()}, .route = {line, index}});
  return vector;
}

Sheet insert(const Sheet& sheet, Line line, Index index, const Vector& vector) {
  Grid& grid = sheet.grid();
  if (&vector.grid() != &grid) throw std::logic_error("the operands belong to different grids");
  check_index(grid, index);
  grid.meter().charge(Primitive::insert);
  Sheet result = grid.new_sheet({grid.side(), grid.side()});
  if (grid.has_values()) grid.engine().insert(sheet.cell(), line, index, vector.cell(), result.cell());
  grid.report(
      {.result = &result.cell(), .operands = {&sheet.cell(), &vector.cell()}, .route = {line, index}});
  return result;
}

Sheet broadcast(Line line, const Vector& vector) {
  Grid& grid = vector.grid();
  grid.meter().charge(Primitive::broadcast);
  const Index length = vector.cell().extent.cols;
  Sheet result = grid.new_sheet(line == Line::row ? detail::Extent{0, length} : detail::Extent{length, 0});
  if (grid.has_values()) grid.engine().broadcast(line, vector.cell(), result.cell());
  grid.report({.result = &result.cell(), .operands = {&vector.cell()}, .route = {line}});
  return result;
}

Sheet broadcast(const Vector& vector, Index index) {
  Grid& grid = vector.grid();
  check_index(grid, index);
  Sheet result = grid.constant(grid.has_values() ? vector.peek()[index] : 0);
  grid.report({.operands = {&vector.cell()}, .route = {.index = index}});
  return result;
}

float read_corner(const Sheet& sheet) {
  const Vector row = extract(sheet, Line::row, 0);
  return sheet.grid().has_values() ? row.peek()[0] : 0;
}

Sheet shift(const Sheet& sheet, Direction direction, Index distance, Edge edge) {
  Grid& grid = sheet.grid();
  const Index side = grid.side();
  if (distance > side) throw std::out_of_range("a shift cannot be longer than the grid");
  grid.meter().charge(Primitive::shift, distance);
  detail::Extent extent = sheet.cell().extent;
  (is_vertical(direction) ? extent.rows : extent.cols) = side;
  Sheet result = grid.new_sheet(extent);
  if (grid.has_values()) grid.engine().shift(sheet.cell(), direction, distance, edge, result.cell());
  grid.report({.result = &result.cell(),
               .operands = {&sheet.cell()},
               .route = {.direction = direction, .distance = distance, .edge = edge}});
  return result;
}

}  // namespace dapsim
