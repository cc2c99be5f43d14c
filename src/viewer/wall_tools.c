// Implements the tools that draw, drag, erase and edit walls. tools.h defines a stroke, a sketch and the speed limit.
// The library cannot change a wall's lines, so drawing and erasing add a new wall and remove the old one.
#include "viewer/tools.h"

#include "base/error.h"
#include "engine/inspect.h"
#include "render/obstacles.h"

#include <math.h>
#include <stdlib.h>

#define LINE_LENGTH 3    // in brush radii: a sketch's last line follows the pointer until it is this long
#define DRAG_SPEED 0.125 // a fraction of the speed limit; it is low because a wall hits many balls at once
#define SNAP_SLOPE 0.05  // a straight line within this slope (3 degrees) of an axis snaps to it

// Returns the end point `to` of a line, moved so that a nearly horizontal or vertical line becomes exactly so.
static bp_point snap_to_axis(bp_line last, bp_point to)
{
    double across = fabs(to.x - last.x1), up = fabs(to.y - last.y1);
    return (bp_point){across < SNAP_SLOPE * up ? last.x1 : to.x, up < SNAP_SLOPE * across ? last.y1 : to.y};
}

bp_status bp_wall_tools_draw(bp_world *world, bp_sketch *sketch, const bp_stroke *stroke)
{
    bp_point to = bp_tools_clamp_to_box(world, stroke->position, 0);
    bp_line last = sketch->count ? sketch->lines[sketch->count - 1] : (bp_line){to.x, to.y, to.x, to.y};
    bool appends = sketch->count == 0 ||
                   (!stroke->straight && hypot(last.x2 - last.x1, last.y2 - last.y1) > LINE_LENGTH * stroke->radius);
    if (stroke->straight)
        to = snap_to_axis(last, to);
    if (appends && sketch->count == BP_SKETCH_LINES)
        sketch->count = 0; // the drawing continues as another wall
    bool replaces = sketch->count > 0;
    uint32_t old = sketch->wall;
    // Either append a line, or move the end of the last one.
    sketch->lines[sketch->count - !appends] =
        appends ? (bp_line){last.x2, last.y2, to.x, to.y} : (bp_line){last.x1, last.y1, to.x, to.y};
    double width, height;
    bp_world_get_box(world, NULL, NULL, &width, &height);
    bp_status status = bp_world_add_wall(world, sketch->lines, sketch->count + appends,
                                         fmin(2 * stroke->radius, fmax(width, height)), &sketch->wall);
    if (status != BP_OK)
        return status;
    sketch->count += appends;
    return replaces ? bp_world_remove_wall(world, old) : BP_OK;
}

bp_status bp_wall_tools_grab(bp_world *world, bp_wall_drag *drag, const bp_stroke *stroke)
{
    bp_wall_tools_release(world, drag); // it does not matter if this fails because the previous wall is gone
    *drag = (bp_wall_drag){.anchor = stroke->position, .goal = stroke->position};
    bp_status status = bp_world_read_wall(world, stroke->wall, &drag->original);
    drag->active = status == BP_OK;
    return status;
}

bp_status bp_wall_tools_drag(bp_world *world, bp_wall_drag *drag, bool at_once)
{
    if (!drag->active)
        return BP_OK;
    bp_wall wall;
    bp_status status = bp_world_read_wall(world, drag->original.id, &wall);
    drag->active = status == BP_OK;
    if (status != BP_OK)
        return status;
    bp_point goal = {drag->original.x + drag->goal.x - drag->anchor.x,
                     drag->original.y + drag->goal.y - drag->anchor.y};
    if (at_once) {
        wall.x = goal.x;
        wall.y = goal.y;
    }
    double time = 2 * bp_world_get_dt(world); // going halfway in each step smooths the pointer's jerks
    bp_point remaining = {goal.x - wall.x, goal.y - wall.y};
    bool arrived = hypot(remaining.x, remaining.y) <= bp_inspect_unit(world);
    bp_point velocity =
        arrived ? (bp_point){0, 0}
                : bp_tools_limit_speed(world, (bp_point){remaining.x / time, remaining.y / time}, DRAG_SPEED);
    wall.vx = velocity.x;
    wall.vy = velocity.y;
    wall.until = INFINITY;
    status = bp_world_write_wall(world, &wall);
    return status == BP_OK && arrived && drag->released ? bp_wall_tools_release(world, drag) : status;
}

