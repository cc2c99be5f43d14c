find_path(CSV_INCLUDE_DIR csv.h REQUIRED DOC "The folder that holds csv.h (Debian: libcsv-dev)")
find_library(CSV_LIBRARY csv REQUIRED DOC "libcsv (Debian: libcsv-dev)")
pkg_check_modules(INIH REQUIRED IMPORTED_TARGET inih)
find_package(ZLIB REQUIRED)

add_library(ballpit_formats STATIC
  cell.c columns.c csv.c csv_header.c csv_split.c decimal.c elements.c format.c frame.c ini.c intake.c lammps_data.c
  lammps_dump.c princeton.c print.c row.c settle.c text.c xyz.c)
target_include_directories(ballpit_formats SYSTEM PRIVATE ${CSV_INCLUDE_DIR})
target_link_libraries(ballpit_formats PUBLIC ballpit_scene ballpit_crew ballpit_static
                                      PRIVATE ${CSV_LIBRARY} PkgConfig::INIH ZLIB::ZLIB)
