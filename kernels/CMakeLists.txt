dapsim_layer(kernels
  activation.cpp blocked.cpp blocks.cpp bundle.cpp emulator.cpp gather.cpp product_program.cpp products.cpp
  reduction.cpp runs.cpp scalar.cpp shapes.cpp systolic.cpp temporary.cpp transpose.cpp fast/backend.cpp
  gpu/choice.cpp)
target_link_libraries(dapsim_kernels PUBLIC dapsim::simulator)
dapsim_for_each_isa(dapsim_kernels fast/maps_isa.cpp)

if(DAPSIM_HAS_GPU)
  target_sources(dapsim_kernels PRIVATE gpu/backend.cpp gpu/device.cpp gpu/emit.cpp gpu/queue.cpp)
  target_include_directories(dapsim_kernels SYSTEM PRIVATE ${DAPSIM_OPENCL_HPP})
  target_link_libraries(dapsim_kernels PRIVATE OpenCL::OpenCL)
  foreach(program common gather map product reduce)
    dapsim_embed(dapsim_kernels ${program}.cl gpu/${program}.cl)
  endforeach()
else()
  target_sources(dapsim_kernels PRIVATE gpu/absent.cpp)
endif()
