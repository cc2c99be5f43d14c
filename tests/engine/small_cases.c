// Tests a table of small worlds whose outcomes are known in closed form. Each is run as it is given, far from the
// origin, and with all lengths scaled far down and far up, since results must not depend on the origin or the units.
#include "engine/fixture.h"

enum { MAX_BALLS = 10, ANY = -1 };

typedef struct small_case {
    const char *name;
    double box[2]; // 20 x 10 if left out
    bp_boundary boundary;
    bp_mode mode;
    double restitution; // of both balls and walls
    double gravity;     // downwards
    double dt;          // 0.016 if left out
    uint64_t steps;
    double balls[MAX_BALLS][6];  // x, y, vx, vy, radius, mass
    double wanted[MAX_BALLS][4]; // x, y, vx, vy
    int collisions[2];           // between balls, and with walls; ANY is not checked
    double tolerance[2];         // of position, and of velocity
} small_case;

static const small_case cases[] = {
    {.name = "glancing hit",
     .restitution = 1,
     .steps = 250,
     .balls = {{2, 5, 1, 0, 0.5, 1}, {5, 5.6, 0, 0, 0.5, 1}},
     .wanted = {{4.848, 4.136, 0.36, -0.48}, {6.152, 6.464, 0.64, 0.48}},
     .collisions = {1, 0},
     .tolerance = {0.002, 0.001}},
    {.name = "glancing hit, swap",
     .mode = BP_MODE_SWAP,
     .restitution = 1,
     .steps = 250,
     .balls = {{2, 5, 1, 0, 0.5, 1}, {5, 5.6, 0, 0, 0.5, 1}},
     .wanted = {{4.2, 5, 0, 0}, {6.8, 5.6, 1, 0}},
     .collisions = {1, 0},
     .tolerance = {0.002, 0.001}},
    {.name = "unequal masses",
     .restitution = 1,
     .steps = 250,
     .balls = {{2, 5, 2, 0, 0.5, 1}, {6, 5, 0, 0, 0.5, 3}},
     .wanted = {{2.5, 5, -1, 0}, {8.5, 5, 1, 0}},
     .collisions = {1, 0},
     .tolerance = {0.002, 0.001}},
    {.name = "unequal masses, swap",
     .mode = BP_MODE_SWAP,
     .restitution = 1,
     .steps = 250,
     .balls = {{2, 5, 2, 0, 0.5, 1}, {6, 5, 0, 0, 0.5, 3}},
     .wanted = {{5, 5, 0, 0}, {11, 5, 2, 0}},
     .collisions = {1, 0},
     .tolerance = {0.002, 0.001}},
    // The pair must not collide. Pushing it apart moves each ball by up to 0.2, which the tolerance allows.
    {.name = "overlapping but receding",
     .restitution = 1,
     .steps = 250,
     .balls = {{5, 5, -0.1, 0, 0.5, 1}, {5.6, 5, 0.1, 0, 0.5, 1}},
     .wanted = {{4.6, 5, -0.1, 0}, {6, 5, 0.1, 0}},
     .collisions = {0, 0},
     .tolerance = {0.25, 0.0001}},
    {.name = "sixty wall hits",
     .restitution = 1,
     .steps = 6250,
     .balls = {{5, 5, 3, 4, 0.5, 1}},
     .wanted = {{1, 9, 3, 4}},
     .collisions = {0, 60},
     .tolerance = {0.002, 0.001}},
    {.name = "bounce height under gravity",
     .restitution = 1,
     .gravity = 10,
     .steps = 1250,
     .balls = {{10, 5.5, 0, 0, 0.5, 1}},
     .wanted = {{10, 5.5, 0, 0}},
     .collisions = {0, 10},
     .tolerance = {0.02, 0.02}},
    {.name = "a bullet does not tunnel",
     .restitution = 1,
     .dt = 0.02,
     .steps = 1,
     .balls = {{2, 5, 300, 0, 0.1, 1}, {5, 5, 0, 0, 0.1, 1}},
     .wanted = {{4.8, 5, 0, 0}, {8.2, 5, 300, 0}},
     .collisions = {1, 0},
     .tolerance = {0.005, 0.01}},
    {.name = "two walls in one step",
     .restitution = 1,
     .dt = 0.02,
     .steps = 1,
     .balls = {{5, 5, 2500, 0, 0.5, 1}},
     .wanted = {{17, 5, 2500, 0}},
     .collisions = {0, 2},
     .tolerance = {0.01, 0.01}},
    {.name = "Newton's cradle",
     .restitution = 1,
     .steps = 125,
     .balls = {{5, 5, 2, 0, 0.5, 1},
               {8, 5, 0, 0, 0.5, 1},
               {9, 5, 0, 0, 0.5, 1},
               {10, 5, 0, 0, 0.5, 1},
               {11, 5, 0, 0, 0.5, 1},
               {12, 5, 0, 0, 0.5, 1}},
     .wanted = {{7, 5, 0, 0}, {8, 5, 0, 0}, {9, 5, 0, 0}, {10, 5, 0, 0}, {11, 5, 0, 0}, {14, 5, 2, 0}},
     .collisions = {5, 0},
     .tolerance = {0.1, 0.001}},
    {.name = "a pair is counted once",
     .restitution = 0.5,
     .steps = 250,
     .balls = {{8, 5, 1, 0, 0.5, 1}, {12, 5, -1, 0, 0.5, 1}},
     .wanted = {{8.25, 5, -0.5, 0}, {11.75, 5, 0.5, 0}},
     .collisions = {1, 0},
     .tolerance = {0.002, 0.001}},
    {.name = "a hit through the periodic corner",
     .box = {10, 10},
     .boundary = BP_BOUNDARY_PERIODIC,
     .restitution = 1,
     .dt = 0.01,
     .steps = 100,
     .balls = {{1, 1, -1, -1, 0.5, 1}, {9, 9, 1, 1, 0.5, 1}},
     .wanted = {{0.707106781187, 0.707106781187, 1, 1}, {9.292893218813, 9.292893218813, -1, -1}},
     .collisions = {1, 0},
     .tolerance = {0.002, 0.001}},
    {.name = "a stack of ten stands",
     .box = {20, 20},
     .restitution = 0.5,
     .gravity = 10,
     .steps = 1250,
     .balls = {{10, 0.6, 0, 0, 0.5, 1},
               {10, 1.7, 0, 0, 0.5, 1},
               {10, 2.8, 0, 0, 0.5, 1},
               {10, 3.9, 0, 0, 0.5, 1},
               {10, 5, 0, 0, 0.5, 1},
               {10, 6.1, 0, 0, 0.5, 1},
               {10, 7.2, 0, 0, 0.5, 1},
               {10, 8.3, 0, 0, 0.5, 1},
               {10, 9.4, 0, 0, 0.5, 1},
               {10, 10.5, 0, 0, 0.5, 1}},
     .wanted = {{10, 0.5, 0, 0},
                {10, 1.5, 0, 0},
                {10, 2.5, 0, 0},
                {10, 3.5, 0, 0},
                {10, 4.5, 0, 0},
                {10, 5.5, 0, 0},
                {10, 6.5, 0, 0},
                {10, 7.5, 0, 0},
                {10, 8.5, 0, 0},
                {10, 9.5, 0, 0}},
     .collisions = {ANY, ANY},
     .tolerance = {0.05, 0.6}},
    // Ideal balls would collide infinitely often here (inelastic collapse), and end touching and at rest. The loose
    // tolerances ask only that the run ends, with the balls slow and near that place.
    {.name = "three balls that would collapse",
     .restitution = 0.05,
     .steps = 625,
     .balls = {{8, 5, 1, 0, 0.5, 1}, {10, 5, 0, 0, 0.5, 1}, {12.5, 5, -1, 0, 0.5, 1}},
     .wanted = {{9.166666666667, 5, 0, 0}, {10.166666666667, 5, 0, 0}, {11.166666666667, 5, 0, 0}},
     .collisions = {ANY, ANY},
     .tolerance = {2.5, 0.3}},
    {.name = "radius ratio 100",
     .box = {200, 200},
     .restitution = 1,
     .steps = 125,
     .balls = {{100, 100, 0, 0, 50, 9999}, {40, 100, 10, 0, 0.5, 1}},
     .wanted = {{100.0021, 100, 0.002, 0}, {39.0021, 100, -9.998, 0}},
     .collisions = {1, 0},
     .tolerance = {0.002, 0.001}},
    // By Galperin's theorem, a mass ratio of 100^2 gives the first three digits of pi as the number of collisions.
    {.name = "314 collisions",
     .restitution = 1,
     .steps = 1000,
     .balls = {{2, 5, 0, 0, 0.5, 1}, {5, 5, -1, 0, 0.5, 10000}},
     .wanted = {{1.121643613094, 5, 0.169731316195, 0}, {14.000007454235, 5, 0.999998559563, 0}},
     .collisions = {157, 157},
     .tolerance = {0.02, 0.01}},
};

