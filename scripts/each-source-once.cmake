# Copies the compilation database FROM to TO with only the last command for each source. clang-tidy would
# otherwise check some sources once for each instruction set.
file(READ ${FROM} commands)
string(JSON count LENGTH "${commands}")
foreach(from_end RANGE 1 ${count})
  math(EXPR i "${count} - ${from_end}")
  string(JSON source GET "${commands}" ${i} file)
  if(DEFINED "seen ${source}")
    string(JSON commands REMOVE "${commands}" ${i})
  endif()
  set("seen ${source}" TRUE)
endforeach()
file(WRITE ${TO} "${commands}")
