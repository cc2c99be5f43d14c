// Creates and destroys worlds. Creating one checks its box, and chooses the fixed-point unit of positions (see
// state/box.h).
#include "engine/cpu/cpu.h"
#include "engine/gpu/gpu.h"
#include "engine/ranks/ranks.h"
#include "engine/reference.h"
#include "engine/state/boundary.h"
#include "engine/walls/walls.h"

#include <stdlib.h>

#define TEXT(value) #value
#define VERSION_TEXT(major, minor, patch) TEXT(major) "." TEXT(minor) "." TEXT(patch)

const char *bp_version(void)
{
    return VERSION_TEXT(BP_VERSION_MAJOR, BP_VERSION_MINOR, BP_VERSION_PATCH);
}

static bp_status check_box(double x, double y, double width, double height, bp_boundary boundary)
{
    if ((unsigned)boundary > BP_BOUNDARY_PERIODIC_Y)
        return bp_error_set(BP_ERROR_ARGUMENT, "boundary %d is not a bp_boundary", (int)boundary);
    if (!isfinite(x) || !isfinite(y))
        return bp_error_set(BP_ERROR_ARGUMENT, "the box's corner (%g, %g) must be finite", x, y);
    if (!(isfinite(width) && isfinite(height) && width > 0 && height > 0))
        return bp_error_set(BP_ERROR_ARGUMENT, "the box's width %g and height %g must be finite and positive", width,
                            height);
    double shorter = fmin(width, height);
    double longer = fmax(width, height);
    if (shorter < BP_MIN_SIDE || longer > BP_MAX_SIDE)
        return bp_error_set(BP_ERROR_LIMIT, "a box %g by %g is outside the limits: its sides lie between %g and %g",
                            width, height, BP_MIN_SIDE, BP_MAX_SIDE);
    if (longer > shorter * BP_MAX_BOX_RADII / 2)
        return bp_error_set(BP_ERROR_LIMIT,
                            "a box %g by %g is too thin: one side may be at most %.0f (2^20) times the other", width,
                            height, BP_MAX_BOX_RADII / 2);
    if (fmax(fabs(x), fabs(y)) > shorter * 0x1p40)
        return bp_error_set(BP_ERROR_LIMIT,
                            "a box %g by %g is too far out at (%g, %g) for doubles to tell its places apart: the limit "
                            "is 2^40 times its shorter side",
                            width, height, x, y);
    return BP_OK;
}

static bp_box make_box(double x, double y, double width, double height, bp_boundary boundary)
{
    bp_box box = {.corner = {x, y}, .side = {width, height}, .scale = 1};
    double longer = fmax(width, height);
    while (longer * box.scale <= 0x1p29)
        box.scale *= 2;
    while (longer * box.scale > 0x1p30)
        box.scale /= 2;
    box.unit = 1 / box.scale;
    for (int axis = 0; axis < 2; axis++) {
        box.size[axis] = (int32_t)lrint(box.side[axis] * box.scale);
        box.period[axis] = bp_boundary_is_periodic(boundary, axis) ? box.size[axis] : 0;
    }
    return box;
}

bp_status bp_world_create(bp_world **world, double x, double y, double width, double height, bp_boundary boundary)
{
    if (!world)
        return bp_error_set(BP_ERROR_ARGUMENT, "the place for the world is NULL");
    *world = NULL;
    bp_status status = check_box(x, y, width, height, boundary);
    if (status != BP_OK)
        return status;
    bp_world *created = calloc(1, sizeof *created);
    if (!created)
        return bp_error_set(BP_ERROR_MEMORY, "out of memory while making a world");
    created->box = make_box(x, y, width, height, boundary);
    created->physics = (bp_physics){.restitution = 1, .wall_restitution = 1, .dt = 0.05, .seed = 1};
    created->history.next_id = 1;
    created->tally.memory = &created->memory;
    created->backend = created->host = &bp_cpu_backend;
    if (!bp_store_create(&created->store, &created->memory) || !bp_cpu_create(created) || !bp_walls_create(created)) {
        bp_world_destroy(created);
        return bp_error_set(BP_ERROR_MEMORY, "out of memory while making a world");
    }
    *world = created;
    return BP_OK;
}

void bp_world_destroy(bp_world *world)
{
    if (!world)
        return;
    bp_reference_destroy(world);
    bp_cpu_destroy(world);
    bp_gpu_destroy(world->gpu);
    bp_ranks_destroy(world);
    bp_walls_destroy(world);
    bp_memory_free(&world->memory, world->look_ahead.bodies.items);
    bp_memory_free(&world->memory, world->look_ahead.keys.items);
    bp_tally_destroy(&world->tally);
    bp_id_index_destroy(&world->index, &world->memory);
    bp_store_destroy(&world->store);
    bp_memory_free(&world->memory, world->collision_walls.items);
    bp_memory_free(&world->memory, world->bookmark.items);
    bp_memory_free(&world->memory, world->collisions.items);
    bp_memory_free(&world->memory, world->overlaps.items);
    bp_memory_free(&world->memory, world->event_order.items);
    free(world);
}

void bp_world_get_box(const bp_world *world, double *x, double *y, double *width, double *height)
{
    double *outputs[] = {x, y, width, height};
    for (int i = 0; i < 4; i++)
        if (outputs[i])
            *outputs[i] = !world ? NAN : i < 2 ? world->box.corner[i] : world->box.side[i - 2];
}

bp_boundary bp_world_get_boundary(const bp_world *world)
{
    return world ? bp_boundary_of(world->box.period[0], world->box.period[1]) : BP_BOUNDARY_WALLS;
}
