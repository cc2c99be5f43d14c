// Undo and redo. A state is the worlds as they were just before an edit, kept as checkpoints in memory, so undoing goes
// back in time too. Of a world past BP_MAX_COPIED_BALLS it keeps only the setup, and undoing leaves the balls alone.
// The oldest states are dropped to keep within BP_UNDO_BYTES.
#ifndef BP_VIEWER_UNDO_H
#define BP_VIEWER_UNDO_H

#include "viewer/worlds.h"

enum { BP_UNDO_STATES = 256, BP_UNDO_BYTES = 192 << 20 };

typedef struct bp_undo_state bp_undo_state;

// Start one as {0}.
typedef struct bp_undo {
    size_t count, done; // of the states, the first `done` are to undo and the rest to redo, in order of time
    bp_undo_state *states[BP_UNDO_STATES];
} bp_undo;

// Whether a state of these worlds would have their balls.
bool bp_undo_covers_balls(const bp_worlds *worlds);

// Takes a state before an edit. Errors: MEMORY, and those of a device.
bp_status bp_undo_take(const bp_worlds *worlds, bp_undo_state **taken);

// Keeps that state, now that the edit has been made, and forgets all that could be redone.
void bp_undo_keep(bp_undo *undo, bp_undo_state *state);

// Frees one that is not to be kept. NULL is allowed.
void bp_undo_discard(bp_undo_state *state);

// Undoes the last edit, or redoes the next. Errors: NOT_FOUND if there is none, and those of bp_worlds_restore.
bp_status bp_undo_move(bp_undo *undo, bp_worlds *worlds, bool forward);

void bp_undo_free(bp_undo *undo);

#endif
