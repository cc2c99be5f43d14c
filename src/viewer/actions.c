// Maps keys to actions (see actions.h) and draws the help sheet, both from one table of key bindings. This file also
// decides when an action is disabled, and supplies the tooltips.
#include "viewer/actions.h"

#include "viewer/gui.h"
#include "viewer/tools.h"
#include "viewer/window.h"

#include <string.h>

// The layout of the help sheet. Lengths are in points.
enum { COLUMNS = 3, COLUMN_WIDTH = 340, KEYCAPS_WIDTH = 70, LINE_HEIGHT = 26, PADDING = 28, MAX_KEYCAPS = 2 };

// A row of the help sheet. `keycaps` is what the sheet shows, and `keys` is what the user's key presses are matched
// against. A row with only a `meaning` is a heading. The row for the mouse wheel has a keycap but no keys.
typedef struct binding {
    const char *keycaps[MAX_KEYCAPS]; // texts that are drawn as pictures of keys
    const char *meaning;
    unsigned char keys[5]; // key codes (window.h); BP_KEY_CONTROL + 'Z', in upper case, is Ctrl+Shift+Z
    bp_action_kind action;
    bool repeats; // the action repeats while its key is held down
} binding;

// clang-format off
static const binding first_column[] = {
    {.meaning = "Time"},
    {{"Space"}, "Pause, or run", " ", BP_ACTION_PAUSE, false},
    {{"."}, "Take one step", ".", BP_ACTION_STEP, true},
    {{",", "<"}, "Go back one step, one second", ",<", BP_ACTION_STEP_BACK, true},
    {{"−", "+"}, "Slower, faster", "-+_=", BP_ACTION_PACE, false},
    {.meaning = "Experiment"},
    {{"R"}, "Restart, with your walls and settings", "r", BP_ACTION_RESTART, false},
    {{"E"}, "Restart with the next seed", "e", BP_ACTION_SEED, false},
    {{"X"}, "Reset to the original scene", "x", BP_ACTION_RESET, false},
    {{"V"}, "Restart, comparing elastic and swap", "v", BP_ACTION_COMPARE, false},
    {{"Enter"}, "Simulate from a recording's frame", {BP_KEY_ENTER}, BP_ACTION_SIMULATE, false},
    {{"Ctrl+Z"}, "Undo", {BP_KEY_CONTROL + 'z'}, BP_ACTION_UNDO, true},
    {{"Ctrl+Y"}, "Redo", {BP_KEY_CONTROL + 'y', BP_KEY_CONTROL + 'Z'}, BP_ACTION_REDO, true},
    {{"Ctrl+S"}, "Save to a file", {BP_KEY_CONTROL + 's'}, BP_ACTION_SAVE, false},
    {{"Ctrl+O"}, "Open a file (or drag and drop one)", {BP_KEY_CONTROL + 'o'}, BP_ACTION_OPEN, false},
    {{"Esc"}, "Close what is open", {BP_KEY_ESCAPE}, BP_ACTION_DISMISS, false},
    {{"Q"}, "Quit", "q", BP_ACTION_QUIT, false},
    {.meaning = NULL}};

static const binding second_column[] = {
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
    {{"N"}, "No collisions, or elastic", "n", BP_ACTION_COLLISIONS, false},
    {{"S"}, "Separation: classic or rewind", "s", BP_ACTION_SEPARATION, false},
    {{"G"}, "Gravity", "g", BP_ACTION_GRAVITY, false},
    {{"[", "]"}, "Less, more restitution", "[]", BP_ACTION_RESTITUTION, true},
    {{"D", "U"}, "Cool down, heat up", "du", BP_ACTION_HEAT, false},
    {.meaning = NULL}};

static const binding third_column[] = {
    {.meaning = "View"},
    {.keycaps = {"Wheel"}, .meaning = "Zoom about the pointer"},
    {{"O", "I"}, "Zoom out, in", "oi", BP_ACTION_ZOOM, true},
    {{"Arrows"}, "Pan (or drag with the right button)", {BP_KEY_LEFT, BP_KEY_RIGHT, BP_KEY_UP, BP_KEY_DOWN},
     BP_ACTION_PAN, true},
    {{"F", "A"}, "Fit to the box, to all balls", "fa", BP_ACTION_FIT, false},
    {{"C"}, "Change what colour shows", "c", BP_ACTION_COLOUR, false},
    {{"L"}, "Refit the colours and the histogram", "l", BP_ACTION_RESCALE, false},
    {{"T"}, "Follow the inspected ball", "t", BP_ACTION_FOLLOW, false},
    {{"B"}, "Show the broadphase's cells", "b", BP_ACTION_GRID, false},
    {{"Tab"}, "Hide the HUD", {BP_KEY_TAB}, BP_ACTION_HUD, false},
    {{"F11"}, "Full screen", {BP_KEY_F11}, BP_ACTION_FULL_SCREEN, false},
    {{"P"}, "Save a picture", "p", BP_ACTION_SCREENSHOT, false},
    {{"H"}, "List all the keys", "h?", BP_ACTION_HELP, false},
    {.meaning = NULL}};
