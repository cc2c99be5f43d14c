// ballpit itself as an engine of the comparison (peer.h), with its default settings.
#include "bench/peers/library.h"
#include "engine/inspect.h"

enum { CHUNK = 1024 }; // balls are added this many at a time, so that no full copy adds to the measured memory

static bp_world *engine;
static int threads;

static void open_engine(int cores)
{
    threads = cores;
}

const char *bp_peer_load_world(const bp_peer_world *world)
{
    bp_peer_require(bp_world_create(&engine, 0, 0, world->width, world->height, bp_peer_boundary(world)));
    bp_peer_require(bp_world_set_dt(engine, BP_PEER_DT));
    bp_peer_require(bp_world_set_gravity(engine, world->gravity_x, world->gravity_y));
    bp_peer_require(bp_world_set_restitution(engine, world->restitution));
    bp_peer_require(bp_world_set_wall_restitution(engine, world->wall_restitution));
    bp_peer_require(bp_world_set_threads(engine, threads));
    bp_peer_require(bp_world_set_device(engine, bp_peer_device));
    for (size_t next = 0; next < world->count;) {
        bp_ball chunk[CHUNK];
        size_t count = 0;
        for (; count < CHUNK && next < world->count; count++, next++) {
            bp_peer_ball ball = world->balls[next];
            chunk[count] =
                (bp_ball){ball.x, ball.y, ball.vx, ball.vy, .radius = world->radii[next], .mass = world->masses[next]};
        }
        bp_peer_require(bp_world_add(engine, chunk, count, NULL));
    }
    return NULL;
}

static void advance(int steps)
{
    bp_peer_require(bp_world_step(engine, (uint64_t)steps));
}

// Reads the balls in storage order. Reading by id would build an index, which would add to the measured memory.
static double read_balls(bp_peer_ball *balls)
{
    for (size_t slot = 0; slot < bp_world_count(engine); slot++) {
        bp_ball ball;
        bp_inspect_read_slots(engine, slot, 1, &ball);
        balls[ball.id - 1] = (bp_peer_ball){ball.x, ball.y, ball.vx, ball.vy}; // ids count from 1
    }
    return 0;
}

const bp_peer_engine bp_peer = {.step = advance, .read = read_balls, .open = open_engine};
