// Edits: every way in which the user changes the worlds, as plain values that the window can queue for the simulation
// thread. The `editor` applies them, records them for Undo, and remembers what the pointer is holding.
//
// A `gesture` is one press of a key or a mouse button. A drag sends many edits with one gesture number, and Undo takes
// them back together.
//
// In a comparison (two worlds side by side), both worlds get every edit, with one exception: while they run, a ball is
// held or thrown only in the pane that the pointer is in.
#ifndef BP_VIEWER_EDIT_H
#define BP_VIEWER_EDIT_H

#include "viewer/tools.h"
#include "viewer/undo.h"

// The comments name the members of bp_edit that a kind uses. edit.c tests for ranges of kinds, so the order matters.
typedef enum bp_edit_kind {
    // These replace the worlds.
    BP_EDIT_RESET, // opens `path`, or else `choice`
    BP_EDIT_RESTART,
    BP_EDIT_NEXT_SEED,
    BP_EDIT_TOGGLE_COMPARE,
    BP_EDIT_SIMULATE, // starts a run from a trajectory's current frame

    // These cannot be undone.
    BP_EDIT_UNDO,
    BP_EDIT_REDO,
    BP_EDIT_STEP_BACK,     // by `amount` steps or frames
    BP_EDIT_SHOW_FRAME,    // number `amount` of a trajectory
    BP_EDIT_SAVE,          // to `path`
    BP_EDIT_RESCALE,       // fits the colour scales and the histogram's axis to the balls again
    BP_EDIT_ADD_REGION,    // `region`
    BP_EDIT_REMOVE_REGION, // number `amount`
    BP_EDIT_BEGIN_STIR,    // only notes where the stroke starts
    BP_EDIT_END_GESTURE,

    // These change the settings.
    BP_EDIT_TOGGLE_SWAP,
    BP_EDIT_TOGGLE_COLLISIONS,
    BP_EDIT_TOGGLE_SEPARATION,
    BP_EDIT_TOGGLE_GRAVITY,
    BP_EDIT_ADD_RESTITUTION, // this kind and the next four use `amount`
    BP_EDIT_SET_MODE,
    BP_EDIT_SET_SEPARATION,
    BP_EDIT_SET_RESTITUTION,
    BP_EDIT_SET_GRAVITY,

    // These change the walls, and use `stroke`.
    BP_EDIT_BEGIN_WALL,
    BP_EDIT_DRAW_WALL,
    BP_EDIT_GRAB_WALL,
    BP_EDIT_DRAG_WALL,
    BP_EDIT_RELEASE_WALL,
    BP_EDIT_SET_WALL, // sets `property` to `amount`
    BP_EDIT_ERASE_WALLS,
    BP_EDIT_ERASE, // walls and balls

    // These change the balls, and use `stroke`. While the run is paused, the changed balls also become the state that
    // Restart goes back to, unless there are too many to back up.
    BP_EDIT_SPAWN,
    BP_EDIT_THROW,
    BP_EDIT_SET_BALL, // sets `property` to `amount`
    BP_EDIT_SET_VELOCITY,
    BP_EDIT_POUR,
    BP_EDIT_HOLD,
    BP_EDIT_STIR,
    BP_EDIT_PUSH,

    // These change the balls too, but Restart never goes back to the changed balls.
    BP_EDIT_HOVER,           // spawns a ball, in a scene where moving the pointer does that
    BP_EDIT_SET_TEMPERATURE, // to `amount`
    BP_EDIT_HEAT             // multiplies the kinetic energy by `amount`
} bp_edit_kind;

typedef struct bp_edit {
    bp_edit_kind kind;
    double amount;
    bp_scene_choice choice;
    bp_stroke stroke;
    int pane; // the pane that the pointer is in
    bp_property property;
    bp_relative_region region;
    char *path;       // allocated by the sender, and freed by bp_edit_apply
    unsigned gesture; // counts from 1
    bool is_vertex;   // a corner of the pointer's path, which no later edit may supersede, so the path keeps its shape
    bool continues;   // more edits of the gesture may follow, up to a BP_EDIT_END_GESTURE
} bp_edit;

// The state that lasts from one edit to the next. Start with {0}.
typedef struct bp_editor {
    bp_undo_stack undo;
    bp_keyframes keyframes;
    unsigned recorded_gesture; // the last gesture for which an undo state was pushed
    bool mid_gesture;          // the last edit had `continues` set
    unsigned stroke_gesture;   // the last stroke's gesture and position, from which bp_stroke.travel is computed
    bp_point stroke_position;
    uint64_t spawned;       // counts the edits that add balls, so that each can add different ones
    bp_point saved_gravity; // what gravity was when the user switched it off
    bool holding;           // a ball is held, and `hold` says which and where
    bp_edit hold;
    bp_sketch sketches[BP_MAX_PANES];
    bp_wall_drag wall_drags[BP_MAX_PANES];
} bp_editor;

// Returns whether an edit may replace the one just before it in the queue, as a slider's new value replaces its last.
bool bp_edit_supersedes(const bp_edit *edit, const bp_edit *earlier);

// Returns whether an edit replaces or saves the worlds, which may take long.
bool bp_edit_is_slow(const bp_edit *edit);

// Applies an edit. It writes to `notice` what the user should be told, including any error, or else an empty string.
void bp_edit_apply(bp_editor *editor, bp_worlds *worlds, const bp_edit *edit, bool paused, char notice[BP_NOTICE_SIZE]);

// Writes the last error as a notice, with a capital letter. A message about --balls says "The number of balls" instead.
void bp_edit_format_error(char notice[BP_NOTICE_SIZE]);

// Takes a step, after steering the held ball or wall towards the pointer. Errors: those of bp_worlds_step.
bp_status bp_edit_step(bp_editor *editor, bp_worlds *worlds);

// Lets go of any held ball or wall. Call it after the last step, so that no wall is left with the pointer's velocity.
void bp_edit_end_drags(bp_editor *editor, bp_worlds *worlds);

void bp_edit_free(bp_editor *editor);

#endif
