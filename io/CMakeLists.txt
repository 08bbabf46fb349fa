dapsim_layer(io)
target_include_directories(dapsim_io SYSTEM PRIVATE ${FAST_FLOAT_INCLUDE_DIR})
target_link_libraries(dapsim_io PUBLIC dapsim::mlp PRIVATE OnnxProto::OnnxProto Utf8proc::Utf8proc ZLIB::ZLIB)
