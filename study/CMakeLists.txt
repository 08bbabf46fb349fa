dapsim_layer(study)
target_link_libraries(dapsim_study PUBLIC dapsim::io dapsim::viewer PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
dapsim_compile_quickly(dapsim_study)
