pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(ballpit_report STATIC ${sources})
target_link_libraries(ballpit_report PUBLIC ballpit_static PkgConfig::JANSSON)
