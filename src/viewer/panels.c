// Draws the panels round the panes that show the worlds (view.h has the layout): the sidebar with its legend, the
// toolbar, and under the panes either the plots or, in a comparison of two worlds, a panel of numbers for each. Lengths
// are in points, and a `pitch` is the distance from one item to the next.
//
// The sidebar is laid out from the top down. A `row` has the sidebar's x and width, and its y is the baseline of the
// next line of text; each function draws there and moves the row down.
#include "viewer/display.h"

#include "viewer/simulation.h"

#include <inttypes.h>
#include <string.h>

#define CONTROL_PITCH 26 // from one control of the sidebar to the next
#define LABEL_WIDTH 84   // left of a control
#define SECTION_GAP 12   // on each side of a divider
#define MAX_CHART_HEIGHT 310

#define TOOLBAR_LEFT (BP_SIDEBAR_WIDTH + 14)
#define TOOL_WIDTH 56
#define BUTTON_PITCH 66
#define BUTTON_WIDTH 60

enum { BAR_SEGMENTS = 76, MAX_SWATCHES = 16 };

// ---- The legend -----------------------------------------------------------------------------------------------------

bp_label bp_panels_type_name(const bp_scene_info *info, uint32_t type)
{
    const char *name = bp_hints_type_name(&info->hints, type);
    return name ? bp_gui_format("%s", name) : bp_gui_format("type %" PRIu32, type);
}

uint32_t bp_panels_type_colour(const bp_snapshot *snapshot, uint32_t type)
{
    for (size_t index = 0; index < snapshot->sample.count; index++)
        if (snapshot->sample.items[index].type == type && snapshot->sample.items[index].colour)
            return snapshot->sample.items[index].colour;
    return bp_colour_of_type(type);
}

// A swatch is a coloured dot in the legend, stored as a type in the upper 32 bits and a colour in the lower 32. This
// adds the balls' swatches to a sorted set, and returns the set's new size. A size of MAX_SWATCHES + 1 means too many.
// Sorting keeps the legend still when the engine reorders the balls.
static size_t add_swatches(uint64_t swatches[MAX_SWATCHES + 1], size_t count, const bp_palette *palette,
                           const bp_ball_list *balls)
{
    for (size_t index = 0; index < balls->count && count <= MAX_SWATCHES; index++) {
        uint64_t swatch =
            (uint64_t)balls->items[index].type << 32 | bp_palette_own_colour(palette, &balls->items[index]);
        size_t position = 0;
        while (position < count && swatches[position] < swatch)
            position++;
        if (position < count && swatches[position] == swatch)
            continue;
        for (size_t later = count++; later > position; later--)
            swatches[later] = swatches[later - 1];
        swatches[position] = swatch;
    }
    return count;
}

// Lays the swatches out, grouped by the names of their types and, if `named`, followed by those names. Returns whether
// they fit on two lines. Unless `drawn`, it only measures.
static bool lay_out_swatches(bp_draw_list *list, bp_ui_rect bar, const bp_scene_info *info, const uint64_t *swatches,
                             size_t count, bool named, bool drawn)
{
    const double pitch = 12.5, line = 17;
    bp_text_style style = {11, false, BP_THEME_MUTED, BP_ALIGN_LEFT};
    bp_point pen = {bar.x, bar.y + 7};
    for (size_t first = 0, last = 0; first < count; first = last) {
        bp_label name = bp_panels_type_name(info, (uint32_t)(swatches[first] >> 32));
        while (last < count && strcmp(bp_panels_type_name(info, (uint32_t)(swatches[last] >> 32)).text, name.text) == 0)
            last++;
        double width =
            pitch * (double)(last - first) + (named ? 2 + bp_draw_list_text_width(list, style, name.text) : 0);
        if (pen.x > bar.x && pen.x + width > bar.x + bar.width)
            pen = (bp_point){bar.x, pen.y + line};
        for (size_t index = first; index < last && drawn; index++) {
            bp_point centre = {pen.x + 5.5 + pitch * (double)(index - first), pen.y};
            bp_draw_list_disc(list, centre, 5.5, BP_THEME_FAINT);
            bp_draw_list_disc(list, centre, 5, (uint32_t)swatches[index]);
        }
        double left = pen.x + pitch * (double)(last - first) + 2;
        if (drawn && named)
            bp_draw_list_text_within(list, left, pen.y + 4, bar.x + bar.width - left + 1, style, name.text);
        pen.x += width + (named ? 10 : 0);
    }
    return pen.y < bar.y + 2 * line;
}

