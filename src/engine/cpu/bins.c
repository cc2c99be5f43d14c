#include "engine/cpu/bins.h"

#include "engine/balls.h"
#include "engine/cpu/kernels.h"

#include <string.h>

typedef struct binner {
    const bp_world *world;
    const bp_binning *binning;
    void *cells;
    int threads;
    bp_bins_frame frame;
} binner;

static void bin_slots(void *context, size_t first, size_t last)
{
    const binner *job = context;
    bp_kernels_for(job->world->simd)
        ->bin(job->world, job->binning, &job->frame, (bp_span){(uint32_t)first, (uint32_t)last}, job->cells);
}

// A strip of cells that runs along the rows holds few of them, and no other thread writes to it.
static void bin_strip(void *context, int thread)
{
    binner job = *(const binner *)context;
    bp_bins_frame *frame = &job.frame;
    int across = 1 - job.world->cpu->grid.along;
    int64_t cells = frame->last[across];
    frame->first[across] = (int32_t)(cells * thread / job.threads);
    frame->last[across] = (int32_t)(cells * (thread + 1) / job.threads);
    double low[2];
    double high[2];
    for (int axis = 0; axis < 2; axis++) {
        low[axis] = frame->origin[axis] + frame->first[axis] / frame->cells_per_unit[axis];
        high[axis] = frame->origin[axis] + frame->last[axis] / frame->cells_per_unit[axis];
    }
    if (frame->first[across] < frame->last[across])
        bp_balls_visit_near(job.world, low, high, bin_slots, &job);
}

bp_status bp_cpu_bin(bp_world *world, const bp_binning *binning, void *cells)
{
    bp_status status = bp_balls_open(world);
    if (status != BP_OK)
        return status;
    binner job = {world, binning, cells, bp_threads_advise(&world->cpu->threads, world->threads, world->store.count),
                  bp_bins_frame_of(&world->box, binning)};
    memset(cells, 0, bp_bins_bytes(binning));
    bp_threads_spread(job.threads, bin_strip, &job);
    return BP_OK;
}
