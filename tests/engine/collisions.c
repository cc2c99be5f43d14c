// Tests bp_world_collisions, the list of the last step's collisions. The list must be exact, must explain every change
// of velocity, and must not depend on the threads or the broadphase.
#include "engine/fixture.h"

#include <stdlib.h>

// Ball 3 reaches the floor at time 0.25. Ball 1 hits ball 2 at time 2.2 along the normal (0.8, 0.6), with their centres
// 1 apart, so the virial equals the impulse.
static void a_glancing_hit_and_a_bounce_are_described_exactly(void **state)
{
    (void)state;
    bp_world *world = fixture_box(20, 10, BP_BOUNDARY_WALLS);
    bp_ball balls[] = {{2, 5, 1, 0, .radius = 0.5, .mass = 2},
                       {5, 5.6, 0, 0, .radius = 0.5, .mass = 2},
                       {15, 1.5, 0.5, -2, .radius = 1, .mass = 3}};
    assert_ok(bp_world_add(world, balls, COUNT_OF(balls), NULL));
    assert_ok(bp_world_set_dt(world, 3));
    assert_ok(bp_world_set_recording(world, 1));
    assert_ok(bp_world_step(world, 1));
    static const bp_collision wanted[] = {{3, BP_NO_BALL, 15.125, 0, 0, -1, 12, 0.25},
                                          {1, 2, 4.6, 5.3, 0.8, 0.6, 1.6, 2.2}};
    size_t count = 0;
    const bp_collision *hits = bp_world_collisions(world, &count);
    assert_int_equal(count, COUNT_OF(wanted));
    for (size_t index = 0; index < COUNT_OF(wanted); index++) {
        assert_int_equal(hits[index].first, wanted[index].first);
        assert_int_equal(hits[index].second, wanted[index].second);
        assert_near(hits[index].x, wanted[index].x, 1e-5);
        assert_near(hits[index].y, wanted[index].y, 1e-5);
        assert_near(hits[index].normal_x, wanted[index].normal_x, 1e-5);
        assert_near(hits[index].normal_y, wanted[index].normal_y, 1e-5);
        assert_near(hits[index].impulse, wanted[index].impulse, 1e-5);
        assert_near(hits[index].time, wanted[index].time, 1e-5);
    }
    assert_near(bp_world_measure(world, BP_QUANTITY_VIRIAL), 1.6, 1e-5);
    bp_world_destroy(world);
}

static uint64_t count_collisions(const bp_world *world)
{
    return bp_world_total(world, BP_TOTAL_COLLISIONS) + bp_world_total(world, BP_TOTAL_WALL_COLLISIONS);
}

static void apply_impulse(bp_ball *ball, const bp_collision *hit, double sign)
{
    ball->vx += sign * hit->impulse * hit->normal_x / ball->mass;
    ball->vy += sign * hit->impulse * hit->normal_y / ball->mass;
}

// Takes a step in a square box, and checks each listed collision. Then checks that applying the listed impulses to the
// old velocities gives the new ones.
static void check_step(bp_world *world)
{
    bp_ball *replayed = fixture_read_all(world); // the ball with id n is at index n - 1
    uint64_t before = count_collisions(world);
    assert_ok(bp_world_step(world, 1));
    double now = bp_world_measure(world, BP_QUANTITY_TIME), dt = bp_world_get_dt(world), side = 0;
    bp_world_get_box(world, NULL, NULL, &side, NULL);

    size_t count = 0;
    const bp_collision *hits = bp_world_collisions(world, &count);
    assert_int_equal(count, count_collisions(world) - before);
    for (size_t index = 0; index < count; index++) {
        const bp_collision *hit = &hits[index];
        assert_true(hit->first < hit->second);
        assert_true(index == 0 || hit[-1].time < hit->time ||
                    (hit[-1].time == hit->time && hit[-1].first <= hit->first));
        assert_near(hit->time, now - 4 * dt, 4 * dt * (1 + 1e-9)); // rewinding goes back up to eight substeps
        assert_near(hypot(hit->normal_x, hit->normal_y), 1, 1e-6);
        assert_near(hit->x, side / 2, side / 2 + 1e-6);
        assert_near(hit->y, side / 2, side / 2 + 1e-6);
        apply_impulse(&replayed[hit->first - 1], hit, -1);
        if (hit->second != BP_NO_BALL)
            apply_impulse(&replayed[hit->second - 1], hit, 1);
    }
    bp_ball *balls = fixture_read_all(world);
    for (size_t index = 0; index < bp_world_count(world); index++) {
        assert_near(replayed[index].vx, balls[index].vx, 1e-5);
        assert_near(replayed[index].vy, balls[index].vy, 1e-5);
    }
    free(balls);
    free(replayed);
}

// Each bit of `variant` switches one setting.
static void the_impulses_add_up_to_every_change_of_velocity(void **state)
{
    (void)state;
    for (int variant = 0; variant < 16; variant++) {
        bp_world *world = fixture_gas(15, variant & 1 ? BP_BOUNDARY_PERIODIC : BP_BOUNDARY_WALLS);
        assert_ok(bp_world_set_separation(world, variant & 2 ? BP_SEPARATION_CLASSIC : BP_SEPARATION_REWIND));
        assert_ok(bp_world_set_restitution(world, variant & 4 ? 0.7 : 1));
        assert_ok(bp_world_set_wall_restitution(world, variant & 4 ? 0.7 : 1));
        assert_ok(bp_world_set_dt(world, variant & 8 ? 0.5 : 0.05));
        assert_ok(bp_world_set_recording(world, 1));
        for (int step = 0; step < 60; step++)
            check_step(world);
        assert_true(count_collisions(world) > 100);
        bp_world_destroy(world);
    }
}

