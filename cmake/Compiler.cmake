# The compiler flags for all of the project's code: the C standard, floating point, warnings, sanitizers and OpenMP.
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_POSIX_C_SOURCE=200809L)
include_directories(${PROJECT_SOURCE_DIR}/src)

# A fused multiply-add rounds once where other machines round twice, so contraction would break repeatability.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wvla
                    -Wformat=2 -Wundef)
add_compile_options($<$<C_COMPILER_ID:Clang,AppleClang>:-Wno-enum-float-conversion>) # our constants are enums
if(BALLPIT_WERROR)
  add_compile_options(-Werror)
endif()
if(BALLPIT_SANITIZE)
  add_compile_options(-fsanitize=${BALLPIT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g)
  add_link_options(-fsanitize=${BALLPIT_SANITIZE})
  add_compile_options($<$<C_COMPILER_ID:Clang>:-Wno-pass-failed>) # checked loops cannot be vectorised
endif()

if(BALLPIT_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
  add_link_options(-fsanitize=fuzzer-no-link)
endif()

if(BALLPIT_OPENMP)
  find_package(OpenMP COMPONENTS C)
endif()
if(BALLPIT_OPENMP AND OpenMP_C_FOUND)
  set(openmp_target OpenMP::OpenMP_C)
  set(openmp_flags ${OpenMP_C_FLAGS})
else()
  set(openmp_target "")
  set(openmp_flags "")
  add_compile_options(-Wno-unknown-pragmas)
endif()
