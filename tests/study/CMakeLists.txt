dapsim_tests(study)
