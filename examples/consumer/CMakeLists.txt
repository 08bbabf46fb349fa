# A project of its own that uses dapsim: an installed one, or with -D DAPSIM_GIT=URL one that it fetches.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(DAPSIM_GIT)
  set(DAPSIM_GIT_TAG main CACHE STRING "The branch, tag or commit to fetch")
  include(FetchContent)
  FetchContent_Declare(dapsim GIT_REPOSITORY ${DAPSIM_GIT} GIT_TAG ${DAPSIM_GIT_TAG})
  FetchContent_MakeAvailable(dapsim)
else()
  find_package(dapsim 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE dapsim::io)
