// All that decides how a frame is shown, and where each part of the picture lies. It is plain data: input changes it,
// and the display draws it.
//
//     +---------+-----------------------+
//     | sidebar |        toolbar        |     The toolbar is there only in a window.
//     |         +-----------+-----------+
//     |         |  pane 0   |  pane 1   |     Pane 1 is there only when two modes are compared. The panes share one
//     |         +-----------+-----------+     camera, and each then has a card in place of the strip.
//     | legend  |         strip         |
//     +---------+-----------------------+
#ifndef BP_VIEWER_VIEW_H
#define BP_VIEWER_VIEW_H

#include "render/painter.h"
#include "render/renderer.h"
#include "viewer/settings.h"
#include "viewer/typing.h"
#include "viewer/widgets.h"
#include "viewer/worlds.h"

// In points.
enum {
    BP_SIDEBAR_WIDTH = 272,
    BP_SIDEBAR_MARGIN = 22,
    BP_TOOLBAR_HEIGHT = 82,
    BP_STRIP_HEIGHT = 100,
    BP_CARD_HEIGHT = 212,
    BP_LEGEND_HEIGHT = 72
};

typedef enum bp_tool {
    BP_TOOL_LOOK,
    BP_TOOL_GRAB,
    BP_TOOL_SPAWN,
    BP_TOOL_STIR,
    BP_TOOL_PUSH,
    BP_TOOL_WALL,
    BP_TOOL_ERASE,
    BP_TOOL_MEASURE,
    BP_TOOL_COUNT
} bp_tool;

typedef enum bp_menu { BP_MENU_NONE, BP_MENU_SCENES, BP_MENU_BALLS, BP_MENU_COLOURS } bp_menu;

typedef struct bp_view {
    bp_scene_info info;
    double box_width, box_height;
    int pane_count;

    bool hud, grid, help;
    bool fitted; // the camera follows the size of the picture, until it is moved
    int width, height;
    double scale; // pixels per point
    bp_camera camera;
    int shade; // a bp_shade, or negative for what suits the scene
    bp_look look;
    uint64_t inspected; // a ball's id, or BP_NO_BALL

    bool live; // in a window. The rest is used only there.
    bool paused, following, pointer_inside;
    bool tip_shown;          // of the control under the pointer
    uint32_t inspected_wall; // or BP_NO_WALL
    double arrow_speed; // while the inspected ball's arrow is dragged: bp_inspector_arrow_speed as it was; otherwise 0
    bool outlining;     // a region is being dragged out between these two places
    bp_point outline[2];
    bp_typing typing;
    bp_tool tool;
    bp_menu menu;
    bp_widgets widgets;
    bp_point pointer;
    double brush; // its radius, in points
    double pace, frames_per_second;
    char notice[BP_NOTICE_SIZE];
    double notice_opacity;
} bp_view;

// A view of the worlds, given their first frame. It hands the worlds any scale that the settings fix.
void bp_view_start(bp_view *view, bp_worlds *worlds, const bp_frame_data *frame, const bp_view_settings *settings,
                   bool live);

// Call it with each frame before that is drawn. It takes up another scene, with any pace and colour that were saved
// with it, and keeps up with a ball that is followed. Balls are shown as they were `lag` of a step ago.
void bp_view_follow(bp_view *view, const bp_frame_data *frame, double lag);

// What the next frame should show.
bp_frame_request bp_view_request(const bp_view *view);

// Where the inspected ball is drawn in a pane, if it is there.
bool bp_view_find_inspected(const bp_view *view, const bp_frame_data *frame, int pane, bp_point *place);

// A scene's name without its folder.
const char *bp_view_title(const char *scene);

// Whether it is news that the engine cannot keep the pace.
bool bp_view_minds_slowdown(const bp_view *view);

bool bp_view_has_brush(const bp_view *view);

// Whether a menu or the dialog has the pointer to itself.
bool bp_view_is_modal(const bp_view *view);

// The radius of what the tool touches, in points: a wall is drawn far finer than the brush.
double bp_view_reach(const bp_view *view);

// A colour that shows on the box's background.
uint32_t bp_view_ink(const bp_view *view, double opacity);

// The HUD is drawn at `scale`, or as near to it as there is room for, and larger in a window that is far larger.
void bp_view_resize(bp_view *view, int width, int height, double scale);

void bp_view_show_hud(bp_view *view, bool hud);

// Fit the camera to the box, or to the part of it that has balls.
void bp_view_fit(bp_view *view);
void bp_view_fit_balls(bp_view *view, const bp_snapshot *snapshot);

// These stop short of losing the box from sight, and of a zoom at which nothing more can be seen.
void bp_view_zoom(bp_view *view, const bp_frame_data *frame, int pane, bp_point pixel, double factor);
void bp_view_pan(bp_view *view, double right, double down);

bp_rect bp_view_pane(const bp_view *view, int pane);

// The pane under a pixel, or -1.
int bp_view_pane_at(const bp_view *view, bp_point pixel);

// These two give points.
bp_point bp_view_point(const bp_view *view, bp_rect viewport, bp_point place);
bp_area bp_view_points(const bp_view *view, bp_rect rect);

#endif
