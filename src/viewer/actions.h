// Actions: what the user can ask for with a key or a widget. This module describes them: their keys, their tooltips,
// and when they are disabled. input.c carries them out.
#ifndef BP_VIEWER_ACTIONS_H
#define BP_VIEWER_ACTIONS_H

#include "render/draw_list.h"
#include "viewer/worlds.h"

// What the left mouse button does in a pane (the part of the window that shows a world).
typedef enum bp_tool {
    BP_TOOL_LOOK,
    BP_TOOL_GRAB,
    BP_TOOL_SPAWN, // the tools from here to ERASE have a brush: a circle round the pointer
    BP_TOOL_STIR,
    BP_TOOL_PUSH,
    BP_TOOL_WALL,
    BP_TOOL_ERASE,
    BP_TOOL_MEASURE,
    BP_TOOL_COUNT
} bp_tool;

typedef enum bp_menu { BP_MENU_NONE, BP_MENU_SCENES, BP_MENU_BALLS, BP_MENU_COLOURS } bp_menu;

enum { BP_MENU_MIN_BALLS = 10 }; // the first entry of BP_MENU_BALLS

// actions.c and input.c test for the ranges of kinds that are noted here, so the order matters.
typedef enum bp_action_kind {
    // These have keys, and the table in actions.c says what each does. Where an action has several keys,
    // bp_action.value is the key's index in that table's row, such as 0 for less and 1 for more. The value of TOOL is a
    // bp_tool.
    BP_ACTION_NONE,
    BP_ACTION_PAUSE,
    BP_ACTION_STEP,
    BP_ACTION_PACE,
    BP_ACTION_STEP_BACK, // from here to SEED: these may replace or save the worlds, so they end a drag that edits
    BP_ACTION_RESTART,
    BP_ACTION_RESET,
    BP_ACTION_UNDO,
    BP_ACTION_REDO,
    BP_ACTION_SAVE,
    BP_ACTION_OPEN,
    BP_ACTION_COMPARE, // from here to HEAT: these change the worlds, so are disabled while a trajectory plays
    BP_ACTION_SEED,
    BP_ACTION_SWAP,
    BP_ACTION_COLLISIONS,
    BP_ACTION_SEPARATION,
    BP_ACTION_GRAVITY,
    BP_ACTION_RESTITUTION,
    BP_ACTION_HEAT,
    BP_ACTION_SIMULATE,
    BP_ACTION_ZOOM,
    BP_ACTION_PAN,
    BP_ACTION_FIT,
    BP_ACTION_COLOUR,
    BP_ACTION_GRID,
    BP_ACTION_HUD,
    BP_ACTION_FULL_SCREEN,
    BP_ACTION_SCREENSHOT,
    BP_ACTION_HELP,
    BP_ACTION_DISMISS,
    BP_ACTION_QUIT,
    BP_ACTION_TOOL,
    BP_ACTION_RESCALE,
    BP_ACTION_FOLLOW,
    BP_ACTION_BRUSH,

    // Only widgets perform the remaining actions. Each comment says what bp_action.value is.
    BP_ACTION_MENU,           // a bp_menu
    BP_ACTION_PICK_FILE,      // an index into the file dialog's listing
    BP_ACTION_ACCEPT,         // none: this is the dialog's main button
    BP_ACTION_REMOVE_REGION,  // the region's index
    BP_ACTION_SET_SCENE,      // an index into bp_builtin_table, or -1 for the user's last file
    BP_ACTION_SET_BALLS,      // the number of balls
    BP_ACTION_SET_COLOUR,     // a bp_colour_mode, or -1 for the scene's choice
    BP_ACTION_TYPE_PROPERTY,  // a bp_property; from here to SET_TEMPERATURE: also disabled while a trajectory plays
    BP_ACTION_DRAG_ARROW,     // the pane in which the inspected ball's velocity arrow is dragged
    BP_ACTION_SET_MODE,       // a bp_mode
    BP_ACTION_SET_SEPARATION, // a bp_separation

    // These are sliders, and have no value.
    BP_ACTION_SET_RESTITUTION,
    BP_ACTION_SET_GRAVITY,
    BP_ACTION_SET_TEMPERATURE,
    BP_ACTION_SET_PACE,
    BP_ACTION_SET_BRUSH,
    BP_ACTION_SET_FRAME
} bp_action_kind;

typedef struct bp_action {
    bp_action_kind kind;
    int value;
} bp_action;

// Returns the action of a key code (see window.h). Its kind is NONE if the key has no action, or if the key is
// `repeated` and its action should not repeat.
bp_action bp_actions_for_key(int key, bool repeated);

// Returns a sentence that says why an action cannot work at present, or NULL if it can.
const char *bp_actions_why_disabled(const bp_frame_data *frame, bp_action action);

// Returns why an action is disabled, or else what it does, or NULL. Sets *keycap to the label of its key, or to NULL.
const char *bp_actions_tooltip(const bp_frame_data *frame, bp_action action, const char **keycap);

// Draws the help sheet, which lists all the keys, in the middle of an area.
void bp_actions_draw_help(bp_draw_list *list, bp_ui_rect area);

#endif
