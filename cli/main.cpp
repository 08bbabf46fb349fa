#include <iostream>

#include <unistd.h>

#include <dapsim/cli/program.hpp>

int main(int argc, char** argv) {
  using dapsim::cli::Colour;
  return dapsim::cli::run_program({argv + 1, argv + argc}, std::cout, std::cerr, Colour(STDOUT_FILENO),
                                  Colour(STDERR_FILENO));
}
