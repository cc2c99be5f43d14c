// A small immediate-mode GUI for the HUD (the panels and controls round the balls): its colours and text styles, its
// formats for numbers, and its widgets.
//
// There is no tree of widgets. Drawing a widget also records its area and its action in a list, which is rebuilt for
// every picture, and a click is looked up in that list. So a click hits exactly what is on screen. A widget whose
// action is disabled is drawn dimmed. All lengths are in points (see window.h), with y down.
#ifndef BP_VIEWER_GUI_H
#define BP_VIEWER_GUI_H

#include "viewer/actions.h"

// ---- Text and decoration --------------------------------------------------------------------------------------------

// Colours, as 0xRRGGBB. The first five are backgrounds and lines; BRIGHT, MUTED and FAINT are for text.
enum {
    BP_THEME_PANEL = 0x151930,
    BP_THEME_RAISED = 0x232949,
    BP_THEME_HOVER = 0x343b66,
    BP_THEME_SUNKEN = 0x0f1226,
    BP_THEME_DIVIDER = 0x2a3052,
    BP_THEME_BRIGHT = 0xf2f4ff,
    BP_THEME_MUTED = 0x969fc8,
    BP_THEME_FAINT = 0x727ba6,
    BP_THEME_ACCENT = 0x6b58e0,
    BP_THEME_WARNING = 0xffc24d
};

#define BP_THEME_LABEL ((bp_text_style){12, false, BP_THEME_MUTED, BP_ALIGN_LEFT})
#define BP_THEME_VALUE ((bp_text_style){12, false, BP_THEME_BRIGHT, BP_ALIGN_RIGHT})
#define BP_THEME_HEADING ((bp_text_style){12, true, BP_THEME_BRIGHT, BP_ALIGN_LEFT})
#define BP_THEME_SMALL(align) ((bp_text_style){10.5, false, BP_THEME_FAINT, align})

#define BP_THEME_ROW_HEIGHT 20  // of a bp_gui_row
#define BP_THEME_LINE_HEIGHT 17 // within a paragraph

// A short string that is returned by value, so that it can be formatted within the arguments of a call.
typedef struct bp_label {
    char text[64];
} bp_label;

bp_label bp_gui_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Formats a count with commas, as 1,234,567.
bp_label bp_gui_count(uint64_t count);

// Formats a number to so many significant figures, as 0.25, 17.3k or 4.1e-7, or as a dash if it is not finite.
bp_label bp_gui_rounded(double value, int figures);

// Formats a number to three significant figures.
bp_label bp_gui_number(double value);

// Draws a label at the left of a row and a value at its right, on the baseline row->y, and moves the row down.
void bp_gui_row(bp_draw_list *list, bp_ui_rect *row, const char *label, const char *value);

// Draws text wrapped to `width`, with its first baseline at y, and returns its size. If y is NaN, it only measures.
bp_point bp_gui_paragraph(bp_draw_list *list, double x, double y, double width, bp_text_style style, const char *text);

// Draws a keycap (a picture of a key), with its label on the baseline y. Returns the keycap's width.
double bp_gui_keycap(bp_draw_list *list, double x, double y, const char *key);

void bp_gui_arrow(bp_draw_list *list, bp_point from, bp_point tip, double thickness, uint32_t colour);

// Draws the background of a `card`: a panel with a border, which floats over the rest of the picture.
void bp_gui_card(bp_draw_list *list, bp_ui_rect box, double corner_radius);

// ---- Widgets --------------------------------------------------------------------------------------------------------

// The values at the two ends of a slider. The action decides how the values between them are spaced.
typedef struct bp_slider_range {
    bp_action_kind action;
    double low, high;
} bp_slider_range;

typedef struct bp_widget {
    bp_ui_rect area;
    bp_action action;
    bool is_slider; // only a slider uses the remaining members
    bp_slider_range range;
    double knob_x;
} bp_widget;

enum { BP_MAX_WIDGETS = 128 };

// The widgets of one picture. Before drawing them, set the first three members, and set `count` to 0.
typedef struct bp_gui {
    bp_draw_list *list;         // collects the picture's shapes and text
    const bp_frame_data *frame; // decides which actions are disabled
    bp_point pointer;           // NaN if the pointer should highlight nothing
    const bp_widget *dragged;   // the slider that is being dragged, whose range must not change meanwhile; or NULL
    size_t count;
    bp_widget widgets[BP_MAX_WIDGETS]; // the topmost is last
} bp_gui;

// Returns the topmost widget at a position, or NULL.
const bp_widget *bp_gui_widget_at(const bp_gui *gui, bp_point position);

// Returns the colour, dimmed if the action is disabled.
uint32_t bp_gui_tint(const bp_gui *gui, bp_action action, uint32_t colour);

// Adds a widget that the caller draws. Returns whether it is enabled and under the pointer.
bool bp_gui_add(bp_gui *gui, bp_ui_rect area, bp_action action);

// Draws a card that also swallows clicks, so that they do not reach what lies under it.
void bp_gui_solid_card(bp_gui *gui, bp_ui_rect area);

void bp_gui_button(bp_gui *gui, bp_ui_rect area, bp_action action, const char *label);

// Draws a button that is highlighted while `on`.
void bp_gui_toggle(bp_gui *gui, bp_ui_rect area, bp_action_kind kind, const char *label, bool on);

// Draws a button that opens a menu.
void bp_gui_dropdown(bp_gui *gui, bp_ui_rect area, bp_menu menu, const char *label);

// Draws buttons side by side, and highlights number `chosen`. The labels end with NULL. A button's action has the given
// kind, and the button's index as its value.
void bp_gui_radio_buttons(bp_gui *gui, bp_ui_rect area, bp_action_kind kind, const char *const *labels, int chosen);

// Draws a box of text. While it is `focused` it has a caret or, if its text is `selected`, a highlight.
void bp_gui_text_box(bp_gui *gui, bp_ui_rect area, bp_action action, const char *text, bool focused, bool selected);

// ---- Sliders --------------------------------------------------------------------------------------------------------
// A `fraction` is a position along a slider: 0 at its left end and 1 at its right.

#define BP_KNOB_RADIUS 6.5 // a slider's track is this much short of each end of its area

void bp_gui_slider(bp_gui *gui, bp_ui_rect area, bp_action_kind kind, double value);

// Returns the range of a slider. For gravity and temperature, the scene's typical value lies at the middle of the
// slider, unless the range has to be widened to include `value`.
bp_slider_range bp_gui_slider_range(const bp_scene_info *info, bp_action_kind action, double value);

// These convert a fraction to a value, and a value to a fraction.
double bp_gui_slider_value(const bp_slider_range *range, double fraction);
double bp_gui_slider_fraction(const bp_slider_range *range, double value);

#endif
