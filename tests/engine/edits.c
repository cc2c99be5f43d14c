// Tests adding, removing, moving and resizing balls between steps. The CPU back end leaves a few such balls unsorted
// (cpu/unsorted.h), which must save the sort and still give the same bits as the all-pairs reference.
// BALLPIT_SEEDS=FIRST,COUNT tries other random worlds.
#include "engine/fixture.h"
#include "engine/result.h"

#include <stdlib.h>

enum { MAX_BALLS = 6000, MAX_FOUND = 8 };

// Removes, adds or rewrites one ball at random, and adds a query of its surroundings to the result. The choice depends
// only on `state` and the balls, so worlds that agree get the same edits. The library may refuse an edit, for example
// one that leaves the box, and that is ignored.
static void edit(bp_world *world, uint64_t *state, result *outcome)
{
    static uint64_t ids[2 * MAX_BALLS];
    size_t count = bp_world_count(world);
    if (count == 0)
        return;
    assert_ok(bp_world_list_ids(world, ids, COUNT_OF(ids)));
    bp_ball ball = fixture_read(world, ids[(size_t)(draw(state) * (double)count)]);
    bp_ball other = fixture_read(world, ids[(size_t)(draw(state) * (double)count)]);
    bp_ball place = draw_chance(state, 0.5) ? other : ball;
    ball.x = place.x + draw_between(state, -2, 2) * place.radius;
    ball.y = place.y + draw_between(state, -2, 2) * place.radius;
    ball.radius *= draw_chance(state, 0.8) ? 1 : draw_between(state, 0.3, 3);
    double choice = draw(state);
    if (choice < 0.35)
        assert_ok(bp_world_remove(world, choice < 0.1 ? &ids[count - 1] : &ball.id, 1));
    else if (choice < 0.7)
        bp_world_add(world, &ball, 1, NULL);
    else
        bp_world_write(world, &ball, 1);

    uint64_t found[MAX_FOUND + 1] = {0};
    found[MAX_FOUND] = bp_world_query_circle(world, ball.x, ball.y, 2 * ball.radius, found, MAX_FOUND);
    outcome->events = hash_bytes(outcome->events, found, sizeof found);
}

// Runs a random world with 0 to 4 edits after each step, and returns its result.
static result run(uint64_t seed, size_t max_balls, int steps, bp_broadphase broadphase, int threads)
{
    bp_world *world = result_world(seed, max_balls, (variant)(seed / KIND_COUNT % VARIANT_COUNT));
    assert_ok(bp_world_set_broadphase(world, broadphase));
    assert_ok(bp_world_set_threads(world, threads));
    // Short substeps make sorts rare, so that edited balls stay unsorted for a while.
    assert_ok(bp_world_set_dt(world, bp_world_get_dt(world) / 4));
    assert_ok(bp_world_set_substeps(world, 2));
    result outcome = {0};
    uint64_t state = seed;
    for (int step = 0; step < steps; step++) {
        assert_ok(result_step(world, 1, &outcome));
        for (int left = (int)ceil(draw_between(&state, -1, 4)); left > 0; left--)
            edit(world, &state, &outcome);
    }
    assert_ok(result_finish(world, &outcome));
    bp_world_destroy(world);
    return outcome;
}

static void check_world(uint64_t seed, size_t max_balls, int steps)
{
    result wanted = run(seed, max_balls, steps, BP_BROADPHASE_ALL_PAIRS, 1);
    for (int threads = 1; threads <= 3; threads += 2) {
        result got = run(seed, max_balls, steps, threads == 1 ? BP_BROADPHASE_AUTO : BP_BROADPHASE_HASH, threads);
        result_expect(&got, &wanted, seed, (variant)(seed / KIND_COUNT % VARIANT_COUNT),
                      threads == 1 ? "1 thread" : "3 threads");
    }
}

static void edited_worlds_match_all_pairs(void **state)
{
    (void)state;
    seed_range seeds = seeds_to_try(6 * (uint64_t)KIND_COUNT);
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++)
        check_world(seed, 300, 50);
}

