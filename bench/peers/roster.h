// Which engines take part: those of the project that were built and asked for, and the user's own files.
#ifndef BP_PEERS_ROSTER_H
#define BP_PEERS_ROSTER_H

#include "bench/peers/entrants.h"

enum { BP_MAX_FILES = 8, BP_MAX_ENTRANTS = 11 + BP_MAX_FILES };

// ballpit comes first, once for each number of cores that any entrant has.
typedef struct bp_roster {
    size_t count;
    bp_entrant entrants[BP_MAX_ENTRANTS];
} bp_roster;

// `engines` is a list of words, which it takes apart, or empty for all. `device` is "gpu" or "opencl:N", or empty for a
// GPU if there is one. `cores` are those of the user's files. It says on stderr what it has to leave out.
// Errors: ARGUMENT, DEVICE.
bp_status bp_roster_choose(bp_roster *roster, char *engines, const char *device, int cores);

// Builds a user's file with the driver, and enters it. `flags` go to the compiler, and `path` must outlast the roster.
// Errors: ARGUMENT, IO.
bp_status bp_roster_add_file(bp_roster *roster, const char *path, const char *flags, int cores);

// Deletes the programs that it built.
void bp_roster_clean(const bp_roster *roster);

#endif
