// Makes a world from the SCENE of a command line, which names a built-in scene, a scene file, a file of balls or a
// checkpoint. `overrides` holds the options that the user gave, which take precedence over those of the scene.
#ifndef BP_APP_SOURCE_H
#define BP_APP_SOURCE_H

#include "scene/scene.h"

// A bp_start_function for every kind of scene. Under MPI every rank (process) must call it, and the ranks get one world
// that they share. It prints nothing and keeps no state, so it may be called again with other options. The errors
// ARGUMENT and LIMIT mean bad usage; a fault in a file is IO or FORMAT.
bp_status bp_source_start(const char *name, const bp_options *overrides, bp_start *start);

// Lets a command build its world several times from a pipe, although a pipe can be read only once. If the name is that
// of a descriptor with a pipe behind it, such as /dev/stdin, the descriptor is replaced by a temporary copy. A named
// pipe is refused, and any other name is left alone. Errors: IO.
bp_status bp_source_spool_pipe(const char *name);

// Prints a note if the name is a file that takes seconds to read. It is for commands that show nothing until the file
// is read.
void bp_source_note_if_large(const char *name);

#endif
