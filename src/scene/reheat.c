// A ball's velocity follows from its place in the order of ids, and the sums are exact, so it is the same whichever
// rank holds the ball.
#include "scene/reheat.h"

#include "base/error.h"
#include "job/job.h"
#include "scene/traits.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// This rank's balls in order of id.
typedef struct share {
    size_t count, most; // `most` is the largest count of any rank
    bp_ball *balls;
    uint64_t *places;  // among the balls of all ranks
    uint64_t *passing; // room for two lists of `most` ids
} share;

// Each rank's ids go once round the ring, and every ball counts those below its own.
static void find_places(const share *own)
{
    uint64_t *held = own->passing;
    uint64_t *coming = held + own->most;
    size_t bytes = own->most * sizeof *held;
    for (size_t index = 0; index < own->most; index++)
        held[index] = index < own->count ? own->balls[index].id : BP_NO_BALL;
    for (int turn = 0; turn < bp_job_size(); turn++) {
        if (turn > 0) {
            bp_job_comm()->trade((const void *[]){NULL, held}, (size_t[]){0, bytes}, (void *[]){coming, NULL},
                                 (size_t[]){bytes, 0});
            memcpy(held, coming, bytes);
        }
        for (size_t index = 0, below = 0; index < own->count; index++) {
            while (below < own->most && held[below] < own->balls[index].id)
                below++;
            own->places[index] += below;
        }
    }
}

static double total(bp_exact_sum *sum)
{
    return bp_comm_exact_total(bp_job_comm(), sum);
}

static void draw_velocities(const share *own, uint64_t count, const bp_options *options)
{
    bp_group group = {.count = count, .speeds = options->speeds};
    bp_traits traits = {.group = &group, .stream = {options->seed, 0}};
    for (size_t first = 0; first < own->count; first += BP_BATCH) {
        bp_batch batch = {.count = own->count - first < BP_BATCH ? own->count - first : BP_BATCH};
        for (size_t i = 0; i < batch.count; i++) {
            batch.indices[i] = own->places[first + i];
            batch.weights[i] = own->balls[first + i].mass;
        }
        if (count > 1 && options->speeds != BP_SPEEDS_REST)
            bp_traits_draw_velocities(&traits, &batch);
        for (size_t i = 0; i < batch.count; i++) {
            own->balls[first + i].vx = batch.vx[i];
            own->balls[first + i].vy = batch.vy[i];
        }
    }
}

// Leaves no momentum, and the temperature that was asked for.
static void adjust_velocities(const share *own, uint64_t count, const bp_options *options)
{
    bp_ball *end = own->balls + own->count;
    bp_exact_sum masses = {0};
    bp_exact_sum momenta[2] = {0};
    for (const bp_ball *ball = own->balls; ball < end; ball++) {
        bp_exact_sum_add(&masses, ball->mass);
        bp_exact_sum_add(&momenta[0], ball->mass * ball->vx);
        bp_exact_sum_add(&momenta[1], ball->mass * ball->vy);
    }
    double mass = total(&masses);
    double momentum_x = total(&momenta[0]);
    double momentum_y = total(&momenta[1]);
    bp_exact_sum twice_energies = {0};
    for (bp_ball *ball = own->balls; ball < end; ball++) {
        ball->vx -= momentum_x / mass;
        ball->vy -= momentum_y / mass;
        bp_exact_sum_add(&twice_energies, ball->mass * (ball->vx * ball->vx + ball->vy * ball->vy));
    }
    double twice_energy = total(&twice_energies);
    double scale = twice_energy > 0 ? sqrt(2 * (double)(count - 1) * options->temperature / twice_energy) : 0;
    for (bp_ball *ball = own->balls; ball < end; ball++) {
        ball->vx *= scale;
        ball->vy *= scale;
    }
}

static bp_status refuse_memory(size_t count)
{
    return bp_error_set(BP_ERROR_MEMORY, "out of memory while giving %zu balls their speeds", count);
}

static bp_status reheat_sorted(bp_ball *balls, size_t own_count, const bp_options *options)
{
    share own = {.count = own_count, .balls = balls};
    uint64_t count = (uint64_t)bp_comm_total(bp_job_comm(), (int64_t)own.count);
    own.most = (size_t)bp_job_most((double)own.count);
    own.places = calloc(own.count + 1, sizeof *own.places);
    own.passing = calloc(2 * own.most + 1, sizeof *own.passing);
    bool room = own.places && own.passing;
    bp_status status = bp_job_agree(room ? BP_OK : refuse_memory(own.count));
    if (room && status == BP_OK) {
        find_places(&own);
        draw_velocities(&own, count, options);
        adjust_velocities(&own, count, options);
    }
    free(own.places);
    free(own.passing);
    return status;
}

static int compare_ids(const void *first, const void *second)
{
    const bp_ball *a = first, *b = second;
    return (a->id > b->id) - (a->id < b->id);
}

bp_status bp_reheat_balls(bp_ball *balls, size_t count, const bp_options *options)
{
    if (count > 0)
        qsort(balls, count, sizeof *balls, compare_ids);
    return reheat_sorted(count > 0 ? balls : &(bp_ball){0}, count, options);
}

bp_status bp_reheat_world(bp_world *world, const bp_options *options)
{
    size_t count = bp_world_count(world);
    bp_ball *balls = calloc(count + 1, sizeof *balls);
    bp_status status = bp_job_agree(balls ? bp_world_read_all(world, balls, count) : refuse_memory(count));
    if (balls && status == BP_OK && (status = reheat_sorted(balls, count, options)) == BP_OK)
        status = bp_world_write(world, balls, count);
    free(balls);
    return status;
}
