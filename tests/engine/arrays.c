// Tests that reading and writing all the balls at once gives the same as reading and writing them one by one.
#include "base/mix.h"
#include "engine/fixture.h"

#include <stdlib.h>

enum { COLUMNS = 30, COUNT = COLUMNS * COLUMNS };

typedef enum numbering { IDS_CONSECUTIVE, IDS_WITH_GAPS, IDS_SCATTERED, NUMBERINGS } numbering;

static uint64_t ids[COUNT];
static float floats[2 * COUNT];
static double doubles[2 * COUNT];

// Returns a world that has been stepped, so its slots are shuffled and some stored positions are outside the box.
static bp_world *stepped_world(numbering kind)
{
    bp_ball *balls =
        fixture_lattice_balls((fixture_lattice){COLUMNS, COLUMNS, 3.3, .radius_spread = 0.3, .speed = 2, .seed = 1});
    for (uint32_t i = 0; i < COUNT; i++) {
        balls[i].id = kind == IDS_CONSECUTIVE ? 70 + i : kind == IDS_WITH_GAPS ? 3 * (uint64_t)i : bp_mix(i + 1) >> 1;
        balls[i].colour = 0xffffff - i;
        balls[i].type = i % 7;
    }
    bp_world *world = NULL;
    assert_ok(bp_world_create(&world, -40, 17, 3.3 * COLUMNS, 3.3 * COLUMNS, BP_BOUNDARY_PERIODIC));
    assert_ok(bp_world_add_with_ids(world, balls, COUNT));
    assert_ok(bp_world_step(world, 45));
    free(balls);
    return world;
}

static void check_attribute(bp_world *world, bp_attribute attribute, bp_order order)
{
    assert_ok(bp_world_read_doubles(world, attribute, order, doubles, ids, COUNT));
    assert_ok(bp_world_read_floats(world, attribute, order, floats, NULL, COUNT));
    size_t width = attribute <= BP_ATTRIBUTE_VELOCITY ? 2 : 1;
    size_t rises = 0;
    for (size_t i = 0; i < COUNT; i++) {
        bp_ball ball = fixture_read(world, ids[i]);
        assert_true(ball.x >= -40 && ball.x <= -40 + 3.3 * COLUMNS);
        const double wanted[][2] = {{ball.x, ball.y}, {ball.vx, ball.vy}, {ball.radius},
                                    {ball.mass},      {ball.colour},      {ball.type}};
        for (size_t part = 0; part < width; part++) {
            assert_near(doubles[width * i + part], wanted[attribute][part], 0);
            assert_near(floats[width * i + part], (float)wanted[attribute][part], 0);
        }
        rises += i && ids[i] > ids[i - 1];
    }
    assert_int_equal(rises == COUNT - 1, order == BP_ORDER_ID);
}

static void every_attribute_is_that_of_the_ball_with_its_id(void **state)
{
    (void)state;
    for (numbering kind = 0; kind < NUMBERINGS; kind++) {
        bp_world *world = stepped_world(kind);
        for (bp_attribute attribute = 0; attribute <= BP_ATTRIBUTE_TYPE; attribute++) {
            check_attribute(world, attribute, BP_ORDER_STORAGE);
            check_attribute(world, attribute, BP_ORDER_ID);
        }
        bp_ball *all = fixture_read_all(world);
        for (size_t i = 0; i < COUNT; i++) {
            bp_ball one = fixture_read(world, ids[i]);
            assert_memory_equal(&all[i], &one, sizeof one);
        }
        free(all);
        bp_world_destroy(world);
    }
}

// Updates one world in bulk and its twin ball by ball. The new speeds need more substeps, so a stale bound on the speed
// would make the two differ.
static void check_update(bp_update update, bp_order order, int use_floats)
{
    bp_world *world = stepped_world(IDS_WITH_GAPS), *twin = stepped_world(IDS_WITH_GAPS);
    assert_ok(bp_world_read_doubles(world, BP_ATTRIBUTE_POSITION, order, NULL, ids, COUNT));
    uint64_t stream = 5;
    for (size_t i = 0; i < COUNT; i++) {
        for (size_t at = 2 * i; at < 2 * i + 2; at++) {
            floats[at] = (float)(doubles[at] = i % 9 ? fixture_random(&stream, -30, 30) : -0.0);
            doubles[at] = use_floats ? floats[at] : doubles[at];
        }
        bp_ball ball = fixture_read(twin, ids[i]);
        ball.vx = doubles[2 * i] + (update == BP_UPDATE_KICK ? ball.vx : 0);
        ball.vy = doubles[2 * i + 1] + (update == BP_UPDATE_KICK ? ball.vy : 0);
        assert_ok(bp_world_write(twin, &ball, 1));
    }
    assert_ok(use_floats ? bp_world_write_floats(world, update, order, floats, ids, COUNT)
                         : bp_world_write_doubles(world, update, order, doubles, ids, COUNT));
    for (int step = 0; step < 3; step++) {
        assert_int_equal(bp_world_hash(world), bp_world_hash(twin));
        assert_ok(bp_world_step(world, 1));
        assert_ok(bp_world_step(twin, 1));
    }
    bp_world_destroy(world);
    bp_world_destroy(twin);
}

