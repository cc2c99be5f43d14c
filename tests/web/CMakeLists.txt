ballpit_add_test(sizes.c LIBRARIES test_engine_fixture LABELS cross)

set(BALLPIT_NATIVE "" CACHE FILEPATH "A native build of ballpit, with which the tests compare the page")
if(BALLPIT_PAGE AND BALLPIT_NATIVE)
  ballpit_add_python_test(page.py ENVIRONMENT BALLPIT=${BALLPIT_NATIVE} PAGE=${PROJECT_BINARY_DIR}/ballpit.html)
endif()