// Draws the legend for the colours that the scene gave the balls. A first layout only measures whether the types' names
// fit, and the second draws.
static void draw_swatches(bp_draw_list *list, bp_ui_rect bar, const bp_frame_data *frame)
{
    const bp_snapshot *snapshot = &frame->snapshots[0];
    uint64_t swatches[MAX_SWATCHES + 1];
    size_t count = add_swatches(swatches, 0, &snapshot->palette, &snapshot->sample);
    count = add_swatches(swatches, count, &snapshot->palette, &snapshot->balls);
    if (count > MAX_SWATCHES)
        bp_draw_list_text(list, bar.x, bar.y + 13, BP_THEME_LABEL, "Each ball has its own");
    else
        lay_out_swatches(list, bar, &frame->info, swatches, count,
                         lay_out_swatches(list, bar, &frame->info, swatches, count, true, false), true);
}

// Draws the legend of a colour scale, with labels at its ends and its middle.
static void draw_colour_bar(bp_draw_list *list, bp_ui_rect bar, const bp_snapshot *snapshot,
                            const bp_colour_scales *scales)
{
    bp_colour_mode colour_mode = bp_snapshot_legend_mode(snapshot);
    double pitch = bar.width / BAR_SEGMENTS;
    for (int segment = 0; segment < BAR_SEGMENTS; segment++)
        bp_draw_list_box(list, (bp_ui_rect){bar.x + segment * pitch, bar.y, pitch, bar.height}, 0,
                         colour_mode == snapshot->colour_mode
                             ? snapshot->colour_map[segment * (BP_COLOUR_MAP_SIZE - 1) / (BAR_SEGMENTS - 1)]
                             : bp_colour_map(colour_mode, segment / (BAR_SEGMENTS - 1.0)));

    bp_label labels[3];
    for (int tick = 0; tick < 3; tick++)
        labels[tick] = bp_gui_number(bp_colour_value(scales, colour_mode, tick / 2.0));
    if (colour_mode == BP_COLOUR_MASS) {
        double heaviest = scales->maxima[colour_mode];
        labels[0] = scales->lightest == heaviest ? (bp_label){""} : bp_gui_number(scales->lightest);
        labels[1] = bp_gui_number(sqrt(scales->lightest * heaviest));
        labels[2] = scales->lightest == heaviest ? labels[0] : bp_gui_number(heaviest);
    } else if (colour_mode == BP_COLOUR_COLLISION) {
        labels[0] = bp_gui_format("%d steps ago", BP_COLOUR_GLOW_STEPS);
        labels[1] = (bp_label){""};
        labels[2] = (bp_label){"now"};
    } else if (colour_mode == BP_COLOUR_VORTICITY) {
        labels[0] = bp_gui_format("↻ %s", labels[0].text);
        labels[2] = bp_gui_format("%s ↺", labels[2].text);
    } else {
        labels[2] = bp_gui_format("%s+", labels[2].text);
    }
    for (int tick = 0; tick < 3; tick++)
        // As a bp_align, ticks 0, 1 and 2 are left, centre and right.
        bp_draw_list_text(list, bar.x + bar.width * tick / 2, bar.y + bar.height + 15, BP_THEME_SMALL((bp_align)tick),
                          labels[tick].text);
}

