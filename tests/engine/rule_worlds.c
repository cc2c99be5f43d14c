// The worlds of rule_worlds.h. First come the functions that make them, then those that check that a rule was reached,
// and last the table that pairs them up. Any change to a world changes its hash in recorded_hashes.c.
#include "engine/rule_worlds.h"

#include "engine/fixture.h"
#include "engine/inspect.h"
#include "engine/rules/touch.h"
#include "engine/world.h"

#include <stdlib.h>

enum { OBSTACLE = BP_WALL_TOP + 1 }; // the id of a world's first obstacle

// Returns `rows` rows of 8 balls, with free space below them for obstacles. Every fifth ball is 30 times heavier. All
// callers ask for at least 64 balls, because a world of up to 32 runs on the CPU even if it is given a device.
static bp_world *make_crowd(size_t rows, double speed, double restitution, double gravity)
{
    bp_world *world = fixture_box(30, 60, BP_BOUNDARY_WALLS);
    bp_ball *balls = fixture_lattice_balls(
        (fixture_lattice){8, rows, .spacing = 2.6, .radius_spread = 0.25, .speed = speed, .seed = 9});
    for (size_t i = 0; i < 8 * rows; i++) {
        balls[i].x += 4.5;
        balls[i].y += 14;
        balls[i].mass *= i % 5 ? 1 : 30;
    }
    assert_ok(bp_world_add(world, balls, 8 * rows, NULL));
    free(balls);
    fixture_set_physics(world, restitution, gravity);
    return world;
}

// One ball is shot into 24 that are at rest.
static bp_world *make_shot(void)
{
    bp_world *world = fixture_box(40, 30, BP_BOUNDARY_WALLS);
    fixture_add(world, 3, 7.6, 9, 0, 1);
    for (int ball = 0; ball < 24; ball++) {
        int column = ball / 4;
        fixture_add(world, 10 + 1.9 * column, 4 + 2.2 * (ball % 4) + 1.1 * (column % 2), 0, 0, 1);
    }
    return world;
}

static bp_world *make_bouncing_few(void)
{
    bp_world *world = fixture_box(7, 12, BP_BOUNDARY_WALLS);
    fixture_set_physics(world, 1, 8);
    fixture_add(world, 3, 1, 0.5, 0, 1);
    fixture_add(world, 3.6, 5, 0, 0, 1);
    fixture_add(world, 2, 9, 1, 0, 1);
    return world;
}

static bp_world *make_dense_gas(void)
{
    bp_world *world = fixture_box(21, 21, BP_BOUNDARY_PERIODIC);
    fixture_add_lattice(world, (fixture_lattice){10, 10, .spacing = 2.1, .speed = 2, .seed = 4});
    return world;
}

static bp_world *make_pile(void)
{
    return make_crowd(16, 0.5, 0.3, 6);
}

static bp_world *make_classic_pile(void)
{
    bp_world *world = make_pile();
    assert_ok(bp_world_set_separation(world, BP_SEPARATION_CLASSIC));
    return world;
}

static void add_funnel(bp_world *world)
{
    static const bp_line lines[] = {{0, 13, 8, 9}, {8, 9, 15, 1}, {15, 1, 19, 8}, {19, 8, 30, 13}, {12, 11, 12, 11}};
    fixture_add_wall(world, lines, COUNT_OF(lines), 0.3);
}

static bp_world *make_elastic_funnel(void)
{
    bp_world *world = make_crowd(8, 0, 1, 6);
    add_funnel(world);
    return world;
}

static bp_world *make_lossy_funnel(void)
{
    bp_world *world = make_crowd(8, 0, 0.2, 6);
    add_funnel(world);
    return world;
}

static bp_world *make_shaker(void)
{
    bp_world *world = make_crowd(8, 0.5, 0.5, 6);
    bp_wall plate = fixture_read_wall(world, fixture_add_wall(world, &(bp_line){-2, 12, 32, 12}, 1, 0));
    plate.shake_y = 0.4;
    plate.shake_period = 1.5;
    plate.vy = 0.2;
    assert_ok(bp_world_write_wall(world, &plate));
    return world;
}

