dapsim_tests(io
  dataset_file_test.cpp hostile_file_test.cpp html_test.cpp image_data_test.cpp matrix_file_test.cpp
  output_file_test.cpp table_features_test.cpp topology_file_test.cpp file_kind_test.cpp scipy_matrix_test.cpp)
target_link_libraries(io_tests PRIVATE ZLIB::ZLIB)
add_subdirectory(onnx)
