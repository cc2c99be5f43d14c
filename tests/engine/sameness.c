// The engine's main test. Every broadphase, instruction set and number of threads must give the same bits as the
// reference, which tests all pairs. They are compared on random worlds (result.h), on the worlds of rule_worlds.h, and
// on a few special cases. BALLPIT_SEEDS=FIRST,COUNT tries other random worlds.
#include "engine/result.h"

#include "engine/device.h"
#include "engine/fixture.h"
#include "engine/world.h"

#include <stdio.h>
#include <stdlib.h>

// One way to compute a step on the CPU.
typedef struct method {
    bp_broadphase broadphase;
    bp_simd simd;
    int threads;
} method;

// The number of reference runs that ended with springs. Tests check it to be sure that their worlds cover springs.
static uint64_t runs_with_springs;

static void set_method(bp_world *world, method how)
{
    assert_ok(bp_world_set_broadphase(world, how.broadphase));
    assert_ok(bp_world_set_simd(world, how.simd));
    assert_ok(bp_world_set_threads(world, how.threads));
}

// Runs a world with one method, and returns its result.
static result run(uint64_t seed, size_t max_balls, variant rules, int steps, method how)
{
    bp_world *world = result_world(seed, max_balls, rules);
    set_method(world, how);
    result outcome = {0};
    assert_ok(result_step(world, steps, &outcome));
    // The vector kernel for collisions takes at least four contacts at a time, so only a busy world is sure to use it.
    bool busy = bp_world_total(world, BP_TOTAL_COLLISIONS) >
                8 * (uint64_t)how.threads * bp_world_total(world, BP_TOTAL_SUBSTEPS);
    if (rules == VARIANT_DEFAULT && how.broadphase != BP_BROADPHASE_ALL_PAIRS && busy &&
        !bp_inspect_work(world).vector_contacts)
        fail_msg("seed %" PRIu64 " never reached the collision kernel", seed);
    runs_with_springs += how.broadphase == BP_BROADPHASE_ALL_PAIRS && world->control.stiffness > 0;
    assert_ok(result_finish(world, &outcome));
    bp_world_destroy(world);
    return outcome;
}

static void expect_same(const result *got, const result *wanted, uint64_t seed, variant rules, method how)
{
    char name[64];
    (void)snprintf(name, sizeof name, "broadphase %d, simd %d, %d threads", how.broadphase, how.simd, how.threads);
    result_expect(got, wanted, seed, rules, name);
}

// Compares a world with the reference twice on each available instruction set. The broadphases and the numbers of
// threads rotate, since all combinations would take too long. Returns the number of collisions.
static uint64_t check_world(uint64_t seed, size_t max_balls, variant rules, int steps)
{
    static const int threads[] = {1, 2, 3, 7};
    result wanted = run(seed, max_balls, rules, steps, (method){BP_BROADPHASE_ALL_PAIRS, BP_SIMD_SCALAR, 1});
    uint64_t turn = seed / KIND_COUNT + rules;
    for (bp_simd simd = BP_SIMD_SCALAR; simd <= BP_SIMD_WASM; simd++)
        for (int round = 0; bp_device_has_simd(simd) && round < 2; round++, turn++) {
            method how = {(bp_broadphase)(turn % 3), simd, threads[turn % 4]};
            if (how.broadphase == BP_BROADPHASE_GRID && seed % KIND_COUNT == KIND_CLUSTERS && seed > KIND_COUNT)
                continue; // a full grid over so large a box is slow, so only the first such world gets one
            result got = run(seed, max_balls, rules, steps, how);
            expect_same(&got, &wanted, seed, rules, how);
        }
    return wanted.totals[BP_TOTAL_COLLISIONS];
}

static void small_worlds_match_all_pairs(void **state)
{
    (void)state;
    seed_range seeds = seeds_to_try(8 * (uint64_t)KIND_COUNT);
    uint64_t collisions = 0;
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++)
        for (variant rules = 0; rules < VARIANT_COUNT; rules++)
            collisions += check_world(seed, 200, rules, result_affordable_steps(seed, 200, rules, 30));
    // The comparison proves little unless the worlds have collisions, and a fair number of them have springs.
    assert_true(collisions > 20 * seeds.count);
    assert_true(seeds.chosen || runs_with_springs >= seeds.count / 4);
}

