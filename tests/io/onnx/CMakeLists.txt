find_library(ONNX_LIBRARY onnx REQUIRED)
find_path(ONNX_TEST_DATA node/test_relu/model.onnx PATHS /usr/share/libonnx-testdata/data
  DOC "ONNX's own operator cases")

target_sources(io_tests PRIVATE
  bad_file_test.cpp columns_test.cpp images_test.cpp import_test.cpp layers_test.cpp operator_cases_test.cpp round_trip_test.cpp)
target_compile_definitions(io_tests PRIVATE ONNX_TEST_DATA="${ONNX_TEST_DATA}")
target_link_libraries(io_tests PRIVATE ${ONNX_LIBRARY} OnnxProto::OnnxProto)
