// Draws velocities, removes their mean, and scales them to the temperature. A ball's random numbers depend on its
// ordinal, which is the number of balls with a lower id, and all sums are exact. So the result does not depend on how
// the balls are divided into parts, one for each process (base/part.h).
#include "scene/thermalise.h"

#include "base/error.h"
#include "base/exact_sum.h"
#include "scene/properties.h"

#include <math.h>
#include <stdlib.h>

enum { IDS_PER_BROADCAST = 4096 };

// One part's balls, in order of id.
typedef struct sorted_balls {
    const bp_part *part;
    size_t count;
    bp_ball *balls;
    uint64_t *ordinals; // one for each ball, and an extra last entry that counts the balls of all parts
} sorted_balls;

// Broadcasts the ids of the part numbered `sender`. Each id adds 1 to the entry of `ordinals` for the first local ball
// with a higher id, so that a prefix sum then gives the ordinals.
static bp_status count_ids_of(const sorted_balls *local, int sender)
{
    int64_t total = (int64_t)local->count;
    bp_status status = bp_part_broadcast(local->part, sender, &total, 1);
    for (size_t first = 0, higher = 0; first < (size_t)total && status == BP_OK; first += IDS_PER_BROADCAST) {
        size_t count = (size_t)total - first < IDS_PER_BROADCAST ? (size_t)total - first : IDS_PER_BROADCAST;
        int64_t ids[IDS_PER_BROADCAST] = {0};
        for (size_t i = 0; i < count && sender == local->part->index; i++)
            ids[i] = (int64_t)local->balls[first + i].id;
        status = bp_part_broadcast(local->part, sender, ids, count);
        for (size_t i = 0; i < count; i++) {
            while (higher < local->count && local->balls[higher].id <= (uint64_t)ids[i])
                higher++;
            local->ordinals[higher]++;
        }
    }
    return status;
}

static bp_status find_ordinals(const sorted_balls *local)
{
    bp_status status = BP_OK;
    for (int sender = 0; sender < bp_part_count(local->part) && status == BP_OK; sender++)
        status = count_ids_of(local, sender);
    for (size_t index = 1; index <= local->count; index++)
        local->ordinals[index] += local->ordinals[index - 1];
    return status;
}

static void draw_velocities(const sorted_balls *local, uint64_t total, const bp_options *options)
{
    bp_group group = {.count = total, .speeds = options->speeds};
    bp_properties properties = {.group = &group, .stream = {options->seed, 0}};
    for (size_t first = 0; first < local->count; first += BP_BATCH) {
        bp_ball_batch batch = {.count = local->count - first < BP_BATCH ? local->count - first : BP_BATCH};
        for (size_t i = 0; i < batch.count; i++) {
            batch.indices[i] = local->ordinals[first + i];
            batch.masses[i] = local->balls[first + i].mass;
        }
        if (total > 1 && options->speeds != BP_SPEEDS_REST)
            bp_properties_draw_velocities(&properties, &batch);
        for (size_t i = 0; i < batch.count; i++) {
            local->balls[first + i].vx = batch.vx[i];
            local->balls[first + i].vy = batch.vy[i];
        }
    }
}

static bp_status remove_momentum(const sorted_balls *local)
{
    enum { MASS, MOMENTUM_X, MOMENTUM_Y, SUMS };
    bp_exact_sum sums[SUMS] = {0};
    for (const bp_ball *ball = local->balls; ball < local->balls + local->count; ball++) {
        bp_exact_sum_add(&sums[MASS], ball->mass);
        bp_exact_sum_add(&sums[MOMENTUM_X], ball->mass * ball->vx);
        bp_exact_sum_add(&sums[MOMENTUM_Y], ball->mass * ball->vy);
    }
    bp_status status = BP_OK;
    double totals[SUMS] = {0};
    for (int sum = 0; sum < SUMS && status == BP_OK; sum++) {
        status = bp_part_sum(local->part, sums[sum].bins, BP_EXACT_SUM_BINS);
        totals[sum] = bp_exact_sum_value(&sums[sum]);
    }
    for (bp_ball *ball = local->balls; ball < local->balls + local->count; ball++) {
        ball->vx -= totals[MOMENTUM_X] / totals[MASS];
        ball->vy -= totals[MOMENTUM_Y] / totals[MASS];
    }
    return status;
}

static bp_status scale_to_temperature(const sorted_balls *local, uint64_t total, double temperature)
{
    bp_exact_sum sum = {0};
    for (const bp_ball *ball = local->balls; ball < local->balls + local->count; ball++)
        bp_exact_sum_add(&sum, ball->mass * (ball->vx * ball->vx + ball->vy * ball->vy));
    bp_status status = bp_part_sum(local->part, sum.bins, BP_EXACT_SUM_BINS);
    double twice_energy = bp_exact_sum_value(&sum);
    double scale = twice_energy > 0 ? sqrt(2 * (double)(total - 1) * temperature / twice_energy) : 0;
    for (bp_ball *ball = local->balls; ball < local->balls + local->count; ball++) {
        ball->vx *= scale;
        ball->vy *= scale;
    }
    return status;
}

static bp_status refuse_memory(size_t count)
{
    return bp_error_set(BP_ERROR_MEMORY, "out of memory while giving %zu balls their speeds", count);
}

static bp_status thermalise_sorted(bp_ball *balls, size_t count, const bp_options *options, const bp_part *part)
{
    sorted_balls local = {part, count, balls, calloc(count + 1, sizeof *local.ordinals)};
    if (!local.ordinals)
        return refuse_memory(count);
    bp_status status = find_ordinals(&local);
    uint64_t total = local.ordinals[count];
    if (status == BP_OK) {
        draw_velocities(&local, total, options);
        status = remove_momentum(&local);
    }
    free(local.ordinals);
    return status == BP_OK ? scale_to_temperature(&local, total, options->temperature) : status;
}

static int compare_ids(const void *first, const void *second)
{
    const bp_ball *a = first, *b = second;
    return (a->id > b->id) - (a->id < b->id);
}

bp_status bp_thermalise_balls(bp_ball *balls, size_t count, const bp_options *options, const bp_part *part)
{
    if (count > 0)
        qsort(balls, count, sizeof *balls, compare_ids);
    // An empty array may be NULL, on which pointer arithmetic is undefined, so a dummy ball takes its place.
    return thermalise_sorted(count > 0 ? balls : &(bp_ball){0}, count, options, part);
}

bp_status bp_thermalise_world(bp_world *world, const bp_options *options, const bp_part *part)
{
    size_t count = bp_world_count(world);
    bp_ball *balls = calloc(count + 1, sizeof *balls);
    if (!balls)
        return refuse_memory(count);
    bp_status status = bp_world_read_all(world, balls, count);
    if (status == BP_OK && (status = thermalise_sorted(balls, count, options, part)) == BP_OK)
        status = bp_world_write(world, balls, count);
    free(balls);
    return status;
}
