#include "render/snapshot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LAYERED = 10000 }; // among more balls than this, nobody sees which is on top

typedef struct layer {
    uint64_t id;
    size_t slot;
} layer;

static uint64_t id_at(const bp_column *columns, size_t slot)
{
    return (uint64_t)bp_column_get(&columns[BP_FIELD_ID_HIGH], slot).bits << 32 |
           bp_column_get(&columns[BP_FIELD_ID_LOW], slot).bits;
}

// Makes room, and keeps nothing. The spare eighth lets balls be spawned without an allocation for each.
static void *make_room(void *block, size_t *capacity, size_t count, size_t size)
{
    if (block && count <= *capacity)
        return block;
    free(block);
    *capacity = count + count / 8 + 1;
    return malloc(*capacity * size);
}

static bool copy_columns(bp_snapshot *snapshot, const bp_column *columns, size_t count)
{
    for (int field = 0; field < BP_FIELD_COUNT && count > 0; field++) {
        bp_column *copy = &snapshot->columns[field];
        size_t words = columns[field].mask ? count : 1;
        copy->values = make_room(copy->values, &snapshot->capacities[field], words, sizeof(bp_word));
        if (!copy->values)
            return false;
        copy->mask = columns[field].mask;
        memcpy(copy->values, columns[field].values, words * sizeof(bp_word));
    }
    return true;
}

static int by_id(const void *one, const void *other)
{
    return ((const layer *)one)->id < ((const layer *)other)->id ? -1 : 1;
}

// Balls that pass through each other lie oldest first, or they would change layers whenever one was removed.
static bool layer_by_age(bp_snapshot *snapshot, const bp_column *columns, size_t count)
{
    layer *layers = malloc(count * sizeof *layers);
    if (!layers)
        return false;
    for (size_t slot = 0; slot < count; slot++)
        layers[slot] = (layer){id_at(columns, slot), slot};
    qsort(layers, count, sizeof *layers, by_id);
    for (int field = 0; field < BP_FIELD_COUNT; field++)
        for (size_t slot = 0; slot < count && columns[field].mask; slot++)
            snapshot->columns[field].values[slot] = columns[field].values[layers[slot].slot];
    free(layers);
    return true;
}

static void wrap(bp_word *positions, size_t count, int32_t period)
{
    for (size_t slot = 0; slot < count; slot++) {
        int32_t position = positions[slot].fixed;
        positions[slot].fixed = position + (position < 0 ? period : 0) - (position >= period ? period : 0);
    }
}

// Positive floats sort as their bits do, so this serves for radii too.
static void find_extremes(const bp_column *column, size_t first, size_t last, bp_word *lowest, bp_word *highest)
{
    int32_t low = bp_column_get(column, first).fixed, high = low;
    for (size_t slot = first; slot < (column->mask ? last : first); slot++) {
        int32_t value = column->values[slot].fixed;
        low = value < low ? value : low;
        high = value > high ? value : high;
    }
    lowest->fixed = low;
    highest->fixed = high;
}

static bp_chunk bound_chunk(const bp_snapshot *snapshot, size_t first)
{
    size_t last = first + BP_CHUNK_SIZE < snapshot->count ? first + BP_CHUNK_SIZE : snapshot->count;
    bp_word left, right, bottom, top, smallest, largest;
    find_extremes(&snapshot->columns[BP_FIELD_X], first, last, &left, &right);
    find_extremes(&snapshot->columns[BP_FIELD_Y], first, last, &bottom, &top);
    find_extremes(&snapshot->columns[BP_FIELD_RADIUS], first, last, &smallest, &largest);
    double unit = snapshot->unit;
    return (bp_chunk){left.fixed * unit, right.fixed * unit, bottom.fixed * unit, top.fixed * unit, largest.real};
}

