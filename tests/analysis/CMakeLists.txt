ballpit_add_test(plot.c LIBRARIES ballpit_analysis)
