// Tests of scenes with several groups and walls, as scene files describe them: where the balls go, and what is refused.
#include "starts.h"

#include "scene/placing/obstacle_index.h"
#include "scene/random.h"
#include "scene/sizing.h"

#include <stdio.h>

static bp_scene scene;

static void begin_scene(const char *settings)
{
    bp_scene_walls_free(&scene.walls);
    scene = (bp_scene){.options = typed_options(settings)};
}

// Adds a group, with keys given as "count=5 radius=2". add_wall does the same for a wall on lines 7 and 8 of a file.
static void add_group(const char *name, const char *keys)
{
    bp_group *group = NULL;
    assert_ok(bp_scene_add_group(&scene, name, &group));
    char key[32];
    char value[96];
    for (int used = 0; sscanf(keys, " %31[^=]=%95s%n", key, value, &used) == 2; keys += used)
        assert_ok(bp_group_set(group, key, value));
}

static void add_wall(const char *keys)
{
    assert_ok(bp_scene_walls_add(&scene.walls, "wall", 7));
    char key[32];
    char value[96];
    for (int used = 0; sscanf(keys, " %31[^=]=%95s%n", key, value, &used) == 2; keys += used)
        assert_ok(bp_scene_walls_set(&scene.walls, key, value, 8));
}

static size_t count_of(const sample *built, uint32_t type)
{
    size_t count = 0;
    for (size_t index = 0; index < built->count; index++)
        count += built->balls[index].type == type;
    return count;
}

// Builds the scene, and checks that nothing overlaps, that every group has its count, and that every ball is wholly in
// its group's region.
static void assert_well_placed(const char *typed)
{
    sample built = sample_scene(&scene, typed);
    assert_apart(&built);
    for (uint32_t index = 0; index < scene.group_count; index++)
        if (bp_group_given(&scene.groups[index], BP_GROUP_COUNT))
            assert_int_equal(count_of(&built, index + 1), scene.groups[index].count);
    for (const bp_ball *ball = built.balls; ball < built.balls + built.count; ball++) {
        const bp_group *group = &scene.groups[ball->type - 1];
        bp_region region = bp_region_of(group, built.box);
        bp_disc disc = {ball->x - scene.options.origin[0], ball->y - scene.options.origin[1], ball->radius - 1e-5};
        if (bp_group_given(group, BP_GROUP_REGION) || region.is_circle)
            assert_false(bp_region_confine(&region, &disc));
    }
    sample_free(&built);
}

static void a_crowd_makes_room_for_a_heavy_ball(void **state)
{
    (void)state;
    static const char *const crowds[] = {"count=500", "count=2300", "count=1800 radius=0.5:1.5",
                                         "count=1200 circle=50,50,45"};
    for (size_t row = 0; row < sizeof crowds / sizeof *crowds; row++) {
        begin_scene("box=100x100 origin=-50,7");
        add_group("crowd", crowds[row]);
        add_group("heavy", "position=40,55 radius=12 mass=100 velocity=3,0");
        assert_well_placed("");
    }
    begin_scene("box=100x100 boundary=periodic");
    add_group("crowd", "count=1500");
    add_group("across the corner", "position=2,99 radius=12");
    assert_well_placed("");
    begin_scene("box=100x100 boundary=periodic-x");
    add_group("crowd", "count=1500");
    add_group("across the edge", "position=2,50 radius=12");
    assert_well_placed("");
}

// The rows test a rectangular lattice, a staggered one, a circle, random placement, and two groups in one region.
static void every_way_of_placing_keeps_out_of_obstacles(void **state)
{
    (void)state;
    static const char *const crowds[][2] = {{"count=500"},
                                            {"count=1550"},
                                            {"count=700 circle=50,50,45"},
                                            {"count=1400 radius=0.5:1.5"},
                                            {"count=600", "count=150 radius=2"}};
    for (size_t row = 0; row < sizeof crowds / sizeof *crowds; row++) {
        for (int boundary = 0; boundary < 4; boundary++) {
            begin_scene("box=100x100 origin=-50,7");
            scene.options.boundary = (bp_boundary)boundary;
            for (size_t group = 0; group < 2 && crowds[row][group]; group++)
                add_group("crowd", crowds[row][group]);
            add_wall("line=0,80,45,50,45,40 line=100,80,46,50,46,40 line=10,5,90,5,10,9");
            add_wall("line=1,99 line=-30,120 line=180,25,199,25 thickness=16 velocity=1,0");
            add_wall("line=20,30 line=23,30 line=26,30 line=20,33 line=23,33 line=26,33 thickness=0.5");
            assert_well_placed("");
        }
    }
}

