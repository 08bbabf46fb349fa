target_sources(dapsim_io PRIVATE
  chain.cpp checkpoint.cpp columns.cpp export.cpp image_operators.cpp import.cpp layer_operators.cpp
  metadata.cpp model_file.cpp node.cpp parse.cpp shape_operators.cpp tensor.cpp tensor_proto.cpp)
target_link_libraries(dapsim_io PRIVATE OnnxProto::OnnxProto)
dapsim_precompile(dapsim_io <onnx/onnx_pb.h>)
