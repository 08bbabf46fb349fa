dapsim_layer(io
  binary_array.cpp cifar.cpp column_match.cpp column_roles.cpp dataset_file.cpp fann.cpp fields.cpp html.cpp
  idx.cpp image_order.cpp input_file.cpp label_set.cpp lost_digits.cpp matrix_file.cpp matrix_market.cpp npy.cpp
  number.cpp output_file.cpp place.cpp row_reader.cpp table_layout.cpp table_reader.cpp target_builder.cpp
  text.cpp topology_file.cpp value_buffer.cpp)
target_include_directories(dapsim_io SYSTEM PRIVATE ${FAST_FLOAT_INCLUDE_DIR})
target_link_libraries(dapsim_io PUBLIC dapsim::mlp PRIVATE ZLIB::ZLIB)
add_subdirectory(onnx)