static void every_rule_matches_all_pairs(void **state)
{
    (void)state;
    for (uint64_t number = 0; number < RULE_WORLDS; number++)
        check_world(number, 0, VARIANT_RULE, rule_worlds[number].steps);
}

// Slow builds set BALLPIT_SEEDS to try fewer small worlds, and then try only the first of the large ones.
static void large_worlds_match_all_pairs(void **state)
{
    (void)state;
    assert_true(check_world(24, 6000, VARIANT_OBSTACLES, 3) > 1000);
    if (seeds_to_try(0).chosen)
        return;
    assert_true(check_world(25, 6000, VARIANT_DRAWN, 5) > 1000);
    static const uint64_t seeds[] = {25, 42, 72};
    for (size_t i = 0; i < sizeof seeds / sizeof *seeds; i++)
        assert_true(check_world(seeds[i], 6000, VARIANT_DEFAULT, 5) > 1000);
    runs_with_springs = 0;
    check_world(19, 6000, VARIANT_DEFAULT, 6);
    assert_int_equal(runs_with_springs, 1);
}

// These worlds are too large for the reference. One thread must cut them into several strips of rows (cpu/schedule.c).
// Eight threads have a single strip each, which is the case that the tests above check.
static void strips_change_nothing(void **state)
{
    (void)state;
    static const uint64_t seeds[] = {19, 25, 42, 72};
    for (size_t i = 0; i < sizeof seeds / sizeof *seeds; i++) {
        method how = {BP_BROADPHASE_AUTO, BP_SIMD_AUTO, 8};
        result wanted = run(seeds[i], 24000, VARIANT_DEFAULT, 5, how);
        assert_true(wanted.count + wanted.totals[BP_TOTAL_RETIRED] > 12000);
        how.threads = 1;
        result got = run(seeds[i], 24000, VARIANT_DEFAULT, 5, how);
        expect_same(&got, &wanted, seeds[i], VARIANT_DEFAULT, how);
    }
}

// Checks that the automatic broadphase matches the reference on the world that `make` returns.
static void check_against_all_pairs(bp_world *(*make)(void), int steps)
{
    result outcomes[2] = {{0}};
    method how = {BP_BROADPHASE_ALL_PAIRS, BP_SIMD_AUTO, 1};
    for (int turn = 0; turn < 2; turn++, how.broadphase = BP_BROADPHASE_AUTO) {
        bp_world *world = make();
        set_method(world, how);
        assert_ok(result_step(world, steps, &outcomes[turn]));
        assert_ok(result_finish(world, &outcomes[turn]));
        bp_world_destroy(world);
    }
    expect_same(&outcomes[1], &outcomes[0], 0, VARIANT_DEFAULT, how);
}

// Returns two columns of overlapping balls in the narrowest periodic box that is allowed. The columns touch each other
// both inside the box and across its edge.
static bp_world *make_narrowest_crowd(void)
{
    bp_world *world = fixture_box(4, 18, BP_BOUNDARY_PERIODIC);
    assert_ok(bp_world_set_substeps(world, 1));
    for (int row = 0; row < 20; row++) {
        fixture_add(world, 1, 0.9 * row, 1e-4, 0, 1);
        fixture_add(world, 3, 0.9 * row, -1e-4, 0, 1);
    }
    return world;
}

static void a_crowded_pair_half_a_period_apart_is_found_once(void **state)
{
    (void)state;
    check_against_all_pairs(make_narrowest_crowd, 10);
}

static bp_world *make_gas_among_pegs(void)
{
    bp_world *world = fixture_box(120, 120, BP_BOUNDARY_WALLS);
    assert_ok(bp_world_set_dt(world, 0.3));
    assert_ok(bp_world_set_substeps(world, 1));
    fixture_add_lattice(world, (fixture_lattice){20, 20, .spacing = 6, .speed = 2, .seed = 3});
    for (int row = 1; row < 20; row++)
        for (int column = 1; column < 20; column++)
            assert_ok(bp_world_add_wall(world, &(bp_line){6 * column, 6 * row, 6 * column, 6 * row}, 1, 0, NULL));
    return world;
}

