// The two ways to go back: Undo, which takes back edits, and stepping back, which takes back steps.
//
// The undo stack holds the state of the worlds just before each edit, so undoing an edit goes back in time as well. If
// a world is too large to back up, a state holds only its settings and walls, and Undo does not restore the balls.
//
// A run repeats bit for bit, so any earlier step can be reached by loading an earlier backup, a `keyframe`, and
// stepping forward from it. That works only within one timeline (a stretch of steps with no edit between them; see
// bp_experiment), so stepping back stops at the last edit.
#ifndef BP_VIEWER_UNDO_H
#define BP_VIEWER_UNDO_H

#include "viewer/worlds.h"

// The oldest states and keyframes are dropped to keep within these limits.
enum { BP_UNDO_STATES = 256, BP_UNDO_BYTES = 192 << 20, BP_MAX_KEYFRAMES = 1024, BP_KEYFRAME_BYTES = 128 << 20 };

typedef struct bp_undo_state bp_undo_state;

// Start with {0}.
typedef struct bp_undo_stack {
    size_t count, done; // the states are in order of time: the first `done` can be undone, and the rest redone
    bp_undo_state *states[BP_UNDO_STATES];
} bp_undo_stack;

// Start with {0}.
typedef struct bp_keyframes {
    size_t count, size; // `size` is in bytes
    struct bp_keyframe {
        unsigned timeline;
        uint64_t steps;
        bp_backup *backup;
    } items[BP_MAX_KEYFRAMES];
    double seconds_to_next; // the time still to be spent in steps before the next keyframe is due
    // A failed step starts a new timeline, since a part of it may have been taken. Until a step succeeds, stepping back
    // from timeline `after_failure` uses the keyframes of `before_failure`.
    unsigned before_failure, after_failure;
} bp_keyframes;

void bp_undo_free(bp_undo_stack *undo, bp_keyframes *keyframes);

// Records the state of the worlds before an edit. *recorded is NULL after an error. Errors: as bp_backup_create.
bp_status bp_undo_record(const bp_worlds *worlds, bp_undo_state **recorded);

// Pushes a recorded state once its edit has succeeded, and drops all that could be redone.
void bp_undo_push(bp_undo_stack *undo, bp_undo_state *state);

// Frees a state that will not be pushed. NULL is allowed.
void bp_undo_discard(bp_undo_state *state);

// Undoes the last edit or, if `forward`, redoes the next. Errors: NOT_FOUND if there is none; see bp_worlds_restore.
bp_status bp_undo_move(bp_undo_stack *undo, bp_worlds *worlds, bool forward);

// Adds a keyframe if one is due and there is memory for it. Call it before a step.
void bp_undo_update_keyframes(bp_keyframes *keyframes, const bp_worlds *worlds);

// Calls bp_worlds_step, and notes how long the step took and whether it failed.
bp_status bp_undo_step_forward(bp_keyframes *keyframes, bp_worlds *worlds);

bool bp_undo_can_step_back(const bp_keyframes *keyframes, const bp_worlds *worlds);

// Goes back `steps` steps, but no further than the timeline's earliest keyframe. Errors: NOT_FOUND if no keyframe is
// earlier than the present step, and MEMORY.
bp_status bp_undo_step_back(bp_keyframes *keyframes, bp_worlds *worlds, uint64_t steps);

#endif
