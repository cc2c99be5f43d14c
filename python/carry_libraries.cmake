# Run while a wheel is made: copies into it the shared libraries that `module` needs, so that it works on a machine that
# lacks them. The C library and zlib are left out, since every system that has Python has those.
file(GET_RUNTIME_DEPENDENCIES MODULES ${module} RESOLVED_DEPENDENCIES_VAR libraries
     PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread|z|gcc_s)\\.")
set(folder $ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/ballpit/libraries)
file(MAKE_DIRECTORY ${folder})
foreach(library IN LISTS libraries)
  get_filename_component(name ${library} NAME)
  file(COPY_FILE ${library} ${folder}/${name}) # it follows links, which a wheel cannot hold
endforeach()
