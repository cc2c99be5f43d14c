// The HUD's colours and type, and the way it writes numbers.
#ifndef BP_VIEWER_THEME_H
#define BP_VIEWER_THEME_H

#include "render/painter.h"

enum {
    BP_THEME_PANEL = 0x151930,
    BP_THEME_RAISED = 0x232949,
    BP_THEME_POINTED = 0x343b66,
    BP_THEME_SUNKEN = 0x0f1226,
    BP_THEME_RULE = 0x2a3052,
    BP_THEME_BRIGHT = 0xf2f4ff,
    BP_THEME_MUTED = 0x969fc8,
    BP_THEME_FAINT = 0x727ba6,
    BP_THEME_ACCENT = 0x6b58e0,
    BP_THEME_WARNING = 0xffc24d
};

#define BP_THEME_LABEL ((bp_lettering){12, false, BP_THEME_MUTED, BP_ALIGN_LEFT})
#define BP_THEME_VALUE ((bp_lettering){12, false, BP_THEME_BRIGHT, BP_ALIGN_RIGHT})
#define BP_THEME_HEADING ((bp_lettering){12, true, BP_THEME_BRIGHT, BP_ALIGN_LEFT})
#define BP_THEME_SMALL(align) ((bp_lettering){10.5, false, BP_THEME_FAINT, align})

#define BP_THEME_ROW_HEIGHT 20
#define BP_THEME_LINE_HEIGHT 17 // within a paragraph

// Returned by value, so that it can be made in the argument of a call.
typedef struct bp_label {
    char text[64];
} bp_label;

bp_label bp_theme_label(const char *format, ...) __attribute__((format(printf, 1, 2)));

// 1,234,567
bp_label bp_theme_count(uint64_t count);

// Three figures, as 0.25, 17.3k or 4.1e-7; a dash for NaN. So too for the next two.
bp_label bp_theme_number(double value);

// Two figures.
bp_label bp_theme_rough(double value);

// 340 µs, 1.25 ms, 2.1 s
bp_label bp_theme_duration(double seconds);

// A label at the left of the box and a value at its right, on the baseline row->y, which then moves down a row.
void bp_theme_row(bp_painter *painter, bp_area *row, const char *label, const char *value);

// Writes text in lines of at most this width, the first on the baseline y, and returns the size that they take. With
// a y of NaN it only measures.
bp_point bp_theme_paragraph(bp_painter *painter, double x, double y, double width, bp_lettering style,
                            const char *text);

// A key's cap, centred on the baseline y. Returns its width.
double bp_theme_key(bp_painter *painter, double x, double y, const char *key);

void bp_theme_arrow(bp_painter *painter, bp_point from, bp_point tip, double thickness, uint32_t colour);

// A panel that floats over the balls.
void bp_theme_card(bp_painter *painter, bp_area box, double corner_radius);

#endif
