# Included by the cross-compiling toolchain files. Adding the host's /usr/include would hide the target's C library, so
# only the headers of the portable libraries that we use are linked into a folder of their own, under host_root.
set(host_root ${CMAKE_BINARY_DIR}/host)
file(MAKE_DIRECTORY ${host_root}/include)
foreach(name xxhash.h CL Random123 csv.h ini.h zlib.h zconf.h popt.h jansson.h jansson_config.h GLFW stb)
  file(CREATE_LINK /usr/include/${name} ${host_root}/include/${name} SYMBOLIC)
endforeach()
list(APPEND CMAKE_FIND_ROOT_PATH ${host_root})
list(APPEND CMAKE_INCLUDE_PATH ${host_root}/include)
set(CMAKE_C_STANDARD_INCLUDE_DIRECTORIES ${host_root}/include)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
