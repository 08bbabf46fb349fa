include(${PROJECT_SOURCE_DIR}/cmake/Vega.cmake)

dapsim_find_vega(${CMAKE_CURRENT_BINARY_DIR}/vega.js ${CMAKE_CURRENT_BINARY_DIR}/vega-licence)
# Vega is compiled into the program, so its licence goes wherever that is installed.
file(READ ${PROJECT_SOURCE_DIR}/LICENSE our_licence)
file(READ ${CMAKE_CURRENT_BINARY_DIR}/vega-licence vega_licence)
if(NOT vega_licence STREQUAL "")
  string(PREPEND vega_licence "\nThe program contains the plotting library Vega, under these terms:\n\n")
endif()
file(CONFIGURE OUTPUT ../copyright CONTENT "@our_licence@@vega_licence@" @ONLY)

dapsim_embed(dapsim_cli vega.js ${CMAKE_CURRENT_BINARY_DIR}/vega.js)
dapsim_embed(dapsim_cli vega-licence ${CMAKE_CURRENT_BINARY_DIR}/vega-licence)
dapsim_embed(dapsim_cli report.html page/report.html)
dapsim_embed(dapsim_cli report.css page/report.css)
dapsim_embed(dapsim_cli report.js
  page/library.js page/text.js page/elements.js page/plots/wrap.js page/figure.js
  page/plots/labels.js page/plots/parts.js page/plots/bars.js page/plots/dots.js
  page/plots/heat_map.js page/plots/lines.js page/plots/times.js
  page/commands/cost.js page/commands/reproduce.js page/commands/sweep_plots.js page/commands/sweep.js
  page/commands/train.js page/main.js)
