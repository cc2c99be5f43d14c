// Tests adding, reading, writing and removing balls, and that a call with a bad argument changes nothing.
#include "engine/fixture.h"

#include <stdlib.h>

static const bp_ball plain = {.x = 5, .y = 5, .radius = 1, .mass = 1};

static void assert_same_ball(const bp_ball *ball, const bp_ball *wanted, double side)
{
    assert_near(ball->x, wanted->x, side * 0x1p-29);
    assert_near(ball->y, wanted->y, side * 0x1p-29);
    assert_true(ball->vx == (float)wanted->vx && ball->vy == (float)wanted->vy);
    assert_true(ball->radius == (float)wanted->radius && ball->mass == (float)wanted->mass);
    assert_int_equal(ball->id, wanted->id);
    assert_int_equal(ball->colour, wanted->colour);
    assert_int_equal(ball->type, wanted->type);
}

static void ids_are_never_given_out_twice(void **state)
{
    (void)state;
    bp_world *world = fixture_box(10, 10, BP_BOUNDARY_WALLS);
    bp_ball balls[] = {plain, plain, plain};
    balls[0].id = BP_NO_BALL;
    uint64_t ids[4] = {0};
    assert_ok(bp_world_add(world, balls, 3, ids));
    assert_true(ids[0] == 1 && ids[1] == 2 && ids[2] == 3);
    assert_ok(bp_world_remove(world, ids, 3));
    assert_int_equal(fixture_add(world, 5, 5, 0, 0, 1), 4);

    balls[0].id = UINT64_C(1) << 40;
    balls[1].id = 0;
    assert_ok(bp_world_add_with_ids(world, balls, 2));
    assert_int_equal(fixture_add(world, 5, 5, 0, 0, 1), balls[0].id + 1);
    assert_ok(bp_world_list_ids(world, ids, 4));
    assert_true(ids[0] == 0 && ids[1] == 4 && ids[2] == balls[0].id && ids[3] == balls[0].id + 1);

    balls[0].id = INT64_MAX;
    assert_ok(bp_world_add_with_ids(world, balls, 1));
    assert_refused(bp_world_add(world, balls, 1, NULL), BP_ERROR_LIMIT, "2^63");
    bp_world_destroy(world);
}

static void a_periodic_box_wraps_what_it_is_given(void **state)
{
    (void)state;
    bp_world *world = fixture_box(10, 20, BP_BOUNDARY_PERIODIC);
    bp_ball ball = fixture_read(world, fixture_add(world, -3, 1e9 + 7, 0, 0, 1));
    assert_true(ball.x == 7 && ball.y == 7);
    ball = fixture_read(world, fixture_add(world, 10, -20, 0, 0, 1));
    assert_true(ball.x == 0 && ball.y == 0);
    assert_refused(bp_world_add(world, &(bp_ball){.radius = 2.51, .mass = 1}, 1, NULL), BP_ERROR_ARGUMENT, "too large");
    bp_world_destroy(world);
}

static void one_bad_ball_refuses_the_whole_call_and_is_named(void **state)
{
    (void)state;
    static const struct {
        size_t offset;
        double value;
        bp_status status;
        const char *words;
    } faults[] = {
        {offsetof(bp_ball, x), NAN, BP_ERROR_ARGUMENT, "position"},
        {offsetof(bp_ball, x), -0.01, BP_ERROR_ARGUMENT, "outside the box"},
        {offsetof(bp_ball, y), 10.01, BP_ERROR_ARGUMENT, "outside the box"},
        {offsetof(bp_ball, vx), INFINITY, BP_ERROR_ARGUMENT, "velocity"},
        {offsetof(bp_ball, vy), NAN, BP_ERROR_ARGUMENT, "velocity"},
        {offsetof(bp_ball, vy), -2e15, BP_ERROR_LIMIT, "1e+15"},
        {offsetof(bp_ball, radius), 0, BP_ERROR_ARGUMENT, "radius"},
        {offsetof(bp_ball, radius), NAN, BP_ERROR_ARGUMENT, "radius"},
        {offsetof(bp_ball, radius), 5.01, BP_ERROR_ARGUMENT, "too large"},
        {offsetof(bp_ball, radius), 19 * 0x1p-21, BP_ERROR_LIMIT, "2^21"},
        {offsetof(bp_ball, mass), -1, BP_ERROR_ARGUMENT, "mass"},
        {offsetof(bp_ball, mass), INFINITY, BP_ERROR_ARGUMENT, "mass"},
        {offsetof(bp_ball, mass), 9e-31, BP_ERROR_LIMIT, "1e-30"},
        {offsetof(bp_ball, mass), 2e30, BP_ERROR_LIMIT, "1e+30"},
    };
    bp_world *world = fixture_box(20, 10, BP_BOUNDARY_WALLS);
    fixture_add(world, 2, 2, 0, 0, 1);
    fixture_add(world, 8, 8, 0, 0, 1);
    uint64_t hash = bp_world_hash(world);
    for (size_t index = 0; index < COUNT_OF(faults); index++) {
        bp_ball balls[] = {plain, plain};
        memcpy((char *)&balls[1] + faults[index].offset, &faults[index].value, sizeof(double));
        assert_refused(bp_world_add(world, balls, 2, NULL), faults[index].status, faults[index].words);
        assert_non_null(strstr(bp_error_message(), "ball 1"));
        balls[0].id = 1, balls[1].id = 2;
        assert_refused(bp_world_write(world, balls, 2), faults[index].status, faults[index].words);
        balls[0].id = 70, balls[1].id = 71;
        assert_refused(bp_world_add_with_ids(world, balls, 2), faults[index].status, "id 71");
        assert_int_equal(bp_world_hash(world), hash);
    }
    assert_int_equal(fixture_add(world, 5, 5, 0, 0, 1), 3);
    bp_world_destroy(world);
}

