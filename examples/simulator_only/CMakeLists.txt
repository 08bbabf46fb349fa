# A project that uses the simulator alone, and so needs no ONNX. With -D DAPSIM_GIT=URL it fetches dapsim.
cmake_minimum_required(VERSION 3.25)
project(simulator_only LANGUAGES CXX)

if(DAPSIM_GIT)
  set(DAPSIM_GIT_TAG main CACHE STRING "The branch, tag or commit to fetch")
  include(FetchContent)
  FetchContent_Declare(dapsim GIT_REPOSITORY ${DAPSIM_GIT} GIT_TAG ${DAPSIM_GIT_TAG})
  FetchContent_MakeAvailable(dapsim)
else()
  find_package(dapsim REQUIRED COMPONENTS simulator)
endif()

add_executable(simulator_only main.cpp)
target_link_libraries(simulator_only PRIVATE dapsim::simulator)
