// Piles that use the CPU's neighbour list give the bits of all pairs, through every kind of edit.
#include "engine/cpu/state.h"
#include "engine/fixture.h"
#include "engine/instrument.h"

#include <inttypes.h>

enum { SEEDS = 12, COLUMNS = 14, BALLS = COLUMNS * COLUMNS, SETTLING_STEPS = 40, EDITED_STEPS = 30 };

// The seed chooses the boundary, a box so narrow that a pair is near in two images, obstacles, and the scale of masses.
static bp_world *settled_pile(uint64_t seed)
{
    size_t columns = seed % 6 == 5 ? 2 : COLUMNS;
    double width = 2.2 * (double)columns;
    bp_world *world =
        fixture_box(width, 3.0 * BALLS / (double)columns, seed % 2 ? BP_BOUNDARY_PERIODIC_X : BP_BOUNDARY_WALLS);
    fixture_set_losses(world, 0.2, 10);
    uint64_t stream = seed;
    const double masses[] = {1, 1e-28, 1e28};
    for (size_t i = 0; i < BALLS; i++) {
        double radius = seed % 4 < 2 ? fixture_random(&stream, 0.9, 1.08) : fixture_random(&stream, 0.4, 1.08);
        size_t row = i / columns;
        bp_ball ball = {.x = 1.1 + 2.2 * (double)(i % columns),
                        .y = 3.1 + 2.2 * (double)row,
                        .vx = fixture_random(&stream, -1, 1),
                        .radius = radius,
                        .mass = radius * masses[seed / 4]};
        assert_ok(bp_world_add(world, &ball, 1, NULL));
    }
    if (seed % 3 == 1)
        fixture_add_wall(world, (bp_line[]){{0, 1.5, width / 2, 0.2}, {width / 2, 0.2, width, 1.5}}, 2, 0.2);
    assert_ok(bp_world_step(world, SETTLING_STEPS));
    return world;
}

static void edit(bp_world *world, uint64_t *stream, uint64_t id)
{
    bp_ball ball = fixture_read(world, id);
    double deed = fixture_random(stream, 0, 6);
    if (deed < 1) {
        assert_ok(bp_world_remove(world, &id, 1));
        return;
    }
    ball.mass *= deed < 2 ? 3 : 1;
    ball.radius *= deed >= 2 && deed < 3 ? 0.97 : 1;
    ball.y += deed >= 3 && deed < 4 ? 0.05 : 0;
    ball.vx += deed >= 4 && deed < 5 ? 3 : 0;
    if (deed >= 5)
        assert_ok(bp_world_remove(world, &id, 1));
    assert_ok(deed >= 5 ? bp_world_add(world, &ball, 1, NULL) : bp_world_write(world, &ball, 1));
}

typedef struct ending {
    uint64_t hash, trace;
    double virial;
} ending;

static ending run(uint64_t seed, bp_broadphase broadphase, int threads, bp_simd simd)
{
    bp_world *world = settled_pile(seed);
    assert_ok(bp_world_set_broadphase(world, broadphase));
    assert_ok(bp_world_set_threads(world, threads));
    assert_ok(bp_world_set_simd(world, simd));
    assert_ok(bp_world_set_dt(world, 0.01));
    if (seed % 4 == 3)
        bp_instrument_split_sizes(world);
    uint64_t stream = seed;
    int listed = 0;
    for (uint64_t step = 0; step < EDITED_STEPS; step++) {
        assert_ok(bp_world_step(world, 1));
        listed += world->cpu->grid.listed && world->cpu->grid.age > 0;
        edit(world, &stream, 1 + 3 * step);
    }
    assert_true(broadphase == BP_BROADPHASE_ALL_PAIRS || listed > EDITED_STEPS / 4);
    ending end = {bp_world_hash(world), world->trace, bp_world_measure(world, BP_QUANTITY_VIRIAL)};
    bp_world_destroy(world);
    return end;
}

static void edited_piles_match_all_pairs(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        ending wanted = run(seed, BP_BROADPHASE_ALL_PAIRS, 1, BP_SIMD_AUTO);
        assert_true(wanted.virial > 0);
        for (int threads = 1; threads <= 3; threads++) {
            bp_simd simd = threads == 2 ? BP_SIMD_SCALAR : BP_SIMD_AUTO;
            ending got = run(seed, BP_BROADPHASE_GRID, threads, simd);
            if (got.hash != wanted.hash || got.trace != wanted.trace || got.virial != wanted.virial)
                fail_msg("seed %" PRIu64 " differs on %d threads", seed, threads);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(edited_piles_match_all_pairs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
