#include "render/obstacles.h"

#include "base/error.h"
#include "base/maths.h"
#include "engine/inspect.h"

#include <math.h>
#include <stdlib.h>

typedef struct search {
    double low[2], high[2], corner[2], side[2];
    bool wraps[2];
} search;

static bool append(bp_obstacles *obstacles, bp_obstacle_line line)
{
    if (obstacles->count == obstacles->capacity) {
        size_t capacity = 2 * obstacles->capacity + 64;
        bp_obstacle_line *lines = realloc(obstacles->lines, capacity * sizeof *lines);
        if (!lines)
            return false;
        obstacles->lines = lines;
        obstacles->capacity = capacity;
    }
    obstacles->lines[obstacles->count++] = line;
    return true;
}

// Fills in the ends of `line`, for each image that may be in the rectangle.
static bool add_images(bp_obstacles *obstacles, const search *where, bp_obstacle_line line, bp_line ends)
{
    double from[2] = {ends.x1, ends.y1}, to[2] = {ends.x2, ends.y2};
    double reach = line.half_thickness + fabs(line.travel.x) + fabs(line.travel.y);
    int images[2];
    for (int axis = 0; axis < 2; axis++) {
        double side = where->side[axis], corner = where->corner[axis];
        double least = where->low[axis] - reach - (fmax(from[axis], to[axis]) - corner); // shift that brings it in
        double most = where->high[axis] + reach - (fmin(from[axis], to[axis]) - corner);
        double shift = where->wraps[axis] ? ceil(least / side) * side : 0;
        if (shift < least || shift > most)
            return true;
        // More images than this lie on top of each other: the line is far thicker or faster than the box is wide.
        images[axis] = where->wraps[axis] ? 1 + (int)fmin((most - shift) / side, 8) : 1;
        from[axis] += shift - corner;
        to[axis] += shift - corner;
    }
    for (int image = 0; image < images[0] * images[1]; image++) {
        int column = image % images[0], row = image / images[0];
        line.from = (bp_point){from[0] + column * where->side[0], from[1] + row * where->side[1]};
        line.to = (bp_point){to[0] + column * where->side[0], to[1] + row * where->side[1]};
        if (!append(obstacles, line))
            return false;
    }
    return true;
}

static bool add_wall(bp_obstacles *obstacles, const search *where, const bp_world *world, const bp_wall *wall)
{
    bp_obstacle_line line = {.half_thickness = wall->thickness / 2, .temperature = wall->temperature, .wall = wall->id};
    bp_wall_detail detail = bp_inspect_wall_detail(world, wall->id);
    line.travel = (bp_point){detail.travel[0], detail.travel[1]};
    bp_line *ends = calloc(wall->lines, sizeof *ends);
    bool added = ends && bp_world_read_wall_lines(world, wall->id, ends, wall->lines) == BP_OK;
    for (; added && line.index < wall->lines; line.index++)
        added = add_images(obstacles, where, line, ends[line.index]);
    free(ends);
    return added;
}

bp_status bp_obstacles_find(bp_obstacles *obstacles, const bp_world *world, bp_point low, bp_point high)
{
    search where = {{low.x, low.y},
                    {high.x, high.y},
                    .wraps = {bp_inspect_is_periodic(world, 0), bp_inspect_is_periodic(world, 1)}};
    bp_world_get_box(world, &where.corner[0], &where.corner[1], &where.side[0], &where.side[1]);
    *obstacles = (bp_obstacles){.lines = obstacles->lines, .capacity = obstacles->capacity};
    bp_wall wall;
    for (size_t cursor = 0; bp_inspect_next_wall(world, &cursor, &wall);) {
        if (wall.id <= BP_WALL_TOP)
            obstacles->side_temperatures[wall.id] = wall.temperature;
        else if (!add_wall(obstacles, &where, world, &wall))
            return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory to draw the obstacles");
    }
    return BP_OK;
}

double bp_obstacles_gap(const bp_obstacle_line *line, bp_point place)
{
    bp_point along = {line->to.x - line->from.x, line->to.y - line->from.y};
    bp_point offset = {place.x - line->from.x, place.y - line->from.y};
    double squared = along.x * along.x + along.y * along.y;
    double share = squared > 0 ? bp_maths_clamp((offset.x * along.x + offset.y * along.y) / squared, 0, 1) : 0;
    return hypot(offset.x - share * along.x, offset.y - share * along.y) - line->half_thickness;
}

const bp_obstacle_line *bp_obstacles_pick(const bp_obstacles *obstacles, bp_point place, double reach)
{
    const bp_obstacle_line *nearest = NULL;
    for (size_t index = 0; index < obstacles->count; index++) {
        double gap = bp_obstacles_gap(&obstacles->lines[index], place);
        if (gap <= reach) {
            reach = gap;
            nearest = &obstacles->lines[index];
        }
    }
    return nearest;
}
