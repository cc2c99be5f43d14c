#include "viewer/keys.h"

#include "viewer/theme.h"

#include <string.h>

enum { COLUMNS = 3, COLUMN_WIDTH = 340, CAPS_WIDTH = 70, LINE_HEIGHT = 26, PADDING = 28, MAX_CAPS = 2 };

// A row with no caps is a heading, and one with no keys is for the pointer.
typedef struct binding {
    const char *caps[MAX_CAPS];
    const char *meaning;
    unsigned char keys[5];
    bp_action action;
    bool repeats;
} binding;

// clang-format off
static const binding running[] = {
    {.meaning = "Time"},
    {{"Space"}, "Pause, or run", " ", BP_ACTION_PAUSE, false},
    {{"."}, "Take one step", ".", BP_ACTION_STEP, true},
    {{",", "<"}, "Go back one step, one second", ",<", BP_ACTION_STEP_BACK, true},
    {{"−", "+"}, "Slower, faster", "-+_=", BP_ACTION_PACE, false},
    {.meaning = "Experiment"},
    {{"R"}, "Restart, with your walls and settings", "r", BP_ACTION_RESTART, false},
    {{"E"}, "The same, with the next seed", "e", BP_ACTION_SEED, false},
    {{"X"}, "Reset to the scene as it came", "x", BP_ACTION_RESET, false},
    {{"V"}, "Restart with elastic beside swap", "v", BP_ACTION_COMPARE, false},
    {{"Enter"}, "Simulate from a recording's frame", {BP_KEY_ENTER}, BP_ACTION_SIMULATE, false},
    {{"Ctrl+Z"}, "Undo", {BP_KEY_CONTROL + 'z'}, BP_ACTION_UNDO, true},
    {{"Ctrl+Y"}, "Redo", {BP_KEY_CONTROL + 'y', BP_KEY_CONTROL + 'Z'}, BP_ACTION_REDO, true},
    {{"Ctrl+S"}, "Save to a file", {BP_KEY_CONTROL + 's'}, BP_ACTION_SAVE, false},
    {{"Ctrl+O"}, "Open a file, as dropping one does", {BP_KEY_CONTROL + 'o'}, BP_ACTION_OPEN, false},
    {{"Esc"}, "Close what is open", {BP_KEY_ESCAPE}, BP_ACTION_DISMISS, false},
    {{"Q"}, "Quit", "q", BP_ACTION_QUIT, false},
    {.meaning = NULL}};

static const binding playing[] = {
    {.meaning = "Left button"},
    {{"1"}, "Pan; click to edit a ball or a wall", "1", BP_ACTION_TOOL, false},
    {{"2"}, "Move or throw a ball, or drag a wall", "2", BP_ACTION_TOOL, false},
    {{"3"}, "Spawn a ball; hold to pour", "3", BP_ACTION_TOOL, false},
    {{"4"}, "Stir the crowd", "4", BP_ACTION_TOOL, false},
    {{"5"}, "Push the crowd away", "5", BP_ACTION_TOOL, false},
    {{"6"}, "Draw a wall; Shift keeps it straight", "6", BP_ACTION_TOOL, false},
    {{"7"}, "Erase balls and walls", "7", BP_ACTION_TOOL, false},
    {{"8"}, "Drag out a region to measure", "8", BP_ACTION_TOOL, false},
    {{"9", "0"}, "Smaller, larger brush", "90", BP_ACTION_BRUSH, true},
    {.meaning = "Physics"},
    {{"M"}, "Mode: swap or elastic", "m", BP_ACTION_SWAP, false},
    {{"N"}, "No collisions, or elastic", "n", BP_ACTION_PASSING, false},
    {{"S"}, "Separation: classic or rewind", "s", BP_ACTION_SEPARATION, false},
    {{"G"}, "Gravity", "g", BP_ACTION_GRAVITY, false},
    {{"[", "]"}, "Less, more restitution", "[]", BP_ACTION_RESTITUTION, true},
    {{"D", "U"}, "Cool down, heat up", "du", BP_ACTION_HEAT, false},
    {.meaning = NULL}};