bp_status bp_wall_tools_release(bp_world *world, bp_wall_drag *drag)
{
    if (!drag->active)
        return BP_OK;
    drag->active = false;
    bp_wall wall;
    bp_status status = bp_world_read_wall(world, drag->original.id, &wall);
    wall.vx = drag->original.vx;
    wall.vy = drag->original.vy;
    wall.until = drag->original.until;
    return status == BP_OK ? bp_world_write_wall(world, &wall) : status;
}

// Removes `count` lines, all of one wall. The remaining lines become a new wall with the old one's name and properties.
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
        lines[erased[index].index].x1 = NAN; // flags the line as erased
    // A wall that shakes keeps none of its lines.
    size_t kept = 0;
    for (size_t index = 0; index < wall.lines && wall.shake_x == 0 && wall.shake_y == 0; index++)
        if (!isnan(lines[index].x1))
            lines[kept++] = lines[index];
    wall.x = wall.y = 0; // the lines were read with the wall's offset already added
    if (status == BP_OK && kept > 0 &&
        (status = bp_world_add_wall(world, lines, kept, wall.thickness, &wall.id)) == BP_OK)
        status = bp_world_write_wall(world, &wall);
    free(lines);
    return status == BP_OK ? bp_world_remove_wall(world, erased->wall) : status;
}

// Removes the lines that the brush touches at one position.
static bp_status erase_at(bp_world *world, bp_point position, const bp_stroke *stroke)
{
    bp_obstacles near = {0};
    bp_status status =
        bp_obstacles_find(&near, world, (bp_point){position.x - stroke->radius, position.y - stroke->radius},
                          (bp_point){position.x + stroke->radius, position.y + stroke->radius});
    size_t count = 0;
    for (size_t index = 0; index < near.count; index++)
        if (bp_obstacles_distance(&near.lines[index], position) <= stroke->radius)
            near.lines[count++] = near.lines[index];
    // The lines of one wall are adjacent in the list, and are erased together.
    for (size_t first = 0, last = 0; first < count && status == BP_OK; first = last) {
        while (last < count && near.lines[last].wall == near.lines[first].wall)
            last++;
        status = erase_lines(world, &near.lines[first], last - first);
    }
    free(near.lines);
    return status;
}

// Erases at points half a radius apart along the brush's path.
bp_status bp_wall_tools_erase(bp_world *world, const bp_stroke *stroke)
{
    enum { MAX_POINTS = 256 };
    int points = (int)fmin(ceil(2 * hypot(stroke->travel.x, stroke->travel.y) / stroke->radius), MAX_POINTS);
    bp_status status = erase_at(world, stroke->position, stroke);
    for (int back = 1; back < points && status == BP_OK; back++)
        status = erase_at(world,
                          (bp_point){stroke->position.x - stroke->travel.x * back / points,
                                     stroke->position.y - stroke->travel.y * back / points},
                          stroke);
    return status;
}

bp_status bp_wall_tools_set_property(bp_world *world, uint32_t id, bp_property property, double value,
                                     double default_period)
{
    bp_wall wall;
    bp_status status = bp_world_read_wall(world, id, &wall);
    if (status != BP_OK)
        return status;
    double *const members[] = {&wall.vx,           &wall.vy,          &wall.shake_x,    &wall.shake_y,
                               &wall.shake_period, &wall.restitution, &wall.temperature};
    *members[property - BP_PROPERTY_WALL_VX] = value; // `members` is in the order of bp_property
    if ((property == BP_PROPERTY_SHAKE_X || property == BP_PROPERTY_SHAKE_Y) && wall.shake_period == 0)
        wall.shake_period = default_period;
    // A wall stops moving at the time `until`. If that has passed, a new velocity or shake must lift the time limit.
    if (property < BP_PROPERTY_WALL_RESTITUTION && wall.until <= bp_world_measure(world, BP_QUANTITY_TIME))
        wall.until = INFINITY;
    return bp_world_write_wall(world, &wall);
}
