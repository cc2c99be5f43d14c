// The skin changes no result, only the work, which is counted here in sorts and pair tests.
#include "engine/fixture.h"
#include "engine/inspect.h"

typedef struct effort {
    uint64_t sorts;
    double tests; // for each ball and substep
} effort;

// Of 100 substeps, after 200 in which the skin may settle. Destroys the world.
static effort settled_effort(bp_world *world)
{
    assert_ok(bp_world_set_simd(world, BP_SIMD_SCALAR)); // so that the counts are the same on every machine
    assert_ok(bp_world_set_substeps(world, 1));
    assert_ok(bp_world_step(world, 200));
    bp_work before = bp_inspect_work(world);
    assert_ok(bp_world_step(world, 100));
    bp_work after = bp_inspect_work(world);
    double tests = (double)(after.pair_tests - before.pair_tests) / 100 / (double)bp_world_count(world);
    bp_world_destroy(world);
    return (effort){after.sorts - before.sorts, tests};
}

static void a_narrow_box_is_seldom_sorted(void **state)
{
    (void)state;
    for (int periodic = 0; periodic < 2; periodic++) {
        bp_world *world = fixture_box(6.5, 3250, periodic ? BP_BOUNDARY_PERIODIC : BP_BOUNDARY_WALLS);
        fixture_add_lattice(world, (fixture_lattice){.columns = 2, .rows = 1000, .spacing = 3.25, .speed = 1.5});
        assert_in_range(settled_effort(world).sorts, 1, 15);
    }
}

static void dust_is_not_given_the_skin_of_larger_or_more_numerous_balls(void **state)
{
    (void)state;
    enum { COLUMNS = 50, LARGE = 3000, IN_A_ROW = 60 };
    const int counts[] = {1, LARGE};
    for (size_t turn = 0; turn < COUNT_OF(counts); turn++) {
        bp_world *world = fixture_box(2e4, 2e4, BP_BOUNDARY_WALLS);
        fixture_add_lattice(world,
                            (fixture_lattice){.columns = COLUMNS, .rows = COLUMNS, .spacing = 2.3, .speed = 0.1});
        for (int index = 0; index < counts[turn]; index++) {
            int row = index / IN_A_ROW;
            fixture_add(world, 400 + 300 * (index % IN_A_ROW), 400 + 300 * row, 0, 0, turn ? 100 : 3.9);
        }
        assert_in_range((uint64_t)settled_effort(world).tests, 1, 100);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_narrow_box_is_seldom_sorted),
        cmocka_unit_test(dust_is_not_given_the_skin_of_larger_or_more_numerous_balls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