static void bad_ids_and_arrays_change_nothing(void **state)
{
    (void)state;
    bp_world *world = fixture_gas(2, BP_BOUNDARY_WALLS);
    uint64_t hash = bp_world_hash(world), ids[4] = {0};
    bp_ball balls[] = {plain, plain, plain, plain};
    balls[0].id = 9, balls[1].id = 9;
    assert_refused(bp_world_add_with_ids(world, balls, 2), BP_ERROR_ARGUMENT, "twice");
    balls[1].id = 4;
    assert_refused(bp_world_add_with_ids(world, balls, 2), BP_ERROR_ARGUMENT, "in use");
    balls[1].id = UINT64_C(1) << 63;
    assert_refused(bp_world_add_with_ids(world, balls, 2), BP_ERROR_ARGUMENT, "2^63");
    balls[0].id = 1, balls[1].id = 9;
    assert_refused(bp_world_write(world, balls, 2), BP_ERROR_NOT_FOUND, "id 9");
    balls[1].id = 1;
    assert_refused(bp_world_write(world, balls, 2), BP_ERROR_ARGUMENT, "twice");
    assert_refused(bp_world_remove(world, (uint64_t[]){1, 2, 1}, 3), BP_ERROR_ARGUMENT, "twice");
    assert_refused(bp_world_remove(world, (uint64_t[]){1, BP_NO_BALL}, 2), BP_ERROR_NOT_FOUND, "id");
    assert_refused(bp_world_read(world, (uint64_t[]){1, 5}, 2, balls), BP_ERROR_NOT_FOUND, "id 5");
    assert_refused(bp_world_read_all(world, balls, 3), BP_ERROR_ARGUMENT, "capacity");
    assert_refused(bp_world_list_ids(world, ids, 3), BP_ERROR_ARGUMENT, "capacity");
    assert_refused(bp_world_add(world, balls, 2000000000, NULL), BP_ERROR_LIMIT, "2000000000");
    assert_refused(bp_world_add(world, balls, SIZE_MAX, NULL), BP_ERROR_LIMIT, "2000000000");

    for (int no_world = 0; no_world < 2; no_world++) {
        bp_world *target = no_world ? NULL : world;
        bp_ball *some_balls = no_world ? balls : NULL;
        uint64_t *some_ids = no_world ? ids : NULL;
        assert_refused(bp_world_add(target, some_balls, 1, NULL), BP_ERROR_ARGUMENT, "NULL");
        assert_refused(bp_world_add_with_ids(target, some_balls, 1), BP_ERROR_ARGUMENT, "NULL");
        assert_refused(bp_world_write(target, some_balls, 1), BP_ERROR_ARGUMENT, "NULL");
        assert_refused(bp_world_remove(target, some_ids, 1), BP_ERROR_ARGUMENT, "NULL");
        assert_refused(bp_world_read(target, some_ids, 1, balls), BP_ERROR_ARGUMENT, "NULL");
        assert_refused(bp_world_read(target, ids, 1, some_balls), BP_ERROR_ARGUMENT, "NULL");
        assert_refused(bp_world_read_all(target, some_balls, 4), BP_ERROR_ARGUMENT, "NULL");
        assert_refused(bp_world_list_ids(target, some_ids, 4), BP_ERROR_ARGUMENT, "NULL");
    }
    assert_ok(bp_world_add(world, NULL, 0, NULL));
    assert_ok(bp_world_write(world, NULL, 0));
    assert_ok(bp_world_remove(world, NULL, 0));
    assert_ok(bp_world_read(world, NULL, 0, NULL));
    assert_int_equal(bp_world_hash(world), hash);
    bp_world_destroy(world);
}

enum { MAX_BALLS = 600, SIDE = 120 };

// The balls that a world should hold, in order of id, and the random stream that edits them.
typedef struct ball_list {
    bp_ball balls[MAX_BALLS];
    size_t count;
    uint64_t stream;
} ball_list;

