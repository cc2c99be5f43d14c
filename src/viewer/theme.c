#include "viewer/theme.h"

#include "report/scale.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

bp_words bp_theme_words(const char *format, ...)
{
    bp_words words;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words.text, sizeof words.text, format, arguments);
    va_end(arguments);
    return words;
}

bp_words bp_theme_count(uint64_t count)
{
    if (count < 1000)
        return bp_theme_words("%" PRIu64, count);
    return bp_theme_words("%s,%03" PRIu64, bp_theme_count(count / 1000).text, count % 1000);
}

static bp_words write_figures(double value, int figures)
{
    bp_words words = {"–"};
    if (isfinite(value))
        bp_scale_format(words.text, sizeof words.text, value, figures);
    return words;
}

bp_words bp_theme_number(double value)
{
    return write_figures(value, 3);
}

bp_words bp_theme_rough(double value)
{
    return write_figures(value, 2);
}

bp_words bp_theme_duration(double seconds)
{
    if (!isfinite(seconds))
        return bp_theme_number(seconds);
    if (seconds < 0.9995e-3)
        return bp_theme_words("%.3g µs", seconds * 1e6);
    return seconds < 0.9995 ? bp_theme_words("%.3g ms", seconds * 1e3) : bp_theme_words("%.1f s", seconds);
}

void bp_theme_row(bp_painter *painter, bp_area *row, const char *label, const char *value)
{
    double room = row->width - bp_painter_text_width(painter, BP_THEME_LABEL, label) - 8;
    bp_painter_text(painter, row->x, row->y, BP_THEME_LABEL, label);
    bp_painter_text_within(painter, row->x + row->width, row->y, room, BP_THEME_VALUE, value);
    row->y += BP_THEME_ROW_HEIGHT;
}

double bp_theme_key(bp_painter *painter, double x, double y, const char *key)
{
    bp_lettering style = {10.5, true, BP_THEME_BRIGHT, BP_ALIGN_CENTRE};
    double width = fmax(19, bp_painter_text_width(painter, style, key) + 11);
    bp_painter_box(painter, (bp_area){x, y - 13.5, width, 19}, 4, BP_THEME_POINTED);
    bp_painter_text(painter, x + width / 2, y, style, key);
    return width;
}

void bp_theme_arrow(bp_painter *painter, bp_point from, bp_point tip, double thickness, uint32_t colour)
{
    double head = 3 * thickness / hypot(tip.x - from.x, tip.y - from.y);
    bp_point back = {(from.x - tip.x) * head, (from.y - tip.y) * head};
    bp_painter_line(painter, from, tip, thickness, colour);
    for (int side = -1; side <= 1; side += 2)
        bp_painter_line(painter, tip,
                        (bp_point){tip.x + back.x + 0.67 * side * back.y, tip.y + back.y - 0.67 * side * back.x},
                        thickness, colour);
}

void bp_theme_card(bp_painter *painter, bp_area box, double corner_radius)
{
    bp_painter_box(painter, (bp_area){box.x - 1, box.y - 1, box.width + 2, box.height + 2}, corner_radius + 1,
                   0x3a4270);
    bp_painter_box(painter, box, corner_radius, BP_THEME_PANEL);
}
