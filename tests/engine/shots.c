// A few balls end where an event-driven solver says that they do, in whatever order they are listed.
#include "engine/fixture.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_BALLS = 16, SHOTS = 400 };

typedef struct shot {
    char name[32];
    double width, height, restitution, gravity, dt, steps, collisions, wall_collisions;
    double position_tolerance, velocity_tolerance;
    size_t count;
    bp_ball balls[MOST_BALLS], wanted[MOST_BALLS];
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
    assert_in_range(next->count, 2, MOST_BALLS);
    for (size_t i = 0; i < next->count; i++) {
        bp_ball *ball = &next->balls[i], *end = &next->wanted[i];
        double *const row[] = {&ball->x,    &ball->y, &ball->vx, &ball->vy, &ball->radius,
                               &ball->mass, &end->x,  &end->y,   &end->vx,  &end->vy};
        read_numbers(file, row, COUNT_OF(row));
    }
}

// The ball at place i of the list gets the id i + 1, or with `reversed` the last one does.
static bool comes_out_right(const shot *plan, bool reversed)
{
    bp_world *world = fixture_box(plan->width, plan->height, BP_BOUNDARY_WALLS);
    assert_ok(bp_world_set_restitution(world, plan->restitution));
    assert_ok(bp_world_set_wall_restitution(world, plan->restitution));
    assert_ok(bp_world_set_gravity(world, 0, -plan->gravity));
    assert_ok(bp_world_set_dt(world, plan->dt));
    for (size_t i = 0; i < plan->count; i++)
        assert_ok(bp_world_add(world, &plan->balls[reversed ? plan->count - 1 - i : i], 1, NULL));
    assert_ok(bp_world_step(world, (uint64_t)plan->steps));
    bool right =
        (plan->collisions < 0 || (double)bp_world_total(world, BP_TOTAL_COLLISIONS) == plan->collisions) &&
        (plan->wall_collisions < 0 || (double)bp_world_total(world, BP_TOTAL_WALL_COLLISIONS) == plan->wall_collisions);
    for (size_t i = 0; i < plan->count; i++) {
        bp_ball ball = fixture_read(world, reversed ? plan->count - i : i + 1), end = plan->wanted[i];
        right &= fmax(fabs(ball.x - end.x), fabs(ball.y - end.y)) <= plan->position_tolerance &&
                 fmax(fabs(ball.vx - end.vx), fabs(ball.vy - end.vy)) <= plan->velocity_tolerance;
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
        bool right = comes_out_right(&next, false);
        if (right != comes_out_right(&next, true))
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
