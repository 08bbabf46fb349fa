# The way from the program to its MPI module is the same in the build folder and once installed.
file(RELATIVE_PATH module_dir ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/dapsim)

target_compile_definitions(dapsim_cli PRIVATE DAPSIM_MPI_MODULE="${module_dir}/dapsim-mpi.so")
target_link_libraries(dapsim_cli PRIVATE ${CMAKE_DL_LIBS})

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI 3 QUIET COMPONENTS CXX)
if(NOT MPI_CXX_FOUND)
  message(STATUS "MPI was not found, so several ranks will be refused. Debian has libopenmpi-dev.")
  return()
endif()

# A module, loaded only under a launcher: linking MPI would slow the start of every command.
add_library(dapsim_mpi MODULE mpi.cpp)
dapsim_compile_options(dapsim_mpi)
target_include_directories(dapsim_mpi PRIVATE $<TARGET_PROPERTY:dapsim_cli,INCLUDE_DIRECTORIES>)
target_link_libraries(dapsim_mpi PRIVATE MPI::MPI_CXX)
set_target_properties(dapsim_mpi PROPERTIES
  PREFIX "" OUTPUT_NAME dapsim-mpi LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${module_dir})
add_dependencies(dapsim dapsim_mpi)
