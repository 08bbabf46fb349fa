find_library(ONNX_LIBRARY onnx REQUIRED)
find_path(ONNX_TEST_DATA node/test_relu/model.onnx PATHS /usr/share/libonnx-testdata/data
  DOC "ONNX's own operator cases")

dapsim_tests(io)
target_compile_definitions(io_tests PRIVATE ONNX_TEST_DATA="${ONNX_TEST_DATA}")
target_link_libraries(io_tests PRIVATE ${ONNX_LIBRARY} OnnxProto::OnnxProto ZLIB::ZLIB)