// In early rounds the balls share their radius, mass, colour and type, so those columns start uniform.
static bp_ball random_ball(uint64_t *stream, int round)
{
    bp_ball ball = plain;
    ball.x = fixture_random(stream, 0, SIDE);
    ball.y = fixture_random(stream, 0, SIDE);
    ball.vx = fixture_random(stream, -3, 3);
    ball.vy = fixture_random(stream, -3, 3);
    ball.radius = round > 300 ? fixture_random(stream, 0.3, round % 50 ? 1.5 : 12) : 1;
    ball.mass = round > 200 ? fixture_random(stream, 1, 5) : 1;
    ball.colour = round > 100 ? (uint32_t)fixture_random(stream, 0, 0x1p24) : 0;
    ball.type = round > 400 ? (uint32_t)fixture_random(stream, 0, 0x1p32) : 0;
    return ball;
}

static void edit_at_random(bp_world *worlds[2], ball_list *list, int round)
{
    bp_ball ball = random_ball(&list->stream, round);
    size_t chosen = (size_t)fixture_random(&list->stream, 0, (double)list->count);
    double choice = fixture_random(&list->stream, 0, 4);
    if (list->count == 0 || (choice < 2 && list->count < MAX_BALLS)) {
        for (int index = 0; index < 2; index++)
            assert_ok(bp_world_add(worlds[index], &ball, 1, &ball.id));
        list->balls[list->count++] = ball;
    } else if (choice < 3) {
        ball.id = list->balls[chosen].id;
        for (int index = 0; index < 2; index++)
            assert_ok(bp_world_write(worlds[index], &ball, 1));
        list->balls[chosen] = ball;
    } else {
        for (int index = 0; index < 2; index++)
            assert_ok(bp_world_remove(worlds[index], &list->balls[chosen].id, 1));
        memmove(&list->balls[chosen], &list->balls[chosen + 1], (--list->count - chosen) * sizeof ball);
    }
}

// The second world tests all pairs and caches no order. Equal hashes thus show that the first rebuilt whatever an edit
// made stale.
static void edits_between_steps_agree_with_a_plain_list(void **state)
{
    (void)state;
    for (bp_boundary boundary = BP_BOUNDARY_WALLS; boundary <= BP_BOUNDARY_PERIODIC; boundary++) {
        static ball_list list;
        list = (ball_list){.stream = 5};
        bp_world *worlds[] = {fixture_box(SIDE, SIDE, boundary), fixture_box(SIDE, SIDE, boundary)};
        assert_ok(bp_world_set_broadphase(worlds[1], BP_BROADPHASE_ALL_PAIRS));
        for (int round = 0; round < 500; round++) {
            for (int edit = 0; edit < round % 5; edit++)
                edit_at_random(worlds, &list, round);
            fixture_assert_intact(worlds[0], list.count);
            for (size_t index = 0; index < list.count; index++) {
                bp_ball ball = fixture_read(worlds[0], list.balls[index].id);
                assert_same_ball(&ball, &list.balls[index], SIDE);
            }
            assert_ok(bp_world_step(worlds[0], 1));
            assert_ok(bp_world_step(worlds[1], 1));
            assert_int_equal(bp_world_hash(worlds[0]), bp_world_hash(worlds[1]));
            bp_ball *moved = fixture_read_all(worlds[1]);
            for (size_t index = 0; index < list.count; index++)
                memcpy(&list.balls[index], &moved[index], offsetof(bp_ball, radius));
            free(moved);
        }
        bp_world_destroy(worlds[0]);
        bp_world_destroy(worlds[1]);
    }
}

static void writing_back_what_was_read_changes_nothing(void **state)
{
    (void)state;
    bp_world *worlds[] = {fixture_gas(15, BP_BOUNDARY_PERIODIC), fixture_gas(15, BP_BOUNDARY_PERIODIC)};
    for (int index = 0; index < 2; index++)
        assert_ok(bp_world_set_restitution(worlds[index], 0.5));
    for (int step = 0; step < 100; step++) {
        bp_ball *balls = fixture_read_all(worlds[0]);
        assert_ok(bp_world_write(worlds[0], balls, bp_world_count(worlds[0])));
        free(balls);
        assert_ok(bp_world_step(worlds[0], 1));
    }
    assert_ok(bp_world_step(worlds[1], 100));
    assert_int_equal(bp_world_hash(worlds[0]), bp_world_hash(worlds[1]));
    bp_world_destroy(worlds[0]);
    bp_world_destroy(worlds[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ids_are_never_given_out_twice),
        cmocka_unit_test(a_periodic_box_wraps_what_it_is_given),
        cmocka_unit_test(one_bad_ball_refuses_the_whole_call_and_is_named),
        cmocka_unit_test(bad_ids_and_arrays_change_nothing),
        cmocka_unit_test(edits_between_steps_agree_with_a_plain_list),
        cmocka_unit_test(writing_back_what_was_read_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