static const binding watching[] = {
    {.meaning = "View"},
    {.caps = {"Wheel"}, .meaning = "Zoom about the pointer"},
    {{"O", "I"}, "Zoom out, in", "oi", BP_ACTION_ZOOM, true},
    {{"Arrows"}, "Pan, as does the right button", {BP_KEY_LEFT, BP_KEY_RIGHT, BP_KEY_UP, BP_KEY_DOWN}, BP_ACTION_PAN, true},
    {{"F", "A"}, "Fit to the box, to all balls", "fa", BP_ACTION_FIT, false},
    {{"C"}, "Change what colour shows", "c", BP_ACTION_COLOUR, false},
    {{"L"}, "Refit the colours and the histogram", "l", BP_ACTION_RESCALE, false},
    {{"T"}, "Follow the inspected ball", "t", BP_ACTION_FOLLOW, false},
    {{"B"}, "Show the broadphase's cells", "b", BP_ACTION_GRID, false},
    {{"Tab"}, "Hide the HUD", {BP_KEY_TAB}, BP_ACTION_HUD, false},
    {{"F11"}, "Full screen", {BP_KEY_F11}, BP_ACTION_FULL_SCREEN, false},
    {{"P"}, "Save a picture", "p", BP_ACTION_PICTURE, false},
    {{"H"}, "List all the keys", "h?", BP_ACTION_HELP, false},
    {.meaning = NULL}};
// clang-format on

static const binding *const columns[COLUMNS] = {running, playing, watching};

bp_input bp_keys_find(int key, bool repeated)
{
    for (int column = 0; column < COLUMNS && key > 0; column++)
        for (const binding *row = columns[column]; row->meaning; row++) {
            const unsigned char *found = memchr(row->keys, key, sizeof row->keys);
            if (found && (row->repeats || !repeated))
                return (bp_input){row->action, row->action == BP_ACTION_TOOL ? key - '1' : (int)(found - row->keys)};
        }
    return (bp_input){BP_ACTION_NONE, 0};
}

const char *bp_keys_describe(bp_input input, const char **cap)
{
    for (int column = 0; column < COLUMNS && input.action != BP_ACTION_NONE; column++)
        for (const binding *row = columns[column]; row->meaning; row++)
            if (row->action == input.action && (input.action != BP_ACTION_TOOL || row->keys[0] == '1' + input.index)) {
                *cap = row->caps[0];
                return row->meaning;
            }
    return NULL;
}

static void draw_column(bp_painter *painter, double x, double y, const binding *rows)
{
    for (const binding *row = rows; row->meaning; row++, y += LINE_HEIGHT) {
        if (!row->caps[0]) {
            y += row == rows ? 0 : 12;
            bp_painter_text(painter, x, y, (bp_lettering){13, true, BP_THEME_BRIGHT, BP_ALIGN_LEFT}, row->meaning);
            continue;
        }
        double pen = x;
        for (int cap = 0; cap < MAX_CAPS && row->caps[cap]; cap++)
            pen += bp_theme_key(painter, pen, y, row->caps[cap]) + 4;
        bp_painter_text(painter, x + CAPS_WIDTH, y, (bp_lettering){12.5, false, BP_THEME_MUTED, BP_ALIGN_LEFT},
                        row->meaning);
    }
}

void bp_keys_draw_help(bp_painter *painter, bp_area area)
{
    size_t lines = sizeof playing / sizeof *playing - 1;
    double width = COLUMNS * COLUMN_WIDTH + PADDING, height = (double)lines * LINE_HEIGHT + 2 * PADDING;
    bp_area sheet = {area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height};
    bp_theme_card(painter, sheet, 14);
    for (int column = 0; column < COLUMNS; column++)
        draw_column(painter, sheet.x + PADDING + column * COLUMN_WIDTH, sheet.y + PADDING + 10, columns[column]);
}
