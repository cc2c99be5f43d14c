// Tests small worlds, such as shots at pool, against the outcomes that an event-driven solver gave for them.
// data/README.md describes the file of shots. One shot in a hundred may miss its tolerances, but none may pass with its
// balls in one order and fail in the other.
#include "engine/fixture.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_BALLS = 16, SHOTS = 400 };

typedef struct shot {
    char name[32];
    double width, height, restitution, gravity, dt, steps, collisions, wall_collisions; // a count of -1 is not checked
    double position_tolerance, velocity_tolerance;
    size_t count;
    bp_ball balls[MAX_BALLS], wanted[MAX_BALLS];
} shot;

static void read_numbers(FILE *file, double *const *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char word[32];
        assert_int_equal(fscanf(file, "%31s", word), 1);
        *numbers[i] = strtod(word, NULL);
    }
}

static void read_shot(FILE *file, shot *next)
{
    double count = 0;
    double *const heading[] = {&next->width,
                               &next->height,
                               &next->restitution,
                               &next->gravity,
                               &next->dt,
                               &next->steps,
                               &next->collisions,
                               &next->wall_collisions,
                               &next->position_tolerance,
                               &next->velocity_tolerance,
                               &count};
    assert_int_equal(fscanf(file, "%31s", next->name), 1);
    read_numbers(file, heading, COUNT_OF(heading));
    next->count = (size_t)count;
    assert_in_range(next->count, 2, MAX_BALLS);
    for (size_t i = 0; i < next->count; i++) {
        bp_ball *ball = &next->balls[i], *end = &next->wanted[i];
        double *const row[] = {&ball->x,    &ball->y, &ball->vx, &ball->vy, &ball->radius,
                               &ball->mass, &end->x,  &end->y,   &end->vx,  &end->vy};
        read_numbers(file, row, COUNT_OF(row));
    }
}

// Runs a shot, and returns whether it ends as the solver's did. If `reversed` is set, the balls are added last first,
// which reverses their ids.
static bool matches_solver(const shot *test, bool reversed)
{
    bp_world *world = fixture_box(test->width, test->height, BP_BOUNDARY_WALLS);
    fixture_set_physics(world, test->restitution, test->gravity);
    assert_ok(bp_world_set_dt(world, test->dt));
    for (size_t i = 0; i < test->count; i++)
        assert_ok(bp_world_add(world, &test->balls[reversed ? test->count - 1 - i : i], 1, NULL));
    assert_ok(bp_world_step(world, (uint64_t)test->steps));
    bool right =
        (test->collisions < 0 || (double)bp_world_total(world, BP_TOTAL_COLLISIONS) == test->collisions) &&
        (test->wall_collisions < 0 || (double)bp_world_total(world, BP_TOTAL_WALL_COLLISIONS) == test->wall_collisions);
    for (size_t i = 0; i < test->count; i++) {
        bp_ball ball = fixture_read(world, reversed ? test->count - i : i + 1), end = test->wanted[i];
        right &= fmax(fabs(ball.x - end.x), fabs(ball.y - end.y)) <= test->position_tolerance &&
                 fmax(fabs(ball.vx - end.vx), fabs(ball.vy - end.vy)) <= test->velocity_tolerance;
    }
    bp_world_destroy(world);
    return right;
}

static void ninety_nine_shots_in_a_hundred_are_right_in_either_order(void **state)
{
    (void)state;
    FILE *file = fopen(TEST_DATA "/shots.txt", "r");
    assert_non_null(file);
    int wrong = 0;
    for (int number = 0; number < SHOTS; number++) {
        static shot next;
        read_shot(file, &next);
        bool right = matches_solver(&next, false);
        if (right != matches_solver(&next, true))
            fail_msg("%s depends on the order of its balls", next.name);
        if (!right)
            print_message("%s is wrong\n", next.name);
        wrong += !right;
    }
    assert_int_equal(fclose(file), 0);
    assert_in_range(wrong, 0, SHOTS / 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(ninety_nine_shots_in_a_hundred_are_right_in_either_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