static void draw_legend(bp_draw_list *list, bp_view *view, const bp_frame_data *frame)
{
    // These are in the order of bp_colour_mode.
    static const char *const meanings[BP_COLOUR_MODE_COUNT] = {
        "Own colours",           "Speed",           "Mass",        "Last collision",
        "Density, area covered", "Temperature, kT", "Flow, speed", "Vorticity, per time"};
    const bp_snapshot *snapshot = &frame->snapshots[0];
    bp_colour_mode colour_mode = bp_snapshot_legend_mode(snapshot);
    bp_ui_rect row = {BP_SIDEBAR_MARGIN, view->height / view->scale - BP_LEGEND_HEIGHT,
                      BP_SIDEBAR_WIDTH - 2 * BP_SIDEBAR_MARGIN, 23};
    bool refits = colour_mode == BP_COLOUR_SPEED || bp_colour_is_field(colour_mode);
    if (view->interactive)
        bp_gui_dropdown(&view->gui, (bp_ui_rect){row.x, row.y, row.width - (refits ? 54 : 0), row.height},
                        BP_MENU_COLOURS, meanings[colour_mode]);
    else
        bp_draw_list_text(list, row.x, row.y + 19, BP_THEME_HEADING, meanings[colour_mode]);
    if (view->interactive && refits)
        bp_gui_button(&view->gui, (bp_ui_rect){row.x + row.width - 48, row.y, 48, row.height},
                      (bp_action){BP_ACTION_RESCALE, 0}, "Refit");

    bp_ui_rect bar = {row.x, row.y + 31, row.width, 9};
    if (colour_mode == BP_COLOUR_OWN)
        draw_swatches(list, bar, frame);
    else
        draw_colour_bar(list, bar, snapshot, &frame->scales);
}

// ---- The sidebar ----------------------------------------------------------------------------------------------------

static void draw_divider(bp_draw_list *list, double y)
{
    bp_draw_list_box(list, (bp_ui_rect){BP_SIDEBAR_MARGIN, y, BP_SIDEBAR_WIDTH - 2 * BP_SIDEBAR_MARGIN, 1}, 0,
                     BP_THEME_DIVIDER);
}

static void end_section(bp_draw_list *list, bp_ui_rect *row)
{
    draw_divider(list, row->y - BP_THEME_ROW_HEIGHT + SECTION_GAP);
    row->y += 2 * SECTION_GAP + 10 - BP_THEME_ROW_HEIGHT;
}

// Draws the logo, the scene's name and the number of balls.
static void draw_header(bp_draw_list *list, bp_ui_rect *row, bp_view *view, const bp_frame_data *frame)
{
    double x = row->x, right = x + row->width;
    bp_draw_list_disc(list, (bp_point){x + 8, 37}, 8, bp_colour_map(BP_COLOUR_SPEED, 0.22));
    bp_draw_list_disc(list, (bp_point){x + 22.5, 39.5}, 5.5, bp_colour_map(BP_COLOUR_SPEED, 0.52));
    bp_draw_list_disc(list, (bp_point){x + 18.5, 28.5}, 4.2, bp_colour_map(BP_COLOUR_SPEED, 0.85));
    bp_draw_list_text(list, x + 36, 42, (bp_text_style){19, true, BP_THEME_BRIGHT, BP_ALIGN_LEFT}, "ballpit");

    size_t count = frame->snapshots[0].stats.count;
    const char *title = bp_files_base_name(frame->info.scene), *noun = count == 1 ? "ball" : "balls";
    bp_label number = bp_gui_count(count);
    bp_text_style large = {count < 10000000 ? 29 : count < 1000000000 ? 24 : 21, false, BP_THEME_BRIGHT, BP_ALIGN_LEFT};
    bp_draw_list_text(list, x - 1, 92, large, number.text);
    if (view->interactive) {
        bp_gui_dropdown(&view->gui, (bp_ui_rect){right - 110, 24, 110, 24}, BP_MENU_SCENES, title);
        bp_gui_dropdown(&view->gui, (bp_ui_rect){right - 62, 70, 62, 24}, BP_MENU_BALLS, noun);
    } else {
        bp_draw_list_text_within(list, right, 42, row->width - 116,
                                 (bp_text_style){12, false, BP_THEME_MUTED, BP_ALIGN_RIGHT}, title);
        bp_draw_list_text(list, x + bp_draw_list_text_width(list, large, number.text) + 7, 92, BP_THEME_LABEL, noun);
    }
    row->y = 124;
}

