// Running other programs: the peers, and the compiler.
#ifndef BP_PEERS_PROCESS_H
#define BP_PEERS_PROCESS_H

#include "ballpit.h"

// Runs a program to its end. `rest` gets what follows `mark` in the last line of its output that starts so, or nothing:
// some libraries announce themselves. A failure's message goes on from the program's name. Errors: IO.
bp_status bp_process_run(const char *const *arguments, const char *mark, char *rest, size_t size);

#endif