static void balls_find_the_little_room_that_an_obstacle_leaves(void **state)
{
    (void)state;
    begin_scene("box=1e-6x1e-6");
    add_group("few", "count=150 radius=1e-9:3e-9");
    add_wall("line=-1e-6,4.9e-7,2e-6,4.9e-7 thickness=1e-6");
    assert_well_placed("");
    scene.walls.lines[0].y1 = scene.walls.lines[0].y2 = 5e-7;
    assert_refused(try_scene(&scene, ""), BP_ERROR_LIMIT, "beside the obstacles");
}

static void walls_size_the_box_and_are_named_in_errors(void **state)
{
    (void)state;
    begin_scene("balls=10");
    add_wall("line=0,60,45,30");
    sample built = sample_scene(&scene, "");
    assert_true(built.box[0] == 45 && built.box[1] == 60);
    sample_free(&built);
    assert_refused(try_scene(&scene, "box=20x50"), BP_ERROR_ARGUMENT, "line 8: wall 'wall': the point 45,30 is");
    add_wall("side=top");
    assert_refused(try_scene(&scene, "boundary=periodic-y"), BP_ERROR_ARGUMENT,
                   "line 7: wall 'wall': the box has no top");

    begin_scene("box=20x20");
    add_wall("line=0,5,20,5 thickness=0.2");
    add_group("resting", "position=10,6.1");
    assert_ok(try_scene(&scene, ""));
    add_group("sunk", "position=15,5.6");
    assert_refused(try_scene(&scene, ""), BP_ERROR_ARGUMENT, "'sunk': a ball at 15,5.6 would reach 0.5 into the wall");
}

static void a_region_one_ball_across_holds_a_row(void **state)
{
    (void)state;
    static const char *const rows[] = {"region=49,0,51,45 count=22", "region=0,0,45,2 count=22",
                                       "region=0.1,0,0.3,45 radius=0.1 count=224", "region=98,98,100,100 count=1",
                                       "circle=50,50,1 count=1"};
    for (size_t row = 0; row < sizeof rows / sizeof *rows; row++) {
        begin_scene("box=100x100");
        add_group("row", rows[row]);
        assert_well_placed("");
    }
    begin_scene("box=100x100");
    add_group("row", "region=49,0,51,45 count=23");
    assert_refused(try_scene(&scene, ""), BP_ERROR_LIMIT, "the limit there is 22 balls");
    begin_scene("box=2x45");
    add_group("row", "count=22");
    assert_well_placed("");
}

static void the_limit_on_balls_is_itself_allowed(void **state)
{
    (void)state;
    begin_scene("balls=2e9");
    bp_options typed = typed_options("");
    assert_ok(bp_sizing_resolve(&scene, &typed));
    assert_int_equal(scene.options.balls, 2000000000);
}

static void groups_may_share_a_region(void **state)
{
    (void)state;
    begin_scene("box=100x100");
    add_group("red", "count=1150");
    add_group("blue", "count=1150");
    assert_well_placed("");

    begin_scene("box=200x100");
    add_group("gas", "count=1500");
    add_group("crystal", "count=730 circle=60,50,30");
    add_group("boulders", "count=12 radius=4:8 region=90,0,200,100");
    assert_well_placed("");
}

static void random_scenes_are_well_placed(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 150; seed++) {
        begin_scene(seed % 2 ? "box=120x90" : "box=120x90 boundary=periodic");
        for (uint64_t index = 0; index <= seed % 4; index++) {
            bp_draw place = bp_random_draw((bp_stream){seed, 0}, BP_PURPOSE_POSITION, index, 0);
            bp_draw kind = bp_random_draw((bp_stream){seed, 0}, BP_PURPOSE_APPEARANCE, index, 0);
            double x = 60 * place.uniform[0];
            double y = 30 * place.uniform[1];
            double side = 25 + 35 * place.uniform[2];
            double radius = 0.5 + 2 * kind.uniform[0];
            double count = 0.15 * kind.uniform[1] * side * side / (4 * radius * radius);
            char keys[200];
            int used = snprintf(keys, sizeof keys, "count=%.0f radius=%g:%g ", count,
                                kind.uniform[2] < 0.5 ? radius : radius / 5, radius);
            if (kind.uniform[3] < 0.3)
                (void)snprintf(keys + used, 100, "circle=%g,%g,%g", x + side / 2, y + side / 2, side / 2);
            else if (kind.uniform[3] < 0.8)
                (void)snprintf(keys + used, 100, "region=%g,%g,%g,%g", x, y, x + side, y + side);
            add_group("crowd", keys);
        }
        if (seed % 3 == 0)
            add_group("pin", "position=60,45 radius=5");
        assert_well_placed("");
    }
}

