add_library(ballpit_analysis STATIC
  census.c species.c speeds.c tally.c theory.c tracers.c log.c
  markup.c plot.c report.c scale.c table.c
  comparison.c findings.c presentation.c trial.c
  experiments.c validation.c)
target_link_libraries(ballpit_analysis PUBLIC ballpit_scene ballpit_static)
