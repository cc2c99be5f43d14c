// Formats numbers for the HUD, and draws its text, cards and widgets. gui.h explains how widgets receive clicks.
#include "viewer/gui.h"

#include "report/scale.h"
#include "viewer/simulation.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define CORNER_RADIUS 6        // of a button, in points
#define TEMPERATURE_RANGE 30.0 // the slider reaches this factor below and above the scene's typical temperature
#define PACE_OCTAVES 6         // the slider doubles the pace up to this many times; one more notch is BP_MAX_PACE
#define MIN_BRUSH 8.0          // radii, in points
#define MAX_BRUSH 200.0

// ---- Text and decoration --------------------------------------------------------------------------------------------

bp_label bp_gui_format(const char *format, ...)
{
    bp_label label;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(label.text, sizeof label.text, format, arguments);
    va_end(arguments);
    return label;
}

bp_label bp_gui_count(uint64_t count)
{
    if (count < 1000)
        return bp_gui_format("%" PRIu64, count);
    return bp_gui_format("%s,%03" PRIu64, bp_gui_count(count / 1000).text, count % 1000);
}

bp_label bp_gui_rounded(double value, int figures)
{
    bp_label label = {"–"};
    if (isfinite(value))
        bp_scale_format(label.text, sizeof label.text, value, figures);
    return label;
}

bp_label bp_gui_number(double value)
{
    return bp_gui_rounded(value, 3);
}

void bp_gui_row(bp_draw_list *list, bp_ui_rect *row, const char *label, const char *value)
{
    double space = row->width - bp_draw_list_text_width(list, BP_THEME_LABEL, label) - 8;
    bp_draw_list_text(list, row->x, row->y, BP_THEME_LABEL, label);
    bp_draw_list_text_within(list, row->x + row->width, row->y, space, BP_THEME_VALUE, value);
    row->y += BP_THEME_ROW_HEIGHT;
}

bp_point bp_gui_paragraph(bp_draw_list *list, double x, double y, double width, bp_text_style style, const char *text)
{
    bp_point size = {0, 0};
    while (*text) {
        char line[256];
        int fitting = 0; // the length of the longest run of words that fits, but at least one word
        for (int end = 0; text[end] && end < (int)sizeof line; fitting = end) {
            end += 1 + (int)strcspn(text + end + 1, " ");
            snprintf(line, sizeof line, "%.*s", end, text);
            if (fitting > 0 && bp_draw_list_text_width(list, style, line) > width)
                break;
        }
        snprintf(line, sizeof line, "%.*s", fitting, text);
        if (!isnan(y))
            bp_draw_list_text_within(list, x, y + size.y, width, style, line);
        size = (bp_point){fmax(size.x, fmin(bp_draw_list_text_width(list, style, line), width)),
                          size.y + BP_THEME_LINE_HEIGHT};
        text += fitting + (text[fitting] == ' ');
    }
    return size;
}

double bp_gui_keycap(bp_draw_list *list, double x, double y, const char *key)
{
    bp_text_style style = {10.5, true, BP_THEME_BRIGHT, BP_ALIGN_CENTRE};
    double width = fmax(19, bp_draw_list_text_width(list, style, key) + 11);
    bp_draw_list_box(list, (bp_ui_rect){x, y - 13.5, width, 19}, 4, BP_THEME_HOVER);
    bp_draw_list_text(list, x + width / 2, y, style, key);
    return width;
}

void bp_gui_arrow(bp_draw_list *list, bp_point from, bp_point tip, double thickness, uint32_t colour)
{
    // The head is three thicknesses long. `back` points from the tip to its base, and the barbs spread to each side.
    double head = 3 * thickness / hypot(tip.x - from.x, tip.y - from.y);
    bp_point back = {(from.x - tip.x) * head, (from.y - tip.y) * head};
    bp_draw_list_line(list, from, tip, thickness, colour);
    for (int side = -1; side <= 1; side += 2)
        bp_draw_list_line(list, tip,
                          (bp_point){tip.x + back.x + 0.67 * side * back.y, tip.y + back.y - 0.67 * side * back.x},
                          thickness, colour);
}

void bp_gui_card(bp_draw_list *list, bp_ui_rect box, double corner_radius)
{
    bp_draw_list_box(list, (bp_ui_rect){box.x - 1, box.y - 1, box.width + 2, box.height + 2}, corner_radius + 1,
                     0x3a4270);
    bp_draw_list_box(list, box, corner_radius, BP_THEME_PANEL);
}

// ---- Widgets --------------------------------------------------------------------------------------------------------

static bool contains(bp_ui_rect area, bp_point position)
{
    return position.x >= area.x && position.x < area.x + area.width && position.y >= area.y &&
           position.y < area.y + area.height;
}

