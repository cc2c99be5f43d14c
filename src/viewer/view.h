// The view: the state that decides how a frame is shown, such as the camera, the colours and which menu is open. It is
// plain data. input.h changes it, and display.h draws it. The picture is laid out like this:
//
//     +---------+-----------------------+
//     | sidebar |        toolbar        |     The toolbar is there only in a window.
//     |         +-----------+-----------+
//     |         |  pane 0   |  pane 1   |     Pane 1 is there only in a comparison. The panes share one camera,
//     |         +-----------+-----------+     and each then has a panel of numbers in place of the plots.
//     | legend  |         plots         |
//     +---------+-----------------------+
//
// A pane shows one world. The HUD (head-up display) is everything except the panes. It is laid out in points, which
// bp_view.scale turns into pixels. Points and pixels count from the picture's top left corner, with y down. A
// `position` is in the world's units of length, and counts from the box's lower left corner, with y up.
#ifndef BP_VIEWER_VIEW_H
#define BP_VIEWER_VIEW_H

#include "render/renderer.h"
#include "viewer/gui.h"
#include "viewer/tools.h"

#include <math.h>

// ---- The options that `ballpit view` and `ballpit render` share -----------------------------------------------------

typedef struct bp_view_settings {
    double size[2];
    bool compare, no_hud, grid;
    int colour;            // a bp_colour_mode, or negative for the scene's choice
    int draw;              // an index into bp_view_draw_words; nonzero draws every ball as a disc
    double top_speed;      // the top of the colour scale for speed; 0 fits the scale to the balls
    double colour_maximum; // the same for the scale that `colour` names
    double zoom;
    double centre[2]; // in the world's coordinates; NaN for the middle of the box
} bp_view_settings;

// The initial value, for the members whose options have no default.
#define BP_VIEW_UNSET ((bp_view_settings){.colour = -1, .centre = {NAN, NAN}})

extern const char *const bp_view_draw_words[];

// Rows for the option table of a command whose struct of options starts with a bp_view_settings.
// clang-format off
#define BP_VIEW_OPTIONS                                                                                                \
    {.name = "size", .argument = "WxH", .help = "the picture's size in pixels", .type = BP_TYPE_SIZE,                  \
     .offset = offsetof(bp_view_settings, size), .default_text = "1280x720", .minimum = 16,                            \
     .maximum = BP_FRAMEBUFFER_MAX_SIDE},                                                                              \
    {.name = "compare", .help = "show the elastic and the swap rule side by side, from one start",                     \
     .type = BP_TYPE_FLAG, .offset = offsetof(bp_view_settings, compare)},                                             \
    {.name = "colour", .help = "what colour shows; each scene has a default", .type = BP_TYPE_CHOICE,                  \
     .offset = offsetof(bp_view_settings, colour), .choices = bp_colour_mode_names},                                   \
    {.name = "top-speed", .argument = "V", .help = "fix the speed at which the colour map ends", .type = BP_TYPE_REAL, \
     .offset = offsetof(bp_view_settings, top_speed), .minimum = 1e-30, .maximum = BP_MAX_SPEED},                      \
    {.name = "top", .argument = "V", .help = "fix the end of a field's colour map", .type = BP_TYPE_REAL,              \
     .offset = offsetof(bp_view_settings, colour_maximum), .minimum = 1e-30, .maximum = 1e30},                         \
    {.name = "zoom", .argument = "F", .help = "magnify this many times", .type = BP_TYPE_REAL,                         \
     .offset = offsetof(bp_view_settings, zoom), .default_text = "1", .minimum = 0.25, .maximum = 1e7},                \
    {.name = "centre", .argument = "X,Y", .help = "look at this place, not the middle of the box",                     \
     .type = BP_TYPE_PAIR, .offset = offsetof(bp_view_settings, centre)},                                              \
    {.name = "grid", .help = "show the broadphase's cells, when zoomed in far enough", .type = BP_TYPE_FLAG,           \
     .offset = offsetof(bp_view_settings, grid)},                                                                      \
    {.name = "no-hud", .help = "show the box alone", .type = BP_TYPE_FLAG,                                             \
     .offset = offsetof(bp_view_settings, no_hud)},                                                                    \
    {.name = "draw", .help = "instanced draws even the smallest balls as discs, which is slow without a GPU",          \
     .type = BP_TYPE_CHOICE, .offset = offsetof(bp_view_settings, draw), .default_text = "auto",                       \
     .choices = bp_view_draw_words}
// clang-format on

// Checks what the option table cannot. `overrides` holds the options that the user gave. Errors: ARGUMENT.
bp_status bp_view_check_settings(const bp_view_settings *settings, const bp_options *overrides);

// ---- The view -------------------------------------------------------------------------------------------------------

// In points.
enum {
    BP_SIDEBAR_WIDTH = 272,
    BP_SIDEBAR_MARGIN = 22,
    BP_TOOLBAR_HEIGHT = 82,
    BP_PLOTS_HEIGHT = 100,
    BP_COMPARISON_HEIGHT = 212,
    BP_LEGEND_HEIGHT = 72
};

