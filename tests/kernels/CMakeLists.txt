dapsim_tests(kernels accuracy_test.cpp agreement_test.cpp bound_test.cpp cycles_test.cpp device_choice_test.cpp
  failure_test.cpp long_sum_test.cpp values_test.cpp)