// With one substep, only pairs that free flight leaves overlapping can collide, and the test predicts those itself. A
// pair must be listed if it is approaching and neither ball overlaps a third. Within 1e-6 of touching, rounding may
// decide either way.
static void the_listed_pairs_are_those_that_free_flight_brings_together(void **state)
{
    (void)state;
    enum { COLUMNS = 12, COUNT = COLUMNS * COLUMNS };
    bp_world *world = fixture_gas(COLUMNS, BP_BOUNDARY_PERIODIC);
    assert_ok(bp_world_set_substeps(world, 1));
    assert_ok(bp_world_set_recording(world, 1));
    double side = 0, dt = bp_world_get_dt(world);
    bp_world_get_box(world, NULL, NULL, &side, NULL);
    int lone_pairs = 0;
    for (int step = 0; step < 100; step++) {
        bp_ball *balls = fixture_read_all(world);
        static struct {
            int overlaps, partner, approaching, listed;
        } found[COUNT];
        memset(found, 0, sizeof found);
        for (int a = 0; a < COUNT; a++) {
            for (int b = 0; b < COUNT; b++) {
                double vx = balls[b].vx - balls[a].vx, vy = balls[b].vy - balls[a].vy;
                double dx = fixture_minimum_image(world, balls[b].x - balls[a].x + vx * dt, side);
                double dy = fixture_minimum_image(world, balls[b].y - balls[a].y + vy * dt, side);
                double depth = balls[a].radius + balls[b].radius - sqrt(dx * dx + dy * dy);
                if (a == b || depth < -1e-6)
                    continue;
                found[a].overlaps++;
                found[a].partner = b;
                found[a].approaching = depth > 1e-6 && dx * vx + dy * vy < 0;
            }
        }
        free(balls);
        assert_ok(bp_world_step(world, 1));
        size_t count = 0;
        const bp_collision *hits = bp_world_collisions(world, &count);
        for (size_t index = 0; index < count; index++) {
            int a = (int)hits[index].first - 1, b = (int)hits[index].second - 1;
            assert_true(found[a].overlaps > 1 || (found[a].overlaps == 1 && found[a].partner == b));
            found[a].listed++;
            found[b].listed++;
        }
        for (int a = 0; a < COUNT; a++) {
            if (found[a].overlaps == 1 && found[a].approaching && found[found[a].partner].overlaps == 1) {
                assert_int_equal(found[a].listed, 1);
                lone_pairs++;
            }
        }
    }
    assert_true(lone_pairs > 200);
    bp_world_destroy(world);
}

static void the_list_is_the_same_however_the_work_is_done(void **state)
{
    (void)state;
    static const struct {
        int threads;
        bp_broadphase broadphase;
    } methods[] = {
        {1, BP_BROADPHASE_ALL_PAIRS}, {1, BP_BROADPHASE_GRID}, {3, BP_BROADPHASE_GRID}, {7, BP_BROADPHASE_HASH}};
    bp_world *worlds[COUNT_OF(methods)], *unrecorded = fixture_gas(36, BP_BOUNDARY_WALLS);
    for (size_t method = 0; method < COUNT_OF(methods); method++) {
        worlds[method] = fixture_gas(36, BP_BOUNDARY_WALLS);
        assert_ok(bp_world_set_threads(worlds[method], methods[method].threads));
        assert_ok(bp_world_set_broadphase(worlds[method], methods[method].broadphase));
        assert_ok(bp_world_set_recording(worlds[method], 1));
    }
    for (int round = 0; round < 10; round++) {
        size_t wanted_count = 0, count = 0;
        assert_ok(bp_world_step(unrecorded, 2));
        assert_ok(bp_world_step(worlds[0], 2));
        const bp_collision *wanted = bp_world_collisions(worlds[0], &wanted_count);
        assert_true(wanted_count > 0);
        for (size_t method = 1; method < COUNT_OF(methods); method++) {
            assert_ok(bp_world_step(worlds[method], 2));
            const bp_collision *hits = bp_world_collisions(worlds[method], &count);
            assert_int_equal(count, wanted_count);
            assert_memory_equal(hits, wanted, count * sizeof *hits);
            assert_int_equal(bp_world_hash(worlds[method]), bp_world_hash(unrecorded));
        }
    }
    for (size_t method = 0; method < COUNT_OF(methods); method++)
        bp_world_destroy(worlds[method]);
    bp_world_destroy(unrecorded);
}

static void the_list_survives_edits_and_is_empty_unless_recording(void **state)
{
    (void)state;
    bp_world *world = fixture_gas(30, BP_BOUNDARY_WALLS);
    size_t count = 1;
    assert_ok(bp_world_step(world, 10));
    bp_world_collisions(world, &count);
    assert_int_equal(count, 0);

    assert_ok(bp_world_set_recording(world, 1));
    assert_ok(bp_world_step(world, 1));
    const bp_collision *hits = bp_world_collisions(world, &count);
    assert_true(count > 0);
    bp_collision first = hits[0];
    assert_ok(bp_world_remove(world, &first.first, 1));
    assert_ok(bp_world_measure_overlap(world, 0, NULL, NULL, NULL));
    assert_ok(bp_world_set_recording(world, 0));
    assert_memory_equal(hits, &first, sizeof first);

    assert_ok(bp_world_step(world, 1));
    bp_world_collisions(world, &count);
    assert_int_equal(count, 0);
    bp_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_glancing_hit_and_a_bounce_are_described_exactly),
        cmocka_unit_test(the_impulses_add_up_to_every_change_of_velocity),
        cmocka_unit_test(the_listed_pairs_are_those_that_free_flight_brings_together),
        cmocka_unit_test(the_list_is_the_same_however_the_work_is_done),
        cmocka_unit_test(the_list_survives_edits_and_is_empty_unless_recording),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
