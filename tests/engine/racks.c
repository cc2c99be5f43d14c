// Tests look-ahead (rules/look_ahead.h) on shots into racks: triangles of up to 255 balls at rest, as in pool. The
// outcome must match that of a small event-driven solver in this file, and must not depend on balls that the shot never
// reaches. BALLPIT_SEEDS=FIRST,COUNT tries other racks.
#include "engine/fixture.h"
#include "support/seeds.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdlib.h>

enum { WIDTH = 128, HEIGHT = 128, MAX_BALLS = 256, STEPS = 50 };

typedef struct rack {
    size_t count;
    double restitution;
    bp_ball balls[MAX_BALLS];
} rack;

// Makes a random shot of `count` balls: the cue ball, and then a triangle with small gaps. No ball gets above y = 100
// within STEPS steps.
static void draw_rack(uint64_t seed, size_t count, rack *drawn)
{
    uint64_t stream = fixture_stream(seed);
    double gap = fixture_random(&stream, 0.01, 0.15);
    drawn->count = count;
    drawn->restitution = seed % 3 == 2 ? 0.95 : 1;
    drawn->balls[0] = (bp_ball){.x = 40, .y = fixture_random(&stream, 49.6, 50.4), .radius = 0.5, .mass = 1};
    drawn->balls[0].vx = (float)fixture_random(&stream, 8, 22);
    for (size_t i = 1, column = 0, row = 0; i < count; i++) {
        bp_ball *ball = &drawn->balls[i];
        *ball = (bp_ball){.radius = 0.5, .mass = 1};
        ball->x = 50 + (1 + gap) * sqrt(0.75) * (double)column + fixture_random(&stream, -gap, gap) / 4;
        ball->y = 50 + (1 + gap) * ((double)row - (double)column / 2) + fixture_random(&stream, -gap, gap) / 4;
        row = row < column ? row + 1 : 0;
        column += row == 0;
    }
}

// Returns the time until two balls of radius 0.5 touch, or infinity if they never will.
static double time_to_touch(const bp_ball *one, const bp_ball *other)
{
    double dx = other->x - one->x, dy = other->y - one->y, ux = other->vx - one->vx, uy = other->vy - one->vy;
    double closing = -(dx * ux + dy * uy), outside = dx * dx + dy * dy - 1;
    double squared = closing * closing - (ux * ux + uy * uy) * outside;
    return closing > 0 && squared > 0 ? outside / (closing + sqrt(squared)) : INFINITY;
}

// The event-driven solver. Advances a shot by `time`, from one collision to the next, and returns their number. It
// ignores the walls, which no ball reaches in this time. To imitate rounding, it adds up to `noise` to each position at
// the start, and to those of the moving balls after each flight.
static uint64_t solve(rack *shot, double time, double noise)
{
    uint64_t stream = 1;
    for (uint64_t collisions = 0;; collisions++) {
        double soonest = time;
        bp_ball *one = NULL, *other = NULL, *end = shot->balls + shot->count;
        for (bp_ball *a = shot->balls; a < end; a++)
            for (bp_ball *b = a + 1; b < end; b++) {
                double touch = time_to_touch(a, b);
                if (touch < soonest)
                    soonest = touch, one = a, other = b;
            }
        for (bp_ball *ball = shot->balls; ball < end; ball++) {
            double error = ball->vx != 0 || collisions == 0 ? noise : 0;
            ball->x += ball->vx * soonest + fixture_random(&stream, -error, error);
            ball->y += ball->vy * soonest + fixture_random(&stream, -error, error);
        }
        if (!one)
            return collisions;
        time -= soonest;
        double dx = other->x - one->x, dy = other->y - one->y;
        double impulse = (1 + shot->restitution) / 2 * ((other->vx - one->vx) * dx + (other->vy - one->vy) * dy) /
                         (dx * dx + dy * dy);
        one->vx += impulse * dx, one->vy += impulse * dy;
        other->vx -= impulse * dx, other->vy -= impulse * dy;
    }
}

// Returns the largest difference between two sets of balls, in any component of a position or a velocity.
static double max_difference(const bp_ball *one, const bp_ball *other, size_t count)
{
    double maximum = 0;
    for (size_t i = 0; i < count; i++)
        maximum = fmax(fmax(maximum, fmax(fabs(one[i].x - other[i].x), fabs(one[i].y - other[i].y))),
                       fmax(fabs(one[i].vx - other[i].vx), fabs(one[i].vy - other[i].vy)));
    return maximum;
}

// Returns a world with a shot, and with `resting` more balls out of its reach, above y = 100.
static bp_world *world_of(const rack *shot, size_t resting)
{
    bp_world *world = fixture_box(WIDTH, HEIGHT, BP_BOUNDARY_WALLS);
    assert_ok(bp_world_set_restitution(world, shot->restitution));
    assert_ok(bp_world_add(world, shot->balls, shot->count, NULL));
    for (size_t i = 0; i < resting; i++) {
        size_t row = i / 80;
        fixture_add(world, 2 + 1.5 * (double)(i % 80), 104 + 1.5 * (double)row, 0, 0, 0.5);
    }
    return world;
}

