dapsim_tests(cli arguments_test.cpp cluster_test.cpp cost_test.cpp gpu_test.cpp help_test.cpp matmul_test.cpp
  microcode_trace_test.cpp mishap_test.cpp process_test.cpp real_data_test.cpp report_test.cpp reproduce_test.cpp
  sweep_test.cpp table_test.cpp trace_test.cpp train_test.cpp defaults_test.cpp launcher_test.cpp resume_test.cpp)

# In a cross build, the tests that start the program start a script that emulates it.
set(program $<TARGET_FILE:dapsim>)
if(CMAKE_CROSSCOMPILING_EMULATOR)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
  file(GENERATE OUTPUT emulated-dapsim CONTENT "#!/bin/sh\nexec ${emulator} '${program}' \"$@\"\n"
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  set(program ${CMAKE_CURRENT_BINARY_DIR}/emulated-dapsim)
endif()
target_compile_definitions(cli_tests PRIVATE DAPSIM_PROGRAM="${program}"
  DAPSIM_RELEASED_FILES="${CMAKE_CURRENT_SOURCE_DIR}/released" DAPSIM_HAS_MPI=$<TARGET_EXISTS:dapsim_mpi>)
dapsim_precompile(cli_tests <nlohmann/json.hpp>)
add_dependencies(cli_tests dapsim)