const bp_widget *bp_gui_widget_at(const bp_gui *gui, bp_point position)
{
    for (size_t index = gui->count; index-- > 0;)
        if (contains(gui->widgets[index].area, position))
            return &gui->widgets[index];
    return NULL;
}

uint32_t bp_gui_tint(const bp_gui *gui, bp_action action, uint32_t colour)
{
    return bp_actions_why_disabled(gui->frame, action) ? bp_colour_mix(BP_THEME_PANEL, colour, 0.35) : colour;
}

// Records a widget. Returns whether it is enabled and under the pointer.
static bool add_widget(bp_gui *gui, bp_widget widget)
{
    if (gui->count < BP_MAX_WIDGETS)
        gui->widgets[gui->count++] = widget;
    return contains(widget.area, gui->pointer) && !bp_actions_why_disabled(gui->frame, widget.action);
}

bool bp_gui_add(bp_gui *gui, bp_ui_rect area, bp_action action)
{
    return add_widget(gui, (bp_widget){.area = area, .action = action});
}

void bp_gui_solid_card(bp_gui *gui, bp_ui_rect area)
{
    bp_gui_card(gui->list, area, 10);
    bp_gui_add(gui, area, (bp_action){BP_ACTION_NONE, 0});
}

// Adds a button, and draws its background.
static void add_button(bp_gui *gui, bp_ui_rect area, bp_action action, bool chosen)
{
    bool hovered = bp_gui_add(gui, area, action);
    uint32_t colour = chosen ? BP_THEME_ACCENT : hovered ? BP_THEME_HOVER : BP_THEME_RAISED;
    bp_draw_list_box(gui->list, area, CORNER_RADIUS, bp_gui_tint(gui, action, colour));
}

static void draw_label(bp_draw_list *list, bp_ui_rect area, uint32_t colour, const char *label)
{
    bp_draw_list_text_within(list, area.x + area.width / 2, area.y + area.height / 2 + 4, area.width - 4,
                             (bp_text_style){11.5, false, colour, BP_ALIGN_CENTRE}, label);
}

void bp_gui_button(bp_gui *gui, bp_ui_rect area, bp_action action, const char *label)
{
    add_button(gui, area, action, false);
    draw_label(gui->list, area, bp_gui_tint(gui, action, BP_THEME_BRIGHT), label);
}

void bp_gui_toggle(bp_gui *gui, bp_ui_rect area, bp_action_kind kind, const char *label, bool on)
{
    bp_gui_radio_buttons(gui, area, kind, (const char *const[]){label, NULL}, on ? 0 : -1);
}

void bp_gui_dropdown(bp_gui *gui, bp_ui_rect area, bp_menu menu, const char *label)
{
    bp_action action = {BP_ACTION_MENU, (int)menu};
    add_button(gui, area, action, false);
    double chevron = area.x + area.width - 12, middle = area.y + area.height / 2;
    bp_text_style style = {11.5, false, bp_gui_tint(gui, action, BP_THEME_BRIGHT), BP_ALIGN_LEFT};
    bp_draw_list_text_within(gui->list, area.x + 9, middle + 4, area.width - 28, style, label);
    for (int side = -1; side <= 1; side += 2)
        bp_draw_list_line(gui->list, (bp_point){chevron, middle + 2}, (bp_point){chevron + 3.5 * side, middle - 1.5},
                          1.5, bp_gui_tint(gui, action, BP_THEME_MUTED));
}

void bp_gui_radio_buttons(bp_gui *gui, bp_ui_rect area, bp_action_kind kind, const char *const *labels, int chosen)
{
    int count = 0;
    while (labels[count])
        count++;
    // The strip behind the buttons is dimmed if the middle button is disabled.
    bp_draw_list_box(gui->list, area, CORNER_RADIUS, bp_gui_tint(gui, (bp_action){kind, count / 2}, BP_THEME_RAISED));
    for (int index = 0; index < count; index++) {
        bp_action action = {kind, index};
        bp_ui_rect part = {area.x + area.width * index / count, area.y, area.width / count, area.height};
        uint32_t colour = index == chosen || count == 1 ? BP_THEME_BRIGHT : BP_THEME_MUTED;
        add_button(gui, part, action, index == chosen);
        draw_label(gui->list, part, bp_gui_tint(gui, action, colour), labels[index]);
    }
}

