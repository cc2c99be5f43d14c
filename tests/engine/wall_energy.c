// Tests the invariant of rules/move.c: a wall gives balls only the energy that its motion or its temperature explains.
// Balls fall onto random bowls, wedges, pegs and slopes, and their energy is compared with the work that the walls
// report. The tolerance, 1e-4 of the energy over 10,000 steps, is the one that docs/physics.md states.
// BALLPIT_SEEDS=FIRST,COUNT tries other worlds.
#include "engine/fixture.h"
#include "support/seeds.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 24, HEIGHT = 44, MAX_LINES = 200, STEPS = 10000 };

typedef enum shape { BOWL, WEDGE, PEGS, SLOPES, SHAPES } shape;

// The source of energy in a world. All but the last apply to its obstacle.
typedef enum drive { STILL, MOVING, SHAKING, HOT, HOT_FLOOR, DRIVES } drive;

// Adds an obstacle of a random size, in the middle of the box and below y = 20. Returns its id.
static uint32_t add_shape(bp_world *world, shape kind, uint64_t *stream)
{
    bp_line lines[MAX_LINES];
    size_t count = kind == BOWL ? (size_t)fixture_random(stream, 3, MAX_LINES) : kind == PEGS ? 9 : 2;
    double size = fixture_random(stream, 0, 1);
    for (size_t i = 0; i < count; i++) {
        double from = BP_PI * (double)i / (double)count, to = BP_PI * (double)(i + 1) / (double)count;
        double side = i ? 1 : -1, x = 3 + 2.25 * (double)i, y = 7 + 5 * (double)(i % 3) + size;
        lines[i] = kind == BOWL ? (bp_line){12 - 9 * cos(from), 16 - 9 * sin(from), 12 - 9 * cos(to), 16 - 9 * sin(to)}
                   : kind == WEDGE ? (bp_line){12 + side * (1.2 + 7 * size * size), 19, 12, 5}
                   : kind == PEGS  ? (bp_line){x, y, x, y}
                                   : (bp_line){12 + side * 14, 7 + fixture_random(stream, 0, 10), 9 + 6 * size, 6};
    }
    return fixture_add_wall(world, lines, count, fixture_random(stream, 0, 1) < 0.5 ? 0 : 0.6);
}

static void set_drive(bp_world *world, uint32_t id, drive how, uint64_t *stream)
{
    bp_wall wall = fixture_read_wall(world, how == HOT_FLOOR ? BP_WALL_BOTTOM : id);
    if (how == MOVING) {
        wall.until = fixture_random(stream, 1, 300);
        wall.vx = fixture_random(stream, -0.5, 0.5) / wall.until;
        wall.vy = fixture_random(stream, 0, 3) / wall.until;
    } else if (how == SHAKING) {
        wall.shake_x = fixture_random(stream, 0, 0.2);
        wall.shake_y = fixture_random(stream, 0, 0.4);
        wall.shake_period = fixture_random(stream, 1.5, 6);
    } else if (how != STILL) {
        wall.temperature = pow(10, fixture_random(stream, -2, 1));
    }
    assert_ok(bp_world_write_wall(world, &wall));
}

// Returns a world with one obstacle, and balls above it. Every sixth world has too many balls for look-ahead.
static bp_world *make_world(uint64_t seed, bool lossy)
{
    uint64_t stream = fixture_stream(seed);
    bp_world *world = fixture_box(WIDTH, HEIGHT, BP_BOUNDARY_WALLS);
    fixture_set_physics(world, lossy ? fixture_random(&stream, 0, 1) : 1, fixture_random(&stream, 0.2, 4));
    if (lossy && seed % 7 == 6) // in these worlds only the walls take energy
        assert_ok(bp_world_set_restitution(world, 1));
    set_drive(world, add_shape(world, (shape)(seed % SHAPES), &stream), (drive)(seed % DRIVES), &stream);
    int count = (int)(seed % 6 == 5 ? fixture_random(&stream, 33, 48) : fixture_random(&stream, 1, 9));
    for (int i = 0; i < count; i++) {
        int row = i / 6;
        bp_ball ball = {.x = 7 + 2 * (i % 6), .y = 21 + 2 * row, .radius = fixture_random(&stream, 0.5, 0.8)};
        ball.x += fixture_random(&stream, -0.15, 0.15);
        ball.vx = seed % 3 ? 0 : fixture_random(&stream, -2, 2);
        ball.mass = pow(10, fixture_random(&stream, 0, 2));
        assert_ok(bp_world_add(world, &ball, 1, NULL));
    }
    return world;
}

static bool is_driven(const bp_wall *wall)
{
    return wall->vx != 0 || wall->shake_period > 0 || wall->temperature > 0;
}

