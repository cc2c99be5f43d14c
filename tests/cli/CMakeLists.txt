ballpit_add_python_test(usage.py ENVIRONMENT BALLPIT_MANUAL=${PROJECT_BINARY_DIR}/ballpit.1)
ballpit_add_python_test(run.py)
ballpit_add_python_test(truth.py)
ballpit_add_python_test(outputs.py)
