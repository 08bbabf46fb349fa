# The toolchain of the `arm` preset: Debian's cross compiler, with the libraries that scripts/port unpacks.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
# GCC would remark on how versions before 10 passed some arguments.
set(CMAKE_CXX_FLAGS_INIT -Wno-psabi)
cmake_path(SET CMAKE_SYSROOT NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../build-arm/root)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L ${CMAKE_SYSROOT})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
# Files that are the same on every processor, such as ONNX's test cases and Vega, may be the host's.
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE BOTH)
