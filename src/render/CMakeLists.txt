# The renderer. It is left out, and with it the view and render commands, unless all of their packages are found.
if(NOT BALLPIT_OPENGL)
  return()
endif()

if(BALLPIT_EGL)
  pkg_check_modules(EGL QUIET IMPORTED_TARGET egl)
endif()
pkg_check_modules(GLFW QUIET IMPORTED_TARGET GLOBAL glfw3>=3.3)
pkg_check_modules(PNG QUIET IMPORTED_TARGET libpng)
pkg_check_modules(STB QUIET IMPORTED_TARGET stb)
find_package(Threads QUIET)
find_program(BALLPIT_GLAD glad DOC "The generator of the OpenGL loader, version 2")
find_path(BALLPIT_FONTS DejaVuSans-Bold.ttf PATHS /usr/share/fonts /usr/local/share/fonts
          PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF truetype NO_CMAKE_FIND_ROOT_PATH
          DOC "The folder that holds DejaVuSans.ttf and DejaVuSans-Bold.ttf")

set(needs GLFW_FOUND PNG_FOUND STB_FOUND Threads_FOUND BALLPIT_GLAD BALLPIT_FONTS)
set(packages libglfw3-dev libpng-dev libstb-dev libc6-dev python3-glad fonts-dejavu-core)
set(missing "")
foreach(need package IN ZIP_LISTS needs packages)
  if(NOT ${need})
    string(APPEND missing " ${package}")
  endif()
endforeach()
if(missing)
  message(STATUS "view and render are left out; on Debian they need:${missing}")
  return()
endif()

# Without --reproducible, glad would download the specification.
set(loader ${CMAKE_CURRENT_BINARY_DIR}/glad)
add_custom_command(OUTPUT ${loader}/src/gl.c ${loader}/include/glad/gl.h
                   COMMAND ${BALLPIT_GLAD} --quiet --reproducible --api gl:core=3.3 --extensions GL_KHR_debug
                           --out-path ${loader} c
                   COMMENT "Generating the OpenGL loader" VERBATIM)
set(generated ${loader}/src/gl.c)

# Shaders and fonts are compiled in, so that the program works wherever it is moved.
file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*.vert ${PROJECT_SOURCE_DIR}/shaders/*.frag)
foreach(input ${shaders} ${BALLPIT_FONTS}/DejaVuSans.ttf ${BALLPIT_FONTS}/DejaVuSans-Bold.ttf)
  get_filename_component(name ${input} NAME)
  string(MAKE_C_IDENTIFIER bp_embedded_${name} name)
  string(TOLOWER ${name} name)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
  add_custom_command(OUTPUT ${output} DEPENDS ${input} embed.cmake
                     COMMAND ${CMAKE_COMMAND} -DINPUT=${input} -DOUTPUT=${output} -DNAME=${name}
                             -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
                     VERBATIM)
  list(APPEND generated ${output})
endforeach()
set_source_files_properties(${generated} PROPERTIES COMPILE_OPTIONS -w)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(ballpit_render STATIC ${sources} ${generated})
target_include_directories(ballpit_render SYSTEM PUBLIC ${loader}/include)
target_compile_definitions(ballpit_render PUBLIC BP_HAVE_OPENGL)
target_link_libraries(ballpit_render PUBLIC ballpit_static PRIVATE PkgConfig::PNG PkgConfig::STB)
if(BALLPIT_EGL AND EGL_FOUND)
  target_sources(ballpit_render PRIVATE headless/egl.c)
  target_link_libraries(ballpit_render PRIVATE PkgConfig::EGL)
else()
  message(STATUS "EGL is left out, so render will need a display; on Debian it is in libegl-dev")
  target_sources(ballpit_render PRIVATE headless/glfw.c)
  target_link_libraries(ballpit_render PRIVATE PkgConfig::GLFW)
endif()
