// The one table of what the keys and the pointer do. Input looks keys up in it, and the help sheet lists it.
#ifndef BP_VIEWER_KEYS_H
#define BP_VIEWER_KEYS_H

#include "render/painter.h"

// A key that types something is its lower-case character, whatever the keyboard's layout. These are the others.
enum { BP_KEY_TAB = '\t', BP_KEY_ESCAPE = 27, BP_KEY_LEFT = 1, BP_KEY_RIGHT, BP_KEY_UP, BP_KEY_DOWN, BP_KEY_F11 };

typedef enum bp_action {
    BP_ACTION_NONE,
    BP_ACTION_PAUSE,
    BP_ACTION_STEP,
    BP_ACTION_PACE,
    BP_ACTION_RESTART,
    BP_ACTION_ZOOM,
    BP_ACTION_PAN,
    BP_ACTION_FIT,
    BP_ACTION_COLOUR,
    BP_ACTION_GRID,
    BP_ACTION_HUD,
    BP_ACTION_FULL_SCREEN,
    BP_ACTION_PICTURE,
    BP_ACTION_HELP,
    BP_ACTION_DISMISS,
    BP_ACTION_QUIT,
    BP_ACTION_TOOL,
    BP_ACTION_SWAP,
    BP_ACTION_PASSING,
    BP_ACTION_SEPARATION,
    BP_ACTION_GRAVITY,
    BP_ACTION_RESTITUTION,
    BP_ACTION_HEAT,
    BP_ACTION_SEED,
    BP_ACTION_RESCALE,
    BP_ACTION_FOLLOW,
    BP_ACTION_BRUSH,

    // Only the HUD's controls do these. The index is the value, or for the last five, the place of a slider is.
    BP_ACTION_MENU,
    BP_ACTION_SET_SCENE,
    BP_ACTION_SET_BALLS,
    BP_ACTION_SET_COLOUR,
    BP_ACTION_SET_MODE,
    BP_ACTION_SET_SEPARATION,
    BP_ACTION_SET_RESTITUTION,
    BP_ACTION_SET_GRAVITY,
    BP_ACTION_SET_TEMPERATURE,
    BP_ACTION_SET_PACE,
    BP_ACTION_SET_BRUSH
} bp_action;

typedef struct bp_keystroke {
    bp_action action;
    int index; // which of its row's keys it was; for a pair, 0 is less and 1 is more; a tool's number
} bp_keystroke;

// A key that is held down goes on acting only where that is of use.
bp_keystroke bp_keys_find(int key, bool repeated);

// Lists them all, in the middle of an area.
void bp_keys_draw_help(bp_painter *painter, bp_area area);

#endif
