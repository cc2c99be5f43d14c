#include "engine/bins.h"

#include "engine/balls.h"

#include <string.h>

static inline bp_sighting sighting_at(const bp_store *store, size_t slot)
{
    return (bp_sighting){bp_store_get_body(store, slot), bp_column_get(&store->columns[BP_FIELD_COLOUR], slot).bits,
                         bp_column_get(&store->columns[BP_FIELD_TYPE], slot).bits};
}

// The rectangle is in units.
static void visit_near(const bp_world *world, const double low[2], const double high[2], bp_slots_visitor *visit,
                       void *context)
{
    if (!world->backend->near || !world->backend->near(world, low, high, visit, context))
        visit(context, 0, world->store.count);
}

bp_bins_frame bp_bins_frame_of(const bp_box *box, const bp_binning *binning)
{
    bp_bins_frame frame = {.columns = binning->cells[0],
                           .radius_limit = binning->radius_limit,
                           .paint_per_length =
                               (float)sqrt(BP_BINS_PI * BP_PAINT_CELL / binning->cell[0] / binning->cell[1])};
    for (int axis = 0; axis < 2; axis++) {
        frame.origin[axis] = binning->corner[axis] * box->scale;
        frame.cells_per_unit[axis] = box->unit / binning->cell[axis];
        frame.last[axis] = binning->cells[axis];
        frame.period[axis] = box->period[axis];
    }
    memcpy(frame.scales, binning->scales, sizeof frame.scales);
    return frame;
}

size_t bp_bins_bytes(const bp_binning *binning)
{
    return (size_t)binning->cells[0] * (size_t)binning->cells[1] *
           (binning->paints ? BP_PAINT_TERMS * sizeof(uint32_t) : BP_MOTION_TERMS * sizeof(int64_t));
}

typedef struct binner {
    const bp_store *store;
    const bp_binning *binning;
    const bp_bins_frame *frame;
    void *cells;
} binner;

// Here and below, the store and the frame are copied so that the compiler sees that no sum can change them.
static void add_motion(void *context, size_t first, size_t last)
{
    const binner *job = context;
    const bp_store store = *job->store;
    const bp_bins_frame frame = *job->frame;
    uint64_t *cells = job->cells;
    for (size_t slot = first; slot < last; slot++) {
        bp_body body = bp_store_get_body(&store, slot);
        int32_t cell = bp_bins_cell(&frame, &body);
        if (cell < 0)
            continue;
        int64_t terms[BP_MOTION_TERMS];
        bp_bins_motion(&frame, &body, terms);
        for (size_t term = 0; term < BP_MOTION_TERMS; term++)
            cells[(size_t)cell * BP_MOTION_TERMS + term] += (uint64_t)terms[term];
    }
}

static inline __attribute__((always_inline)) void add_trait(bp_trait trait, const binner *job, size_t first,
                                                            size_t last)
{
    const bp_store store = *job->store;
    const bp_bins_frame frame = *job->frame;
    uint32_t *restrict cells = job->cells;
    for (size_t slot = first; slot < last; slot++) {
        bp_sighting ball = sighting_at(&store, slot);
        int32_t cell = bp_bins_cell(&frame, &ball.body);
        if (cell < 0)
            continue;
        uint32_t terms[BP_PAINT_TERMS];
        bp_bins_paint(trait, &frame, &job->binning->palette, &ball, terms);
        for (size_t term = 0; term < BP_PAINT_TERMS; term++)
            cells[(size_t)cell * BP_PAINT_TERMS + term] += terms[term];
    }
}

// Unrolling compiles the loop once for each trait, and each then loads only the fields that it needs.
static void add_paint(void *context, size_t first, size_t last)
{
    const binner *job = context;
#pragma GCC unroll 4
    for (int trait = 0; trait <= BP_TRAIT_COLLISION; trait++)
        if (trait == job->binning->palette.trait)
            add_trait((bp_trait)trait, job, first, last);
}

void bp_bins_add_stored(const bp_world *world, const bp_binning *binning, const bp_bins_frame *frame, void *cells)
{
    double low[2];
    double high[2];
    for (int axis = 0; axis < 2; axis++) {
        low[axis] = frame->origin[axis] + frame->first[axis] / frame->cells_per_unit[axis];
        high[axis] = frame->origin[axis] + frame->last[axis] / frame->cells_per_unit[axis];
    }
    visit_near(world, low, high, binning->paints ? add_paint : add_motion,
               &(binner){&world->store, binning, frame, cells});
}

bp_status bp_bins_bin(bp_world *world, const bp_binning *binning, void *cells)
{
    bp_bins_frame frame = bp_bins_frame_of(&world->box, binning);
    bp_status status = bp_balls_open(world);
    if (status != BP_OK)
        return status;
    memset(cells, 0, bp_bins_bytes(binning));
    bp_bins_add_stored(world, binning, &frame, cells);
    return BP_OK;
}

typedef struct gatherer {
    const bp_world *world;
    bp_gathering wanted;
    bp_sighting *balls;
    size_t capacity, found;
} gatherer;

static void gather_slots(void *context, size_t first, size_t last)
{
    gatherer *job = context;
    const bp_store store = job->world->store;
    const bp_box box = job->world->box;
    const bp_gathering wanted = job->wanted;
    size_t stride = wanted.stride > 1 ? wanted.stride : 1;
    for (size_t slot = first + (stride + stride / 2 - first % stride) % stride; slot < last; slot += stride) {
        bp_body body = bp_store_get_body(&store, slot);
        if (!bp_bins_gathers(&box, &wanted, &body) || job->found++ >= job->capacity)
            continue;
        bp_sighting *ball = &job->balls[job->found - 1];
        *ball = sighting_at(&store, slot);
        memcpy(ball->body.position, body.position, sizeof body.position);
    }
}

bp_status bp_bins_gather(bp_world *world, const bp_gathering *wanted, bp_sighting *balls, size_t capacity,
                         size_t *found)
{
    double low[2];
    double high[2];
    for (int axis = 0; axis < 2; axis++) {
        low[axis] = (wanted->centre[axis] - wanted->half[axis]) * world->box.scale;
        high[axis] = (wanted->centre[axis] + wanted->half[axis]) * world->box.scale;
    }
    gatherer job = {world, *wanted, balls, capacity, 0};
    bp_status status = bp_balls_open(world);
    if (status != BP_OK)
        return status;
    visit_near(world, low, high, gather_slots, &job);
    *found = job.found;
    return BP_OK;
}
