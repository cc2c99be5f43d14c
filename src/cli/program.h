// A program is a name and a list of commands.
#ifndef BP_CLI_PROGRAM_H
#define BP_CLI_PROGRAM_H

#include "cli/command.h"

typedef struct bp_program {
    const char *name;
    const bp_command *const *commands; // ends with NULL
} bp_program;

extern const bp_program bp_ballpit_program;

// Finds the command that the arguments name, runs it, checks that its results were written, and returns the exit
// status.
int bp_program_main(const bp_program *program, int argc, char **argv);

#endif