// Some shots are so chaotic that rounding decides their outcome. A shot is skipped if errors of one unit of position,
// 2^-23 here, change the solver's own outcome by more than a tenth of the tolerance.
static void racks_match_an_event_driven_solver(void **state)
{
    (void)state;
    static const size_t counts[] = {16, 37, 67, 106, 154, MAX_BALLS};
    seed_range seeds = seeds_to_try(36);
    uint64_t tried = 0, wrong = 0;
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        static rack shot, exact, rounded;
        draw_rack(seed / COUNT_OF(counts) + 100 * seed, counts[seed % COUNT_OF(counts)], &shot);
        exact = rounded = shot;
        uint64_t collisions = solve(&exact, STEPS * 0.05, 0);
        solve(&rounded, STEPS * 0.05, 0x1p-23);
        if (max_difference(exact.balls, rounded.balls, shot.count) > 0.001)
            continue;
        bp_world *world = world_of(&shot, 0);
        assert_ok(bp_world_step(world, STEPS));
        bp_ball *balls = fixture_read_all(world);
        double error = max_difference(balls, exact.balls, shot.count);
        if (!(error <= 0.01))
            print_error("seed %" PRIu64 ": %zu balls are off by %g, after %" PRIu64 " collisions for %" PRIu64 "\n",
                        seed, shot.count, error, bp_world_total(world, BP_TOTAL_COLLISIONS), collisions);
        tried++;
        wrong += error <= 0.01 ? 0 : 1U;
        free(balls);
        bp_world_destroy(world);
    }
    print_message("%" PRIu64 " of %" PRIu64 " racks survive rounding\n", tried, seeds.count);
    assert_true(tried > seeds.count / 2);
    assert_int_equal(wrong, 0);
}

// The world is filled up to 1,000 balls, the most that look-ahead allows. In the last two shots the whole rack moves
// from the start, so they have no look-ahead.
static void resting_balls_that_a_shot_never_reaches_change_no_bit_of_it(void **state)
{
    (void)state;
    static const size_t counts[] = {2, 16, 33, 100, MAX_BALLS, 40, MAX_BALLS};
    for (uint64_t seed = 0; seed < COUNT_OF(counts); seed++) {
        static rack shot;
        draw_rack(seed, counts[seed], &shot);
        for (size_t i = 1; seed > 4 && i < shot.count; i++)
            shot.balls[i].vy = i % 2 ? 3 : -3;
        bp_ball *balls[2];
        for (int crowded = 0; crowded < 2; crowded++) {
            bp_world *world = world_of(&shot, crowded ? 1000 - shot.count : 0);
            assert_ok(bp_world_step(world, STEPS));
            balls[crowded] = fixture_read_all(world);
            assert_true(bp_world_total(world, BP_TOTAL_COLLISIONS) > 0);
            bp_world_destroy(world);
        }
        assert_near(max_difference(balls[0], balls[1], shot.count), 0, 0);
        free(balls[0]);
        free(balls[1]);
    }
}

static void a_shot_that_becomes_a_gas_stops_looking_ahead(void **state)
{
    (void)state;
    bp_world *world = fixture_box(33, 33, BP_BOUNDARY_WALLS);
    fixture_add_lattice(world, (fixture_lattice){10, 10, .spacing = 3.3, .seed = 1});
    bp_ball cue = fixture_read(world, 1);
    cue.vx = cue.vy = 10;
    assert_ok(bp_world_write(world, &cue, 1));
    assert_true(fixture_substeps_taken(world, 1000) > 3000);
    assert_ok(bp_world_step(world, 4000)); // uses up the budget for look-ahead
    assert_in_range(fixture_substeps_taken(world, 100), 100, 110);
    bp_world_destroy(world);
}

static void a_gas_never_looks_ahead(void **state)
{
    (void)state;
    for (size_t columns = 10; columns <= 40; columns += 15) {
        bp_world *world = fixture_box(3.25 * (double)columns, 3.25 * (double)columns, BP_BOUNDARY_WALLS);
        assert_int_equal(fixture_substeps_taken(world, 10), 10);
        fixture_add_lattice(world, (fixture_lattice){columns, columns, .spacing = 3.25, .speed = 1.7, .seed = 1});
        assert_in_range(fixture_substeps_taken(world, 100), 100, 105);
        bp_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(racks_match_an_event_driven_solver),
        cmocka_unit_test(resting_balls_that_a_shot_never_reaches_change_no_bit_of_it),
        cmocka_unit_test(a_shot_that_becomes_a_gas_stops_looking_ahead),
        cmocka_unit_test(a_gas_never_looks_ahead),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