// Returns the world of a case, with every length multiplied by `scale` and the box's corner at (x, y).
static bp_world *build(const small_case *test, double x, double y, double scale)
{
    bp_world *world = NULL;
    const double *box = test->box[0] > 0 ? test->box : (const double[]){20, 10};
    assert_ok(bp_world_create(&world, x, y, box[0] * scale, box[1] * scale, test->boundary));
    assert_ok(bp_world_set_mode(world, test->mode));
    fixture_set_physics(world, test->restitution, test->gravity * scale);
    assert_ok(bp_world_set_dt(world, test->dt > 0 ? test->dt : 0.016));
    for (size_t index = 0; index < MAX_BALLS && test->balls[index][4] > 0; index++) {
        const double *row = test->balls[index];
        bp_ball ball = {x + row[0] * scale, y + row[1] * scale,       row[2] * scale,
                        row[3] * scale,     .radius = row[4] * scale, .mass = row[5]};
        assert_ok(bp_world_add(world, &ball, 1, NULL));
    }
    return world;
}

// Runs a case, prints each value that is out of tolerance, and returns their number.
static int count_mismatches(const small_case *test, double x, double y, double scale)
{
    bp_world *world = build(test, x, y, scale);
    assert_ok(bp_world_step(world, test->steps));
    int mismatches = 0;
    for (size_t index = 0; index < bp_world_count(world); index++) {
        bp_ball ball = fixture_read(world, index + 1);
        const double got[] = {(ball.x - x) / scale, (ball.y - y) / scale, ball.vx / scale, ball.vy / scale};
        for (size_t component = 0; component < COUNT_OF(got); component++) {
            if (fabs(got[component] - test->wanted[index][component]) <= test->tolerance[component / 2])
                continue;
            print_error("%s: ball %zu has %s = %.9g, not %.9g\n", test->name, index + 1,
                        (const char *[]){"x", "y", "vx", "vy"}[component], got[component],
                        test->wanted[index][component]);
            mismatches++;
        }
    }
    for (int wall = 0; wall < 2; wall++) {
        int got = (int)bp_world_total(world, wall ? BP_TOTAL_WALL_COLLISIONS : BP_TOTAL_COLLISIONS);
        if (test->collisions[wall] == ANY || test->collisions[wall] == got)
            continue;
        print_error("%s: %d %s collisions, not %d\n", test->name, got, wall ? "wall" : "pair", test->collisions[wall]);
        mismatches++;
    }
    bp_world_destroy(world);
    return mismatches;
}

static void check_all(double x, double y, double scale)
{
    int mismatches = 0;
    for (size_t index = 0; index < COUNT_OF(cases); index++)
        mismatches += count_mismatches(&cases[index], x, y, scale);
    assert_int_equal(mismatches, 0);
}

static void outcomes_are_exact(void **state)
{
    (void)state;
    check_all(0, 0, 1);
}

static void outcomes_hold_far_from_the_origin(void **state)
{
    (void)state;
    check_all(3e6, 4e6, 1);
}

static void outcomes_hold_for_tiny_balls(void **state)
{
    (void)state;
    check_all(0, 0, 2e-9);
}

static void outcomes_hold_for_huge_balls(void **state)
{
    (void)state;
    check_all(0, 0, 2e9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(outcomes_are_exact),
        cmocka_unit_test(outcomes_hold_far_from_the_origin),
        cmocka_unit_test(outcomes_hold_for_tiny_balls),
        cmocka_unit_test(outcomes_hold_for_huge_balls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
