// Runs a benchmark world in Chipmunk2D 7, one of the engines that ballpit is timed against (peer.h). Rotation, friction
// and sleep are off. It runs on one core: Chipmunk's threads cover only its solver, not its search for contacts.
//
// A world is either a gas or a pile at rest. world->depth is the pile's height, and 0 for a gas.
#include "bench/peers/settings.h"

#include <chipmunk/chipmunk.h>

enum { PILE_PASSES = 10 };

static cpSpace *space;
static cpBody **bodies;
static size_t count;
static int substeps;

// The restitution of a contact is the product of its two shapes' elasticities.
static void add_shape(cpShape *shape, double elasticity)
{
    cpShapeSetElasticity(shape, elasticity);
    cpSpaceAddShape(space, shape);
}

// A gas uses Chipmunk's spatial hash, which is faster there than its default tree. The cells are 1.6 mean spacings
// wide, so each holds two or three balls. The tree is kept if a radius is 2 or more, or if the box is nearly empty. A
// pile jitters less if its balls may overlap a little, by what Chipmunk calls the slop.
static void choose_settings(const bp_peer_world *world)
{
    bp_solver_settings solver = bp_settings_of_solver(world, PILE_PASSES);
    substeps = solver.substeps;
    cpSpaceSetIterations(space, solver.passes);
    bool hashed = world->largest_radius < 2 && !bp_settings_why_no_grid(world) && world->depth == 0;
    if (hashed)
        cpSpaceUseSpatialHash(space, 1.6 * sqrt(world->width * world->height / (double)world->count),
                              10 * (int)world->count);
    if (world->depth > 0) {
        cpSpaceSetCollisionSlop(space, 0.07);
        cpSpaceSetCollisionBias(space, pow(0.9, substeps / BP_PEER_DT)); // a substep undoes 10% of an overlap
    }
    cpSpaceSetDamping(space, exp(-bp_settings_damping(world)));
    bp_peer_describe("%s, %d substep%s of %d passes", hashed ? "hash" : "tree", substeps, substeps > 1 ? "s" : "",
                     solver.passes);
}

const char *bp_peer_load_world(const bp_peer_world *world)
{
    if (world->periodic_x || world->periodic_y)
        return "it has no periodic box";
    space = cpSpaceNew();
    cpSpaceSetGravity(space, cpv(world->gravity_x, world->gravity_y));
    choose_settings(world);

    // Each wall is a segment with a radius of 1. Its centre line lies 1 outside the box, so its surface is the box's
    // side.
    double right = world->width + 1, top = world->height + 1, elasticity = sqrt(world->restitution);
    cpVect corners[] = {{-1, -1}, {right, -1}, {right, top}, {-1, top}};
    for (int wall = 0; wall < 4; wall++)
        add_shape(cpSegmentShapeNew(cpSpaceGetStaticBody(space), corners[wall], corners[(wall + 1) % 4], 1),
                  elasticity > 0 ? world->wall_restitution / elasticity : 0);

    count = world->count;
    bodies = bp_peer_allocate(count, sizeof(cpBody *));
    for (size_t index = 0; index < count; index++) {
        bp_peer_ball ball = world->balls[index];
        cpBody *body = cpBodyNew(world->masses[index], INFINITY); // an infinite moment of inertia stops rotation
        cpBodySetPosition(body, cpv(ball.x, ball.y));
        cpBodySetVelocity(body, cpv(ball.vx, ball.vy));
        bodies[index] = cpSpaceAddBody(space, body);
        add_shape(cpCircleShapeNew(body, world->radii[index], cpvzero), elasticity);
    }
    return NULL;
}

static void advance(int steps)
{
    for (int step = 0; step < steps * substeps; step++)
        cpSpaceStep(space, BP_PEER_DT / substeps);
    cpSpaceSetDamping(space, 1); // 1 is no damping; a pile is damped only in the first call, in which it settles
}

static double read_balls(bp_peer_ball *balls)
{
    for (size_t index = 0; index < count; index++) {
        cpVect position = cpBodyGetPosition(bodies[index]), velocity = cpBodyGetVelocity(bodies[index]);
        balls[index] = (bp_peer_ball){position.x, position.y, velocity.x, velocity.y};
    }
    return 0; // the contacts store no energy
}

const bp_peer_engine bp_peer = {.step = advance, .read = read_balls};
