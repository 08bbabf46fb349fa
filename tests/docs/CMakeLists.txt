find_program(DAPSIM_PYTHON python3 HINTS /usr/bin)
if(NOT DAPSIM_PYTHON)
  message(STATUS "The tests of the manual are left out: there is no python3")
  return()
endif()

file(GLOB_RECURSE pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(page README.md ${pages})
  cmake_path(GET page STEM name)
  add_test(NAME docs.${name}
    COMMAND ${DAPSIM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/check_page.py $<TARGET_FILE:dapsim> ${page}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(docs.${name} PROPERTIES LABELS docs SKIP_RETURN_CODE 77)
endforeach()
