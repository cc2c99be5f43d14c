// Draws a whole picture, the balls and the HUD (the panels and controls), into an off-screen framebuffer. A window then
// shows that framebuffer, and `ballpit render` saves it. The display needs a current OpenGL context from open to close.
//
// The rest of this header declares the parts of the picture, whose layout view.h shows. These functions draw in points.
// When the view is in a window, they also add their widgets to view->gui.
#ifndef BP_VIEWER_DISPLAY_H
#define BP_VIEWER_DISPLAY_H

#include "viewer/view.h"

// Start with {0}; the display may then be closed whether or not it was opened.
typedef struct bp_display {
    bp_framebuffer target;
    bp_renderer *renderer;
    bp_draw_list *list;
} bp_display;

// Errors: IO, MEMORY.
bp_status bp_display_open(bp_display *display);
void bp_display_close(bp_display *display);

// Draws a frame into display->target, and rebuilds the view's list of widgets. Errors: LIMIT, MEMORY.
bp_status bp_display_draw(bp_display *display, bp_view *view, const bp_frame_data *frame);

// ---- panels.c -------------------------------------------------------------------------------------------------------

// Draws the sidebar, the toolbar and the panels under the panes.
void bp_panels_draw(bp_draw_list *list, bp_view *view, const bp_frame_data *frame);

// These return the name and the colour by which the legend shows a type of ball.
bp_label bp_panels_type_name(const bp_scene_info *info, uint32_t type);
uint32_t bp_panels_type_colour(const bp_snapshot *snapshot, uint32_t type);

// ---- charts.c -------------------------------------------------------------------------------------------------------

// Fills a rectangle with the chart that suits a pane's balls as they are now: a table if they are few, the count in
// each bin if the scene has bins (as a Galton board does), or else the histogram of speeds.
void bp_charts_draw_summary(bp_draw_list *list, bp_ui_rect box, const bp_frame_data *frame, int pane);

// Fills a rectangle with plots over time. They show the first world's measured regions if it has any, and otherwise the
// quantities that suit its bp_world_kind.
void bp_charts_draw_plots(bp_draw_list *list, bp_ui_rect box, const bp_frame_data *frame);

// ---- overlay.c ------------------------------------------------------------------------------------------------------

// Draws what lies over the balls of a pane, including the inspector. The caller clips it to the pane.
void bp_overlay_draw(bp_draw_list *list, bp_view *view, const bp_frame_data *frame, int pane);

// Returns whether the broadphase's cells are large enough on screen to be drawn.
bool bp_overlay_can_show_cells(const bp_view *view, const bp_snapshot *snapshot);

// These return the letter and the colour that identify a region, on its card and in the plots.
const char *bp_overlay_region_letter(size_t index);
uint32_t bp_overlay_region_colour(size_t index);

// ---- inspector.c ----------------------------------------------------------------------------------------------------

// Draws the inspected ball's trail, marker and card, or the inspected wall's card, if the pane has either.
void bp_inspector_draw(bp_draw_list *list, bp_view *view, const bp_frame_data *frame, int pane);

// Formats a property of the inspected ball or wall as its card shows it.
bp_label bp_inspector_format(const bp_frame_data *frame, int pane, bp_property property);

// Returns the property that Tab moves to: the next on the card or, after the last, the first.
bp_property bp_inspector_next_property(const bp_frame_data *frame, bp_property property);

// Returns the scale of the velocity arrow: the speed that an arrow of the standard length stands for.
double bp_inspector_arrow_speed(const bp_view *view, const bp_frame_data *frame, int pane);

// Gives the velocity whose arrow would end at `tip`, in points. Returns false if the pane has no inspected ball.
bool bp_inspector_read_arrow(const bp_view *view, const bp_frame_data *frame, int pane, bp_point tip,
                             bp_point *velocity);

#endif
