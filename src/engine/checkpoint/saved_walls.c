#include "engine/checkpoint/saved_walls.h"

#include "engine/checkpoint/checkpoint.h"
#include "engine/checkpoint/fields.h"
#include "engine/walls/walls.h"

#include <float.h>
#include <string.h>

enum { NAME = sizeof((bp_wall *)0)->name };

#define SETTING(member) "a wall's " #member, offsetof(bp_stored_wall, settings.member)
#define END(member) #member, offsetof(bp_line, member), BP_AS_DOUBLE, 0, 0

static const bp_saved_field wall_fields[] = {
    {SETTING(id), BP_AS_UINT32, 0, BP_NO_WALL - 1},
    {SETTING(lines), BP_AS_UINT32, 0, BP_MAX_LINES},
    {SETTING(thickness), BP_AS_DOUBLE, 0, 0},
    {SETTING(x), BP_AS_DOUBLE, 0, 0},
    {SETTING(y), BP_AS_DOUBLE, 0, 0},
    {SETTING(vx), BP_AS_DOUBLE, 0, 0},
    {SETTING(vy), BP_AS_DOUBLE, 0, 0},
    {SETTING(shake_x), BP_AS_DOUBLE, 0, 0},
    {SETTING(shake_y), BP_AS_DOUBLE, 0, 0},
    {SETTING(shake_period), BP_AS_DOUBLE, 0, 0},
    {SETTING(until), BP_AS_DOUBLE, 0, 0},
    {SETTING(restitution), BP_AS_DOUBLE, 0, 0},
    {SETTING(temperature), BP_AS_DOUBLE, 0, 0},
    {SETTING(collisions), BP_AS_UINT64, 0, 0},
    {SETTING(impulse_x), BP_AS_DOUBLE, -DBL_MAX, DBL_MAX},
    {SETTING(impulse_y), BP_AS_DOUBLE, -DBL_MAX, DBL_MAX},
    {SETTING(work), BP_AS_DOUBLE, -DBL_MAX, DBL_MAX},
    {"a wall's epoch", offsetof(bp_stored_wall, epoch), BP_AS_DOUBLE, 0, 1e300},
    {"a wall's time of shaking", offsetof(bp_stored_wall, shaken), BP_AS_DOUBLE, 0, 1e100},
    {0}};

static const bp_saved_field line_fields[] = {{END(x1)}, {END(y1)}, {END(x2)}, {END(y2)}, {0}};

size_t bp_saved_walls_size(const bp_world *world)
{
    return BP_CHECKPOINT_WORD + world->walls.walls.count * (NAME + bp_fields_size(wall_fields)) +
           world->walls.lines.count * bp_fields_size(line_fields);
}

void bp_saved_walls_pack(const bp_world *world, uint8_t *bytes)
{
    const bp_wall_set *set = &world->walls;
    bp_checkpoint_put(bytes, set->next_id, BP_CHECKPOINT_WORD);
    bytes += BP_CHECKPOINT_WORD;
    for (const bp_stored_wall *wall = set->walls.items; wall < set->walls.items + set->walls.count; wall++) {
        memcpy(bytes, wall->settings.name, NAME);
        bytes = bp_fields_pack(wall_fields, wall, bytes + NAME);
        for (size_t i = 0; i < wall->settings.lines; i++)
            bytes = bp_fields_pack(line_fields, &set->lines.items[wall->first_line + i], bytes);
    }
}

static bp_status refuse(void)
{
    return bp_error_set(BP_ERROR_FORMAT, "its list of walls is impossible");
}

// Takes the lines that follow an obstacle's fields.
static bp_status add_obstacle(bp_world *world, const bp_stored_wall *wall, const uint8_t *bytes)
{
    bp_line *lines = bp_memory_allocate(&world->memory, wall->settings.lines * sizeof *lines);
    if (!lines)
        return bp_error_set(BP_ERROR_MEMORY, "out of memory for a checkpoint's walls");
    for (size_t i = 0; i < wall->settings.lines; i++)
        (void)bp_fields_unpack(line_fields, bytes + i * bp_fields_size(line_fields),
                               &lines[i]); // the next call checks them
    world->walls.next_id = wall->settings.id;
    bp_status status = bp_world_add_wall(world, lines, wall->settings.lines, 0, NULL);
    bp_memory_free(&world->memory, lines);
    return status;
}

bp_status bp_saved_walls_unpack(bp_world **world, const uint8_t *bytes, size_t size)
{
    bp_wall_set *set = &(*world)->walls;
    size_t at = BP_CHECKPOINT_WORD;
    size_t number = 0;
    for (; at < size; number++) {
        bp_stored_wall wall = {0};
        size_t lines_at = at + NAME + bp_fields_size(wall_fields);
        if (lines_at > size)
            return refuse();
        memcpy(wall.settings.name, bytes + at, NAME);
        bp_status status = bp_fields_unpack(wall_fields, bytes + at + NAME, &wall);
        if (status != BP_OK || (status = bp_walls_check(*world, &wall.settings)) != BP_OK)
            return status;
        at = lines_at + wall.settings.lines * bp_fields_size(line_fields);
        bool side = number < BP_SIDES_OF_BOX;
        if (at > size || (side ? wall.settings.id != number || wall.settings.lines : wall.settings.id < set->next_id))
            return refuse();
        wall.first_line = set->lines.count;
        if (!side && (status = add_obstacle(*world, &wall, bytes + lines_at)) != BP_OK)
            return status;
        wall.moving = bp_walls_is_set_to_move(&wall.settings);
        set->walls.items[number] = wall;
    }
    uint64_t next_id = number < BP_SIDES_OF_BOX ? 0 : bp_checkpoint_get(bytes, BP_CHECKPOINT_WORD);
    if (next_id < set->next_id || next_id > BP_NO_WALL)
        return refuse();
    set->next_id = (uint32_t)next_id;
    return BP_OK;
}
