// The balls stay resident on the device, and a substep costs a few launches and one wait. The mock OpenCL library
// counts the launches, waits, buffers and bytes read back.
#include "engine/fixture.h"
#include "engine/inspect.h"
#include "engine/world.h"
#include "gpu/mock.h"

#include <pthread.h>

static bp_world *gas(size_t columns, double side)
{
    bp_world *world = fixture_box(side, side, BP_BOUNDARY_WALLS);
    fixture_add_lattice(world, (fixture_lattice){columns, columns, .spacing = 3.236, .speed = 1.7, .seed = 1});
    assert_ok(bp_world_set_device(world, "opencl:0"));
    return world;
}

static void a_substep_of_the_gas_waits_once_and_allocates_nothing(void **state)
{
    (void)state;
    enum { STEPS = 40 };
    bp_world *world = gas(100, 323.6);
    assert_ok(bp_world_step(world, 20));
    mock_state before = *mock_find();
    bp_work_stats work = bp_inspect_work(world);
    assert_ok(bp_world_step(world, STEPS));
    assert_int_equal(bp_world_total(world, BP_TOTAL_SUBSTEPS), 20 + STEPS);
    assert_int_equal(mock_find()->waits - before.waits, STEPS);
    assert_in_range(mock_find()->launches - before.launches, STEPS, 7 * STEPS);
    assert_in_range(bp_inspect_work(world).sorts - work.sorts, 1, STEPS / 6);
    assert_int_equal(bp_inspect_work(world).allocations, work.allocations);
    bp_world_destroy(world);
}

// Makes a row of balls on the floor, of which the first `pairs` have a second ball pressing on them. The rows of free
// balls above raise the device's first capacity for contacts, so that the search is not repeated.
static bp_world *floor_under_pairs(int pairs, const char *device)
{
    enum { COLUMNS = 8400, ROWS = 9 };
    bp_world *world = fixture_box(3 * COLUMNS, 100, BP_BOUNDARY_WALLS);
    for (int column = 0; column < COLUMNS; column++)
        for (int row = 0; row < ROWS; row++)
            fixture_add(world, 3 * column + 1.5, row == 0 ? 1 : row == 1 && column < pairs ? 2.99 : 10 * row, 0, 0, 1);
    assert_ok(bp_world_set_gravity(world, 0, -1));
    assert_ok(bp_world_set_restitution(world, 0));
    assert_ok(bp_world_set_wall_restitution(world, 0));
    assert_ok(bp_world_set_substeps(world, 1));
    assert_ok(bp_world_set_device(world, device));
    return world;
}

// A single work group resolves a round of up to 8192 impacts (MAX_GROUP_ROUND in resolve.cl). Here there is only one
// round, in which every impact pushes a ball into the floor.
static void a_first_round_too_large_for_one_group_gets_launches_of_its_own(void **state)
{
    (void)state;
    bp_world *worlds[] = {floor_under_pairs(8192, "opencl:0"), floor_under_pairs(8193, "opencl:0"),
                          floor_under_pairs(8193, "cpu")};
    long launches[3];
    for (size_t i = 0; i < 3; i++) {
        long before = mock_find()->launches;
        assert_ok(bp_world_step(worlds[i], 1));
        launches[i] = mock_find()->launches - before;
    }
    assert_true(launches[1] > launches[0]);
    for (size_t i = 1; i < 3; i++)
        assert_ok(bp_world_step(worlds[i], 20)); // long enough for the contacts to become springs
    assert_true(worlds[1]->control.spring_depth > 0);
    assert_int_equal(bp_world_hash(worlds[1]), bp_world_hash(worlds[2]));
    for (size_t i = 0; i < 3; i++)
        bp_world_destroy(worlds[i]);
}

static void measuring_and_retiring_fetch_no_balls_and_reading_fetches_them_once(void **state)
{
    (void)state;
    enum { COLUMNS = 200, BALLS = COLUMNS * COLUMNS };
    bp_world *world = gas(COLUMNS, 3.236 * COLUMNS);
    assert_ok(bp_world_set_lifespan(world, 1));
    assert_ok(bp_world_set_dt(world, 0.15));
    assert_ok(bp_world_step(world, 2));
    size_t before = mock_find()->bytes_read;
    assert_true(bp_world_hash(world) != 0 && fixture_energy(world) > 0);
    assert_ok(bp_world_measure_overlap(world, 0, NULL, NULL, NULL));
    assert_ok(bp_world_step(world, 2));
    size_t count = bp_world_count(world);
    assert_true(count < BALLS);
    assert_in_range(mock_find()->bytes_read - before, 1, 3 * count);

    before = mock_find()->bytes_read;
    fixture_assert_intact(world, count);
    fixture_assert_intact(world, count);
    assert_int_equal(mock_find()->bytes_read - before, 24 * count); // positions, velocities, bounces, half of each id
    bp_world_destroy(world);
}

static void memory_follows_the_balls_and_not_the_box(void **state)
{
    (void)state;
    enum { COLUMNS = 300 };
    static const double sides[] = {3.236 * COLUMNS, 2e6};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        bp_world *world = gas(COLUMNS, sides[i]);
        assert_ok(bp_world_step(world, 3));
        assert_in_range(bp_inspect_work(world).device_bytes, 1, 72 * COLUMNS * COLUMNS);
        bp_world_destroy(world);
        assert_int_equal(mock_find()->live, 0);
    }
}

typedef struct reader {
    pthread_t thread;
    const bp_world *world;
    uint64_t hash;
    size_t count;
} reader;

static void *read_world(void *context)
{
    reader *self = context;
    self->hash = bp_world_hash(self->world);
    self->count = bp_world_query_rectangle(self->world, 0, 0, 50, 50, NULL, 0);
    return NULL;
}

static void const_calls_may_run_concurrently(void **state)
{
    (void)state;
    bp_world *world = gas(40, 130);
    for (int round = 0; round < 5; round++) {
        assert_ok(bp_world_step(world, 3));
        reader readers[5] = {{.world = world}};
        for (size_t i = 1; i < COUNT_OF(readers); i++) {
            readers[i].world = world;
            assert_int_equal(pthread_create(&readers[i].thread, NULL, read_world, &readers[i]), 0);
        }
        for (size_t i = 1; i < COUNT_OF(readers); i++)
            pthread_join(readers[i].thread, NULL);
        read_world(readers);
        for (size_t i = 1; i < COUNT_OF(readers); i++)
            assert_true(readers[i].hash == readers[0].hash && readers[i].count == readers[0].count);
    }
    bp_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_substep_of_the_gas_waits_once_and_allocates_nothing),
        cmocka_unit_test(a_first_round_too_large_for_one_group_gets_launches_of_its_own),
        cmocka_unit_test(measuring_and_retiring_fetch_no_balls_and_reading_fetches_them_once),
        cmocka_unit_test(memory_follows_the_balls_and_not_the_box),
        cmocka_unit_test(const_calls_may_run_concurrently),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