static bp_world *make_hot_floor(void)
{
    bp_world *world = make_crowd(8, 0.5, 0.6, 6);
    bp_wall floor = fixture_read_wall(world, BP_WALL_BOTTOM);
    floor.temperature = 2;
    assert_ok(bp_world_write_wall(world, &floor));
    return world;
}

// A wall comes down on one ball until the gap to the floor is less than its diameter.
static bp_world *make_press(void)
{
    bp_world *world = make_crowd(8, 0.2, 1, 0);
    fixture_add(world, 15, 1.5, 0, 0, 1);
    fixture_move_wall(world, fixture_add_wall(world, &(bp_line){0, 3, 30, 3}, 1, 0), 0, -0.5, 3);
    return world;
}

static bp_world *make_wall_on_balls(void)
{
    bp_world *world = make_crowd(8, 0.5, 1, 1);
    fixture_add_wall(world, &(bp_line){0, 24, 30, 25}, 1, 3);
    return world;
}

static bp_world *make_bullet(void)
{
    bp_world *world = make_crowd(8, 0.5, 1, 0);
    assert_ok(bp_world_add(world, &(bp_ball){.x = 14, .y = 45, .vy = -30, .radius = 3, .mass = 1e4}, 1, NULL));
    return world;
}

// One ball sets more than BP_FEW_BALLS moving, as a break does at pool.
static bp_world *make_break(void)
{
    bp_world *world = make_crowd(10, 0, 1, 0);
    fixture_add(world, 14, 3, 1, 12, 1);
    return world;
}

// Six rows of elastic balls start at rest under gravity, each row overlapping the next.
static bp_world *make_bad_start(void)
{
    bp_world *world = fixture_box(12, 30, BP_BOUNDARY_WALLS);
    fixture_set_physics(world, 1, 0.1);
    for (int row = 0; row < 6; row++)
        for (int column = 0; column < 6; column++)
            fixture_add(world, 1 + 2 * column, 1 + 1.8 * row, 0, 0, 1);
    return world;
}

// The balls are so fast, and gravity so weak, that one substep changes a velocity by less than a float can show.
static bp_world *make_fast_fall(void)
{
    bp_world *world = fixture_box(30, 30, BP_BOUNDARY_PERIODIC);
    bp_ball *balls = fixture_lattice_balls((fixture_lattice){8, 8, .spacing = 3.75, .speed = 20, .seed = 2});
    for (size_t i = 0; i < 64; i++)
        balls[i].vy += 300;
    assert_ok(bp_world_add(world, balls, 64, NULL));
    free(balls);
    fixture_set_physics(world, 1, 0.005);
    return world;
}

// A light ball rattles between the left side and a heavy ball, which is added last, until that has turned back.
static bp_world *make_lossy_pinch(void)
{
    bp_world *world = make_crowd(8, 0, 0.999999, 0);
    fixture_add(world, 1.5, 3, 0, 0, 1);
    assert_ok(bp_world_add(world, &(bp_ball){.x = 4, .y = 3, .vx = -1, .radius = 1, .mass = 3000}, 1, NULL));
    return world;
}

// A piston stops just short of jamming three balls under a shelf.
static bp_world *make_near_jam(void)
{
    bp_world *world = make_crowd(8, 0.1, 1, 0.01);
    fixture_add_lattice(world, (fixture_lattice){3, 1, .spacing = 2.6, .speed = 1, .seed = 2});
    fixture_add_wall(world, &(bp_line){0, 2.6, 30, 2.6}, 1, 0);
    fixture_move_wall(world, fixture_add_wall(world, &(bp_line){7.8, 0, 7.8, 2.6}, 1, 0), -1, 0, 1.97);
    return world;
}

static bool has_turned_the_heavy_ball(bp_world *world)
{
    return fixture_read(world, bp_world_count(world)).vx > 0.99;
}

