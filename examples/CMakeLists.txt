# Each example checks its own result, so it is also a test.
function(dapsim_example name source library)
  add_executable(example_${name} ${source})
  dapsim_compile_options(example_${name})
  target_link_libraries(example_${name} PRIVATE dapsim::${library})
  add_test(NAME example.${name} COMMAND example_${name})
endfunction()

dapsim_example(commands commands.cpp study)
dapsim_example(consumer consumer/main.cpp io)
dapsim_example(life life.cpp viewer)
dapsim_example(prefix_sums prefix_sums.cpp viewer)
dapsim_example(product product.cpp kernels)
dapsim_example(simulator_only simulator_only/main.cpp simulator)
