// One state as the writers see it: a few facts, and the balls in chunks, in order of id. Writers never see a world, so
// the chunks may as well come from other processes.
#ifndef BP_FORMATS_FRAME_H
#define BP_FORMATS_FRAME_H

#include "ballpit.h"

#include <stdbool.h>

// What decides the columns beyond the usual ones.
typedef struct bp_frame_extras {
    uint64_t lowest_id; // all 0 with no balls
    uint32_t lowest_type, highest_type;
    uint32_t coloured, unwrapped; // 0 or 1
} bp_frame_extras;

typedef struct bp_frame {
    double corner[2], side[2];
    bool periodic[2];
    double unit; // of positions
    uint64_t step;
    double time;
    size_t count;
    bp_frame_extras extras;

    // Gives the `count` balls that come after the `first` lowest ids. A writer goes through from 0 once or twice.
    // Their positions are unwrapped if the world keeps those.
    bp_status (*read)(void *source, size_t first, size_t count, bp_ball *balls);
    void *source;
} bp_frame;

// A function that is handed a frame, such as a writer.
typedef bp_status bp_frame_user(const bp_frame *frame, void *context);

// Makes the frame of the balls that this process holds of a world. The world must not change until the frame is
// released. Release it even if this fails. Errors: MEMORY.
bp_status bp_frame_take(bp_frame *frame, bp_world *world);
void bp_frame_release(bp_frame *frame);

#endif
