// Keeps worlds in memory, either whole (a backup) or as their settings and walls alone (a setup). See backup.h.
#include "viewer/backup.h"

#include "base/error.h"
#include "engine/checkpoint/checkpoint.h"
#include "engine/inspect.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// ---- Backups --------------------------------------------------------------------------------------------------------

bp_status bp_backup_create(const bp_start *starts, int count, bp_backup **backup)
{
    bp_backup *made = *backup = calloc(1, sizeof *made + (size_t)count * sizeof *made->checkpoints);
    if (!made)
        return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory to copy the world");
    made->references = 1;
    for (; made->count < count; made->count++) {
        struct bp_backup_checkpoint *checkpoint = &made->checkpoints[made->count];
        bp_status status = bp_checkpoint_save_bytes(starts[made->count].world, &checkpoint->bytes, &checkpoint->size);
        if (status != BP_OK) {
            bp_backup_release(made);
            *backup = NULL;
            return status;
        }
        made->size += checkpoint->size;
    }
    return BP_OK;
}

void bp_backup_retain(bp_backup *backup)
{
    if (backup)
        backup->references++;
}

void bp_backup_release(bp_backup *backup)
{
    if (!backup || --backup->references > 0)
        return;
    for (int index = 0; index < backup->count; index++)
        free(backup->checkpoints[index].bytes);
    free(backup);
}

bp_status bp_backup_load(const bp_backup *backup, int index, const bp_world *like, bp_world **world)
{
    const struct bp_backup_checkpoint *checkpoint = &backup->checkpoints[index < backup->count ? index : 0];
    bp_status status = bp_checkpoint_load_bytes(world, checkpoint->bytes, checkpoint->size);
    if (status == BP_OK)
        status = bp_world_set_threads(*world, bp_world_get_threads(like));
    if (status == BP_OK)
        status = bp_world_set_simd(*world, bp_world_get_simd(like));
    if (status == BP_OK)
        status = bp_world_set_broadphase(*world, bp_world_get_broadphase(like));
    return status == BP_OK ? bp_world_set_device(*world, bp_world_get_device(like)) : status;
}

// ---- Setups ---------------------------------------------------------------------------------------------------------

bp_status bp_backup_read_setup(bp_setup *setup, const bp_world *world)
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
        bp_backup_free_setup(setup);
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

void bp_backup_free_setup(bp_setup *setup)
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

// An iterator over a setup's walls. `lines` points at the current wall's lines.
typedef struct wall_cursor {
    bp_wall *wall, *end;
    const bp_line *lines;
} wall_cursor;

static void advance(wall_cursor *cursor)
{
    cursor->lines += cursor->wall++->lines;
}

// Compares the lines as well as the ids, because a world that has been rebuilt may reuse an id for another wall.
static bool is_same_wall(const wall_cursor *one, const wall_cursor *other)
{
    bool same = one->wall->id == other->wall->id && one->wall->lines == other->wall->lines;
    for (uint32_t index = 0; same && index < one->wall->lines; index++) {
        bp_line first = one->lines[index], second = other->lines[index];
        same = first.x1 == second.x1 && first.y1 == second.y1 && first.x2 == second.x2 && first.y2 == second.y2;
    }
    return same;
}

// Writes a wall of the setup to the world. `present` is the same wall in the world, or NULL if the wall must be added.
// An x of NaN in the setup means that the wall is not to be moved. Unless `applied` is NULL, it gets the wall as
// written.
static bp_status put_wall(bp_world *world, const wall_cursor *wanted, const bp_wall *present, bp_wall *applied)
{
    bp_wall wall = *wanted->wall;
    bp_status status = present ? BP_OK : bp_world_add_wall(world, wanted->lines, wall.lines, wall.thickness, &wall.id);
    if (isnan(wall.x)) {
        wall.x = present ? present->x : 0;
        wall.y = present ? present->y : 0;
    }
    if (applied)
        *applied = wall;
    return status == BP_OK ? bp_world_write_wall(world, &wall) : status;
}

// Walks the setup's walls and the world's together, both in order of id, and keeps, removes or adds each wall.
bp_status bp_backup_apply_setup(const bp_setup *setup, bp_world *world, bp_wall *applied)
{
    bp_setup present;
    bp_status status = bp_backup_read_setup(&present, world);
    if (status != BP_OK)
        return status;
    status = apply_settings(setup, world);
    wall_cursor wanted = {setup->walls, setup->walls + setup->wall_count, setup->lines};
    wall_cursor existing = {present.walls, present.walls + present.wall_count, present.lines};
    while (status == BP_OK && (wanted.wall < wanted.end || existing.wall < existing.end)) {
        bool has_both = wanted.wall < wanted.end && existing.wall < existing.end;
        bp_wall *result = applied ? applied + (wanted.wall - setup->walls) : NULL;
        if (has_both && is_same_wall(&wanted, &existing)) {
            status = put_wall(world, &wanted, existing.wall, result);
            advance(&wanted);
            advance(&existing);
        } else if (has_both ? existing.wall->id <= wanted.wall->id : existing.wall < existing.end) {
            status = bp_world_remove_wall(world, existing.wall->id); // the setup does not have this wall
            advance(&existing);
        } else {
            status = put_wall(world, &wanted, NULL, result);
            advance(&wanted);
        }
    }
    bp_backup_free_setup(&present);
    return status;
}
