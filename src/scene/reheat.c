#include "scene/reheat.h"

#include "engine/error.h"
#include "scene/traits.h"

#include <math.h>
#include <stdlib.h>

// The balls are in order of id, so plain sums have the same bits every time.
static void draw_velocities(bp_ball *balls, size_t count, const bp_options *options)
{
    bp_group group = {.count = count, .speeds = options->speeds};
    bp_traits traits = {.group = &group, .stream = {options->seed, 0}};
    double mass = 0;
    double momentum[2] = {0, 0};
    double twice_energy = 0;
    for (size_t index = 0; index < count; index++) {
        double velocity[2] = {0, 0};
        if (count > 1 && options->speeds != BP_SPEEDS_REST)
            bp_traits_raw_velocity(&traits, index, balls[index].mass, velocity);
        balls[index].vx = velocity[0];
        balls[index].vy = velocity[1];
        mass += balls[index].mass;
        momentum[0] += balls[index].mass * velocity[0];
        momentum[1] += balls[index].mass * velocity[1];
    }
    for (bp_ball *ball = balls; ball < balls + count; ball++) {
        ball->vx -= momentum[0] / mass;
        ball->vy -= momentum[1] / mass;
        twice_energy += ball->mass * (ball->vx * ball->vx + ball->vy * ball->vy);
    }
    double scale = twice_energy > 0 ? sqrt(2 * (double)(count - 1) * options->temperature / twice_energy) : 0;
    for (bp_ball *ball = balls; ball < balls + count; ball++) {
        ball->vx *= scale;
        ball->vy *= scale;
    }
}

bp_status bp_reheat_world(bp_world *world, const bp_options *options)
{
    size_t count = bp_world_count(world);
    bp_ball *balls = calloc(count + 1, sizeof *balls);
    if (!balls)
        return bp_error_set(BP_ERROR_MEMORY, "out of memory while giving %zu balls their speeds", count);
    bp_status status = bp_world_read_all(world, balls, count);
    if (status == BP_OK) {
        draw_velocities(balls, count, options);
        status = bp_world_write(world, balls, count);
    }
    free(balls);
    return status;
}