static void each_group_has_its_own_velocity_and_temperature(void **state)
{
    (void)state;
    begin_scene("temperature=4");
    add_group("hot", "region=0,0,40,40 count=101 velocity=2,-1 mass=3 colour=red");
    add_group("cold", "region=50,0,90,40 speeds=rest");
    sample built = sample_scene(&scene, "");
    assert_near(built.box[0], 90, 0);
    assert_int_equal(count_of(&built, 2), 153); // its region at the default packing
    assert_int_equal(built.start.hints.colouring, BP_COLOURING_OWN);
    assert_int_equal(built.balls[100].colour, 0xff0000);
    assert_near(bp_world_measure(built.start.world, BP_QUANTITY_MOMENTUM_X), 101 * 3 * 2, 1e-4);
    assert_near(bp_world_measure(built.start.world, BP_QUANTITY_KINETIC_ENERGY), 100 * 4 + 101 * 3 * 2.5, 1e-3);
    sample_free(&built);
}

static void command_line_options_always_have_an_effect_or_are_refused(void **state)
{
    (void)state;
    begin_scene("box=200x200");
    add_group("few", "count=100 radius=2");
    add_group("many", "count=300 radius=1.5");
    add_group("heavy", "position=100,100 radius=9");
    sample built = sample_scene(&scene, "balls=801 radius=0.5");
    assert_int_equal(count_of(&built, 1), 200);
    assert_int_equal(count_of(&built, 2), 600);
    assert_true(built.balls[0].radius == 0.5 && built.balls[799].radius == 0.5 && built.balls[800].radius == 9);
    sample_free(&built);
    assert_refused(try_scene(&scene, "packing=0.5"), BP_ERROR_ARGUMENT, "--packing has nothing to decide");
    assert_refused(try_scene(&scene, "balls=0"), BP_ERROR_ARGUMENT, "at least 1");
}

static void a_group_that_cannot_be_placed_is_refused_by_name(void **state)
{
    (void)state;
    static const struct {
        const char *keys, *words;
        bp_status status;
    } cases[] = {{"region=50,50,150,90", "outside the box", BP_ERROR_ARGUMENT},
                 {"position=120,10", "outside the box", BP_ERROR_ARGUMENT},
                 {"position=50,50 radius=60", "too large", BP_ERROR_ARGUMENT},
                 {"region=0,0,10,10 count=40", "do not fit", BP_ERROR_LIMIT},
                 {"region=0,0,1,100 count=1 radius=1:2", "do not fit", BP_ERROR_LIMIT},
                 {"circle=50,50,10 count=95", "do not fit", BP_ERROR_LIMIT}};
    for (size_t row = 0; row < sizeof cases / sizeof *cases; row++) {
        begin_scene("box=100x100");
        add_group("stray", cases[row].keys);
        assert_refused(try_scene(&scene, ""), cases[row].status, cases[row].words);
        assert_non_null(strstr(bp_error_message(), "group 'stray'"));
    }
    begin_scene("box=100x100");
    add_group("stray", "region=40,40,60,60 count=20");
    add_group("cover", "position=50,50 radius=30");
    assert_refused(try_scene(&scene, ""), BP_ERROR_LIMIT, "group 'stray'");
}

// Starts a scene whose square box is filled with horizontal lines `gap` apart, except for a channel of 2.5 at the top.
static void begin_shelves(int count, double gap)
{
    double side = (count - 1) * gap + 2.5;
    char settings[64];
    (void)snprintf(settings, sizeof settings, "box=%gx%g", side, side);
    begin_scene(settings);
    add_wall("");
    for (int shelf = 0; shelf < count; shelf++)
        assert_ok(bp_scene_walls_add_polyline(&scene.walls, (double[]){0, shelf * gap, side, shelf * gap}, 2, 0));
}

// Only the estimate of the free space gives this message, and it is made before any ball is scattered.
static void a_group_is_refused_at_once_only_if_the_gaps_are_far_too_few(void **state)
{
    (void)state;
    begin_shelves(167, 1.9);
    assert_refused(try_scene(&scene, "balls=5000"), BP_ERROR_LIMIT, "the gaps have room for about 1");
    assert_refused(try_scene(&scene, "balls=5000 radius=0.3+1"), BP_ERROR_LIMIT, "of radius 1");
    assert_ok(try_scene(&scene, "balls=120"));
    begin_shelves(528, 1.9);
    assert_refused(try_scene(&scene, "balls=50000"), BP_ERROR_LIMIT, "the gaps have room for about");
    begin_shelves(30, 2.1);
    assert_ok(try_scene(&scene, "balls=700"));
}

