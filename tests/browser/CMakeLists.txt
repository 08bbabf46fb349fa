foreach(name export_test microcode_test report_test viewer_test)
  add_test(NAME browser.${name} COMMAND ${DAPSIM_PYTHON} -B -m unittest -v ${name}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(browser.${name} PROPERTIES
    ENVIRONMENT DAPSIM_PROGRAM=$<TARGET_FILE:dapsim> SKIP_REGULAR_EXPRESSION "no browser:" TIMEOUT 600)
endforeach()
