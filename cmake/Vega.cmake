# Finds Vega 5, the plotting library of the reports. It is optional: without it only --report is lost.

# dapsim_find_vega(SCRIPT LICENCE) writes the library and its licence to those two files, or leaves them empty.
function(dapsim_find_vega script_file licence_file)
  find_path(DAPSIM_VEGA_DIR NAMES vega.min.js vega-view.min.js PATH_SUFFIXES share/javascript/vega
    DOC "The folder of Debian's libjs-vega, or the build folder of npm's vega@5.22.1")
  set(script "")
  set(licence "")
  if(EXISTS ${DAPSIM_VEGA_DIR}/vega.min.js)
    file(READ ${DAPSIM_VEGA_DIR}/vega.min.js script)
  elseif(EXISTS ${DAPSIM_VEGA_DIR}/vega-view.min.js)
    # Debian ships Vega's modules but not the bundle, so study/report/web/library.js links them.
    set(script "const vegaModules = {};\n")
    foreach(name IN ITEMS canvas dataflow encode event-selector expression format functions loader parser runtime
        scale scenegraph selection statistics time transforms util view view-transforms)
      file(READ ${DAPSIM_VEGA_DIR}/vega-${name}.min.js module)
      string(APPEND script "vegaModules['vega-${name}'] = (exports, module, require) => {\n${module}\n};\n")
    endforeach()
  endif()
  # A browser's debugger would ask for the source maps, which are not in the page.
  string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" script "${script}")

  find_file(notice NAMES LICENSE copyright NO_CACHE NO_DEFAULT_PATH
    PATHS ${DAPSIM_VEGA_DIR}/.. ${DAPSIM_VEGA_DIR}/../../doc/libjs-vega)
  if(notice AND NOT script STREQUAL "")
    file(READ ${notice} licence)
  else()
    set(script "")
    message(STATUS "Vega and its licence were not found, so --report will be refused. Debian has libjs-vega.")
  endif()
  file(CONFIGURE OUTPUT ${script_file} CONTENT "@script@" @ONLY)
  file(CONFIGURE OUTPUT ${licence_file} CONTENT "@licence@" @ONLY)
endfunction()
