# Defines Utf8proc::Utf8proc. Debian 12's package has no CMake files.
find_path(UTF8PROC_INCLUDE_DIR utf8proc.h)
find_library(UTF8PROC_LIBRARY utf8proc)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Utf8proc REQUIRED_VARS UTF8PROC_LIBRARY UTF8PROC_INCLUDE_DIR)

if(Utf8proc_FOUND AND NOT TARGET Utf8proc::Utf8proc)
  add_library(Utf8proc::Utf8proc INTERFACE IMPORTED)
  target_include_directories(Utf8proc::Utf8proc INTERFACE ${UTF8PROC_INCLUDE_DIR})
  target_link_libraries(Utf8proc::Utf8proc INTERFACE ${UTF8PROC_LIBRARY})
endif()
