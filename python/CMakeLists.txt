# The Python package. Its C code is one shared library, with shim.c, src/app and the layers below that. The package
# reads the library's functions from the two headers at import, through cffi. The package is also laid out in the build
# tree, with links to the sources, so PYTHONPATH=build/python works without installing.
set(package ${CMAKE_CURRENT_BINARY_DIR}/ballpit)
set(headers ${PROJECT_SOURCE_DIR}/include/ballpit.h ${CMAKE_CURRENT_SOURCE_DIR}/shim.h)

add_library(ballpit_python MODULE shim.c)
target_link_libraries(ballpit_python PRIVATE $<TARGET_OBJECTS:ballpit_engine> ballpit_app)
target_link_options(ballpit_python PRIVATE ${self_contained_module} ${drop_unused_code})
set_target_properties(ballpit_python ballpit_app ballpit_census ballpit_formats ballpit_scene ballpit_options ballpit_job
                      PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
set_target_properties(ballpit_python PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH $ORIGIN/libraries)

file(GLOB modules CONFIGURE_DEPENDS ballpit/*.py ballpit/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(file IN LISTS modules headers)
  get_filename_component(name ${file} NAME)
  file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()
if(BALLPIT_PROGRAMS) # World.view looks for the program in the package's folder
  file(CREATE_LINK ${PROJECT_BINARY_DIR}/ballpit ${package}/ballpit SYMBOLIC)
endif()

if(SKBUILD) # pip is building a wheel
  install(TARGETS ballpit_python DESTINATION ballpit COMPONENT python)
  install(FILES ${headers} DESTINATION ballpit COMPONENT python)
  if(wheel_carries_libraries)
    install(CODE "set(module [[$<TARGET_FILE:ballpit_python>]])" SCRIPT carry_libraries.cmake COMPONENT python)
    install(FILES libraries.txt DESTINATION ballpit/libraries RENAME README.txt COMPONENT python)
  endif()
endif()
