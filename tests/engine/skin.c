// Tests that the CPU chooses a sensible skin and sensible levels for its grid (src/engine/cpu/tuning.h). Those change
// no result, only the cost, which is counted here in sorts and pair tests so that it does not depend on the machine.
#include "engine/fixture.h"
#include "engine/inspect.h"

typedef struct cost {
    uint64_t sorts;
    double tests; // for each ball and substep
} cost;

// Returns the cost of 100 substeps, after 200 in which the skin can adapt. Destroys the world.
static cost steady_cost(bp_world *world)
{
    assert_ok(bp_world_set_simd(world, BP_SIMD_SCALAR)); // so that the counts are the same on every machine
    assert_ok(bp_world_set_substeps(world, 1));
    assert_ok(bp_world_step(world, 200));
    bp_work_stats before = bp_inspect_work(world);
    assert_ok(bp_world_step(world, 100));
    bp_work_stats after = bp_inspect_work(world);
    double tests = (double)(after.pair_tests - before.pair_tests) / 100 / (double)bp_world_count(world);
    bp_world_destroy(world);
    return (cost){after.sorts - before.sorts, tests};
}

static void a_narrow_box_is_seldom_sorted(void **state)
{
    (void)state;
    for (int periodic = 0; periodic < 2; periodic++) {
        bp_world *world = fixture_box(6.5, 3250, periodic ? BP_BOUNDARY_PERIODIC : BP_BOUNDARY_WALLS);
        fixture_add_lattice(world, (fixture_lattice){.columns = 2, .rows = 1000, .spacing = 3.25, .speed = 1.5});
        assert_in_range(steady_cost(world).sorts, 1, 15);
    }
}

// The dust is a lattice of balls of radius 1. Beside it lie either one ball of radius 3.9, or more balls than the dust
// has, of radius 100.
static void dust_is_not_given_the_skin_of_larger_or_more_numerous_balls(void **state)
{
    (void)state;
    enum { COLUMNS = 50, LARGE = 3000, IN_A_ROW = 60 };
    const int counts[] = {1, LARGE};
    for (size_t variant = 0; variant < COUNT_OF(counts); variant++) {
        bp_world *world = fixture_box(2e4, 2e4, BP_BOUNDARY_WALLS);
        fixture_add_lattice(world,
                            (fixture_lattice){.columns = COLUMNS, .rows = COLUMNS, .spacing = 2.3, .speed = 0.1});
        for (int index = 0; index < counts[variant]; index++) {
            int row = index / IN_A_ROW;
            fixture_add(world, 400 + 300 * (index % IN_A_ROW), 400 + 300 * row, 0, 0, variant ? 100 : 3.9);
        }
        assert_in_range((uint64_t)steady_cost(world).tests, 1, 100);
    }
}

// Returns a gas on a lattice, in which every `period`-th ball has the radius `large` and the others have a radius of 1.
static bp_world *make_mixture(int columns, double spacing, int period, double large)
{
    bp_world *world = fixture_box(columns * spacing, columns * spacing, BP_BOUNDARY_WALLS);
    uint64_t stream = 1;
    for (int row = 0; row < columns; row++)
        for (int column = 0; column < columns; column++)
            fixture_add(world, (column + 0.5) * spacing, (row + 0.5) * spacing, fixture_random(&stream, -1, 1),
                        fixture_random(&stream, -1, 1), (row + column) % period ? 1 : large);
    return world;
}

static void sizes_in_equal_numbers_share_a_level(void **state)
{
    (void)state;
    for (int large = 4; large <= 100; large *= 5) {
        bp_world *world = make_mixture(40, 2.2 * large, 2, large);
        assert_ok(bp_world_step(world, 1));
        assert_int_equal(bp_inspect_work(world).levels, 1);
        assert_in_range((uint64_t)steady_cost(world).tests, 1, 30);
    }
}

// Returns a world whose small balls lie close together in a corner, while its large ones are far apart.
static bp_world *make_separated(int small_columns, int large_columns)
{
    bp_world *world = fixture_box(3e4, 3e4, BP_BOUNDARY_WALLS);
    size_t columns = (size_t)small_columns;
    fixture_add_lattice(world, (fixture_lattice){.columns = columns, .rows = columns, .spacing = 2.3, .speed = 0.1});
    for (int row = 0; row < large_columns; row++)
        for (int column = 0; column < large_columns; column++)
            fixture_add(world, 600 + 250 * column, 600 + 250 * row, 0, 0, 100);
    return world;
}

static void a_few_large_balls_get_a_level_of_their_own(void **state)
{
    (void)state;
    bp_world *world = make_separated(100, 2);
    assert_ok(bp_world_step(world, 1));
    assert_int_equal(bp_inspect_work(world).levels, 2);
    bp_world_destroy(world);
}

// With only one level, the world of 20 columns would be slow, and that of 100 would be refused as heaped too deeply.
static void sizes_that_have_separated_get_levels_of_their_own(void **state)
{
    (void)state;
    for (int columns = 20; columns <= 100; columns += 80) {
        bp_world *world = make_separated(columns, columns);
        assert_ok(bp_world_set_simd(world, BP_SIMD_SCALAR));
        assert_ok(bp_world_step(world, 1));
        bp_work_stats work = bp_inspect_work(world);
        assert_int_equal(work.levels, 2);
        assert_in_range(work.pair_tests / bp_world_count(world), 1, 30);
        bp_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_narrow_box_is_seldom_sorted),
        cmocka_unit_test(dust_is_not_given_the_skin_of_larger_or_more_numerous_balls),
        cmocka_unit_test(sizes_in_equal_numbers_share_a_level),
        cmocka_unit_test(a_few_large_balls_get_a_level_of_their_own),
        cmocka_unit_test(sizes_that_have_separated_get_levels_of_their_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