bp_status bp_snapshot_take(bp_snapshot *snapshot, const bp_world *world)
{
    bp_world_get_box(world, &snapshot->origin.x, &snapshot->origin.y, &snapshot->width, &snapshot->height);
    snapshot->unit = bp_inspect_unit(world);
    snapshot->periodic = bp_world_get_boundary(world) == BP_BOUNDARY_PERIODIC;
    snapshot->squash = snapshot->periodic ? 0 : bp_world_get_squash(world);
    snapshot->steps = bp_world_total(world, BP_TOTAL_STEPS);
    snapshot->substeps = bp_world_total(world, BP_TOTAL_SUBSTEPS);
    if (!bp_inspect_cell_size(world, &snapshot->cell_width, &snapshot->cell_height))
        snapshot->cell_width = snapshot->cell_height = 0;

    size_t count = bp_world_count(world), chunk_count = (count + BP_CHUNK_SIZE - 1) / BP_CHUNK_SIZE;
    snapshot->count = snapshot->chunk_count = 0;
    snapshot->chunks = make_room(snapshot->chunks, &snapshot->chunk_capacity, chunk_count, sizeof(bp_chunk));
    const bp_column *columns = bp_inspect_columns(world);
    bool layered = bp_world_get_mode(world) == BP_MODE_NONE && count > 1 && count <= MAX_LAYERED;
    if (!snapshot->chunks || !copy_columns(snapshot, columns, count) ||
        (layered && !layer_by_age(snapshot, columns, count)))
        return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory to draw %zu balls", count);
    snapshot->count = count;
    snapshot->chunk_count = chunk_count;

    if (snapshot->periodic) {
        wrap(snapshot->columns[BP_FIELD_X].values, count, (int32_t)lround(snapshot->width / snapshot->unit));
        wrap(snapshot->columns[BP_FIELD_Y].values, count, (int32_t)lround(snapshot->height / snapshot->unit));
    }
    for (size_t chunk = 0; chunk < chunk_count; chunk++)
        snapshot->chunks[chunk] = bound_chunk(snapshot, chunk * BP_CHUNK_SIZE);
    return BP_OK;
}

void bp_snapshot_free(bp_snapshot *snapshot)
{
    for (int field = 0; field < BP_FIELD_COUNT; field++)
        free(snapshot->columns[field].values);
    free(snapshot->chunks);
    *snapshot = (bp_snapshot){0};
}

bp_ball bp_snapshot_ball(const bp_snapshot *snapshot, size_t slot)
{
    return (bp_ball){.x = bp_snapshot_get(snapshot, BP_FIELD_X, slot).fixed * snapshot->unit,
                     .y = bp_snapshot_get(snapshot, BP_FIELD_Y, slot).fixed * snapshot->unit,
                     .vx = bp_snapshot_get(snapshot, BP_FIELD_VX, slot).real,
                     .vy = bp_snapshot_get(snapshot, BP_FIELD_VY, slot).real,
                     .radius = bp_snapshot_get(snapshot, BP_FIELD_RADIUS, slot).real,
                     .mass = bp_snapshot_get(snapshot, BP_FIELD_MASS, slot).real,
                     .id = id_at(snapshot->columns, slot),
                     .colour = bp_snapshot_get(snapshot, BP_FIELD_COLOUR, slot).bits,
                     .type = bp_snapshot_get(snapshot, BP_FIELD_TYPE, slot).bits};
}

bool bp_snapshot_find(const bp_snapshot *snapshot, uint64_t id, size_t *slot)
{
    for (*slot = 0; *slot < snapshot->count; ++*slot)
        if (id_at(snapshot->columns, *slot) == id)
            return true;
    return false;
}

// Along one axis, the short way round.
static double distance_between(double from, double to, double period, bool periodic)
{
    double distance = fabs(to - from);
    return periodic && distance > period / 2 ? period - distance : distance;
}

bool bp_snapshot_pick(const bp_snapshot *snapshot, bp_point place, double reach, size_t *slot)
{
    if (place.x < -reach || place.x > snapshot->width + reach || place.y < -reach || place.y > snapshot->height + reach)
        return false;
    bool found = false;
    for (size_t candidate = 0; candidate < snapshot->count; candidate++) {
        double radius = bp_snapshot_get(snapshot, BP_FIELD_RADIUS, candidate).real;
        double y = bp_snapshot_get(snapshot, BP_FIELD_Y, candidate).fixed * snapshot->unit;
        double dy = distance_between(place.y, y, snapshot->height, snapshot->periodic);
        if (dy > radius + reach)
            continue;
        double x = bp_snapshot_get(snapshot, BP_FIELD_X, candidate).fixed * snapshot->unit;
        double gap = hypot(distance_between(place.x, x, snapshot->width, snapshot->periodic), dy) - radius;
        if (gap <= reach) {
            // Later slots are drawn later, so of the balls that cover the place, the last is on top.
            reach = fmax(gap, 0);
            *slot = candidate;
            found = true;
        }
    }
    return found;
}
