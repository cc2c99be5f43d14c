#include "viewer/building.h"

#include "base/error.h"
#include "engine/inspect.h"
#include "render/obstacles.h"

#include <math.h>
#include <stdlib.h>

#define LINE_LENGTH 3    // reaches; the sketch's last line follows the pointer until it is this long
#define DRAG_SPEED 0.125 // of the pointer's top speed: a wall hits far more balls than a held ball does
#define SNAP_SLOPE 0.05  // a straight line that is this near to level or upright becomes so

static bp_point straighten(bp_line last, bp_point to)
{
    double across = fabs(to.x - last.x1), up = fabs(to.y - last.y1);
    return (bp_point){across < SNAP_SLOPE * up ? last.x1 : to.x, up < SNAP_SLOPE * across ? last.y1 : to.y};
}

bp_status bp_building_draw(bp_world *world, bp_sketch *sketch, const bp_stroke *stroke)
{
    bp_point to = bp_tools_place_for(world, stroke->place, 0);
    bp_line last = sketch->count ? sketch->lines[sketch->count - 1] : (bp_line){to.x, to.y, to.x, to.y};
    bool grows = sketch->count == 0 ||
                 (!stroke->straight && hypot(last.x2 - last.x1, last.y2 - last.y1) > LINE_LENGTH * stroke->reach);
    if (stroke->straight)
        to = straighten(last, to);
    if (grows && sketch->count == BP_SKETCH_LINES)
        sketch->count = 0; // it goes on as another wall
    bool replaces = sketch->count > 0;
    uint32_t old = sketch->wall;
    sketch->lines[sketch->count - !grows] =
        grows ? (bp_line){last.x2, last.y2, to.x, to.y} : (bp_line){last.x1, last.y1, to.x, to.y};
    double width, height;
    bp_world_get_box(world, NULL, NULL, &width, &height);
    bp_status status = bp_world_add_wall(world, sketch->lines, sketch->count + grows,
                                         fmin(2 * stroke->reach, fmax(width, height)), &sketch->wall);
    if (status != BP_OK)
        return status;
    sketch->count += grows;
    return replaces ? bp_world_remove_wall(world, old) : BP_OK;
}

bp_status bp_building_grasp(bp_world *world, bp_wall_drag *drag, const bp_stroke *stroke)
{
    bp_building_let_go(world, drag); // it may have been erased
    *drag = (bp_wall_drag){.grasp = stroke->place, .goal = stroke->place};
    bp_status status = bp_world_read_wall(world, stroke->wall, &drag->own);
    drag->active = status == BP_OK;
    return status;
}

bp_status bp_building_lead(bp_world *world, bp_wall_drag *drag, bool at_once)
{
    if (!drag->active)
        return BP_OK;
    bp_wall wall;
    bp_status status = bp_world_read_wall(world, drag->own.id, &wall);
    drag->active = status == BP_OK;
    if (status != BP_OK)
        return status;
    bp_point goal = {drag->own.x + drag->goal.x - drag->grasp.x, drag->own.y + drag->goal.y - drag->grasp.y};
    if (at_once) {
        wall.x = goal.x;
        wall.y = goal.y;
    }
    double time = 2 * bp_world_get_dt(world); // halfway in each step, which smooths the pointer's jerks
    bp_point way = {goal.x - wall.x, goal.y - wall.y};
    bool arrived = hypot(way.x, way.y) <= bp_inspect_unit(world);
    bp_point velocity =
        arrived ? (bp_point){0, 0} : bp_tools_limit(world, (bp_point){way.x / time, way.y / time}, DRAG_SPEED);
    wall.vx = velocity.x;
    wall.vy = velocity.y;
    wall.until = INFINITY;
    status = bp_world_write_wall(world, &wall);
    return status == BP_OK && arrived && drag->released ? bp_building_let_go(world, drag) : status;
}

bp_status bp_building_let_go(bp_world *world, bp_wall_drag *drag)
{
    if (!drag->active)
        return BP_OK;
    drag->active = false;
    bp_wall wall;
    bp_status status = bp_world_read_wall(world, drag->own.id, &wall);
    wall.vx = drag->own.vx;
    wall.vy = drag->own.vy;
    wall.until = drag->own.until;
    return status == BP_OK ? bp_world_write_wall(world, &wall) : status;
}

// A wall's lines are fixed, so what is left becomes a new wall with the old one's name and ways.
static bp_status erase_lines(bp_world *world, const bp_obstacle_line *erased, size_t count)
{
    bp_wall wall;
    bp_status status = bp_world_read_wall(world, erased->wall, &wall);
    if (status != BP_OK)
        return status;
    bp_line *lines = calloc(wall.lines, sizeof *lines);
    if (!lines)
        return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory to erase a part of a wall");
    status = bp_world_read_wall_lines(world, wall.id, lines, wall.lines);
    for (size_t index = 0; index < count; index++)
        lines[erased[index].index].x1 = NAN;
    size_t kept = 0;
    for (size_t index = 0; index < wall.lines && wall.shake_x == 0 && wall.shake_y == 0; index++)
        if (!isnan(lines[index].x1))
            lines[kept++] = lines[index];
    wall.x = wall.y = 0;
    if (status == BP_OK && kept > 0 &&
        (status = bp_world_add_wall(world, lines, kept, wall.thickness, &wall.id)) == BP_OK)
        status = bp_world_write_wall(world, &wall);
    free(lines);
    return status == BP_OK ? bp_world_remove_wall(world, erased->wall) : status;
}

static bp_status erase_near(bp_world *world, bp_point place, const bp_stroke *stroke)
{
    bp_obstacles near = {0};
    bp_status status = bp_obstacles_find(&near, world, (bp_point){place.x - stroke->reach, place.y - stroke->reach},
                                         (bp_point){place.x + stroke->reach, place.y + stroke->reach});
    size_t count = 0;
    for (size_t index = 0; index < near.count; index++)
        if (bp_obstacles_gap(&near.lines[index], place) <= stroke->reach)
            near.lines[count++] = near.lines[index];
    for (size_t first = 0, last = 0; first < count && status == BP_OK; first = last) {
        while (last < count && near.lines[last].wall == near.lines[first].wall)
            last++;
        status = erase_lines(world, &near.lines[first], last - first);
    }
    free(near.lines);
    return status;
}

// At places half a reach apart along the sweep.
bp_status bp_building_erase(bp_world *world, const bp_stroke *stroke)
{
    enum { MOST_PLACES = 256 };
    int places = (int)fmin(ceil(2 * hypot(stroke->sweep.x, stroke->sweep.y) / stroke->reach), MOST_PLACES);
    bp_status status = erase_near(world, stroke->place, stroke);
    for (int back = 1; back < places && status == BP_OK; back++)
        status = erase_near(world,
                            (bp_point){stroke->place.x - stroke->sweep.x * back / places,
                                       stroke->place.y - stroke->sweep.y * back / places},
                            stroke);
    return status;
}
