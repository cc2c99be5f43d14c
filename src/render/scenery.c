#include "render/scenery.h"

#include <math.h>

// Pixels, in a picture that is up to USUAL_HEIGHT high.
#define LEAST_THICKNESS 2.0
#define SIDE_THICKNESS 6.0
#define MARK_THICKNESS 3.0 // on each side of a wall that is marked
#define USUAL_HEIGHT 720.0

#define MARK_COLOUR 0xffc24d

uint32_t bp_scenery_colour(const bp_look *look, double temperature)
{
    if (temperature > 0)
        return temperature > look->temperature ? 0xff5c38 : 0x3ec5ff;
    return bp_colour_is_light(look->background) ? 0x3a4160 : 0x9aa5d4;
}

// Keeps the part of a line that is between two values of one coordinate, since floats could not place a far end.
// False if there is none.
static bool cut(double *from, double *from_other, double *to, double *to_other, double low, double high)
{
    if (fmax(*from, *to) < low || fmin(*from, *to) > high)
        return false;
    double slope = *to != *from ? (*to_other - *from_other) / (*to - *from) : 0;
    double start = fmin(fmax(*from, low), high), end = fmin(fmax(*to, low), high);
    *from_other += (start - *from) * slope;
    *to_other += (end - *to) * slope;
    *from = start;
    *to = end;
    return true;
}

static void draw_line(bp_painter *painter, bp_rect viewport, const bp_camera *camera, const bp_obstacle_line *line,
                      const bp_look *look, double least, bool as_mark)
{
    bp_point back = {line->travel.x * look->lag, line->travel.y * look->lag};
    bp_point from = bp_camera_pixel(camera, viewport, (bp_point){line->from.x - back.x, line->from.y - back.y});
    bp_point to = bp_camera_pixel(camera, viewport, (bp_point){line->to.x - back.x, line->to.y - back.y});
    double thickness = fmax(2 * line->half_thickness * camera->scale, least) + (as_mark ? 2 * MARK_THICKNESS : 0);
    if (cut(&from.x, &from.y, &to.x, &to.y, viewport.x - thickness, viewport.x + viewport.width + thickness) &&
        cut(&from.y, &from.x, &to.y, &to.x, viewport.y - thickness, viewport.y + viewport.height + thickness))
        bp_painter_line(painter, from, to, thickness,
                        as_mark ? MARK_COLOUR : bp_scenery_colour(look, line->temperature));
}

// A side is drawn astride its edge, so that it shows in a picture with no margin too.
static bp_status draw_sides(bp_painter *painter, bp_rect viewport, const bp_camera *camera, const bp_snapshot *snapshot,
                            const bp_look *look, double thickness)
{
    for (int side = BP_WALL_LEFT; side <= BP_WALL_TOP; side++) {
        bp_obstacle_line line = {
            .from = {side == BP_WALL_RIGHT ? snapshot->width : 0, side == BP_WALL_TOP ? snapshot->height : 0},
            .to = {side == BP_WALL_LEFT ? 0 : snapshot->width, side == BP_WALL_BOTTOM ? 0 : snapshot->height},
            .temperature = snapshot->obstacles.side_temperatures[side]};
        if (look->marks_wall && look->marked_wall == (uint32_t)side)
            draw_line(painter, viewport, camera, &line, look, line.temperature > 0 ? thickness : 0, true);
        if (line.temperature > 0)
            draw_line(painter, viewport, camera, &line, look, thickness, false);
    }
    bp_target_clip(viewport);
    return bp_painter_finish(painter);
}

bp_status bp_scenery_draw(bp_painter *painter, bp_rect viewport, const bp_camera *camera, const bp_snapshot *snapshot,
                          const bp_look *look)
{
    double enlarged = fmax(viewport.height / USUAL_HEIGHT, 1);
    bp_painter_begin(painter, 1);
    for (size_t index = 0; index < snapshot->obstacles.count && look->marks_wall; index++)
        if (snapshot->obstacles.lines[index].wall == look->marked_wall)
            draw_line(painter, viewport, camera, &snapshot->obstacles.lines[index], look, LEAST_THICKNESS * enlarged,
                      true);
    for (size_t index = 0; index < snapshot->obstacles.count; index++)
        draw_line(painter, viewport, camera, &snapshot->obstacles.lines[index], look, LEAST_THICKNESS * enlarged,
                  false);
    bp_target_clip(bp_camera_clip(camera, viewport, snapshot->width, snapshot->height, 0));
    bp_status status = bp_painter_finish(painter);
    return status == BP_OK ? draw_sides(painter, viewport, camera, snapshot, look, SIDE_THICKNESS * enlarged) : status;
}
