# CMake may come here through a link, such as /lib for /usr/lib, and the targets find their files from where they lie.
get_filename_component(_ballpit_folder "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
include("${_ballpit_folder}/ballpit-targets.cmake")
unset(_ballpit_folder)
