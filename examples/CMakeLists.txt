# Each example checks its own result, so it is also a test.
function(dapsim_example name source)
  add_executable(example_${name} ${source})
  dapsim_compile_options(example_${name})
  target_link_libraries(example_${name} PRIVATE dapsim::viewer)
  add_test(NAME example.${name} COMMAND example_${name})
endfunction()

dapsim_example(consumer consumer/main.cpp)
dapsim_example(life life.cpp)
dapsim_example(prefix_sums prefix_sums.cpp)
dapsim_example(product product.cpp)