static void an_update_gives_the_bits_of_writing_each_ball(void **state)
{
    (void)state;
    for (int variant = 0; variant < 8; variant++)
        check_update((bp_update)(variant & 1), (bp_order)(variant >> 1 & 1), variant >> 2);
}

static void a_refused_update_changes_nothing(void **state)
{
    (void)state;
    const bp_update set = BP_UPDATE_VELOCITY;
    bp_world *world = stepped_world(IDS_CONSECUTIVE);
    assert_ok(bp_world_read_doubles(world, BP_ATTRIBUTE_VELOCITY, BP_ORDER_STORAGE, doubles, ids, COUNT));
    assert_ok(bp_world_step(world, 300));
    uint64_t hash = bp_world_hash(world);
    assert_refused(bp_world_write_doubles(world, set, BP_ORDER_STORAGE, doubles, ids, COUNT), BP_ERROR_ARGUMENT,
                   "the order of the balls has changed");
    assert_refused(bp_world_write_doubles(world, set, BP_ORDER_STORAGE, doubles, NULL, COUNT), BP_ERROR_ARGUMENT,
                   "needs the ids");
    assert_refused(bp_world_write_doubles(world, set, BP_ORDER_ID, doubles, NULL, COUNT - 1), BP_ERROR_ARGUMENT,
                   "there are 900 balls, not 899");
    assert_refused(bp_world_write_doubles(world, set, BP_ORDER_ID, NULL, NULL, COUNT), BP_ERROR_ARGUMENT, "NULL");
    assert_refused(bp_world_write_doubles(NULL, set, BP_ORDER_ID, doubles, NULL, COUNT), BP_ERROR_ARGUMENT, "NULL");
    assert_refused(bp_world_write_doubles(world, (bp_update)9, BP_ORDER_ID, doubles, NULL, COUNT), BP_ERROR_ARGUMENT,
                   "update 9");
    doubles[2 * COUNT - 1] = NAN;
    assert_refused(bp_world_write_doubles(world, set, BP_ORDER_ID, doubles, NULL, COUNT), BP_ERROR_ARGUMENT,
                   "ball 899 (id 969): velocity");
    assert_int_equal(bp_world_hash(world), hash);

    doubles[2 * COUNT - 1] = 1e15;
    assert_ok(bp_world_write_doubles(world, set, BP_ORDER_ID, doubles, NULL, COUNT));
    hash = bp_world_hash(world);
    assert_refused(bp_world_write_doubles(world, BP_UPDATE_KICK, BP_ORDER_ID, doubles, NULL, COUNT), BP_ERROR_LIMIT,
                   "past the limit");
    assert_int_equal(bp_world_hash(world), hash);
    bp_world_destroy(world);
}

static void a_read_checks_its_arguments(void **state)
{
    (void)state;
    bp_world *world = stepped_world(IDS_CONSECUTIVE);
    assert_refused(bp_world_read_floats(world, BP_ATTRIBUTE_MASS, BP_ORDER_ID, floats, ids, COUNT - 1),
                   BP_ERROR_ARGUMENT, "too small");
    assert_refused(bp_world_read_floats(world, (bp_attribute)99, BP_ORDER_ID, floats, ids, COUNT), BP_ERROR_ARGUMENT,
                   "attribute 99");
    assert_refused(bp_world_read_floats(world, BP_ATTRIBUTE_MASS, (bp_order)2, floats, ids, COUNT), BP_ERROR_ARGUMENT,
                   "order 2");
    assert_refused(bp_world_read_floats(NULL, BP_ATTRIBUTE_MASS, BP_ORDER_ID, floats, ids, COUNT), BP_ERROR_ARGUMENT,
                   "NULL");
    bp_world_destroy(world);

    world = fixture_box(10, 10, BP_BOUNDARY_WALLS);
    assert_ok(bp_world_read_floats(world, BP_ATTRIBUTE_MASS, BP_ORDER_ID, NULL, NULL, 0));
    assert_ok(bp_world_write_floats(world, BP_UPDATE_KICK, BP_ORDER_STORAGE, NULL, NULL, 0));
    uint64_t id = fixture_add(world, 5, 5, 1, 2, 1);
    assert_ok(bp_world_read_floats(world, BP_ATTRIBUTE_VELOCITY, BP_ORDER_ID, floats, ids, 1));
    assert_true(ids[0] == id && floats[0] == 1 && floats[1] == 2);
    bp_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_attribute_is_that_of_the_ball_with_its_id),
        cmocka_unit_test(an_update_gives_the_bits_of_writing_each_ball),
        cmocka_unit_test(a_refused_update_changes_nothing),
        cmocka_unit_test(a_read_checks_its_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
