find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)

dapsim_layer(cli
  arguments.cpp colour.cpp command.cpp files.cpp ledger_output.cpp operands.cpp predictions.cpp program.cpp progress.cpp
  column_summary.cpp interrupt.cpp scores.cpp setup.cpp text.cpp
  commands/cost.cpp commands/devices.cpp commands/machine.cpp commands/matmul.cpp commands/predict.cpp
  commands/reproduce.cpp commands/sweep.cpp commands/trace.cpp commands/train.cpp
  cost/explain.cpp cost/job.cpp
  help/completion.cpp help/man_page.cpp help/screen.cpp
  reproduce/algorithms.cpp reproduce/claim.cpp reproduce/heats.cpp reproduce/one_bit.cpp reproduce/race.cpp
  reproduce/schedule.cpp reproduce/sensitivity.cpp reproduce/timings.cpp reproduce/training.cpp
  sweep/axes.cpp sweep/output.cpp sweep/plan.cpp sweep/values.cpp
  trace/bit_text.cpp trace/job.cpp trace/microcode.cpp trace/programs.cpp trace/text.cpp
  train/choices.cpp train/job.cpp train/safety_copy.cpp train/summary.cpp)
target_compile_definitions(dapsim_cli PRIVATE DAPSIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(dapsim_cli PUBLIC dapsim::viewer nlohmann_json::nlohmann_json PRIVATE Boost::program_options)
dapsim_compile_quickly(dapsim_cli)
dapsim_precompile(dapsim_cli <nlohmann/json.hpp>)
dapsim_embed(dapsim_cli completion.bash help/completion.bash)
dapsim_embed(dapsim_cli dapsim.1 help/dapsim.1.in)
add_subdirectory(report)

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
