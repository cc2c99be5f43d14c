// Turns the SCENE of a command line into a world: a built-in name, a scene file, a file of balls or a checkpoint.
#ifndef BP_CLI_SOURCE_H
#define BP_CLI_SOURCE_H

#include "scene/scene.h"

// A bp_starter. It prints nothing and keeps nothing, so it may be called again and again with changed options.
// ARGUMENT and LIMIT mean bad usage; a fault in a file is IO or FORMAT.
bp_status bp_source_start(const char *name, const bp_options *typed, bp_start *start);

// For a command that starts more than once: if the name is a piped descriptor, such as /dev/stdin, this puts a
// temporary file with the pipe's contents in its place. Errors: IO.
bp_status bp_source_keep(const char *name);

// For a command that shows nothing until it has its world: says so if the name is a file that takes seconds to read.
void bp_source_note_if_large(const char *name);

#endif