static bp_label format_gravity(const bp_readout *readout)
{
    return readout->gravity > 0 ? bp_gui_rounded(readout->gravity, 2) : (bp_label){"off"};
}

// Lists the settings as text, for a picture that has no controls.
static void draw_settings(bp_draw_list *list, bp_ui_rect *row, const bp_view *view, const bp_readout *readout)
{
    if (view->pane_count == 1)
        bp_gui_row(list, row, "Mode", bp_options_choice_name(BP_OPTION_MODE, (int)readout->mode));
    bp_gui_row(list, row, "Separation", bp_options_choice_name(BP_OPTION_SEPARATION, (int)readout->separation));
    bp_gui_row(list, row, "Restitution", bp_gui_number(readout->restitution).text);
    bp_gui_row(list, row, "Gravity", format_gravity(readout).text);
}

// Draws a control's label, moves the row down, and returns the space for the control.
static bp_ui_rect control_row(bp_draw_list *list, bp_ui_rect *row, const char *label)
{
    bp_draw_list_text(list, row->x, row->y, BP_THEME_LABEL, label);
    row->y += CONTROL_PITCH;
    return (bp_ui_rect){row->x + LABEL_WIDTH, row->y - CONTROL_PITCH - 15, row->width - LABEL_WIDTH, 22};
}

// Draws a slider, with its value as text at the right.
static void draw_slider(bp_draw_list *list, bp_ui_rect space, bp_view *view, bp_action_kind action, double value,
                        bp_label formatted)
{
    bp_draw_list_text_within(list, space.x + space.width, space.y + 15, 48, BP_THEME_VALUE, formatted.text);
    space.width -= 48;
    bp_gui_slider(&view->gui, space, action, value);
}

static void draw_controls(bp_draw_list *list, bp_ui_rect *row, bp_view *view, const bp_frame_data *frame)
{
    const bp_readout *readout = &frame->readouts[0];
    bp_gui *gui = &view->gui;
    bp_ui_rect space = control_row(list, row, "Seed");
    bp_draw_list_text_within(list, space.x + space.width - 70, space.y + 15, space.width - 70, BP_THEME_VALUE,
                             bp_gui_count(frame->info.seed).text);
    bp_gui_button(gui, (bp_ui_rect){space.x + space.width - 62, space.y, 62, space.height},
                  (bp_action){BP_ACTION_SEED, 0}, "Next");
    if (view->pane_count == 1)
        bp_gui_radio_buttons(gui, control_row(list, row, "Mode"), BP_ACTION_SET_MODE,
                             bp_options_table[BP_OPTION_MODE].choices, (int)readout->mode);
    bp_gui_radio_buttons(gui, control_row(list, row, "Separation"), BP_ACTION_SET_SEPARATION,
                         bp_options_table[BP_OPTION_SEPARATION].choices, (int)readout->separation);

    double temperature = readout->now[BP_METRIC_TEMPERATURE];
    bp_label pace = view->pace == BP_MAX_PACE ? (bp_label){"max"}
                    : view->pace < 1          ? bp_gui_format("1/%.4g×", 1 / view->pace)
                                              : bp_gui_format("%.4g×", view->pace);
    draw_slider(list, control_row(list, row, "Restitution"), view, BP_ACTION_SET_RESTITUTION, readout->restitution,
                bp_gui_number(readout->restitution));
    draw_slider(list, control_row(list, row, "Gravity"), view, BP_ACTION_SET_GRAVITY, readout->gravity,
                format_gravity(readout));
    draw_slider(list, control_row(list, row, "Temperature"), view, BP_ACTION_SET_TEMPERATURE, temperature,
                bp_gui_rounded(temperature, 2));
    draw_slider(list, control_row(list, row, "Pace"), view, BP_ACTION_SET_PACE, view->pace, pace);
    row->y -= CONTROL_PITCH - BP_THEME_ROW_HEIGHT - 3;
}

