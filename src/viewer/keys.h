// The one table of what the keys and the pointer do. Input looks keys up in it, and the help sheet lists it.
#ifndef BP_VIEWER_KEYS_H
#define BP_VIEWER_KEYS_H

#include "render/painter.h"

// A key that types an ASCII character is that character, in lower case. One that types any other, as on a Russian
// layout, is the character that it has on a US keyboard. These are the rest.
enum {
    BP_KEY_LEFT = 1,
    BP_KEY_RIGHT,
    BP_KEY_UP,
    BP_KEY_DOWN,
    BP_KEY_F11,
    BP_KEY_BACKSPACE = '\b',
    BP_KEY_TAB = '\t',
    BP_KEY_ENTER = '\n',
    BP_KEY_ESCAPE = 27,
    BP_KEY_CONTROL = 128 // is added to a letter, which is then in upper case if Shift is down too
};

typedef enum bp_action {
    BP_ACTION_NONE,
    BP_ACTION_PAUSE,
    BP_ACTION_STEP,
    BP_ACTION_STEP_BACK,
    BP_ACTION_PACE,
    BP_ACTION_RESTART,
    BP_ACTION_RESET,
    BP_ACTION_UNDO,
    BP_ACTION_REDO,
    BP_ACTION_SAVE,
    BP_ACTION_OPEN,
    BP_ACTION_COMPARE,
    BP_ACTION_SIMULATE,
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

    // Only the HUD's controls do these. The index is the value, or for the last six, the place of a slider is.
    BP_ACTION_MENU,
    BP_ACTION_TYPE_PROPERTY,
    BP_ACTION_PICK_FILE,
    BP_ACTION_ACCEPT,
    BP_ACTION_REMOVE_REGION,
    BP_ACTION_DRAG_ARROW,
    BP_ACTION_SET_SCENE,
    BP_ACTION_SET_BALLS,
    BP_ACTION_SET_COLOUR,
    BP_ACTION_SET_MODE,
    BP_ACTION_SET_SEPARATION,
    BP_ACTION_SET_RESTITUTION,
    BP_ACTION_SET_GRAVITY,
    BP_ACTION_SET_TEMPERATURE,
    BP_ACTION_SET_PACE,
    BP_ACTION_SET_BRUSH,
    BP_ACTION_SET_FRAME
} bp_action;

// What a key or a control asks for.
typedef struct bp_input {
    bp_action action;
    int index; // which of its row's keys it was; for a pair, 0 is less and 1 is more; a tool's number
} bp_input;

// A key that is held down goes on acting only where that is of use.
bp_input bp_keys_find(int key, bool repeated);

// What the help sheet says of the key that does the same as a control, and that key's cap. NULL if no key does.
const char *bp_keys_describe(bp_input input, const char **cap);

// Lists them all, in the middle of an area.
void bp_keys_draw_help(bp_painter *painter, bp_area area);

#endif
