// A world's setup is all that the window can change in it but the balls: its settings and its walls. Restart carries
// it over to the balls of the start, and in a large world it is all that Undo keeps.
#ifndef BP_VIEWER_SETUP_H
#define BP_VIEWER_SETUP_H

#include "ballpit.h"

// Start one as {0}.
typedef struct bp_setup {
    bp_mode mode;
    bp_separation separation;
    double restitution, wall_restitution, gravity[2];
    size_t wall_count, line_count;
    bp_wall *walls; // sides too, in order of id
    bp_line *lines; // of one wall after another, as they were given
} bp_setup;

// Errors: MEMORY.
bp_status bp_setup_read(bp_setup *setup, const bp_world *world);
void bp_setup_free(bp_setup *setup);

// Gives the setup to a world with the same box. A wall that the world has already keeps the phase of its shaking, and
// its place too if the setup's x is NaN. Any other is added, and its new id is written to the setup. Errors: MEMORY.
bp_status bp_setup_apply(bp_setup *setup, bp_world *world);

#endif