static void draw_clock(bp_draw_list *list, bp_ui_rect *row, const bp_view *view, const bp_frame_data *frame)
{
    double time = frame->readouts[0].time;
    bp_label formatted = time >= 10 && time < 1e7 ? bp_gui_format("%.1f", time) : bp_gui_number(time);
    // The slowdown gets one decimal if it is below 10, and otherwise none.
    if (frame->slowdown > 0 && bp_view_reports_slowdown(view))
        bp_draw_list_text(list, row->x + 36, row->y, (bp_text_style){10.5, false, BP_THEME_WARNING, BP_ALIGN_LEFT},
                          bp_gui_format("engine %.*f× too slow", frame->slowdown < 10, frame->slowdown).text);
    bp_gui_row(list, row, "Time", formatted.text);
    if (view->interactive)
        bp_gui_row(list, row, "Steps, frames a second",
                   bp_gui_format("%s, %s", bp_gui_number(round(frame->readouts[0].steps_per_second)).text,
                                 bp_gui_number(round(view->frames_per_second)).text)
                       .text);
}

// The unit changes at 0.9995 and not at 1, because three digits would round anything above that to 1000.
static bp_label format_duration(double seconds)
{
    if (!isfinite(seconds))
        return bp_gui_number(seconds);
    if (seconds < 0.9995e-3)
        return bp_gui_format("%.3g µs", seconds * 1e6);
    return seconds < 0.9995 ? bp_gui_format("%.3g ms", seconds * 1e3) : bp_gui_format("%.1f s", seconds);
}

// Formats a relative change with its sign: as a percentage, or with an exponent if it is below 0.1%.
static bp_label format_drift(double drift)
{
    if (!isfinite(drift) || drift == 0)
        return bp_gui_number(drift);
    if (fabs(drift) >= 1e-3)
        return bp_gui_format("%+.*f%%", fabs(drift) < 0.1 ? 2 : 1, 100 * drift);
    return bp_gui_format("%c%s", drift < 0 ? '-' : '+', bp_gui_rounded(fabs(drift), 2).text);
}

static void draw_statistics(bp_draw_list *list, bp_ui_rect *row, const bp_readout *readout)
{
    bp_label step = format_duration(readout->step_seconds);
    if (readout->substeps >= 1.5 && row->width > 200) // a comparison's panel is too narrow for the substeps
        step = bp_gui_format("%s, %.0f substeps", step.text, readout->substeps);
    bp_gui_row(list, row, "Step", step.text);
    bp_gui_row(list, row, "Collisions", bp_gui_count(readout->collisions).text);
    bp_gui_row(list, row, "Collisions a second", bp_gui_number(round(readout->collisions_per_second)).text);
    bp_gui_row(list, row, readout->conservative ? "Energy drift" : "Energy change",
               format_drift(readout->energy_drift).text);
}

// Says which frame of a trajectory is shown, and its time and step if the file gives them.
static void draw_frame_position(bp_draw_list *list, bp_ui_rect *row, const bp_frame_data *frame)
{
    bp_gui_row(list, row, "Frame",
               bp_gui_format("%.26s of %.26s", bp_gui_count(frame->frame_index + 1).text,
                             bp_gui_count(frame->info.frame_count).text)
                   .text);
    if (!isnan(frame->stamp.time))
        bp_gui_row(list, row, "Time", bp_gui_format("%.6g", frame->stamp.time).text);
    if (frame->stamp.step >= 0 && frame->stamp.step < 1e19)
        bp_gui_row(list, row, "Step", bp_gui_count((uint64_t)frame->stamp.step).text);
}

static void draw_sidebar(bp_draw_list *list, bp_view *view, const bp_frame_data *frame)
{
    double height = view->height / view->scale, legend_top = height - BP_LEGEND_HEIGHT - SECTION_GAP;
    bp_ui_rect row = {.x = BP_SIDEBAR_MARGIN, .width = BP_SIDEBAR_WIDTH - 2 * BP_SIDEBAR_MARGIN};
    bool is_recording = bp_worlds_is_playback(&frame->info);
    bp_draw_list_box(list, (bp_ui_rect){BP_SIDEBAR_WIDTH - 1, 0, 1, height}, 0, BP_THEME_DIVIDER);
    draw_header(list, &row, view, frame);
    if (view->interactive)
        draw_controls(list, &row, view, frame);
    else if (!is_recording)
        draw_settings(list, &row, view, &frame->readouts[0]);
    end_section(list, &row);
    if (is_recording)
        draw_frame_position(list, &row, frame);
    else
        draw_clock(list, &row, view, frame);
    if (view->pane_count == 1) {
        if (!is_recording)
            draw_statistics(list, &row, &frame->readouts[0]);
        end_section(list, &row);
        bp_charts_draw_summary(
            list, (bp_ui_rect){row.x, row.y - 10, row.width, fmin(legend_top - row.y, MAX_CHART_HEIGHT)}, frame, 0);
    }
    draw_divider(list, legend_top);
    draw_legend(list, view, frame);
}

