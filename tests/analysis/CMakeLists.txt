ballpit_add_test(measures.c LIBRARIES ballpit_analysis)
ballpit_add_test(plot.c LIBRARIES ballpit_analysis)
ballpit_add_test(trial.c LIBRARIES ballpit_analysis)
