# Builds the viewer as one HTML file. A C file here replaces the file of the same name in render/ or viewer/.
# The page also leaves out frame_timer.c, video.c and log.c, which it does not use.
include(../render/Resources.cmake)
find_path(STB_INCLUDE_DIR stb_truetype.h PATH_SUFFIXES stb REQUIRED DOC "The folder of stb's headers (Debian: libstb-dev)")

file(GLOB own CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
file(GLOB shared CONFIGURE_DEPENDS ../render/*.c ../viewer/*.c ../analysis/*.c ../report/scale.c)
foreach(name ${own} frame_timer.c video.c log.c)
  list(FILTER shared EXCLUDE REGEX "/${name}$")
endforeach()

set(stb ${CMAKE_CURRENT_BINARY_DIR}/stb.c)
file(CONFIGURE OUTPUT ${stb} CONTENT "#include <stb_image_write.h>\n#include <stb_truetype.h>\n")
set_source_files_properties(${stb} PROPERTIES COMPILE_DEFINITIONS
                            "STB_IMAGE_WRITE_IMPLEMENTATION;STB_TRUETYPE_IMPLEMENTATION")

add_executable(page_program ${own} ${shared} ${stb})
ballpit_embed_resources(page_program ${CMAKE_CURRENT_SOURCE_DIR}/recode.vert ${CMAKE_CURRENT_SOURCE_DIR}/recode.frag)
target_compile_definitions(page_program PRIVATE BP_WEBGL)
target_include_directories(page_program SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_link_libraries(page_program PRIVATE ballpit_scene)

# Asyncify lets C code suspend in the middle of a call, which is how the window waits and the simulation yields.
set(library ${CMAKE_CURRENT_SOURCE_DIR}/library.js)
target_link_options(page_program PRIVATE --js-library=${library} -sENVIRONMENT=web -sSINGLE_FILE -sMIN_WEBGL_VERSION=2
                    -sMAX_WEBGL_VERSION=2 -sASYNCIFY -sASYNCIFY_IMPORTS=bp_page_sleep -sASYNCIFY_STACK_SIZE=65536)
set_target_properties(page_program PROPERTIES LINK_DEPENDS ${library})

set(page ${PROJECT_BINARY_DIR}/ballpit.html)
add_custom_command(OUTPUT ${page} DEPENDS page_program page.html page.js input.js assemble.cmake
                   COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:page_program> -DOUTPUT=${page}
                           -P ${CMAKE_CURRENT_SOURCE_DIR}/assemble.cmake
                   VERBATIM)
add_custom_target(page ALL DEPENDS ${page})