// Takes 20 steps, and before each removes, adds and moves `edits` balls. Returns the number of sorts that this took.
static uint64_t sorts_while_editing(bp_world *world, size_t edits)
{
    uint64_t sorts = bp_inspect_work(world).sorts;
    for (uint64_t step = 0; step < 20; step++) {
        for (uint64_t i = 0; i < edits; i++) {
            bp_ball ball = fixture_read(world, 1 + step + 20 * i);
            assert_ok(bp_world_remove(world, &ball.id, 1));
            assert_ok(bp_world_add_with_ids(world, &ball, 1));
            ball.x += 1e-3;
            assert_ok(bp_world_write(world, &ball, 1));
        }
        assert_ok(bp_world_step(world, 1));
    }
    return bp_inspect_work(world).sorts - sorts;
}

static void a_few_edits_cost_no_sort_and_many_cost_one_a_step(void **state)
{
    (void)state;
    bp_world *world = fixture_gas(150, BP_BOUNDARY_PERIODIC);
    assert_ok(bp_world_set_dt(world, 1e-3));
    assert_ok(bp_world_step(world, 1));
    assert_int_equal(sorts_while_editing(world, 1), 0);
    assert_int_equal(sorts_while_editing(world, 300), 20);
    bp_world_destroy(world);
}

static void a_crowd_added_in_one_call_is_found(void **state)
{
    (void)state;
    enum { SIDE = 45, ALL = SIDE * SIDE, CROWD = 1500 };
    static bp_ball balls[ALL];
    static uint64_t ids[ALL];
    uint64_t hashes[2];
    for (int turn = 0; turn < 2; turn++) {
        bp_world *world = fixture_gas(SIDE, BP_BOUNDARY_PERIODIC);
        assert_ok(bp_world_set_broadphase(world, turn ? BP_BROADPHASE_ALL_PAIRS : BP_BROADPHASE_GRID));
        assert_ok(bp_world_read_all(world, balls, ALL));
        assert_ok(bp_world_list_ids(world, ids, ALL));
        assert_ok(bp_world_remove(world, ids, CROWD));
        assert_ok(bp_world_step(world, 1));
        assert_ok(bp_world_add(world, balls, CROWD, NULL));
        assert_ok(bp_world_step(world, 10));
        assert_true(bp_world_total(world, BP_TOTAL_COLLISIONS) > 0);
        hashes[turn] = bp_world_hash(world);
        bp_world_destroy(world);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

// This gas is large enough for several strips (cpu/schedule.c), in which most impacts are resolved as soon as they are
// found. Those near an unsorted ball must wait. The reference would be too slow here, so the comparison is with a world
// that is made to sort before each step, by measuring its overlaps.
static void a_large_gas_matches_one_that_sorts_after_every_edit(void **state)
{
    (void)state;
    for (int threads = 1; threads <= 3; threads++) {
        result outcomes[2] = {0};
        for (int sorting = 0; sorting < 2; sorting++) {
            bp_world *world = fixture_gas(75, threads % 2 ? BP_BOUNDARY_PERIODIC : BP_BOUNDARY_WALLS);
            assert_ok(bp_world_set_threads(world, threads));
            assert_ok(bp_world_set_substeps(world, 2));
            uint64_t stream = 1;
            for (int step = 0; step < 100; step++) {
                for (int i = 0; i < 3; i++)
                    edit(world, &stream, &outcomes[sorting]);
                if (sorting)
                    assert_ok(bp_world_measure_overlap(world, 0, NULL, NULL, NULL));
                assert_ok(result_step(world, 1, &outcomes[sorting]));
            }
            assert_true(sorting || bp_inspect_work(world).sorts < 70);
            assert_ok(result_finish(world, &outcomes[sorting]));
            bp_world_destroy(world);
        }
        result_expect(&outcomes[0], &outcomes[1], 0, VARIANT_DEFAULT, "a large gas");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edited_worlds_match_all_pairs),
        cmocka_unit_test(a_few_edits_cost_no_sort_and_many_cost_one_a_step),
        cmocka_unit_test(a_crowd_added_in_one_call_is_found),
        cmocka_unit_test(a_large_gas_matches_one_that_sorts_after_every_edit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
