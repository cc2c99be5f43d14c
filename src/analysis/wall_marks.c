#include "analysis/wall_marks.h"

#include "engine/inspect.h"

size_t bp_wall_marks_take(const bp_world *world, bp_wall_mark *marks, size_t capacity)
{
    size_t count = 0;
    bp_wall wall;
    for (size_t cursor = 0; bp_inspect_next_wall(world, &cursor, &wall);)
        if (*wall.name && count++ < capacity)
            marks[count - 1] = (bp_wall_mark){wall.id, wall.collisions, {wall.impulse_x, wall.impulse_y}, wall.work};
    return count;
}

bp_wall bp_wall_marks_since(const bp_world *world, const bp_wall_mark *mark)
{
    bp_wall wall = {0};
    bp_world_read_wall(world, (uint32_t)mark->id, &wall);
    wall.collisions -= mark->collisions;
    wall.impulse_x -= mark->impulse[0];
    wall.impulse_y -= mark->impulse[1];
    wall.work -= mark->work;
    return wall;
}

bp_value bp_wall_marks_value(const bp_wall *wall, size_t column)
{
    const bp_value values[BP_WALL_FIGURES] = {{BP_FIGURE_COLLISIONS, .number = (double)wall->collisions},
                                              {BP_FIGURE_IMPULSE_X, .number = wall->impulse_x},
                                              {BP_FIGURE_IMPULSE_Y, .number = wall->impulse_y},
                                              {BP_FIGURE_WORK, .number = wall->work}};
    return values[column];
}
