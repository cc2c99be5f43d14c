// Finds the obstacles' line segments near a rectangle, with their periodic images, and measures distances to them.
#include "render/obstacles.h"

#include "base/error.h"
#include "base/list.h"
#include "base/maths.h"
#include "engine/inspect.h"

#include <math.h>
#include <stdlib.h>

// At most this many periodic images of one line are listed along each axis. A line has more only if its thickness, or
// its travel in one step, is far greater than the size of the box, and then the images overlap.
enum { MAX_IMAGES = 9 };

typedef struct search {
    double low[2], high[2];    // the rectangle, measured from the box's lower left corner
    double corner[2], size[2]; // the box's lower left corner, and its width and height
    bool periodic[2];
} search;

// Appends a copy of `line`, with its ends set, for each image of `ends` that may touch the rectangle. Returns false if
// memory runs out.
static bool add_images(bp_obstacles *obstacles, const search *where, bp_obstacle_line line, bp_line ends)
{
    double from[2] = {ends.x1, ends.y1}, to[2] = {ends.x2, ends.y2};
    double reach = line.half_thickness + fabs(line.travel.x) + fabs(line.travel.y);
    int images[2];
    for (int axis = 0; axis < 2; axis++) {
        // The line touches the rectangle if it is shifted by between min_shift and max_shift. `shift` is that of the
        // first image that could: a whole number of periods, or 0 along an axis that is not periodic.
        double period = where->size[axis], corner = where->corner[axis];
        double min_shift = where->low[axis] - reach - (fmax(from[axis], to[axis]) - corner);
        double max_shift = where->high[axis] + reach - (fmin(from[axis], to[axis]) - corner);
        double shift = where->periodic[axis] ? ceil(min_shift / period) * period : 0;
        if (shift < min_shift || shift > max_shift)
            return true;
        images[axis] = where->periodic[axis] ? 1 + (int)fmin((max_shift - shift) / period, MAX_IMAGES - 1) : 1;
        from[axis] += shift - corner;
        to[axis] += shift - corner;
    }
    for (int image = 0; image < images[0] * images[1]; image++) {
        int column = image % images[0], row = image / images[0];
        line.from = (bp_point){from[0] + column * where->size[0], from[1] + row * where->size[1]};
        line.to = (bp_point){to[0] + column * where->size[0], to[1] + row * where->size[1]};
        if (obstacles->count == obstacles->capacity &&
            !bp_list_grow(NULL, &obstacles->lines, &obstacles->capacity, obstacles->count, 1, sizeof line))
            return false;
        obstacles->lines[obstacles->count++] = line;
    }
    return true;
}

// Appends the images of all of an obstacle's lines. Returns false if memory runs out.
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
                    .periodic = {bp_inspect_is_periodic(world, 0), bp_inspect_is_periodic(world, 1)}};
    bp_world_get_box(world, &where.corner[0], &where.corner[1], &where.size[0], &where.size[1]);
    *obstacles = (bp_obstacles){.lines = obstacles->lines, .capacity = obstacles->capacity};
    bp_wall wall;
    for (size_t cursor = 0; bp_inspect_next_wall(world, &cursor, &wall);) {
        if (wall.id <= BP_WALL_TOP) // the box's sides have the first four ids
            obstacles->side_temperatures[wall.id] = wall.temperature;
        else if (!add_wall(obstacles, &where, world, &wall))
            return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory to draw the obstacles");
    }
    return BP_OK;
}

double bp_obstacles_distance(const bp_obstacle_line *line, bp_point position)
{
    bp_point along = {line->to.x - line->from.x, line->to.y - line->from.y};
    bp_point offset = {position.x - line->from.x, position.y - line->from.y};
    double squared = along.x * along.x + along.y * along.y;
    double fraction = squared > 0 ? bp_maths_clamp((offset.x * along.x + offset.y * along.y) / squared, 0, 1) : 0;
    return hypot(offset.x - fraction * along.x, offset.y - fraction * along.y) - line->half_thickness;
}

const bp_obstacle_line *bp_obstacles_pick(const bp_obstacles *obstacles, bp_point position, double reach)
{
    const bp_obstacle_line *nearest = NULL;
    for (size_t index = 0; index < obstacles->count; index++) {
        double distance = bp_obstacles_distance(&obstacles->lines[index], position);
        if (distance <= reach) {
            reach = distance;
            nearest = &obstacles->lines[index];
        }
    }
    return nearest;
}
