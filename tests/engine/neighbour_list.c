// Tests that piles which use the CPU's neighbour list (src/engine/cpu/neighbour_list.h) give the same bits as the
// all-pairs reference, while the caller edits a ball after every step.
#include "engine/cpu/state.h"
#include "engine/fixture.h"
#include "engine/instrument.h"

#include <inttypes.h>

enum { SEEDS = 12, COLUMNS = 14, BALLS = COLUMNS * COLUMNS, SETTLING_STEPS = 40, EDITED_STEPS = 30 };

// Returns a pile that has come to rest. The seed chooses the boundary, the spread of radii, the scale of masses,
// whether there is an obstacle, and whether the box is so narrow that a pair is near in two periodic images.
static bp_world *resting_pile(uint64_t seed)
{
    size_t columns = seed % 6 == 5 ? 2 : COLUMNS;
    double width = 2.2 * (double)columns;
    bp_world *world =
        fixture_box(width, 3.0 * BALLS / (double)columns, seed % 2 ? BP_BOUNDARY_PERIODIC_X : BP_BOUNDARY_WALLS);
    fixture_set_physics(world, 0.2, 10);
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

// Makes one of six edits at random: removes a ball, changes its mass, radius, position or velocity, or replaces it.
static void edit(bp_world *world, uint64_t *stream, uint64_t id)
{
    bp_ball ball = fixture_read(world, id);
    double choice = fixture_random(stream, 0, 6);
    if (choice < 1) {
        assert_ok(bp_world_remove(world, &id, 1));
        return;
    }
    ball.mass *= choice < 2 ? 3 : 1;
    ball.radius *= choice >= 2 && choice < 3 ? 0.97 : 1;
    ball.y += choice >= 3 && choice < 4 ? 0.05 : 0;
    ball.vx += choice >= 4 && choice < 5 ? 3 : 0;
    if (choice >= 5)
        assert_ok(bp_world_remove(world, &id, 1));
    assert_ok(choice >= 5 ? bp_world_add(world, &ball, 1, NULL) : bp_world_write(world, &ball, 1));
}

typedef struct final_state {
    uint64_t hash, trace;
    double virial;
} final_state;

// Steps and edits a pile, and checks that the neighbour list was really reused between sorts.
static final_state run(uint64_t seed, bp_broadphase broadphase, int threads, bp_simd simd)
{
    bp_world *world = resting_pile(seed);
    assert_ok(bp_world_set_broadphase(world, broadphase));
    assert_ok(bp_world_set_threads(world, threads));
    assert_ok(bp_world_set_simd(world, simd));
    assert_ok(bp_world_set_dt(world, 0.01));
    if (seed % 4 == 3)
        bp_instrument_split_sizes(world);
    uint64_t stream = seed;
    int steps_with_list = 0;
    for (uint64_t step = 0; step < EDITED_STEPS; step++) {
        assert_ok(bp_world_step(world, 1));
        steps_with_list += world->cpu->grid.has_neighbour_list && world->cpu->grid.substeps_since_sort > 0;
        edit(world, &stream, 1 + 3 * step);
    }
    assert_true(broadphase == BP_BROADPHASE_ALL_PAIRS || steps_with_list > EDITED_STEPS / 4);
    final_state end = {bp_world_hash(world), world->trace, bp_world_measure(world, BP_QUANTITY_VIRIAL)};
    bp_world_destroy(world);
    return end;
}

static void edited_piles_match_all_pairs(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        final_state wanted = run(seed, BP_BROADPHASE_ALL_PAIRS, 1, BP_SIMD_AUTO);
        assert_true(wanted.virial > 0);
        for (int threads = 1; threads <= 3; threads++) {
            bp_simd simd = threads == 2 ? BP_SIMD_SCALAR : BP_SIMD_AUTO;
            final_state got = run(seed, BP_BROADPHASE_GRID, threads, simd);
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
