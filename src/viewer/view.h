// All that decides how a moment is shown, and where each part of the picture lies. It is plain data: input changes it,
// and the display draws it.
//
//     +---------+-----------+-----------+
//     | sidebar |  pane 0   |  pane 1   |     Pane 1 and the cards are there only when two modes are compared.
//     |         +-----------+-----------+     The panes share one camera.
//     |         |  card 0   |  card 1   |
//     +---------+-----------+-----------+
#ifndef BP_VIEWER_VIEW_H
#define BP_VIEWER_VIEW_H

#include "render/painter.h"
#include "render/renderer.h"
#include "viewer/settings.h"
#include "viewer/stage.h"

// In points.
enum { BP_SIDEBAR_WIDTH = 272, BP_SIDEBAR_MARGIN = 22, BP_CARD_HEIGHT = 196, BP_BRUSH_RADIUS = 56 };

typedef enum bp_tool { BP_TOOL_LOOK, BP_TOOL_GRAB, BP_TOOL_SPAWN, BP_TOOL_STIR, BP_TOOL_PUSH, BP_TOOL_COUNT } bp_tool;

typedef struct bp_view {
    const char *title;
    double box_width, box_height;
    int pane_count;

    bool hud, grid, help;
    bool fitted; // the camera follows the size of the picture, until it is moved
    int width, height;
    double scale; // pixels per point
    bp_camera camera;
    bp_look look;

    bool live; // in a window. The rest is used only there.
    bool paused, spawns_on_hover, pointer_inside;
    bp_tool tool;
    bp_point pointer;
    double pace, frames_per_second;
    uint64_t inspected; // a ball's id, or BP_NO_BALL
    char notice[BP_NOTICE_SIZE];
    double notice_opacity;
} bp_view;

// A view of a stage, given its first moment.
void bp_view_start(bp_view *view, const bp_stage *stage, const bp_moment *moment, const bp_view_settings *settings);

// The HUD is drawn at `scale`, or as near to it as there is room for.
void bp_view_resize(bp_view *view, int width, int height, double scale);

void bp_view_show_hud(bp_view *view, bool hud);

// Fit the camera to the box, or to the part of it that has balls.
void bp_view_fit(bp_view *view);
void bp_view_fit_balls(bp_view *view, const bp_snapshot *snapshot);

// These stop short of losing the box from sight, and of a zoom at which nothing more can be seen.
void bp_view_zoom(bp_view *view, const bp_moment *moment, int pane, bp_point pixel, double factor);
void bp_view_pan(bp_view *view, double right, double down);

bp_rect bp_view_pane(const bp_view *view, int pane);

// The pane under a pixel, or -1.
int bp_view_pane_at(const bp_view *view, bp_point pixel);

// These are in points.
bp_area bp_view_points(const bp_view *view, bp_rect rect);
bp_area bp_view_tool_button(const bp_view *view, bp_tool tool);

#endif
