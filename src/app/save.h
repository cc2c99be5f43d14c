// Saves a world that may be shared by ranks, all of which must make these calls. A checkpoint is written by all ranks,
// and text by the first, from a frame that merges the balls of all. These calls replace whatever file is there:
// overwrite.h decides whether that is allowed.
#ifndef BP_APP_SAVE_H
#define BP_APP_SAVE_H

#include "formats/format.h"

// Checks that bp_save_world could save this many balls at the path now. Errors: ARGUMENT (an unknown extension), IO.
bp_status bp_save_check(const char *path, size_t balls);

// Saves in the format that the extension names, which may be a checkpoint or a scene file.
bp_status bp_save_world(const char *path, bp_world *world);

// Adds the world's balls to a trajectory as its next frame. Only the first rank's trajectory is touched.
bp_status bp_save_frame(bp_trajectory *trajectory, bp_world *world);

// Saves the averages over a grid of cells (formats/averages.h). Errors: IO, MEMORY.
bp_status bp_save_averages(const char *path, const double cells[2], bp_world *world);

#endif
