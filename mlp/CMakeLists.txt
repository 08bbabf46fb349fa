dapsim_layer(mlp)
target_link_libraries(dapsim_mlp PUBLIC dapsim::kernels PRIVATE ZLIB::ZLIB)