// Now and then a ball that has left its clearance circle (cpu/clearance.h) grazes a peg on its way back into it.
static void balls_among_many_pegs_miss_no_collision(void **state)
{
    (void)state;
    check_against_all_pairs(make_gas_among_pegs, 400);
}

// Tracking touches and measuring overlaps between steps must not change the run either.
static void changing_the_method_in_mid_run_changes_nothing(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < KIND_COUNT; seed++) {
        method how = {BP_BROADPHASE_AUTO, BP_SIMD_AUTO, 1};
        result wanted = run(seed, 300, VARIANT_DRAWN, 24, how);
        bp_world *world = result_world(seed, 300, VARIANT_DRAWN);
        for (int turn = 0; turn < 8; turn++) {
            static const bp_broadphase broadphases[] = {BP_BROADPHASE_AUTO, BP_BROADPHASE_ALL_PAIRS,
                                                        BP_BROADPHASE_HASH};
            how = (method){broadphases[turn % 3], turn % 2 ? BP_SIMD_SCALAR : BP_SIMD_AUTO, turn % 4};
            set_method(world, how);
            bp_instrument_track_touches(world, turn % 2);
            assert_ok(bp_world_step(world, 2));
            assert_ok(bp_world_measure_overlap(world, 0, NULL, NULL, NULL));
            assert_ok(bp_world_step(world, 1));
        }
        result got = {0};
        assert_ok(result_finish(world, &got));
        bp_world_destroy(world);
        expect_same(&got, &wanted, seed, VARIANT_DRAWN, how);
    }
}

// Only the floor has a restitution below 1. The rules must then not depend on whether touches are kept for display.
static void tracking_touches_changes_nothing_on_a_lossy_floor(void **state)
{
    (void)state;
    uint64_t hashes[2];
    for (int tracked = 0; tracked < 2; tracked++) {
        bp_world *world = fixture_box(24, 60, BP_BOUNDARY_WALLS);
        fixture_set_physics(world, 1, 20);
        bp_wall floor = fixture_read_wall(world, BP_WALL_BOTTOM);
        floor.restitution = 0.5;
        assert_ok(bp_world_write_wall(world, &floor));
        fixture_add_lattice(world, (fixture_lattice){10, 5, .spacing = 2.4, .speed = 1, .seed = 1});
        bp_instrument_track_touches(world, tracked);
        assert_ok(bp_world_step(world, 100));
        hashes[tracked] = bp_world_hash(world);
        bp_world_destroy(world);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

// Returns 2,209 balls of radius 1 beside one of radius 200,000. On the giant's level of the grid, coarse positions
// could not tell the small balls apart, and the step would refuse them as heaped on one spot.
static bp_world *make_dust_beside_a_giant(void)
{
    bp_world *world = fixture_box(8e5, 8e5, BP_BOUNDARY_WALLS);
    fixture_add(world, 5e5, 5e5, 0, 0, 2e5);
    fixture_add_lattice(world, (fixture_lattice){47, 47, .spacing = 2.8, .speed = 1, .seed = 1});
    return world;
}

static void tiny_balls_beside_a_huge_one_are_not_refused(void **state)
{
    (void)state;
    check_against_all_pairs(make_dust_beside_a_giant, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_worlds_match_all_pairs),
        cmocka_unit_test(every_rule_matches_all_pairs),
        cmocka_unit_test(large_worlds_match_all_pairs),
        cmocka_unit_test(strips_change_nothing),
        cmocka_unit_test(a_crowded_pair_half_a_period_apart_is_found_once),
        cmocka_unit_test(balls_among_many_pegs_miss_no_collision),
        cmocka_unit_test(changing_the_method_in_mid_run_changes_nothing),
        cmocka_unit_test(tracking_touches_changes_nothing_on_a_lossy_floor),
        cmocka_unit_test(tiny_balls_beside_a_huge_one_are_not_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
