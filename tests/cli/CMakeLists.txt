dapsim_tests(cli)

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
add_dependencies(cli_tests dapsim)