// clang-format on

static const binding *const columns[COLUMNS] = {first_column, second_column, third_column};

// The action's `value` is the index of the key in its row, so that "[" gives 0 and "]" gives 1. The tools are the
// exception: they have a row each, and the keys from 1 on give the values of bp_tool in order.
bp_action bp_actions_for_key(int key, bool repeated)
{
    for (int column = 0; column < COLUMNS && key > 0; column++)
        for (const binding *row = columns[column]; row->meaning; row++) {
            const unsigned char *found = memchr(row->keys, key, sizeof row->keys);
            if (found && (row->repeats || !repeated))
                return (bp_action){row->action, row->action == BP_ACTION_TOOL ? key - '1' : (int)(found - row->keys)};
        }
    return (bp_action){BP_ACTION_NONE, 0};
}

static void draw_column(bp_draw_list *list, double x, double y, const binding *rows)
{
    for (const binding *row = rows; row->meaning; row++, y += LINE_HEIGHT) {
        if (!row->keycaps[0]) {
            y += row == rows ? 0 : 12;
            bp_draw_list_text(list, x, y, (bp_text_style){13, true, BP_THEME_BRIGHT, BP_ALIGN_LEFT}, row->meaning);
            continue;
        }
        double pen = x;
        for (int keycap = 0; keycap < MAX_KEYCAPS && row->keycaps[keycap]; keycap++)
            pen += bp_gui_keycap(list, pen, y, row->keycaps[keycap]) + 4;
        bp_draw_list_text(list, x + KEYCAPS_WIDTH, y, (bp_text_style){12.5, false, BP_THEME_MUTED, BP_ALIGN_LEFT},
                          row->meaning);
    }
}

void bp_actions_draw_help(bp_draw_list *list, bp_ui_rect area)
{
    // The sheet's height assumes that no column has more rows than the second. The last row is only a terminator.
    size_t lines = sizeof second_column / sizeof *second_column - 1;
    double width = COLUMNS * COLUMN_WIDTH + PADDING, height = (double)lines * LINE_HEIGHT + 2 * PADDING;
    bp_ui_rect sheet = {area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height};
    bp_gui_card(list, sheet, 14);
    for (int column = 0; column < COLUMNS; column++)
        draw_column(list, sheet.x + PADDING + column * COLUMN_WIDTH, sheet.y + PADDING + 10, columns[column]);
}

// ---- Disabled actions and tooltips ----------------------------------------------------------------------------------
// `frame` is the data of the picture on screen (see worlds.h). Its frame_count and frame_index count something else:
// the frames of a trajectory file, which the user knows as a recording.

static bool changes_the_world(bp_action action)
{
    if (action.kind == BP_ACTION_TOOL)
        return action.value != BP_TOOL_LOOK && action.value != BP_TOOL_MEASURE;
    // These two ranges depend on the order of bp_action_kind, where they are marked.
    return (action.kind >= BP_ACTION_COMPARE && action.kind <= BP_ACTION_HEAT) ||
           (action.kind >= BP_ACTION_TYPE_PROPERTY && action.kind <= BP_ACTION_SET_TEMPERATURE);
}

static const char *why_no_step_back(const bp_frame_data *frame)
{
    if (bp_worlds_is_playback(&frame->info))
        return frame->frame_index > 0 ? NULL : "This is the first frame";
    if (frame->snapshots[0].stats.count > BP_MAX_BACKUP_BALLS)
        return "Cannot step back in a world of over 300,000 balls";
    _Static_assert(BP_MAX_BACKUP_BALLS == 300000, "the message states the limit");
    if (frame->can_step_back)
        return NULL;
    return frame->can_undo ? "Cannot step back past your last change. Undo it to go further"
                           : "No earlier step is kept";
}

