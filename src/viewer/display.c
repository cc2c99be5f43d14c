#include "viewer/display.h"

#include "viewer/hud.h"
#include "viewer/menu.h"
#include "viewer/overlay.h"
#include "viewer/theme.h"

bp_status bp_display_open(bp_display *display)
{
    bp_status status = bp_renderer_create(&display->renderer);
    return status == BP_OK ? bp_painter_create(&display->painter) : status;
}

void bp_display_close(bp_display *display)
{
    bp_painter_destroy(display->painter);
    bp_renderer_destroy(display->renderer);
    bp_target_close(&display->target);
    *display = (bp_display){0};
}

static bp_status draw_pane(bp_display *display, bp_view *view, const bp_frame_data *frame, int pane)
{
    bp_rect viewport = bp_view_pane(view, pane);
    bp_status status = bp_renderer_draw(display->renderer, &display->target, viewport, &view->camera,
                                        &frame->snapshots[pane], &view->look);
    if (status != BP_OK)
        return status;
    bp_painter_begin(display->painter, view->scale);
    bp_overlay_draw_pane(display->painter, view, frame, pane);
    bp_target_clip(viewport);
    return bp_painter_finish(display->painter);
}

bp_status bp_display_draw(bp_display *display, bp_view *view, const bp_frame_data *frame)
{
    bp_status status = bp_target_resize(&display->target, view->width, view->height);
    if (status != BP_OK)
        return status;
    bp_point pointer = view->pointer_inside ? (bp_point){view->pointer.x / view->scale, view->pointer.y / view->scale}
                                            : (bp_point){NAN, NAN};
    view->widgets.count = 0;
    view->widgets.frame = frame;
    view->widgets.pointer = !bp_view_is_modal(view) ? pointer : (bp_point){NAN, NAN};
    bp_target_use(&display->target);
    bp_target_fill((bp_rect){0, 0, view->width, view->height}, BP_THEME_PANEL);
    for (int pane = 0; pane < view->pane_count && status == BP_OK; pane++)
        status = draw_pane(display, view, frame, pane);
    if (status != BP_OK)
        return status;

    bp_target_use(&display->target);
    bp_painter_begin(display->painter, view->scale);
    if (view->hud)
        bp_hud_draw(display->painter, view, frame);
    bp_overlay_draw_messages(display->painter, view, frame);
    view->widgets.pointer = pointer;
    bp_menu_draw(display->painter, view, frame);
    bp_overlay_draw_tip(display->painter, view, frame);
    return bp_painter_finish(display->painter);
}
