find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)

dapsim_layer(cli ^main cluster/mpi)
target_compile_definitions(dapsim_cli PRIVATE DAPSIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(dapsim_cli PUBLIC dapsim::study PRIVATE Boost::program_options)
dapsim_compile_quickly(dapsim_cli)
dapsim_embed(dapsim_cli completion.bash help/completion.bash)
dapsim_embed(dapsim_cli dapsim.1 help/dapsim.1.in)

add_executable(dapsim main.cpp)
dapsim_compile_options(dapsim)
target_link_libraries(dapsim PRIVATE dapsim::cli)
add_subdirectory(cluster)

# The program writes its own man page and completion, so a cross build has them only with an emulator.
if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  add_custom_command(TARGET dapsim POST_BUILD BYPRODUCTS dapsim.1 dapsim.bash
    COMMAND dapsim --man-page > dapsim.1
    COMMAND dapsim --bash-completion > dapsim.bash)
endif()
