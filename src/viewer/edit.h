// Every way in which the user changes the worlds, as values that can be queued for the thread that owns them. Twins get
// the same edits, but for a held ball, which is in one of them.
#ifndef BP_VIEWER_EDIT_H
#define BP_VIEWER_EDIT_H

#include "viewer/building.h"
#include "viewer/keyframes.h"
#include "viewer/properties.h"
#include "viewer/undo.h"

// Of two edits of one gesture in a row, the later makes the earlier needless if they are of a kind marked "latest".
typedef enum bp_edit_kind {
    // These act on the experiment as a whole.
    BP_EDIT_RESET, // to the choice, or to the file at the path
    BP_EDIT_RESTART,
    BP_EDIT_NEXT_SEED,
    BP_EDIT_SWITCH_COMPARE,
    BP_EDIT_SIMULATE,
    BP_EDIT_UNDO, // this and the rest of the group cannot be undone
    BP_EDIT_REDO,
    BP_EDIT_STEP_BACK,  // by the amount of steps or frames; latest
    BP_EDIT_SHOW_FRAME, // the amount; latest
    BP_EDIT_SAVE,       // to the path
    BP_EDIT_RESCALE,    // which changes only the colours and the histogram's axis
    BP_EDIT_ADD_REGION,
    BP_EDIT_REMOVE_REGION, // the amount
    BP_EDIT_BEGIN_STIR,    // which only notes where the stroke starts
    BP_EDIT_END_GESTURE,

    // These change the settings.
    BP_EDIT_SWITCH_SWAP, // these four go back and forth
    BP_EDIT_SWITCH_PASSING,
    BP_EDIT_SWITCH_SEPARATION,
    BP_EDIT_SWITCH_GRAVITY,
    BP_EDIT_RESTITUTION, // adds the amount
    BP_EDIT_SET_MODE,    // to the amount, as are the next three; latest
    BP_EDIT_SET_SEPARATION,
    BP_EDIT_SET_RESTITUTION,
    BP_EDIT_SET_GRAVITY,

    // These change the walls.
    BP_EDIT_BEGIN_WALL,
    BP_EDIT_DRAW_WALL,
    BP_EDIT_GRASP_WALL,
    BP_EDIT_DRAG_WALL, // latest
    BP_EDIT_RELEASE_WALL,
    BP_EDIT_SET_WALL, // a property of the stroke's wall, to the amount
    BP_EDIT_ERASE_WALLS,
    BP_EDIT_ERASE, // and the balls

    // These change the balls.
    BP_EDIT_SPAWN,
    BP_EDIT_THROW,
    BP_EDIT_SET_BALL,     // a property of the stroke's ball, to the amount
    BP_EDIT_SET_VELOCITY, // of the stroke's ball, to the stroke's; latest, as are all from here on but the last
    BP_EDIT_POUR,
    BP_EDIT_HOLD,
    BP_EDIT_STIR,
    BP_EDIT_PUSH,
    BP_EDIT_HOVER,           // this and the rest do not make a new start
    BP_EDIT_SET_TEMPERATURE, // to the amount
    BP_EDIT_HEAT             // multiplies by the amount
} bp_edit_kind;

typedef struct bp_edit {
    bp_edit_kind kind;
    double amount;
    bp_choice choice;
    bp_stroke stroke;
    int pane;
    bp_property property;
    bp_box_part region;
    char *path;       // on the heap; bp_edit_apply frees it
    unsigned gesture; // one press of a key or a button, which is undone as a whole
    bool is_corner;   // no later edit supersedes it, so a stroke keeps its shape while the engine is behind
    bool continues;   // more of the gesture may follow, up to a BP_EDIT_END_GESTURE
} bp_edit;

// What edits remember. Start one as {0}.
typedef struct bp_editor {
    bp_undo undo;
    bp_keyframes keyframes;
    unsigned kept_gesture; // the last that Undo has a state for
    bool mid_gesture;
    unsigned swept_gesture; // the last whose stroke has a place, and that place
    bp_point swept_to;
    uint64_t spawned;
    bp_point gravity; // while it is switched off
    bool holding;
    bp_edit hold;
    bp_sketch sketches[BP_MAX_PANES];
    bp_wall_drag wall_drags[BP_MAX_PANES];
} bp_editor;

// Whether an edit makes the one just before it needless.
bool bp_edit_supersedes(const bp_edit *edit, const bp_edit *earlier);

// Writes what came of it to `notice`, or nothing if that is plain to see. A refusal is only such a notice.
void bp_edit_apply(bp_editor *editor, bp_worlds *worlds, const bp_edit *edit, bool paused, char notice[BP_NOTICE_SIZE]);

// Writes the last error as a notice. The library's and the command line's messages start in lower case, and may name an
// option that the window lacks.
void bp_edit_word_error(char notice[BP_NOTICE_SIZE]);

// Takes a step, leading on whatever the pointer holds. Errors: those of bp_worlds_step.
bp_status bp_edit_step(bp_editor *editor, bp_worlds *worlds);

// Call it after the last step, so that no wall is left with the pointer's velocity.
void bp_edit_let_go(bp_editor *editor, bp_worlds *worlds);

void bp_edit_free(bp_editor *editor);

#endif