static bool has_jam_threshold(bp_world *world)
{
    return world->control.jam_energy > 0 && world->control.moving <= 3;
}

static bool is_using_look_ahead_budget(bp_world *world)
{
    return world->control.look_ahead_budget > 0 && world->control.moving > BP_FEW_BALLS;
}

// The balls of make_bad_start began with the energy 36 m g h, for a mean height h of 5.5. Only being pushed apart can
// have added to it.
static bool has_depenetrated(bp_world *world)
{
    return fixture_energy(world) > 1.02 * 36 * 0.1 * 5.5;
}

static bool has_gravity_below_rounding(bp_world *world)
{
    return 300.0F + world->substep.kick[1] == 300.0F && world->substep.kick[1] != 0;
}

// Substeps that neither speed nor crowding accounts for are due to look-ahead.
static bool has_looked_ahead(bp_world *world)
{
    bp_substep_report report = bp_inspect_substeps(world);
    return bp_world_total(world, BP_TOTAL_SUBSTEPS) >
           bp_world_total(world, BP_TOTAL_STEPS) + report.speed_substeps + report.crowding_substeps;
}

static bool has_cut_for_overlaps(bp_world *world)
{
    return bp_inspect_substeps(world).crowding_substeps > 0;
}

static bool has_cut_for_speed(bp_world *world)
{
    return bp_inspect_substeps(world).speed_substeps > 0;
}

static bool has_springs(bp_world *world)
{
    return world->control.spring_depth > 0;
}

static bool has_bedded_balls(bp_world *world)
{
    const bp_column *touched = &bp_inspect_columns(world)[BP_COLUMN_TOUCHED];
    bool bedded = false;
    for (size_t slot = 0; slot < bp_world_count(world); slot++)
        bedded |= bp_touch_is_bedded((uint32_t)bp_world_total(world, BP_TOTAL_SUBSTEPS), touched->values[slot].bits);
    return bedded;
}

static bool has_hit_the_obstacle(bp_world *world)
{
    return fixture_read_wall(world, OBSTACLE).collisions > 10;
}

static bool rests_on_the_obstacle(bp_world *world)
{
    return has_springs(world) && has_hit_the_obstacle(world);
}

static bool has_heated(bp_world *world)
{
    return fixture_read_wall(world, BP_WALL_BOTTOM).collisions > 10 && has_springs(world);
}

static bool has_crushed(bp_world *world)
{
    return bp_inspect_warned_steps(world, __builtin_ctz(BP_WARNING_CRUSHED)) > 0;
}

const rule_world rule_worlds[] = {
    {"look-ahead", make_shot, 60, has_looked_ahead},
    {"look-ahead under gravity", make_bouncing_few, 200, has_looked_ahead},
    {"overlap limit", make_dense_gas, 30, has_cut_for_overlaps},
    {"speed limit", make_bullet, 20, has_cut_for_speed},
    {"springs", make_pile, 100, has_springs},
    {"bedded balls without springs", make_classic_pile, 80, has_bedded_balls},
    {"elastic obstacles", make_elastic_funnel, 80, has_hit_the_obstacle},
    {"lossy obstacles", make_lossy_funnel, 100, rests_on_the_obstacle},
    {"shaking wall", make_shaker, 80, rests_on_the_obstacle},
    {"hot wall", make_hot_floor, 100, has_heated},
    {"crushed ball", make_press, 70, has_crushed},
    {"wall put on balls", make_wall_on_balls, 60, has_hit_the_obstacle},
    {"look-ahead on a budget", make_break, 80, is_using_look_ahead_budget},
    {"bad start under gravity", make_bad_start, 8, has_depenetrated},
    {"gravity at speed", make_fast_fall, 5, has_gravity_below_rounding},
    {"timed impacts bed no ball", make_lossy_pinch, 30, has_turned_the_heavy_ball},
    {"near jam among resting balls", make_near_jam, 40, has_jam_threshold},
};
