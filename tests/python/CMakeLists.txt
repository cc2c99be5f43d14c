set(path PYTHONPATH=${PROJECT_SOURCE_DIR}/tests:${PROJECT_BINARY_DIR}/python)
foreach(name balls scenes worlds misuse)
  ballpit_add_python_test(${name}.py ENVIRONMENT ${path})
endforeach()
