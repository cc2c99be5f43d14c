// Tests a world's energy, momentum, overlaps, hash and totals against values computed from its balls.
#include "engine/fixture.h"

#include <stdlib.h>

static void energy_and_momentum_are_the_sums_over_the_balls(void **state)
{
    (void)state;
    bp_world *world = NULL;
    assert_ok(bp_world_create(&world, -500, 300, 40, 40, BP_BOUNDARY_WALLS));
    assert_ok(bp_world_set_gravity(world, 0.5, -2));
    bp_ball balls[] = {{-490, 310, 1, -2, .radius = 1, .mass = 3}, {-470, 330, -4, 0.5, .radius = 2, .mass = 0.5}};
    assert_ok(bp_world_add(world, balls, 2, NULL));
    assert_near(bp_world_measure(world, BP_QUANTITY_KINETIC_ENERGY), 7.5 + 4.0625, 1e-9);
    assert_near(bp_world_measure(world, BP_QUANTITY_POTENTIAL_ENERGY), 3 * (20 - 5) + 0.5 * (60 - 15), 1e-9);
    assert_near(bp_world_measure(world, BP_QUANTITY_MOMENTUM_X), 1, 1e-9);
    assert_near(bp_world_measure(world, BP_QUANTITY_MOMENTUM_Y), -5.75, 1e-9);
    assert_true(isnan(bp_world_measure(world, (bp_quantity)6)));
    assert_int_equal(bp_world_total(world, (bp_total)6), 0);
    bp_world_destroy(world);
}

static void sums_keep_their_precision_at_the_limits_of_mass_and_speed(void **state)
{
    (void)state;
    static const double masses[] = {1e-30, 1, 1e30}, speeds[] = {1e-20, 1, 1e15};
    for (size_t index = 0; index < COUNT_OF(masses) * COUNT_OF(speeds); index++) {
        double mass = masses[index / COUNT_OF(speeds)], speed = speeds[index % COUNT_OF(speeds)];
        bp_world *world = fixture_box(10, 10, BP_BOUNDARY_WALLS);
        assert_ok(bp_world_add(world, &(bp_ball){5, 5, -speed, 0, .radius = 1, .mass = mass}, 1, NULL));
        assert_near(bp_world_measure(world, BP_QUANTITY_KINETIC_ENERGY) / (mass * speed * speed), 0.5, 1e-6);
        assert_near(bp_world_measure(world, BP_QUANTITY_MOMENTUM_X) / (mass * speed), -1, 1e-6);
        bp_world_destroy(world);
    }
}

static void overlaps_match_a_walk_over_every_pair(void **state)
{
    (void)state;
    enum { COUNT = 400, SIDE = 60 };
    for (int variant = 0; variant < 4; variant++) {
        bp_world *world = fixture_box(SIDE, SIDE, variant & 1 ? BP_BOUNDARY_PERIODIC : BP_BOUNDARY_WALLS);
        double threshold = variant & 2 ? 0.4 : 0;
        uint64_t stream = 9;
        for (int index = 0; index < COUNT; index++) {
            double x = fixture_random(&stream, 0, SIDE), y = fixture_random(&stream, 0, SIDE);
            fixture_add(world, x, y, 0, 0, index ? fixture_random(&stream, 0.5, 1.5) : 10);
        }
        bp_ball *balls = fixture_read_all(world);
        uint64_t wanted_pairs = 0, pairs = 0, hash = bp_world_hash(world);
        double sum = 0, wanted_deepest = 0, mean = 0, deepest = 0;
        for (const bp_ball *a = balls; a < balls + COUNT; a++) {
            for (const bp_ball *b = balls; b < a; b++) {
                double distance = hypot(fixture_minimum_image(world, a->x - b->x, SIDE),
                                        fixture_minimum_image(world, a->y - b->y, SIDE));
                double depth = (a->radius + b->radius - distance) / fmin(a->radius, b->radius);
                if (depth > threshold) {
                    wanted_pairs++;
                    sum += depth;
                    wanted_deepest = fmax(wanted_deepest, depth);
                }
            }
        }
        assert_ok(bp_world_measure_overlap(world, threshold, &pairs, &mean, &deepest));
        assert_int_equal(pairs, wanted_pairs);
        assert_near(mean, sum / (double)wanted_pairs, 1e-5);
        assert_near(deepest, wanted_deepest, 1e-5);
        assert_int_equal(bp_world_hash(world), hash);
        assert_refused(bp_world_measure_overlap(world, NAN, NULL, NULL, NULL), BP_ERROR_ARGUMENT, "threshold");
        free(balls);
        bp_world_destroy(world);
    }
    assert_refused(bp_world_measure_overlap(NULL, 0, NULL, NULL, NULL), BP_ERROR_ARGUMENT, "NULL");
}

static void the_hash_sees_the_state_and_not_the_order_of_adding(void **state)
{
    (void)state;
    bp_world *world = fixture_gas(10, BP_BOUNDARY_WALLS), *reversed = fixture_box(32.5, 32.5, BP_BOUNDARY_WALLS);
    for (uint64_t id = 100; id > 0; id--) {
        bp_ball ball = fixture_read(world, id);
        ball.colour = ball.type = 7;
        assert_ok(bp_world_add_with_ids(reversed, &ball, 1));
    }
    assert_ok(bp_world_step(world, 50));
    assert_ok(bp_world_step(reversed, 50));
    uint64_t hash = bp_world_hash(world);
    assert_int_equal(bp_world_hash(reversed), hash);
    assert_near(fixture_energy(reversed), fixture_energy(world), 0);

    const bp_ball original = fixture_read(world, 45);
    for (int member = 0; member < 6; member++) {
        bp_ball ball = original;
        *(double *[]){&ball.x, &ball.y, &ball.vx, &ball.vy, &ball.radius, &ball.mass}[member] *= 1 + 1e-6;
        assert_ok(bp_world_write(world, &ball, 1));
        assert_int_not_equal(bp_world_hash(world), hash);
    }
    assert_ok(bp_world_remove(world, &original.id, 1));
    assert_ok(bp_world_add(world, &original, 1, NULL));
    assert_int_not_equal(bp_world_hash(world), hash);
    bp_world_destroy(world);
    bp_world_destroy(reversed);
}

static void few_collisions_in_a_gas_are_crowded(void **state)
{
    (void)state;
    bp_world *world = fixture_gas(40, BP_BOUNDARY_PERIODIC);
    assert_ok(bp_world_step(world, 50));
    assert_int_equal(bp_world_total(world, BP_TOTAL_CROWDED_COLLISIONS), 0);
    uint64_t elastic = bp_world_total(world, BP_TOTAL_COLLISIONS);
    assert_ok(bp_world_set_restitution(world, 0.9));
    assert_ok(bp_world_step(world, 200));
    uint64_t inelastic = bp_world_total(world, BP_TOTAL_COLLISIONS) - elastic;
    assert_in_range(bp_world_total(world, BP_TOTAL_CROWDED_COLLISIONS), 1, inelastic / 30);
    bp_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(energy_and_momentum_are_the_sums_over_the_balls),
        cmocka_unit_test(sums_keep_their_precision_at_the_limits_of_mass_and_speed),
        cmocka_unit_test(overlaps_match_a_walk_over_every_pair),
        cmocka_unit_test(the_hash_sees_the_state_and_not_the_order_of_adding),
        cmocka_unit_test(few_collisions_in_a_gas_are_crowded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
