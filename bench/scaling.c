#include "bench/scaling.h"

#include "base/error.h"
#include "base/platform.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define MEMORY_SHARE 0.75

typedef struct runner {
    bp_world *world;
    bp_timing timing;
    bp_status status;
    char message[BP_TEXT_SIZE]; // an error's message belongs to the thread that met it
} runner;

static void advance(runner *run, bp_stretch stretch)
{
    if (run->status != BP_OK)
        return;
    run->status = bp_timing_time(run->world, stretch, &run->timing);
    if (run->status != BP_OK)
        snprintf(run->message, sizeof run->message, "%s", bp_error_message());
}

// The barrier between the loops starts the timed steps together. False if OpenMP gave too few threads for that.
static bool race(runner *runners, int count, bp_length length)
{
    if (count == 1) {
        advance(runners, length.warmup);
        advance(runners, length.timed);
        return true;
    }
    int threads = 0;
#pragma omp parallel num_threads(count)
    {
#pragma omp atomic
        threads++;
#pragma omp for schedule(static, 1)
        for (int index = 0; index < count; index++)
            advance(&runners[index], length.warmup);
#pragma omp for schedule(static, 1)
        for (int index = 0; index < count; index++)
            advance(&runners[index], length.timed);
    }
    return threads == count;
}

// The time per ball-step of `count` one-thread runs, taken together. A lone run also gives the processor time.
static bp_status run_separately(bp_starter *starter, const bp_variant *variant, bp_length length, int count,
                                bp_figure_set *figures)
{
    runner *runners = calloc((size_t)count, sizeof *runners);
    if (!runners)
        return bp_error_set(BP_ERROR_MEMORY, "there is no memory for %d separate runs", count);
    bp_status status = BP_OK;
    for (int index = 0; index < count && status == BP_OK; index++) {
        bp_start start;
        status = starter(variant->scene, &variant->options, &start);
        runners[index].world = start.world;
        if (status == BP_OK)
            status = bp_world_set_threads(start.world, 1);
    }
    bool together = status == BP_OK && race(runners, count, length);

    double ball_steps_per_second = 0;
    for (int index = 0; index < count; index++) {
        const runner *run = &runners[index];
        if (status == BP_OK && run->status != BP_OK)
            status = bp_error_set(run->status, "%s", run->message);
        ball_steps_per_second += bp_figures_ratio(run->timing.ball_steps, run->timing.seconds);
        bp_world_destroy(run->world);
    }
    if (together && count == 1)
        bp_timing_note_processor(&runners->timing, figures);
    free(runners);
    figures->values[count == 1 ? BP_FIGURE_NS_ONE_THREAD : BP_FIGURE_NS_SEPARATE] =
        together ? bp_figures_ratio(1e9, ball_steps_per_second) : NAN;
    return status;
}

bp_status bp_scaling_measure(bp_starter *starter, const bp_variant *variant, bp_length length, bp_figure_set *figures)
{
    const double *values = figures->values;
    int threads = (int)values[BP_FIGURE_THREADS];
    if (threads < 2)
        return BP_OK;
    bp_status status = run_separately(starter, variant, length, 1, figures);
    double bytes = threads * values[BP_FIGURE_BYTES_PER_BALL] * values[BP_FIGURE_BALLS];
    if (status == BP_OK && bytes / (double)bp_platform_memory() < MEMORY_SHARE)
        status = run_separately(starter, variant, length, threads, figures);
    return status;
}
