dapsim_glob(pages ${PROJECT_SOURCE_DIR}/docs *.md)
list(TRANSFORM pages PREPEND docs/)
foreach(page README.md ${pages})
  cmake_path(GET page STEM name)
  add_test(NAME docs.${name}
    COMMAND ${DAPSIM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/check_page.py $<TARGET_FILE:dapsim> ${page}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(docs.${name} PROPERTIES LABELS docs SKIP_RETURN_CODE 77)
endforeach()
