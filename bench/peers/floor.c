// The engine `floor` gives a lower bound on the time of any engine that moves every ball in every step. It has free
// flight and walls, but no collisions. The box is square and both axes are treated alike, so they share one array: all
// x, then all y.
#include "bench/peers/flight.h"

static size_t count;
static float side, *positions, *velocities;

static void load(const bp_peer_gas *gas)
{
    count = gas->count;
    side = (float)gas->side;
    positions = bp_peer_allocate(2 * count, sizeof *positions);
    velocities = bp_peer_allocate(2 * count, sizeof *velocities);
    for (size_t index = 0; index < count; index++) {
        positions[index] = (float)gas->balls[index].x;
        positions[count + index] = (float)gas->balls[index].y;
        velocities[index] = (float)gas->balls[index].vx;
        velocities[count + index] = (float)gas->balls[index].vy;
    }
}

// If this were inlined, the compiler could take several steps of one ball at once, which no engine with collisions can.
__attribute__((noinline)) static void fly(float *restrict position, float *restrict velocity, size_t length,
                                          float highest)
{
    for (size_t index = 0; index < length; index++)
        move_in_box(&position[index], &velocity[index], (float)BP_PEER_DT, 1, highest);
}

static void advance(int steps)
{
    for (int step = 0; step < steps; step++)
        fly(positions, velocities, 2 * count, side - 1);
}

static double read_balls(bp_peer_ball *balls)
{
    for (size_t index = 0; index < count; index++)
        balls[index] =
            (bp_peer_ball){positions[index], positions[count + index], velocities[index], velocities[count + index]};
    return 0;
}

const bp_peer_engine bp_peer = {.load = load, .step = advance, .read = read_balls};
