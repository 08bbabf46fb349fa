dapsim_tests(viewer)
