// Converts between positions in the world (y up) and pixels (y down). camera.h defines both.
#include "render/camera.h"

#include <math.h>

bp_camera bp_camera_fit(bp_rect viewport, double width, double height, double margin)
{
    double columns = fmax(1, viewport.width - 2 * margin), rows = fmax(1, viewport.height - 2 * margin);
    return (bp_camera){{width / 2, height / 2}, fmin(columns / width, rows / height)};
}

bp_point bp_camera_to_pixel(const bp_camera *camera, bp_rect viewport, bp_point position)
{
    bp_point centre = bp_rect_centre(viewport);
    return (bp_point){centre.x + (position.x - camera->centre.x) * camera->scale,
                      centre.y - (position.y - camera->centre.y) * camera->scale};
}

bp_point bp_camera_to_world(const bp_camera *camera, bp_rect viewport, bp_point pixel)
{
    bp_point centre = bp_rect_centre(viewport);
    return (bp_point){camera->centre.x + (pixel.x - centre.x) / camera->scale,
                      camera->centre.y - (pixel.y - centre.y) / camera->scale};
}

void bp_camera_pin(bp_camera *camera, bp_rect viewport, bp_point position, bp_point pixel)
{
    bp_point current = bp_camera_to_world(camera, viewport, pixel);
    camera->centre.x += position.x - current.x;
    camera->centre.y += position.y - current.y;
}

static int clamp_pixel(double pixel, int first, int length)
{
    return (int)fmin(fmax(pixel, first), first + length);
}

bp_rect bp_camera_box_rect(const bp_camera *camera, bp_rect viewport, double width, double height, int border)
{
    const double tolerance = 1e-6; // keeps rounding from adding a pixel where an edge lies on a pixel boundary
    bp_point top_left = bp_camera_to_pixel(camera, viewport, (bp_point){0, height});
    bp_point bottom_right = bp_camera_to_pixel(camera, viewport, (bp_point){width, 0});
    int left = clamp_pixel(floor(top_left.x + tolerance) - border, viewport.x, viewport.width);
    int top = clamp_pixel(floor(top_left.y + tolerance) - border, viewport.y, viewport.height);
    int right = clamp_pixel(ceil(bottom_right.x - tolerance) + border, viewport.x, viewport.width);
    int bottom = clamp_pixel(ceil(bottom_right.y - tolerance) + border, viewport.y, viewport.height);
    return (bp_rect){left, top, right - left, bottom - top};
}
