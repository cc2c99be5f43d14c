# What is installed, and the Debian package of it. No installed file holds an absolute path, so the whole can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)

install(FILES include/ballpit.h TYPE INCLUDE)
install(TARGETS ballpit_shared ballpit_static EXPORT ballpit INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ballpit)
install(EXPORT ballpit NAMESPACE ballpit:: FILE ballpit-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(ballpit-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/ballpit-config-version.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/ballpit.pc.in ballpit.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/ballpit.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES README.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs examples TYPE DOC PATTERN CMakeLists.txt EXCLUDE)
if(TARGET ballpit)
  install(TARGETS ballpit)
  install(FILES ${PROJECT_BINARY_DIR}/ballpit.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()
if(TARGET ballpit-mpi)
  install(TARGETS ballpit-mpi COMPONENT mpi)
endif()

# ballpit-mpi is a package of its own, so that the main one does not depend on MPI.
set(CPACK_GENERATOR DEB)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_MAIN_PACKAGE_NAME ballpit)
set(CPACK_PACKAGE_CONTACT "The ballpit project")
set(CPACK_PACKAGE_DESCRIPTION "A C library and a program that run, time, compare and show hard-disk simulations.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
if(TARGET ballpit_render)
  # The drivers are opened at run time, where dpkg-shlibdeps cannot see them.
  set(CPACK_DEBIAN_MAIN_PACKAGE_DEPENDS "libgl1, libgl1-mesa-dri")
endif()
include(CPack)
