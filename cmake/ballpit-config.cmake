# Loaded by find_package(ballpit). The targets locate their files relative to this folder, so symbolic links on the way
# to it, such as /lib for /usr/lib, are resolved first.
get_filename_component(_ballpit_folder "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
include("${_ballpit_folder}/ballpit-targets.cmake")
unset(_ballpit_folder)
