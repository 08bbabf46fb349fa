dapsim_layer(simulator
  arithmetic.cpp grid.cpp ledger.cpp machine.cpp machine_file.cpp matrix.cpp meter.cpp movement.cpp
  names.cpp step_engine.cpp tiles.cpp windows.cpp
  bit/array.cpp bit/assembler.cpp bit/engine.cpp bit/integer.cpp bit/microcode.cpp bit/planes.cpp bit/real.cpp
  bit/real_arithmetic.cpp bit/real_parts.cpp
  host/cores.cpp host/float_mode.cpp host/fused_gather.cpp host/fused_map.cpp host/fused_product.cpp
  host/fused_reduce.cpp host/isa.cpp host/threads.cpp)
target_link_libraries(dapsim_simulator PRIVATE Threads::Threads tomlplusplus::tomlplusplus)
target_include_directories(dapsim_simulator SYSTEM PRIVATE ${xsimd_INCLUDE_DIRS})
dapsim_for_each_isa(dapsim_simulator bit/array_isa.cpp host/routines_isa.cpp)

# All four have the same 1-bit array, and the C models do their arithmetic in the same coprocessor.
foreach(model dap510 dap610)
  dapsim_embed(dapsim_simulator ${model}
    machines/${model}.toml machines/microcode-costs.toml machines/array-costs.toml)
  dapsim_embed(dapsim_simulator ${model}c
    machines/${model}c.toml machines/coprocessor-costs.toml machines/array-costs.toml)
endforeach()