void bp_gui_text_box(bp_gui *gui, bp_ui_rect area, bp_action action, const char *text, bool focused, bool selected)
{
    bp_draw_list *list = gui->list;
    bool hovered = bp_gui_add(gui, area, action);
    bp_draw_list_box(list, area, 5,
                     focused ? BP_THEME_ACCENT : bp_gui_tint(gui, action, hovered ? BP_THEME_FAINT : BP_THEME_DIVIDER));
    bp_draw_list_box(list, (bp_ui_rect){area.x + 1, area.y + 1, area.width - 2, area.height - 2}, 4, BP_THEME_SUNKEN);
    bp_text_style style = {12, false, BP_THEME_BRIGHT, BP_ALIGN_LEFT};
    while (focused && bp_draw_list_text_width(list, style, text) > area.width - 14) // keep the end in sight
        bp_draw_list_decode_utf8(&text);
    double left = area.x + 6, middle = area.y + area.height / 2, width = bp_draw_list_text_width(list, style, text);
    if (focused)
        bp_draw_list_box(list,
                         selected ? (bp_ui_rect){left - 1, middle - 7, width + 2, 14}
                                  : (bp_ui_rect){left + width + 1, middle - 7, 1, 14},
                         0, selected ? BP_THEME_ACCENT : BP_THEME_BRIGHT);
    bp_draw_list_text_within(list, left, middle + 4, area.width - 10, style, text);
}

// ---- Sliders --------------------------------------------------------------------------------------------------------

void bp_gui_slider(bp_gui *gui, bp_ui_rect area, bp_action_kind kind, double value)
{
    bp_action action = {kind, 0};
    bool dragged = gui->dragged && gui->dragged->action.kind == kind;
    bp_slider_range range = dragged ? gui->dragged->range : bp_gui_slider_range(&gui->frame->info, kind, value);
    double fraction = bp_gui_slider_fraction(&range, value), y = area.y + area.height / 2;
    bp_point left = {area.x + BP_KNOB_RADIUS, y}, right = {area.x + area.width - BP_KNOB_RADIUS, y};
    bp_point knob = {left.x + (right.x - left.x) * (fraction > 0 ? fmin(fraction, 1) : 0), y};
    bool hovered = add_widget(gui, (bp_widget){area, action, true, range, knob.x});
    bp_draw_list_line(gui->list, left, right, 4, bp_gui_tint(gui, action, BP_THEME_HOVER));
    bp_draw_list_line(gui->list, left, knob, 4, bp_gui_tint(gui, action, BP_THEME_ACCENT));
    // The knob is one point smaller unless the pointer is over the slider.
    bp_draw_list_disc(gui->list, knob, BP_KNOB_RADIUS - !hovered, bp_gui_tint(gui, action, BP_THEME_BRIGHT));
}

bp_slider_range bp_gui_slider_range(const bp_scene_info *info, bp_action_kind action, double value)
{
    switch (action) {
    case BP_ACTION_SET_GRAVITY:
        return (bp_slider_range){action, 0, fmax(4 * hypot(info->gravity.x, info->gravity.y), value)};
    case BP_ACTION_SET_TEMPERATURE:
        return (bp_slider_range){action, fmin(info->temperature / TEMPERATURE_RANGE, value > 0 ? value : INFINITY),
                                 fmax(info->temperature * TEMPERATURE_RANGE, value)};
    case BP_ACTION_SET_BRUSH:
        return (bp_slider_range){action, MIN_BRUSH, MAX_BRUSH};
    case BP_ACTION_SET_FRAME:
        return (bp_slider_range){action, 0, (double)info->frame_count - 1};
    default:
        return (bp_slider_range){action, 0, 1};
    }
}

// Gravity is quadratic in the fraction, and snaps to 0 near the left end. Temperature and the brush are logarithmic.
// The pace goes in powers of two, a trajectory's frame in whole numbers, and the restitution (the default case) in
// hundredths.
double bp_gui_slider_value(const bp_slider_range *range, double fraction)
{
    double octaves = round((2 * fraction - 1) * (PACE_OCTAVES + 1));
    switch (range->action) {
    case BP_ACTION_SET_GRAVITY:
        return fraction < 0.03 ? 0 : fraction * fraction * range->high;
    case BP_ACTION_SET_TEMPERATURE:
    case BP_ACTION_SET_BRUSH:
        return range->low * pow(range->high / range->low, fraction);
    case BP_ACTION_SET_PACE:
        return octaves > PACE_OCTAVES ? BP_MAX_PACE : exp2(octaves);
    case BP_ACTION_SET_FRAME:
        return round(fraction * range->high);
    default:
        return round(100 * fraction) / 100;
    }
}

double bp_gui_slider_fraction(const bp_slider_range *range, double value)
{
    switch (range->action) {
    case BP_ACTION_SET_GRAVITY:
        return sqrt(value / range->high);
    case BP_ACTION_SET_TEMPERATURE:
    case BP_ACTION_SET_BRUSH:
        return log(value / range->low) / log(range->high / range->low);
    case BP_ACTION_SET_PACE:
        return (1 + log2(value) / (PACE_OCTAVES + 1)) / 2;
    default:
        return value / range->high;
    }
}
