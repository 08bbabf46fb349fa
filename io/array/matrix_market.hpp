// NIST's Matrix Market format for real matrices: https://math.nist.gov/MatrixMarket/formats.html
#pragma once

#include <dapsim/io/input_file.hpp>
#include <dapsim/simulator/matrix.hpp>

namespace dapsim {

bool is_matrix_market(InputFile& file);
/// Fills in the zeros of a sparse matrix and the other triangle of a symmetric one.
Matrix read_matrix_market(InputFile& file);

}  // namespace dapsim
