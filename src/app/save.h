// Saves a world that may be split among ranks (MPI processes), so all of these calls are collective: every rank must
// make them. A checkpoint is written by all ranks. A text file is written by the first rank, from a frame
// (formats/frame.h) that merges the balls of all ranks. A state is the world in any format, and a field is a grid of
// averages (formats/averages.h).
#ifndef BP_APP_SAVE_H
#define BP_APP_SAVE_H

#include "app/overwrite.h"
#include "formats/format.h"

// Checks that a state, a checkpoint or a field could be written now. `cells` is the value of --cells, and is read only
// for a field. Errors: ARGUMENT (such as an unknown extension), IO, LIMIT.
bp_status bp_save_check(const bp_output *output, const double *cells, const bp_world *world);

// Writes a state, a checkpoint or a field whose path has passed bp_overwrite_check. If `replacing` protects the file
// that is at the path, the output gets a free name beside it, and the user gets a note.
bp_status bp_save_output(const char *scene, const bp_output *output, const double *cells, bp_replacing replacing,
                         bp_world *world);

// Calls bp_save_output for a state, after renaming any earlier run's log or trajectory that the state would replace.
bp_status bp_save_state(const char *scene, const char *path, bp_replacing replacing, bp_world *world);

// Saves in the format that the extension names, which may be a checkpoint or a scene file. Any file there is replaced.
bp_status bp_save_world(const char *path, bp_world *world);

// Adds the world's balls to a trajectory as its next frame. Only the first rank's trajectory is touched.
bp_status bp_save_frame(bp_trajectory *trajectory, bp_world *world);

#endif
