#include "render/camera.h"

#include <math.h>

bp_camera bp_camera_fit(bp_rect viewport, double width, double height, double margin)
{
    double across = fmax(1, viewport.width - 2 * margin), down = fmax(1, viewport.height - 2 * margin);
    return (bp_camera){{width / 2, height / 2}, fmin(across / width, down / height)};
}

bp_point bp_camera_pixel(const bp_camera *camera, bp_rect viewport, bp_point place)
{
    bp_point middle = bp_rect_middle(viewport);
    return (bp_point){middle.x + (place.x - camera->centre.x) * camera->scale,
                      middle.y - (place.y - camera->centre.y) * camera->scale};
}

bp_point bp_camera_place(const bp_camera *camera, bp_rect viewport, bp_point pixel)
{
    bp_point middle = bp_rect_middle(viewport);
    return (bp_point){camera->centre.x + (pixel.x - middle.x) / camera->scale,
                      camera->centre.y - (pixel.y - middle.y) / camera->scale};
}

void bp_camera_pin(bp_camera *camera, bp_rect viewport, bp_point place, bp_point pixel)
{
    bp_point now = bp_camera_place(camera, viewport, pixel);
    camera->centre.x += place.x - now.x;
    camera->centre.y += place.y - now.y;
}

static int within(double pixel, int first, int length)
{
    return (int)fmin(fmax(pixel, first), first + length);
}

bp_rect bp_camera_clip(const bp_camera *camera, bp_rect viewport, double width, double height, int border)
{
    const double slack = 1e-6; // so that an edge which lies on a pixel's boundary does not claim the next pixel
    bp_point first = bp_camera_pixel(camera, viewport, (bp_point){0, height});
    bp_point last = bp_camera_pixel(camera, viewport, (bp_point){width, 0});
    int left = within(floor(first.x + slack) - border, viewport.x, viewport.width);
    int top = within(floor(first.y + slack) - border, viewport.y, viewport.height);
    int right = within(ceil(last.x - slack) + border, viewport.x, viewport.width);
    int bottom = within(ceil(last.y - slack) + border, viewport.y, viewport.height);
    return (bp_rect){left, top, right - left, bottom - top};
}
