# cmake -DPROGRAM=program.js -DOUTPUT=ballpit.html -P assemble.cmake puts the scripts into page.html.
file(READ ${CMAKE_CURRENT_LIST_DIR}/page.js page)
file(READ ${CMAKE_CURRENT_LIST_DIR}/input.js input)
file(READ ${PROGRAM} program)
file(READ ${CMAKE_CURRENT_LIST_DIR}/page.html html)
foreach(script page input program)
  string(REPLACE @${script}@ "${${script}}" html "${html}")
endforeach()
file(WRITE ${OUTPUT} "${html}")
