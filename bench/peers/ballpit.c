// ballpit, with its default settings.
#include "ballpit.h"
#include "bench/peers/peer.h"
#include "engine/inspect.h"

enum { CHUNK = 1024 };

static bp_world *world;
static int threads;

static void require(bp_status status)
{
    if (status != BP_OK)
        bp_peer_fail(bp_error_message());
}

static void open_engine(int cores)
{
    threads = cores;
}

static void load(const bp_peer_gas *gas)
{
    require(bp_world_create(&world, 0, 0, gas->side, gas->side, BP_BOUNDARY_WALLS));
    require(bp_world_set_dt(world, BP_PEER_DT));
    require(bp_world_set_threads(world, threads));
    require(bp_world_set_device(world, bp_peer_device));
    for (size_t next = 0; next < gas->count;) {
        bp_ball chunk[CHUNK];
        size_t count = 0;
        for (; count < CHUNK && next < gas->count; count++, next++) {
            bp_peer_ball ball = gas->balls[next];
            chunk[count] = (bp_ball){.x = ball.x, .y = ball.y, .vx = ball.vx, .vy = ball.vy, .radius = 1, .mass = 1};
        }
        require(bp_world_add(world, chunk, count, NULL));
    }
}

static void advance(int steps)
{
    require(bp_world_step(world, (uint64_t)steps));
}

// Read in storage order, since an index of ids would add to the memory of a run that has no other use for one.
static double read_balls(bp_peer_ball *balls)
{
    for (size_t slot = 0; slot < bp_world_count(world); slot++) {
        bp_ball ball;
        bp_inspect_read_slots(world, slot, 1, &ball);
        balls[ball.id - 1] = (bp_peer_ball){ball.x, ball.y, ball.vx, ball.vy};
    }
    return 0;
}

const bp_peer_engine bp_peer = {.load = load, .step = advance, .read = read_balls, .open = open_engine};
