dapsim_tests(kernels)
