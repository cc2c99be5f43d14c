#include "viewer/theme.h"

#include "report/scale.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bp_label bp_theme_label(const char *format, ...)
{
    bp_label words;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words.text, sizeof words.text, format, arguments);
    va_end(arguments);
    return words;
}

bp_label bp_theme_count(uint64_t count)
{
    if (count < 1000)
        return bp_theme_label("%" PRIu64, count);
    return bp_theme_label("%s,%03" PRIu64, bp_theme_count(count / 1000).text, count % 1000);
}

static bp_label write_figures(double value, int figures)
{
    bp_label words = {"–"};
    if (isfinite(value))
        bp_scale_format(words.text, sizeof words.text, value, figures);
    return words;
}

bp_label bp_theme_number(double value)
{
    return write_figures(value, 3);
}

bp_label bp_theme_rough(double value)
{
    return write_figures(value, 2);
}

bp_label bp_theme_duration(double seconds)
{
    if (!isfinite(seconds))
        return bp_theme_number(seconds);
    if (seconds < 0.9995e-3)
        return bp_theme_label("%.3g µs", seconds * 1e6);
    return seconds < 0.9995 ? bp_theme_label("%.3g ms", seconds * 1e3) : bp_theme_label("%.1f s", seconds);
}

void bp_theme_row(bp_painter *painter, bp_area *row, const char *label, const char *value)
{
    double room = row->width - bp_painter_text_width(painter, BP_THEME_LABEL, label) - 8;
    bp_painter_text(painter, row->x, row->y, BP_THEME_LABEL, label);
    bp_painter_text_within(painter, row->x + row->width, row->y, room, BP_THEME_VALUE, value);
    row->y += BP_THEME_ROW_HEIGHT;
}

bp_point bp_theme_paragraph(bp_painter *painter, double x, double y, double width, bp_lettering style, const char *text)
{
    bp_point size = {0, 0};
    while (*text) {
        char line[256];
        int fitting = 0; // a line has at least one word
        for (int end = 0; text[end] && end < (int)sizeof line; fitting = end) {
            end += 1 + (int)strcspn(text + end + 1, " ");
            snprintf(line, sizeof line, "%.*s", end, text);
            if (fitting > 0 && bp_painter_text_width(painter, style, line) > width)
                break;
        }
        snprintf(line, sizeof line, "%.*s", fitting, text);
        if (!isnan(y))
            bp_painter_text_within(painter, x, y + size.y, width, style, line);
        size = (bp_point){fmax(size.x, fmin(bp_painter_text_width(painter, style, line), width)),
                          size.y + BP_THEME_LINE_HEIGHT};
        text += fitting + (text[fitting] == ' ');
    }
    return size;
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
