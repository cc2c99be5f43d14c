// The camera maps between the world and the screen. Throughout src/render, a position is in the world's units of
// length, measured from the box's lower left corner with y up. A pixel coordinate is measured from the image's top left
// corner with y down. The viewport is the rectangle of pixels that one camera draws into.
//
// Coordinates stay doubles until the camera's centre has been subtracted, so the image does not jitter when the camera
// zooms far into a large box.
#ifndef BP_RENDER_CAMERA_H
#define BP_RENDER_CAMERA_H

#include <stdbool.h>

typedef struct bp_point {
    double x, y;
} bp_point;

// A rectangle of whole pixels. x and y are its top left corner.
typedef struct bp_rect {
    int x, y, width, height;
} bp_rect;

typedef struct bp_camera {
    bp_point centre; // the position that appears at the centre of the viewport
    double scale;    // pixels per unit of length
} bp_camera;

// Returns a camera that shows the whole of a box of this size, with at least `margin` pixels on every side.
bp_camera bp_camera_fit(bp_rect viewport, double width, double height, double margin);

bp_point bp_camera_to_pixel(const bp_camera *camera, bp_rect viewport, bp_point position);
bp_point bp_camera_to_world(const bp_camera *camera, bp_rect viewport, bp_point pixel);

// Moves the camera so that `position` appears at `pixel`. Panning and zooming about the pointer both use this.
void bp_camera_pin(bp_camera *camera, bp_rect viewport, bp_point position, bp_point pixel);

// Returns the pixels that the world's box covers, given its size. They are widened by `border` pixels on every side,
// and then clipped to the viewport. The result is empty if the box is out of view.
bp_rect bp_camera_box_rect(const bp_camera *camera, bp_rect viewport, double width, double height, int border);

static inline bool bp_rect_contains(bp_rect rect, bp_point pixel)
{
    return pixel.x >= rect.x && pixel.x < rect.x + rect.width && pixel.y >= rect.y && pixel.y < rect.y + rect.height;
}

static inline bp_point bp_rect_centre(bp_rect rect)
{
    return (bp_point){rect.x + rect.width / 2.0, rect.y + rect.height / 2.0};
}

#endif
