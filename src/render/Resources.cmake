# Shaders and fonts are compiled in, so that the program works wherever it is moved.
find_path(BALLPIT_FONTS DejaVuSans-Bold.ttf PATHS /usr/share/fonts /usr/local/share/fonts
          PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF truetype NO_CMAKE_FIND_ROOT_PATH
          DOC "The folder that holds DejaVuSans.ttf and DejaVuSans-Bold.ttf")

# Compiles the arrays of render/embedded.h into a target. Any further arguments are more files to embed.
function(ballpit_embed_resources target)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake)
  file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*.vert ${PROJECT_SOURCE_DIR}/shaders/*.frag)
  foreach(input ${shaders} ${BALLPIT_FONTS}/DejaVuSans.ttf ${BALLPIT_FONTS}/DejaVuSans-Bold.ttf ${ARGN})
    get_filename_component(name ${input} NAME)
    string(MAKE_C_IDENTIFIER bp_embedded_${name} name)
    string(TOLOWER ${name} name)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
    add_custom_command(OUTPUT ${output} DEPENDS ${input} ${script}
                       COMMAND ${CMAKE_COMMAND} -DINPUT=${input} -DOUTPUT=${output} -DNAME=${name} -P ${script}
                       VERBATIM)
    set_source_files_properties(${output} PROPERTIES COMPILE_OPTIONS -w)
    target_sources(${target} PRIVATE ${output})
  endforeach()
endfunction()
