// Chipmunk2D 7. On this gas its spatial hash ties with its default tree at 10,000 balls and loses at 100,000. Its
// threads would share only the solver, which is a small part of the time.
#include "bench/peers/peer.h"

#include <chipmunk/chipmunk.h>

// With fewer passes of the solver, balls that meet two others at once lose a percent of the energy in 100 steps.
enum { ITERATIONS = 4 };

static cpSpace *space;
static cpBody **bodies;
static size_t count;

static void add_shape(cpShape *shape)
{
    cpShapeSetElasticity(shape, 1);
    cpSpaceAddShape(space, shape);
}

static void load(const bp_peer_gas *gas)
{
    space = cpSpaceNew(); // without gravity, sleep, damping or friction
    cpSpaceSetIterations(space, ITERATIONS);

    // Each wall is a segment with a radius of 1, so it lies that far outside the box.
    double far = gas->side + 1;
    cpVect corners[] = {{-1, -1}, {far, -1}, {far, far}, {-1, far}};
    for (int wall = 0; wall < 4; wall++)
        add_shape(cpSegmentShapeNew(cpSpaceGetStaticBody(space), corners[wall], corners[(wall + 1) % 4], 1));

    count = gas->count;
    bodies = bp_peer_allocate(count, sizeof(cpBody *));
    for (size_t index = 0; index < count; index++) {
        bp_peer_ball ball = gas->balls[index];
        cpBody *body = cpBodyNew(1, INFINITY);
        cpBodySetPosition(body, cpv(ball.x, ball.y));
        cpBodySetVelocity(body, cpv(ball.vx, ball.vy));
        bodies[index] = cpSpaceAddBody(space, body);
        add_shape(cpCircleShapeNew(body, 1, cpvzero));
    }
}

static void advance(int steps)
{
    for (int step = 0; step < steps; step++)
        cpSpaceStep(space, BP_PEER_DT);
}

static double read_balls(bp_peer_ball *balls)
{
    for (size_t index = 0; index < count; index++) {
        cpVect position = cpBodyGetPosition(bodies[index]), velocity = cpBodyGetVelocity(bodies[index]);
        balls[index] = (bp_peer_ball){position.x, position.y, velocity.x, velocity.y};
    }
    return 0;
}

const bp_peer_engine bp_peer = {.load = load, .step = advance, .read = read_balls};
