// Stepping back in time. A run repeats bit for bit, so any earlier step can be had by loading a copy from before it,
// a keyframe, and stepping on from there. That holds within one timeline: back to the last edit, which Undo takes back.
// The oldest keyframes are dropped to keep within BP_KEYFRAME_BYTES.
#ifndef BP_VIEWER_KEYFRAMES_H
#define BP_VIEWER_KEYFRAMES_H

#include "viewer/worlds.h"

enum { BP_MAX_KEYFRAMES = 1024, BP_KEYFRAME_BYTES = 128 << 20 };

// Start one as {0}.
typedef struct bp_keyframes {
    size_t count, size; // the second in bytes
    struct bp_keyframe {
        unsigned timeline;
        uint64_t steps;
        bp_world_copy *copies[BP_MAX_PANES];
    } items[BP_MAX_KEYFRAMES];
    double seconds_to_next; // of stepping; the caller subtracts what each step took
    // A step that fails starts a new timeline, since a part of it may have been taken. Until a step succeeds, going
    // back from that timeline uses the keyframes of the one before.
    unsigned before_failure, after_failure;
} bp_keyframes;

// Call it before a step. It takes a keyframe if one is due and there is memory for it.
void bp_keyframes_offer(bp_keyframes *keyframes, const bp_worlds *worlds);

bool bp_keyframes_can_step_back(const bp_keyframes *keyframes, const bp_worlds *worlds);

// Goes back this many steps, or as far as it can. Errors: NOT_FOUND if that is not at all, and MEMORY.
bp_status bp_keyframes_step_back(bp_keyframes *keyframes, bp_worlds *worlds, uint64_t steps);

// Call it after each step, with the timeline that the step started on.
void bp_keyframes_note_step(bp_keyframes *keyframes, const bp_worlds *worlds, unsigned timeline, bool failed);

void bp_keyframes_free(bp_keyframes *keyframes);

#endif
