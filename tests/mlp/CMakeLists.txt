dapsim_tests(mlp audit_test.cpp bit_engine_test.cpp cost_test.cpp gradient_test.cpp images_test.cpp layouts_test.cpp model_test.cpp training_test.cpp)
