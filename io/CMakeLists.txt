dapsim_layer(io
  dataset_file.cpp html.cpp input_file.cpp matrix_file.cpp number.cpp output_file.cpp place.cpp text.cpp
  topology_file.cpp value_buffer.cpp
  file_kind.cpp kinds/known_kinds.cpp topology/columns.cpp
  array/array_file.cpp array/binary_array.cpp array/idx.cpp array/image_order.cpp array/matrix_market.cpp array/npy.cpp
  dataset/arrays.cpp dataset/cifar.cpp dataset/column_match.cpp dataset/column_roles.cpp dataset/dataset_builder.cpp
  dataset/fann.cpp dataset/label_set.cpp dataset/lost_digits.cpp dataset/table.cpp dataset/target_builder.cpp
  dataset/categories.cpp dataset/encoding.cpp dataset/feature_reader.cpp dataset/feature_roles.cpp
  table/arff.cpp table/fields.cpp table/heading.cpp table/row_reader.cpp table/table_layout.cpp table/table_reader.cpp)
target_include_directories(dapsim_io SYSTEM PRIVATE ${FAST_FLOAT_INCLUDE_DIR})
target_link_libraries(dapsim_io PUBLIC dapsim::mlp PRIVATE Utf8proc::Utf8proc ZLIB::ZLIB)
add_subdirectory(onnx)
