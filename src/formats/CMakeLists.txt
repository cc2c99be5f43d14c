find_path(CSV_INCLUDE_DIR csv.h REQUIRED DOC "The folder that holds csv.h (Debian: libcsv-dev)")
find_library(CSV_LIBRARY csv REQUIRED DOC "libcsv (Debian: libcsv-dev)")
pkg_check_modules(INIH REQUIRED IMPORTED_TARGET inih)
find_package(ZLIB REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(ballpit_formats STATIC ${sources})
target_include_directories(ballpit_formats SYSTEM PRIVATE ${CSV_INCLUDE_DIR})
target_link_libraries(ballpit_formats PUBLIC ballpit_scene ballpit_static
                                      PRIVATE ${CSV_LIBRARY} PkgConfig::INIH ZLIB::ZLIB)
