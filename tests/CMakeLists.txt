find_package(GTest REQUIRED)
include(GoogleTest)

# dapsim_tests(LAYER) makes one test program for a layer, from the folder of the same name.
function(dapsim_tests layer)
  add_executable(${layer}_tests)
  dapsim_sources(${layer}_tests)
  dapsim_compile_options(${layer}_tests)
  dapsim_compile_quickly(${layer}_tests)
  target_include_directories(${layer}_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${layer}_tests PRIVATE dapsim::${layer} GTest::gmock GTest::gtest_main fmt::fmt)
  gtest_discover_tests(${layer}_tests DISCOVERY_MODE PRE_TEST)
endfunction()

add_subdirectory(simulator)
add_subdirectory(kernels)
add_subdirectory(mlp)
add_subdirectory(io)
add_subdirectory(viewer)
add_subdirectory(cli)

# Debian's Selenium belongs to the system's Python, which need not be the first on the PATH.
find_program(DAPSIM_PYTHON python3 HINTS /usr/bin)
if(DAPSIM_PYTHON)
  add_subdirectory(browser)
  add_subdirectory(docs)
else()
  message(STATUS "The tests of the web pages and the manual are left out: there is no python3")
endif()
