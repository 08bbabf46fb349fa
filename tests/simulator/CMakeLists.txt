dapsim_tests(simulator)
