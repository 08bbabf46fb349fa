dapsim_tests(mlp)
