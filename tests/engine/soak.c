// Tests that a long run neither leaks memory nor drifts in energy. A small world takes a million steps while balls are
// added and removed. After the first tenth of the run, its memory must never exceed the peak of that tenth.
#include "engine/allocator.h"
#include "engine/fixture.h"

enum { MAX_BALLS = 24, STEPS_PER_EDIT = 20, EDITS = 1000000 / STEPS_PER_EDIT, SIDE = 30 };

static void a_million_steps_of_adding_and_removing_use_no_more_memory(void **state)
{
    (void)state;
    bp_world *world = fixture_box(SIDE, SIDE, BP_BOUNDARY_WALLS);
    assert_ok(bp_world_set_recording(world, 1));
    uint64_t ids[MAX_BALLS] = {0}, stream = 1;
    long warm_bytes = 0;
    double energy = 0; // of the balls that were added, minus that of the balls removed
    for (int edit = 0; edit < EDITS; edit++) {
        uint64_t *id = &ids[(size_t)fixture_random(&stream, 0, MAX_BALLS)];
        if (*id) {
            bp_ball ball = fixture_read(world, *id);
            energy -= (ball.vx * ball.vx + ball.vy * ball.vy) / 2;
            assert_ok(bp_world_remove(world, id, 1));
            *id = 0;
        }
        if (edit % 4) {
            double x = fixture_random(&stream, 2, SIDE - 2), y = fixture_random(&stream, 2, SIDE - 2);
            *id = fixture_add(world, x, y, edit % 3 - 1, 1, fixture_random(&stream, 0.5, 1.5));
            energy += edit % 3 == 1 ? 0.5 : 1;
        }
        assert_ok(bp_world_step(world, STEPS_PER_EDIT));
        if (edit <= EDITS / 10)
            warm_bytes = allocator_bytes() > warm_bytes ? allocator_bytes() : warm_bytes;
        assert_true(allocator_bytes() <= warm_bytes);
    }
    assert_int_equal(bp_world_total(world, BP_TOTAL_STEPS), 1000000);
    assert_near(fixture_energy(world), energy, 1e-3);
    fixture_assert_intact(world, bp_world_count(world));
    bp_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_million_steps_of_adding_and_removing_use_no_more_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
