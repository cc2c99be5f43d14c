// Where the box falls on the screen. Places are measured from the box's lower left corner with y up, pixels from the
// picture's top left corner with y down. Both are doubles until the camera has been subtracted, which is why nothing
// jitters however far it zooms into however large a box.
#ifndef BP_RENDER_CAMERA_H
#define BP_RENDER_CAMERA_H

#include <stdbool.h>

typedef struct bp_point {
    double x, y;
} bp_point;

// In pixels.
typedef struct bp_rect {
    int x, y, width, height;
} bp_rect;

typedef struct bp_camera {
    bp_point centre; // the place in the middle of the viewport
    double scale;    // pixels per length
} bp_camera;

// Shows the whole box, with at least `margin` pixels all round.
bp_camera bp_camera_fit(bp_rect viewport, double width, double height, double margin);

bp_point bp_camera_pixel(const bp_camera *camera, bp_rect viewport, bp_point place);
bp_point bp_camera_place(const bp_camera *camera, bp_rect viewport, bp_point pixel);

// Moves the camera so that a place falls on a pixel: all there is to panning, and to zooming about the pointer.
void bp_camera_pin(bp_camera *camera, bp_rect viewport, bp_point place, bp_point pixel);

// The pixels of the viewport that show the box, and `border` more all round. It may have no area.
bp_rect bp_camera_clip(const bp_camera *camera, bp_rect viewport, double width, double height, int border);

static inline bool bp_rect_holds(bp_rect rect, bp_point pixel)
{
    return pixel.x >= rect.x && pixel.x < rect.x + rect.width && pixel.y >= rect.y && pixel.y < rect.y + rect.height;
}

static inline bp_point bp_rect_middle(bp_rect rect)
{
    return (bp_point){rect.x + rect.width / 2.0, rect.y + rect.height / 2.0};
}

#endif
