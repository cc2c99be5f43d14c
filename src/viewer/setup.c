#include "viewer/setup.h"

#include "base/error.h"
#include "engine/inspect.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bp_status bp_setup_read(bp_setup *setup, const bp_world *world)
{
    *setup = (bp_setup){.mode = bp_world_get_mode(world),
                        .separation = bp_world_get_separation(world),
                        .restitution = bp_world_get_restitution(world),
                        .wall_restitution = bp_world_get_wall_restitution(world)};
    bp_world_get_gravity(world, &setup->gravity[0], &setup->gravity[1]);
    size_t wall_count = 0, line_count = 0;
    bp_wall wall;
    for (size_t cursor = 0; bp_inspect_next_wall(world, &cursor, &wall); wall_count++)
        line_count += wall.lines;
    setup->walls = calloc(wall_count + 1, sizeof *setup->walls);
    setup->lines = calloc(line_count + 1, sizeof *setup->lines);
    if (!setup->walls || !setup->lines) {
        bp_setup_free(setup);
        return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory for a copy of the walls");
    }
    for (size_t cursor = 0; bp_inspect_next_wall(world, &cursor, &wall); setup->line_count += wall.lines) {
        setup->walls[setup->wall_count++] = wall;
        if (wall.lines > 0)
            memcpy(setup->lines + setup->line_count, bp_inspect_wall_detail(world, wall.id).lines,
                   wall.lines * sizeof(bp_line));
    }
    return BP_OK;
}

void bp_setup_free(bp_setup *setup)
{
    free(setup->walls);
    free(setup->lines);
    *setup = (bp_setup){0};
}

static bp_status apply_settings(const bp_setup *setup, bp_world *world)
{
    bp_status status = bp_world_set_mode(world, setup->mode);
    if (status == BP_OK)
        status = bp_world_set_separation(world, setup->separation);
    if (status == BP_OK)
        status = bp_world_set_restitution(world, setup->restitution);
    if (status == BP_OK)
        status = bp_world_set_wall_restitution(world, setup->wall_restitution);
    return status == BP_OK ? bp_world_set_gravity(world, setup->gravity[0], setup->gravity[1]) : status;
}

// A place in a setup's list of walls.
typedef struct wall_cursor {
    bp_wall *wall, *end;
    const bp_line *lines;
} wall_cursor;

static void advance(wall_cursor *cursor)
{
    cursor->lines += cursor->wall++->lines;
}

// A world that was built again gives out the old ids again, so an id alone does not identify a wall.
static bool are_one_wall(const wall_cursor *one, const wall_cursor *other)
{
    bool same = one->wall->id == other->wall->id && one->wall->lines == other->wall->lines;
    for (uint32_t index = 0; same && index < one->wall->lines; index++) {
        bp_line first = one->lines[index], second = other->lines[index];
        same = first.x1 == second.x1 && first.y1 == second.y1 && first.x2 == second.x2 && first.y2 == second.y2;
    }
    return same;
}

// `present` is the same wall in the world, or NULL if it has yet to be added.
static bp_status put_wall(bp_world *world, const wall_cursor *wanted, const bp_wall *present)
{
    bp_wall *wall = wanted->wall;
    bp_status status =
        present ? BP_OK : bp_world_add_wall(world, wanted->lines, wall->lines, wall->thickness, &wall->id);
    if (isnan(wall->x)) {
        wall->x = present ? present->x : 0;
        wall->y = present ? present->y : 0;
    }
    return status == BP_OK ? bp_world_write_wall(world, wall) : status;
}

bp_status bp_setup_apply(bp_setup *setup, bp_world *world)
{
    bp_setup present;
    bp_status status = bp_setup_read(&present, world);
    if (status != BP_OK)
        return status;
    status = apply_settings(setup, world);
    wall_cursor wanted = {setup->walls, setup->walls + setup->wall_count, setup->lines};
    wall_cursor old = {present.walls, present.walls + present.wall_count, present.lines};
    while (status == BP_OK && (wanted.wall < wanted.end || old.wall < old.end)) {
        bool has_both = wanted.wall < wanted.end && old.wall < old.end;
        if (has_both && are_one_wall(&wanted, &old)) {
            status = put_wall(world, &wanted, old.wall);
            advance(&wanted);
            advance(&old);
        } else if (has_both ? old.wall->id <= wanted.wall->id : old.wall < old.end) {
            status = bp_world_remove_wall(world, old.wall->id);
            advance(&old);
        } else {
            status = put_wall(world, &wanted, NULL);
            advance(&wanted);
        }
    }
    bp_setup_free(&present);
    return status;
}
