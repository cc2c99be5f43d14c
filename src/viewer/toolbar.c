#include "viewer/toolbar.h"

#include "viewer/theme.h"

// In points.
#define LEFT (BP_SIDEBAR_WIDTH + 14)
#define TOOL_WIDTH 56
#define BUTTON_PITCH 66
#define BUTTON_WIDTH 60

typedef struct button {
    bp_action action;
    const char *label;
} button;

// The list ends with a button that has no label. Returns the place of one more.
static bp_area draw_buttons(bp_painter *painter, bp_view *view, bp_area place, const button *buttons)
{
    for (; buttons->label; buttons++, place.x += BUTTON_PITCH)
        bp_widgets_button(&view->widgets, painter, place, (bp_input){buttons->action, 0}, buttons->label);
    return place;
}

static void draw_first_row(bp_painter *painter, bp_view *view, double right)
{
    static const char *const tools[BP_TOOL_COUNT + 1] = {"Look", "Grab", "Spawn", "Stir",
                                                         "Push", "Wall", "Erase", "Measure"};
    bp_area place = {LEFT, 12, TOOL_WIDTH * BP_TOOL_COUNT, 28};
    bp_widgets_choice(&view->widgets, painter, place, BP_ACTION_TOOL, tools, (int)view->tool);
    if (bp_view_has_brush(view)) {
        bp_painter_text(painter, place.x + place.width + 16, 17, BP_THEME_SMALL(BP_ALIGN_LEFT), "Brush");
        bp_widgets_slider(&view->widgets, painter, (bp_area){place.x + place.width + 10, 16, 110, 26},
                          BP_ACTION_SET_BRUSH, view->brush);
    }
    const char *run = view->info.frame_count > 0 ? "Play" : "Run";
    draw_buttons(painter, view, (bp_area){right - 4 * BUTTON_PITCH, 12, BUTTON_WIDTH, 28},
                 (const button[]){{BP_ACTION_STEP_BACK, "Back"},
                                  {BP_ACTION_PAUSE, view->paused ? run : "Pause"},
                                  {BP_ACTION_STEP, "Step"},
                                  {BP_ACTION_RESTART, "Restart"},
                                  {0}});
}

// A recording has no use for Compare and Reset, and its slider takes their room.
static void draw_second_row(bp_painter *painter, bp_view *view, const bp_frame_data *frame, double right)
{
    bp_area place = draw_buttons(painter, view, (bp_area){LEFT, 48, BUTTON_WIDTH, 24},
                                 (const button[]){{BP_ACTION_OPEN, "Open"},
                                                  {BP_ACTION_SAVE, "Save"},
                                                  {BP_ACTION_UNDO, "Undo"},
                                                  {BP_ACTION_REDO, "Redo"},
                                                  {0}});
    draw_buttons(painter, view, (bp_area){right - BUTTON_PITCH, place.y, BUTTON_WIDTH, place.height},
                 (const button[]){{BP_ACTION_HELP, "Keys"}, {0}});
    if (frame->info.frame_count > 0) {
        bp_area simulate = {right - 3 * BUTTON_PITCH, place.y, BUTTON_PITCH + BUTTON_WIDTH, place.height};
        bp_widgets_choice(&view->widgets, painter, simulate, BP_ACTION_SIMULATE,
                          (const char *const[]){"Simulate from here", NULL}, 0);
        place.width = simulate.x - place.x - 8;
        bp_widgets_slider(&view->widgets, painter, place, BP_ACTION_SET_FRAME, (double)frame->playing);
        return;
    }
    place.width = 72;
    bp_widgets_choice(&view->widgets, painter, place, BP_ACTION_COMPARE, (const char *const[]){"Compare", NULL},
                      frame->pane_count > 1 ? 0 : -1);
    draw_buttons(painter, view, (bp_area){right - 2 * BUTTON_PITCH, place.y, BUTTON_WIDTH, place.height},
                 (const button[]){{BP_ACTION_RESET, "Reset"}, {0}});
    const char *state = frame->failed       ? "Paused: a step failed"
                        : frame->warming_up ? "Warming up"
                        : view->paused      ? "Paused"
                                            : "";
    bp_painter_text(painter, right - 2 * BUTTON_PITCH - 10, place.y + 16,
                    (bp_lettering){12.5, false, BP_THEME_WARNING, BP_ALIGN_RIGHT}, state);
}

void bp_toolbar_draw(bp_painter *painter, bp_view *view, const bp_frame_data *frame)
{
    double right = view->width / view->scale - 8;
    draw_first_row(painter, view, right);
    draw_second_row(painter, view, frame, right);
}
