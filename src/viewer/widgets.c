#include "viewer/widgets.h"

#include "base/maths.h"
#include "viewer/theme.h"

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

static bool note(bp_widgets *widgets, bp_widget widget)
{
    if (widgets->count < BP_MAX_WIDGETS)
        widgets->items[widgets->count++] = widget;
    return holds(widget.area, widgets->pointer);
}

bool bp_widgets_add(bp_widgets *widgets, bp_area area, bp_keystroke does)
{
    return note(widgets, (bp_widget){area, does, false});
}

void bp_widgets_face(bp_widgets *widgets, bp_painter *painter, bp_area area, bp_keystroke does, bool chosen)
{
    bool pointed = bp_widgets_add(widgets, area, does);
    bp_painter_box(painter, area, CORNER, chosen ? BP_THEME_ACCENT : pointed ? BP_THEME_POINTED : BP_THEME_RAISED);
}

static void write_label(bp_painter *painter, bp_area area, uint32_t colour, const char *label)
{
    bp_painter_text_within(painter, area.x + area.width / 2, area.y + area.height / 2 + 4, area.width - 4,
                           (bp_lettering){11.5, false, colour, BP_ALIGN_CENTRE}, label);
}

void bp_widgets_button(bp_widgets *widgets, bp_painter *painter, bp_area area, bp_keystroke does, const char *label)
{
    bp_widgets_face(widgets, painter, area, does, false);
    write_label(painter, area, BP_THEME_BRIGHT, label);
}

void bp_widgets_dropdown(bp_widgets *widgets, bp_painter *painter, bp_area area, bp_keystroke does, const char *label)
{
    bp_widgets_face(widgets, painter, area, does, false);
    double right = area.x + area.width, middle = area.y + area.height / 2;
    bp_painter_text_within(painter, area.x + 9, middle + 4, area.width - 28,
                           (bp_lettering){11.5, false, BP_THEME_BRIGHT, BP_ALIGN_LEFT}, label);
    for (int side = -1; side <= 1; side += 2)
        bp_painter_line(painter, (bp_point){right - 12, middle + 2}, (bp_point){right - 12 + 3.5 * side, middle - 1.5},
                        1.5, BP_THEME_MUTED);
}

void bp_widgets_choice(bp_widgets *widgets, bp_painter *painter, bp_area area, bp_action action,
                       const char *const *labels, int chosen)
{
    int count = 0;
    while (labels[count])
        count++;
    bp_painter_box(painter, area, CORNER, BP_THEME_RAISED);
    for (int index = 0; index < count; index++) {
        bp_area part = {area.x + area.width * index / count, area.y, area.width / count, area.height};
        bp_widgets_face(widgets, painter, part, (bp_keystroke){action, index}, index == chosen);
        write_label(painter, part, index == chosen ? BP_THEME_BRIGHT : BP_THEME_MUTED, labels[index]);
    }
}

void bp_widgets_slider(bp_widgets *widgets, bp_painter *painter, bp_area area, bp_action action, double share)
{
    bool pointed = note(widgets, (bp_widget){area, {action, 0}, true});
    double y = area.y + area.height / 2, left = area.x + KNOB, right = area.x + area.width - KNOB;
    bp_point knob = {left + (right - left) * (share > 0 ? fmin(share, 1) : 0), y};
    bp_painter_line(painter, (bp_point){left, y}, (bp_point){right, y}, 4, BP_THEME_POINTED);
    bp_painter_line(painter, (bp_point){left, y}, knob, 4, BP_THEME_ACCENT);
    bp_painter_disc(painter, knob, pointed ? KNOB : KNOB - 1, BP_THEME_BRIGHT);
}