static double depth_in_line(const bp_line *line, double half_thickness, bp_disc disc)
{
    double along_x = line->x2 - line->x1, along_y = line->y2 - line->y1, x = disc.x - line->x1, y = disc.y - line->y1;
    double fraction = fmin(fmax((x * along_x + y * along_y) / (along_x * along_x + along_y * along_y + 1e-300), 0), 1);
    return disc.radius + half_thickness - hypot(x - fraction * along_x, y - fraction * along_y);
}

// Compares the index with testing every line. The lines are pegs, short, long and parallel, or long and crossed.
static void check_index(double typical_radius)
{
    for (uint64_t seed = 0; seed < 8; seed++) {
        begin_scene(seed < 4 ? "box=900x900" : "box=900x900 boundary=periodic");
        add_wall("thickness=0.5 offset=-20,3");
        for (uint64_t index = 0; index < 150; index++) {
            bp_draw draw = bp_random_draw((bp_stream){seed, 0}, BP_PURPOSE_POSITION, index, 0);
            const double *uniform = draw.uniform;
            double x = 900 * uniform[0], y = seed % 4 < 2 ? 900 * uniform[1] : 9 * uniform[1];
            double length = (double[]){0, 30, 900, index % 2 ? 900 : -900}[seed % 4];
            assert_ok(bp_scene_walls_add_polyline(
                &scene.walls, (double[]){x, y, x + length * (0.9 + uniform[2] / 10), y + fabs(length)}, 2, 0));
        }
        bp_obstacle_index obstacles;
        assert_ok(bp_obstacle_index_make(&obstacles, &scene, typical_radius));
        size_t hits = 0;
        for (uint64_t index = 0; index < 400; index++) {
            bp_draw draw = bp_random_draw((bp_stream){seed, 1}, BP_PURPOSE_POSITION, index, 0);
            bp_disc disc = {900 * draw.uniform[0], 900 * draw.uniform[1], seed % 4 < 2 ? 20 : 1};
            double deepest = 0;
            for (int image = seed < 4 ? 12 : 0; image < (seed < 4 ? 13 : 25); image++) {
                int column = image % 5 - 2, row = image / 5 - 2;
                bp_disc moved = {disc.x + 20 + 900 * column, disc.y - 3 + 900 * row, disc.radius};
                for (size_t line = 0; line < scene.walls.line_count; line++)
                    deepest = fmax(deepest, depth_in_line(&scene.walls.lines[line], 0.25, moved));
            }
            assert_near(bp_obstacle_index_deepest(&obstacles, &disc).depth, deepest, 1e-9);
            assert_true(bp_obstacle_index_blocks(&obstacles, &disc) == (deepest > 0));
            hits += deepest > 0;
        }
        assert_in_range(hits, 20, 380);
        bp_obstacle_index_free(&obstacles);
    }
}

// With the smallest radius, large discs among pegs are tested against every peg. With the middle one, the tile repeats
// many times over the box. With the largest, one cell covers the box.
static void the_index_finds_what_testing_every_line_does(void **state)
{
    (void)state;
    check_index(0.01);
    check_index(2);
    check_index(400);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crowd_makes_room_for_a_heavy_ball),
        cmocka_unit_test(every_way_of_placing_keeps_out_of_obstacles),
        cmocka_unit_test(balls_find_the_little_room_that_an_obstacle_leaves),
        cmocka_unit_test(walls_size_the_box_and_are_named_in_errors),
        cmocka_unit_test(a_region_one_ball_across_holds_a_row),
        cmocka_unit_test(the_limit_on_balls_is_itself_allowed),
        cmocka_unit_test(groups_may_share_a_region),
        cmocka_unit_test(random_scenes_are_well_placed),
        cmocka_unit_test(each_group_has_its_own_velocity_and_temperature),
        cmocka_unit_test(command_line_options_always_have_an_effect_or_are_refused),
        cmocka_unit_test(a_group_that_cannot_be_placed_is_refused_by_name),
        cmocka_unit_test(a_group_is_refused_at_once_only_if_the_gaps_are_far_too_few),
        cmocka_unit_test(the_index_finds_what_testing_every_line_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
