// Every way in which playing changes the worlds, as values that can be queued for the thread that owns them. Twins get
// the same edits, but for a held ball, which is in one of them.
#ifndef BP_VIEWER_EDIT_H
#define BP_VIEWER_EDIT_H

#include "viewer/building.h"
#include "viewer/stage.h"

typedef enum bp_edit_kind {
    BP_EDIT_RESTART,
    BP_EDIT_RESCALE,     // which changes only the colours
    BP_EDIT_SWITCH_SWAP, // these four go back and forth
    BP_EDIT_SWITCH_PASSING,
    BP_EDIT_SWITCH_SEPARATION,
    BP_EDIT_SWITCH_GRAVITY,
    BP_EDIT_RESTITUTION, // adds the amount
    BP_EDIT_HEAT,        // multiplies by the amount
    BP_EDIT_SPAWN,       // these use the pointer
    BP_EDIT_THROW,
    BP_EDIT_ERASE,
    BP_EDIT_ERASE_WALLS, // and no balls
    BP_EDIT_BEGIN_WALL,
    BP_EDIT_DRAW_WALL,
    BP_EDIT_GRASP_WALL,
    BP_EDIT_RELEASE_WALL,
    BP_EDIT_SET_MODE, // to the amount. From here on, a later edit of a kind makes an earlier one needless.
    BP_EDIT_SET_SEPARATION,
    BP_EDIT_SET_RESTITUTION,
    BP_EDIT_SET_GRAVITY,
    BP_EDIT_SET_TEMPERATURE,
    BP_EDIT_POUR, // this and the rest use the pointer
    BP_EDIT_HOVER,
    BP_EDIT_HOLD,
    BP_EDIT_DRAG_WALL,
    BP_EDIT_STIR,
    BP_EDIT_PUSH
} bp_edit_kind;

typedef struct bp_edit {
    bp_edit_kind kind;
    double amount;
    bp_choice choice;
    bp_stroke stroke;
    int pane;
} bp_edit;

// What edits remember. Start one as {0}.
typedef struct bp_editor {
    uint64_t spawned;
    bp_point gravity; // while it is switched off
    bool holding;
    bp_edit hold;
    bp_sketch sketches[BP_MAX_PANES];
    bp_haul hauls[BP_MAX_PANES];
} bp_editor;

// Writes what came of it to `notice`, or nothing if that is plain to see. A refusal is only such a notice.
void bp_edit_apply(bp_editor *editor, bp_stage *stage, const bp_edit *edit, bool paused, char notice[BP_NOTICE_SIZE]);

// Call it before each step.
void bp_edit_keep_holding(bp_editor *editor, bp_stage *stage);

// Call it after the last step, so that no wall is left with the pointer's velocity.
void bp_edit_let_go(bp_editor *editor, bp_stage *stage);

#endif
