dapsim_tests(simulator format_test.cpp ledger_test.cpp loop_test.cpp machine_test.cpp microcode_test.cpp primitive_test.cpp
  threads_test.cpp)
