// Where one ball is, and where it has been.
#ifndef BP_VIEWER_TRAIL_H
#define BP_VIEWER_TRAIL_H

#include "render/population.h"

enum { BP_TRAIL_LENGTH = 1024 };

// Start one as {.id = ID}. With BP_NO_BALL it does nothing.
typedef struct bp_trail {
    uint64_t id;
    bool found;
    bp_coloured_body ball;
    size_t count;                     // of all points so far, of which the latest are kept
    bp_point points[BP_TRAIL_LENGTH]; // a ring; from the box's corner
} bp_trail;

// Finds the ball. The place where it was last found joins the trail, if it has moved on far enough to see. Errors: a
// device's.
bp_status bp_trail_follow(bp_trail *trail, bp_world *world);

#endif