const char *bp_actions_why_disabled(const bp_frame_data *frame, bp_action action)
{
    const bp_scene_info *info = &frame->info;
    size_t count = frame->snapshots[0].stats.count;
    if (bp_worlds_is_playback(info) && changes_the_world(action))
        return "A recording cannot be changed. Simulate from this frame first";
    switch (action.kind) {
    case BP_ACTION_UNDO:
        return frame->can_undo ? NULL : "There is nothing to undo";
    case BP_ACTION_REDO:
        return frame->can_redo ? NULL : "There is nothing to redo";
    case BP_ACTION_STEP_BACK:
        return why_no_step_back(frame);
    case BP_ACTION_STEP:
        return frame->frame_index + 1 != info->frame_count ? NULL : "This is the last frame";
    case BP_ACTION_SEED:
        if (info->kind == BP_SCENE_BALLS || info->kind == BP_SCENE_CHECKPOINT)
            return "These balls come from a file, and not from a seed";
        return info->starts_empty ? "This scene places no balls of its own" : NULL;
    case BP_ACTION_MENU:
        return action.value != BP_MENU_BALLS || info->max_balls >= BP_MENU_MIN_BALLS
                   ? NULL
                   : "This scene's balls are given one by one, so their number is fixed";
    case BP_ACTION_SET_BALLS:
        return (uint64_t)action.value <= info->max_balls ? NULL
                                                         : "That is more than this scene, or this machine, can hold";
    case BP_ACTION_SET_COLOUR:
        return action.value != BP_COLOUR_COLLISION || !bp_worlds_is_playback(info)
                   ? NULL
                   : "A recording does not say when balls collided";
    case BP_ACTION_GRAVITY:
    case BP_ACTION_SET_GRAVITY:
        // This is the gravity that switching it on would give, not the present one. It is 0 only if there is no floor.
        return info->gravity.x != 0 || info->gravity.y != 0 ? NULL : "A periodic box has no floor to fall to";
    case BP_ACTION_SET_TEMPERATURE:
        return count >= 2 ? NULL : "A temperature needs at least two balls";
    case BP_ACTION_SWAP:
    case BP_ACTION_COLLISIONS:
    case BP_ACTION_SET_MODE:
        return frame->pane_count == 1 ? NULL : "Each side keeps its mode while they are compared";
    default:
        return NULL;
    }
}

// Returns what the help sheet says of an action, or NULL if no key performs it. *keycap is set to the first keycap of
// the action's row, even if the action's value belongs to the second.
static const char *describe_binding(bp_action action, const char **keycap)
{
    for (int column = 0; column < COLUMNS && action.kind != BP_ACTION_NONE; column++)
        for (const binding *row = columns[column]; row->meaning; row++)
            if (row->action == action.kind && (action.kind != BP_ACTION_TOOL || row->keys[0] == '1' + action.value)) {
                *keycap = row->keycaps[0];
                return row->meaning;
            }
    return NULL;
}

const char *bp_actions_tooltip(const bp_frame_data *frame, bp_action action, const char **keycap)
{
    static const char *const modes[] = {
        [BP_MODE_ELASTIC] = "Balls push each other along the line between their centres, as real ones do",
        [BP_MODE_SWAP] = "Balls trade their whole velocities, whatever their masses: a shortcut that many demos take",
        [BP_MODE_NONE] = "Balls pass through each other"};
    static const char *const separations[] = {
        [BP_SEPARATION_REWIND] =
            "A step may leave two balls overlapping. Rewind takes them back to the moment when they "
            "touched, collides them there and flies them on, so their paths are exact",
        [BP_SEPARATION_CLASSIC] =
            "A step may leave two balls overlapping. Classic pushes them apart where they are, the "
            "faster one further, as the old canvas demos do"};
    *keycap = NULL;
    const char *reason = bp_actions_why_disabled(frame, action);
    if (reason)
        return reason;
    switch (action.kind) {
    case BP_ACTION_SET_MODE:
        return modes[action.value];
    case BP_ACTION_SET_SEPARATION:
        return separations[action.value];
    case BP_ACTION_SET_RESTITUTION:
        return "The fraction of their closing speed that two balls keep in a collision";
    case BP_ACTION_SET_TEMPERATURE:
        return "kT: the mean kinetic energy of a ball. Setting it scales every velocity";
    case BP_ACTION_SET_PACE:
        return "How fast the run is shown. It changes no result";
    case BP_ACTION_DRAG_ARROW:
        return "Drag to set the velocity";
    case BP_ACTION_REMOVE_REGION:
        return "Remove this region";
    case BP_ACTION_TYPE_PROPERTY:
        return action.value == BP_PROPERTY_WALL_TEMPERATURE ? "Above 0, the wall sends balls off with this kT"
               : action.value == BP_PROPERTY_SHAKE_X || action.value == BP_PROPERTY_SHAKE_Y
                   ? "How far the wall swings to each side"
                   : "Click, type a number, and press Enter";
    default:
        return describe_binding(action, keycap);
    }
}
