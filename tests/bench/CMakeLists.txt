ballpit_add_test(arithmetic.c LIBRARIES ballpit_bench)
ballpit_add_test(rounds.c LIBRARIES ballpit_bench LABELS threads)
ballpit_add_python_test(command.py)
ballpit_add_python_test(baseline.py)
if(TARGET ballpit_render)
  ballpit_add_python_test(heavy.py LABELS slow ENVIRONMENT BALLPIT_HAS_OPENGL=1)
else()
  ballpit_add_python_test(heavy.py LABELS slow)
endif()
if(TARGET ballpit-peers)
  ballpit_add_python_test(peers.py LABELS slow
                          ENVIRONMENT BALLPIT_PEERS=$<TARGET_FILE:ballpit-peers> OMP_WAIT_POLICY=passive)
  set_tests_properties(bench.peers PROPERTIES RESOURCE_LOCK opencl) # see tests/gpu
endif()
