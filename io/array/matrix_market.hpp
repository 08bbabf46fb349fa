// NIST's Matrix Market format for real matrices: https://math.nist.gov/MatrixMarket/formats.html
#pragma once

#include <dapsim/io/array/array.hpp>
#include <dapsim/io/file/input_file.hpp>

namespace dapsim {

bool is_matrix_market(InputFile& file);
/// Fills in the zeros of a sparse matrix and the other triangle of a symmetric one.
Array read_matrix_market(InputFile& file);

}  // namespace dapsim
