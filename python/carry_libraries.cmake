# This script runs while a wheel is built. It copies the shared libraries that `module` needs into the wheel, so that
# the wheel works on a machine that lacks them. It leaves out the C runtime and zlib, which every Python already has.
file(GET_RUNTIME_DEPENDENCIES MODULES ${module} RESOLVED_DEPENDENCIES_VAR libraries
     PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread|z|gcc_s)\\.")
set(folder $ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/ballpit/libraries)
file(MAKE_DIRECTORY ${folder})
foreach(library IN LISTS libraries)
  get_filename_component(name ${library} NAME)
  file(COPY_FILE ${library} ${folder}/${name}) # this follows symbolic links, which a wheel cannot hold
endforeach()
