# Defines OnnxProto::OnnxProto: ONNX's protobuf messages, without its checker and its operator schemas.
# find_package(ONNX) will not do: Debian 12's package names a file, libonnxifi.so, that is not where it says.

# Protobuf's own package knows what its recent versions need (Abseil), but Debian does not ship it.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_package(Protobuf MODULE QUIET)
endif()
find_path(ONNX_INCLUDE_DIR onnx/onnx_pb.h)
find_library(ONNX_PROTO_LIBRARY onnx_proto)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(OnnxProto REQUIRED_VARS ONNX_PROTO_LIBRARY ONNX_INCLUDE_DIR Protobuf_FOUND)

if(OnnxProto_FOUND AND NOT TARGET OnnxProto::OnnxProto)
  add_library(OnnxProto::OnnxProto INTERFACE IMPORTED)
  target_include_directories(OnnxProto::OnnxProto INTERFACE ${ONNX_INCLUDE_DIR})
  target_compile_definitions(OnnxProto::OnnxProto INTERFACE ONNX_ML=1 ONNX_NAMESPACE=onnx)
  target_link_libraries(OnnxProto::OnnxProto INTERFACE ${ONNX_PROTO_LIBRARY} protobuf::libprotobuf)
endif()