// ---- The toolbar ----------------------------------------------------------------------------------------------------

// Draws a button, and moves `area` to the right for the next.
static void draw_button(bp_gui *gui, bp_ui_rect *area, bp_action_kind kind, const char *label)
{
    bp_gui_button(gui, *area, (bp_action){kind, 0}, label);
    area->x += BUTTON_PITCH;
}

// The first row has the tools and the controls of time. `right` is the x of the toolbar's right edge.
static void draw_first_row(bp_draw_list *list, bp_view *view, double right)
{
    static const char *const tools[BP_TOOL_COUNT + 1] = {"Look", "Grab", "Spawn", "Stir",
                                                         "Push", "Wall", "Erase", "Measure"};
    bp_ui_rect area = {TOOLBAR_LEFT, 12, TOOL_WIDTH * BP_TOOL_COUNT, 28};
    bp_gui_radio_buttons(&view->gui, area, BP_ACTION_TOOL, tools, (int)view->tool);
    if (bp_view_has_brush(view)) {
        bp_draw_list_text(list, area.x + area.width + 16, 17, BP_THEME_SMALL(BP_ALIGN_LEFT), "Brush");
        bp_gui_slider(&view->gui, (bp_ui_rect){area.x + area.width + 10, 16, 110, 26}, BP_ACTION_SET_BRUSH,
                      view->brush);
    }
    const char *run = bp_worlds_is_playback(&view->info) ? "Play" : "Run";
    area = (bp_ui_rect){right - 4 * BUTTON_PITCH, 12, BUTTON_WIDTH, 28};
    draw_button(&view->gui, &area, BP_ACTION_STEP_BACK, "Back");
    draw_button(&view->gui, &area, BP_ACTION_PAUSE, view->paused ? run : "Pause");
    draw_button(&view->gui, &area, BP_ACTION_STEP, "Step");
    draw_button(&view->gui, &area, BP_ACTION_RESTART, "Restart");
}

// While a trajectory is played, its slider takes the place of Compare and Reset.
static void draw_second_row(bp_draw_list *list, bp_view *view, const bp_frame_data *frame, double right)
{
    bp_gui *gui = &view->gui;
    bp_ui_rect area = {TOOLBAR_LEFT, 48, BUTTON_WIDTH, 24};
    draw_button(gui, &area, BP_ACTION_OPEN, "Open");
    draw_button(gui, &area, BP_ACTION_SAVE, "Save");
    draw_button(gui, &area, BP_ACTION_UNDO, "Undo");
    draw_button(gui, &area, BP_ACTION_REDO, "Redo");
    draw_button(gui, &(bp_ui_rect){right - BUTTON_PITCH, area.y, BUTTON_WIDTH, area.height}, BP_ACTION_HELP, "Keys");
    if (bp_worlds_is_playback(&frame->info)) {
        bp_ui_rect simulate = {right - 3 * BUTTON_PITCH, area.y, BUTTON_PITCH + BUTTON_WIDTH, area.height};
        bp_gui_toggle(gui, simulate, BP_ACTION_SIMULATE, "Simulate from here", true);
        area.width = simulate.x - area.x - 8;
        bp_gui_slider(gui, area, BP_ACTION_SET_FRAME, (double)frame->frame_index);
        return;
    }
    area.width = 72;
    bp_gui_toggle(gui, area, BP_ACTION_COMPARE, "Compare", frame->pane_count > 1);
    draw_button(gui, &(bp_ui_rect){right - 2 * BUTTON_PITCH, area.y, BUTTON_WIDTH, area.height}, BP_ACTION_RESET,
                "Reset");
    const char *state = frame->failed       ? "Paused: a step failed"
                        : frame->warming_up ? "Warming up"
                        : view->paused      ? "Paused"
                                            : "";
    bp_draw_list_text(list, right - 2 * BUTTON_PITCH - 10, area.y + 16,
                      (bp_text_style){12.5, false, BP_THEME_WARNING, BP_ALIGN_RIGHT}, state);
}