// What the user is typing. While there is a prompt, keys type text and do not perform their actions.
typedef enum bp_prompt_kind {
    BP_PROMPT_NONE,
    BP_PROMPT_PROPERTY, // a number in the inspector
    BP_PROMPT_SAVE,     // the kinds from here on are the file dialog
    BP_PROMPT_OPEN
} bp_prompt_kind;

enum { BP_LISTED_FILES = 11 }; // how many names the file dialog shows at once

typedef struct bp_prompt {
    bp_prompt_kind kind;
    bp_property property;
    char text[BP_PATH_SIZE]; // UTF-8
    bool selected;           // the next character replaces the whole text

    // Only the file dialog uses the rest.
    bp_folder_listing listing; // of the folder that the text names
    size_t first_listed;       // the index of the topmost name on show
    bool replacing;            // the user has been warned that the file exists
    const char *error;         // what is wrong with the name, or NULL
} bp_prompt;

typedef struct bp_view {
    bp_scene_info info; // these four are copied from the latest frame
    double box_width, box_height;
    int pane_count;

    bool hud, grid, help; // whether each is shown; the grid is the broadphase's cells
    bool fitted;          // the camera fits the box to the pane, and does so again when either changes size
    int width, height;    // of the picture, in pixels
    double scale;         // pixels per point
    bp_camera camera;
    int colour_mode; // a bp_colour_mode, or negative for the scene's choice
    bp_render_style style;
    uint64_t inspected_ball; // or BP_NO_BALL

    bool interactive; // the view is in a window; the remaining members matter only then
    bool paused;
    bool following;          // the camera follows the inspected ball
    uint32_t inspected_wall; // or BP_NO_WALL
    double arrow_speed;      // the velocity arrow's scale (bp_inspector_arrow_speed) during a drag of it; else 0
    bool dragging_region;
    bp_point region_corners[2]; // the positions between which that region is being dragged out
    bp_prompt prompt;
    bp_tool tool;
    bp_menu menu;
    bp_gui gui;
    bp_point pointer; // in pixels
    bool pointer_inside, show_tooltip;
    double brush; // the radius, in points
    double pace;  // the user's factor on the scene's pace: see bp_pacing in simulation.h
    double frames_per_second;
    char notice[BP_NOTICE_SIZE];
    double notice_opacity;
} bp_view;

// Sets up a view of the worlds, and gives the worlds any colour scale that the settings fix. Errors: those of
// bp_worlds_capture.
bp_status bp_view_start(bp_view *view, bp_worlds *worlds, const bp_view_settings *settings, bool interactive);

// Brings the view up to date with a frame; call it before drawing the frame. A new scene resets the camera, and
// restores any pace and colouring that were saved with the scene. `lag` is a fraction of a step, for slow motion: the
// balls will be drawn where they were that much earlier.
void bp_view_update(bp_view *view, const bp_frame_data *frame, double lag);

// Returns what the next frame must contain for this view.
bp_frame_request bp_view_request(const bp_view *view);

// Gives the position at which the inspected ball is drawn in a pane. Returns false if the pane has no such ball.
bool bp_view_find_inspected(const bp_view *view, const bp_frame_data *frame, int pane, bp_point *position);

// Returns whether the user should be told when the engine cannot keep up with the pace.
bool bp_view_reports_slowdown(const bp_view *view);

// Returns whether a menu or the file dialog is open, so that nothing else reacts to the pointer.
bool bp_view_is_modal(const bp_view *view);

bool bp_view_has_brush(const bp_view *view);

// Returns the radius in points of what the tool touches. It is the brush's radius, or much less for the Wall tool.
double bp_view_tool_radius(const bp_view *view);

// Returns a colour that contrasts with the box's background.
uint32_t bp_view_foreground(const bp_view *view, double opacity);

// Sets the picture's size in pixels. The HUD is drawn at `scale` pixels per point, but smaller if it would not fit, and
// larger in a very large picture.
void bp_view_resize(bp_view *view, int width, int height, double scale);

// The first fits the camera to the whole box, and the second to the part of the box that has balls.
void bp_view_fit(bp_view *view);
void bp_view_fit_balls(bp_view *view, const bp_snapshot *snapshot);

// These zoom about a pixel, and pan by a distance in pixels. Both keep a part of the box in sight.
void bp_view_zoom(bp_view *view, const bp_frame_data *frame, int pane, bp_point pixel, double factor);
void bp_view_pan(bp_view *view, double right, double down);

// Returns a pane's rectangle in pixels.
bp_rect bp_view_pane(const bp_view *view, int pane);

// Returns the pane that contains a pixel, or -1.
int bp_view_pane_at(const bp_view *view, bp_point pixel);

// These convert to points: a pixel, a rectangle of pixels, and a position as it is seen in a pane.
bp_point bp_view_point(const bp_view *view, bp_point pixel);
bp_ui_rect bp_view_area(const bp_view *view, bp_rect rect);
bp_point bp_view_project(const bp_view *view, int pane, bp_point position);

#endif
