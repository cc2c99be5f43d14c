# cmake -DROOT=src -DINPUT=engine/gpu/kernels/program.cl -DOUTPUT=program -DNAME=text -P embed_opencl.cmake
#
# Expands the quoted includes of INPUT, each once and before the first file that needs it, so that a device's compiler
# needs no files. Writes the text to OUTPUT.cl, the same as a C string called NAME to OUTPUT.c, and a list of
# dependencies to OUTPUT.d.
cmake_minimum_required(VERSION 3.21)

function(append_file name)
  get_property(seen GLOBAL PROPERTY seen)
  if(name IN_LIST seen)
    return()
  endif()
  set_property(GLOBAL APPEND PROPERTY seen ${name})
  file(READ ${ROOT}/${name} text)
  string(PREPEND text "\n")
  string(REGEX MATCHALL "\n#include \"[^\"]+" includes "${text}")
  foreach(include IN LISTS includes)
    string(REGEX REPLACE ".*\"" "" include "${include}")
    append_file(${include})
  endforeach()
  string(REGEX REPLACE "\n#include \"[^\"]+\"" "\n" text "${text}")
  file(APPEND ${OUTPUT}.cl "#line 1 \"${name}\"${text}")
endfunction()

file(WRITE ${OUTPUT}.cl "")
append_file(${INPUT})

file(READ ${OUTPUT}.cl digits HEX)
string(REGEX REPLACE "(................................)" "\\1\n" digits "${digits}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${digits}")
file(WRITE ${OUTPUT}.c "const char ${NAME}[] = {\n${bytes}0};\n")

get_property(seen GLOBAL PROPERTY seen)
list(TRANSFORM seen PREPEND ${ROOT}/)
list(TRANSFORM seen REPLACE " " "\\\\ ")
list(JOIN seen " " seen)
string(REPLACE " " "\\ " target ${OUTPUT}.c)
file(WRITE ${OUTPUT}.d "${target}: ${seen}\n")