// Steps a world, and checks its energy every 10 steps. Returns NULL, or a description of the first fault, with `step`
// saying when that was. Collisions between lossy balls take energy that no wall reports, so the lower bound holds only
// for elastic balls.
static const char *check_world(bp_world *world, bool lossy, int *step)
{
    double start = fixture_energy(world), highest = start;
    for (*step = 0; *step < STEPS; *step += 10) {
        assert_ok(bp_world_step(world, 10));
        double energy = fixture_energy(world), work = 0, given = 0;
        highest = fmax(highest, energy);
        bp_wall walls[BP_WALL_TOP + 2];
        for (uint32_t id = 0; id < COUNT_OF(walls); id++) {
            walls[id] = fixture_read_wall(world, id);
            work += walls[id].work;
            given += fmax(walls[id].work, 0);
        }
        double tolerance = 1e-4 * (lossy ? highest : energy);
        for (const bp_wall *wall = walls; wall < walls + COUNT_OF(walls); wall++) {
            if (!is_driven(wall) && (lossy ? wall->work : fabs(wall->work)) > tolerance)
                return "a wall that is neither moving nor hot has done work";
            if (-wall->work > start + given + tolerance)
                return "a wall has taken more than there was";
        }
        if (energy > start + work + tolerance)
            return "the energy has risen above the walls' work";
        if (bp_world_get_restitution(world) == 1 && energy < start + work - tolerance)
            return "the energy has fallen below the walls' work";
        if (bp_world_warnings(world))
            return bp_warning_message((bp_warning)(bp_world_warnings(world) & -bp_world_warnings(world)));
    }
    return NULL;
}

static void check_worlds(bool lossy, uint64_t usual_count)
{
    seed_range seeds = seeds_to_try(usual_count);
    int wrong = 0;
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        bp_world *world = make_world(seed, lossy);
        int step = 0;
        double start = fixture_energy(world);
        const char *fault = check_world(world, lossy, &step);
        if (fault)
            print_error("seed %" PRIu64 ", step %d, energy %g from %g, obstacle's work %g: %s\n", seed, step,
                        fixture_energy(world), start, fixture_read_wall(world, BP_WALL_TOP + 1).work, fault);
        wrong += fault || bp_world_total(world, BP_TOTAL_WALL_COLLISIONS) == 0;
        bp_world_destroy(world);
    }
    assert_int_equal(wrong, 0);
}

static void without_losses_the_change_of_energy_is_the_walls_work(void **state)
{
    (void)state;
    check_worlds(false, 20);
}

static void with_losses_the_energy_never_rises_above_the_walls_work(void **state)
{
    (void)state;
    check_worlds(true, 20);
}

// A ball settles on each shape. The obstacle must then bear its weight, with no collisions and no work, even after the
// walls are made elastic.
static void a_ball_at_rest_on_an_obstacle_has_no_collisions(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 40; seed++) {
        uint64_t stream = fixture_stream(seed);
        bp_world *world = fixture_box(WIDTH, HEIGHT, BP_BOUNDARY_WALLS);
        fixture_set_physics(world, fixture_random(&stream, 0, 0.7), fixture_random(&stream, 0.5, 10));
        shape kind = (shape)(seed % SHAPES);
        uint32_t wall = kind == PEGS
                            ? fixture_add_wall(world, (bp_line[]){{11.3, 9, 11.3, 9}, {12.7, 9.1, 12.7, 9.1}}, 2, 0.6)
                            : add_shape(world, kind, &stream);
        uint64_t id = fixture_add(world, 12.01, kind == BOWL || kind == PEGS ? 10 : 21, 0, 0, 0.5);
        for (int step = 0; step < 3000; step++) { // damps the ball, which has no friction to stop its sliding
            assert_ok(bp_world_step(world, 1));
            bp_ball ball = fixture_read(world, id);
            ball.vx *= 0.9;
            assert_ok(bp_world_write(world, &ball, 1));
        }
        for (int elastic = 0; elastic < 2; elastic++) {
            assert_ok(bp_world_set_wall_restitution(world, elastic ? 1 : bp_world_get_wall_restitution(world)));
            bp_wall before = fixture_read_wall(world, wall);
            bp_ball ball = fixture_read(world, id);
            assert_ok(bp_world_step(world, 1000));
            bp_wall after = fixture_read_wall(world, wall);
            if (after.collisions != before.collisions)
                fail_msg("seed %" PRIu64 ": %" PRIu64 " collisions", seed, after.collisions - before.collisions);
            double gravity = 0;
            bp_world_get_gravity(world, NULL, &gravity);
            assert_near(after.work, before.work, 1e-4 * fixture_energy(world));
            assert_near((after.impulse_y - before.impulse_y) / (1000 * bp_world_get_dt(world)), gravity, 1e-3);
            assert_near(fixture_read(world, id).y, ball.y, 1e-5);
        }
        bp_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_losses_the_change_of_energy_is_the_walls_work),
        cmocka_unit_test(with_losses_the_energy_never_rises_above_the_walls_work),
        cmocka_unit_test(a_ball_at_rest_on_an_obstacle_has_no_collisions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