// ---- All the panels -------------------------------------------------------------------------------------------------

// Draws the measurements and the chart of one world of a comparison.
static void draw_comparison_panel(bp_draw_list *list, bp_ui_rect panel, const bp_frame_data *frame, int pane)
{
    const bp_readout *readout = &frame->readouts[pane];
    double inner = fmin(panel.width - 2 * BP_SIDEBAR_MARGIN, 640);
    bp_ui_rect row = {.x = panel.x + (panel.width - inner) / 2, .y = panel.y + 60, .width = 180};
    bp_text_style name = {19, true, BP_THEME_BRIGHT, BP_ALIGN_LEFT};
    const char *mode = bp_options_choice_name(BP_OPTION_MODE, (int)readout->mode);
    bp_draw_list_text(list, row.x, panel.y + 33, name, mode);
    bp_draw_list_text(list, row.x + bp_draw_list_text_width(list, name, mode) + 12, panel.y + 33, BP_THEME_LABEL,
                      pane == 0 ? "balls push along the line between their centres"
                                : "balls trade their whole velocities");
    draw_statistics(list, &row, readout);
    if (readout->kind == BP_WORLD_FEW_BALLS) {
        bp_gui_row(list, &row, "Energy", bp_gui_number(readout->now[BP_METRIC_ENERGY]).text);
        bp_gui_row(list, &row, "Momentum, x", bp_gui_number(readout->now[BP_METRIC_MOMENTUM_X]).text);
        bp_gui_row(list, &row, "Momentum, y", bp_gui_number(readout->now[BP_METRIC_MOMENTUM_Y]).text);
    } else {
        bp_gui_row(list, &row, "Temperature", bp_gui_number(readout->now[BP_METRIC_TEMPERATURE]).text);
        bp_gui_row(list, &row, "Pressure", bp_gui_number(readout->now[BP_METRIC_PRESSURE]).text);
        bp_gui_row(list, &row, "Gap from Maxwell", bp_gui_number(round(readout->maxwell_distance * 1e3) / 1e3).text);
    }
    double left = row.x + row.width + 20;
    bp_charts_draw_summary(list, (bp_ui_rect){left, panel.y + 50, row.x + inner - left, panel.height - 66}, frame,
                           pane);
}

void bp_panels_draw(bp_draw_list *list, bp_view *view, const bp_frame_data *frame)
{
    draw_sidebar(list, view, frame);
    if (view->interactive) {
        double right = view->width / view->scale - 8;
        draw_first_row(list, view, right);
        draw_second_row(list, view, frame, right);
    }
    for (int pane = 0; pane < view->pane_count; pane++) {
        bp_ui_rect above = bp_view_area(view, bp_view_pane(view, pane));
        bp_ui_rect under = {above.x, above.y + above.height, above.width,
                            view->height / view->scale - above.y - above.height};
        bp_draw_list_box(list, (bp_ui_rect){under.x, under.y, under.width, 1}, 0, BP_THEME_DIVIDER);
        if (pane > 0)
            bp_draw_list_box(list, (bp_ui_rect){above.x, above.y, 1, above.height + under.height}, 0, BP_THEME_DIVIDER);
        if (view->pane_count > 1)
            draw_comparison_panel(list, under, frame, pane);
        else
            bp_charts_draw_plots(list,
                                 (bp_ui_rect){under.x + BP_SIDEBAR_MARGIN, under.y + 9,
                                              under.width - 2 * BP_SIDEBAR_MARGIN, under.height - 15},
                                 frame);
    }
}
