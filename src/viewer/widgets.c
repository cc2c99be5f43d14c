#include "viewer/widgets.h"

#include "base/maths.h"
#include "viewer/theme.h"
#include "viewer/tips.h"

#include <math.h>

#define CORNER 6
#define KNOB 6.5 // a slider's radius, by which its track falls short of each end

static bool holds(bp_area area, bp_point place)
{
    return place.x >= area.x && place.x < area.x + area.width && place.y >= area.y && place.y < area.y + area.height;
}

const bp_widget *bp_widgets_find(const bp_widgets *widgets, bp_point place)
{
    for (size_t index = widgets->count; index-- > 0;)
        if (holds(widgets->items[index].area, place))
            return &widgets->items[index];
    return NULL;
}

double bp_widgets_share(const bp_widget *slider, bp_point place)
{
    return bp_maths_clamp((place.x - slider->area.x - KNOB) / (slider->area.width - 2 * KNOB), 0, 1);
}

bool bp_widgets_is_on_knob(const bp_widget *slider, bp_point place)
{
    return fabs(place.x - slider->knob) <= KNOB + 1;
}

uint32_t bp_widgets_ink(const bp_widgets *widgets, bp_input does, uint32_t colour)
{
    return bp_tips_refusal(widgets->frame, does) ? bp_colour_mix(BP_THEME_PANEL, colour, 0.35) : colour;
}

static bool note(bp_widgets *widgets, bp_widget widget)
{
    if (widgets->count < BP_MAX_WIDGETS)
        widgets->items[widgets->count++] = widget;
    return holds(widget.area, widgets->pointer) && !bp_tips_refusal(widgets->frame, widget.does);
}

bool bp_widgets_add(bp_widgets *widgets, bp_area area, bp_input does)
{
    return note(widgets, (bp_widget){.area = area, .does = does});
}

void bp_widgets_face(bp_widgets *widgets, bp_painter *painter, bp_area area, bp_input does, bool chosen)
{
    bool pointed = bp_widgets_add(widgets, area, does);
    bp_painter_box(painter, area, CORNER,
                   bp_widgets_ink(widgets, does,
                                  chosen    ? BP_THEME_ACCENT
                                  : pointed ? BP_THEME_POINTED
                                            : BP_THEME_RAISED));
}

static void write_label(bp_painter *painter, bp_area area, uint32_t colour, const char *label)
{
    bp_painter_text_within(painter, area.x + area.width / 2, area.y + area.height / 2 + 4, area.width - 4,
                           (bp_lettering){11.5, false, colour, BP_ALIGN_CENTRE}, label);
}

void bp_widgets_button(bp_widgets *widgets, bp_painter *painter, bp_area area, bp_input does, const char *label)
{
    bp_widgets_face(widgets, painter, area, does, false);
    write_label(painter, area, bp_widgets_ink(widgets, does, BP_THEME_BRIGHT), label);
}

void bp_widgets_dropdown(bp_widgets *widgets, bp_painter *painter, bp_area area, bp_input does, const char *label)
{
    bp_widgets_face(widgets, painter, area, does, false);
    double right = area.x + area.width, middle = area.y + area.height / 2;
    bp_painter_text_within(painter, area.x + 9, middle + 4, area.width - 28,
                           (bp_lettering){11.5, false, bp_widgets_ink(widgets, does, BP_THEME_BRIGHT), BP_ALIGN_LEFT},
                           label);
    for (int side = -1; side <= 1; side += 2)
        bp_painter_line(painter, (bp_point){right - 12, middle + 2}, (bp_point){right - 12 + 3.5 * side, middle - 1.5},
                        1.5, bp_widgets_ink(widgets, does, BP_THEME_MUTED));
}

void bp_widgets_choice(bp_widgets *widgets, bp_painter *painter, bp_area area, bp_action action,
                       const char *const *labels, int chosen)
{
    int count = 0;
    while (labels[count])
        count++;
    bp_painter_box(painter, area, CORNER, bp_widgets_ink(widgets, (bp_input){action, count / 2}, BP_THEME_RAISED));
    for (int index = 0; index < count; index++) {
        bp_area part = {area.x + area.width * index / count, area.y, area.width / count, area.height};
        bp_widgets_face(widgets, painter, part, (bp_input){action, index}, index == chosen);
        write_label(painter, part,
                    bp_widgets_ink(widgets, (bp_input){action, index},
                                   index == chosen || count == 1 ? BP_THEME_BRIGHT : BP_THEME_MUTED),
                    labels[index]);
    }
}

void bp_widgets_slider(bp_widgets *widgets, bp_painter *painter, bp_area area, bp_action action, double value)
{
    bp_input does = {action, 0};
    bp_slider slider = widgets->held && widgets->held->does.action == action
                           ? widgets->held->slider
                           : bp_sliders_make(&widgets->frame->info, action, value);
    double share = bp_sliders_share(&slider, value);
    double y = area.y + area.height / 2, left = area.x + KNOB, right = area.x + area.width - KNOB;
    bp_point knob = {left + (right - left) * (share > 0 ? fmin(share, 1) : 0), y};
    bool pointed = note(widgets, (bp_widget){area, does, true, slider, knob.x});
    bp_painter_line(painter, (bp_point){left, y}, (bp_point){right, y}, 4,
                    bp_widgets_ink(widgets, does, BP_THEME_POINTED));
    bp_painter_line(painter, (bp_point){left, y}, knob, 4, bp_widgets_ink(widgets, does, BP_THEME_ACCENT));
    bp_painter_disc(painter, knob, pointed ? KNOB : KNOB - 1, bp_widgets_ink(widgets, does, BP_THEME_BRIGHT));
}

void bp_widgets_text_box(bp_widgets *widgets, bp_painter *painter, bp_area area, bp_input does, const char *text,
                         bool typing, bool selected)
{
    bool pointed = bp_widgets_add(widgets, area, does);
    bp_painter_box(painter, area, 5,
                   typing ? BP_THEME_ACCENT : bp_widgets_ink(widgets, does, pointed ? BP_THEME_FAINT : BP_THEME_RULE));
    bp_painter_box(painter, (bp_area){area.x + 1, area.y + 1, area.width - 2, area.height - 2}, 4, BP_THEME_SUNKEN);
    bp_lettering style = {12, false, BP_THEME_BRIGHT, BP_ALIGN_LEFT};
    while (typing && bp_painter_text_width(painter, style, text) > area.width - 14) // the end stays in sight
        bp_font_next_character(&text);
    double left = area.x + 6, middle = area.y + area.height / 2, width = bp_painter_text_width(painter, style, text);
    if (typing)
        bp_painter_box(painter,
                       selected ? (bp_area){left - 1, middle - 7, width + 2, 14}
                                : (bp_area){left + width + 1, middle - 7, 1, 14},
                       0, selected ? BP_THEME_ACCENT : BP_THEME_BRIGHT);
    bp_painter_text_within(painter, left, middle + 4, area.width - 10, style, text);
}
