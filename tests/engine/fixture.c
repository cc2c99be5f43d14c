// Set-up code and checks that the engine's tests share: see fixture.h.
#include "engine/fixture.h"

#include <stdlib.h>

double fixture_random(uint64_t *stream, double low, double high)
{
    *stream = *stream * 6364136223846793005U + 1442695040888963407U; // Knuth's linear congruential generator
    return low + (high - low) * (double)(*stream >> 11) * 0x1p-53;
}

uint64_t fixture_stream(uint64_t seed)
{
    return seed * 0x9e3779b97f4a7c15U + 1;
}

bp_world *fixture_box(double width, double height, bp_boundary boundary)
{
    bp_world *world = NULL;
    assert_ok(bp_world_create(&world, 0, 0, width, height, boundary));
    assert_ok(bp_world_set_threads(world, 1));
    return world;
}

uint64_t fixture_add(bp_world *world, double x, double y, double vx, double vy, double radius)
{
    uint64_t id = 0;
    assert_ok(bp_world_add(world, &(bp_ball){.x = x, .y = y, .vx = vx, .vy = vy, .radius = radius, .mass = 1}, 1, &id));
    return id;
}

static bp_ball *allocate_balls(size_t count)
{
    bp_ball *balls = calloc(count + 1, sizeof *balls);
    if (!balls)
        abort();
    return balls;
}

bp_ball *fixture_lattice_balls(fixture_lattice lattice)
{
    bp_ball *balls = allocate_balls(lattice.columns * lattice.rows);
    uint64_t stream = lattice.seed;
    for (size_t row = 0; row < lattice.rows; row++) {
        for (size_t column = 0; column < lattice.columns; column++) {
            bp_ball *ball = &balls[row * lattice.columns + column];
            ball->radius = 1 + fixture_random(&stream, -lattice.radius_spread, lattice.radius_spread);
            ball->mass = ball->radius * ball->radius;
            double clearance = lattice.spacing / 2 - ball->radius;
            ball->x = ((double)column + 0.5) * lattice.spacing + fixture_random(&stream, -clearance, clearance);
            ball->y = ((double)row + 0.5) * lattice.spacing + fixture_random(&stream, -clearance, clearance);
            ball->vx = fixture_random(&stream, -lattice.speed, lattice.speed);
            ball->vy = fixture_random(&stream, -lattice.speed, lattice.speed);
        }
    }
    return balls;
}

void fixture_add_lattice(bp_world *world, fixture_lattice lattice)
{
    bp_ball *balls = fixture_lattice_balls(lattice);
    assert_ok(bp_world_add(world, balls, lattice.columns * lattice.rows, NULL));
    free(balls);
}

bp_world *fixture_gas(size_t columns, bp_boundary boundary)
{
    fixture_lattice lattice = {columns, columns, .spacing = 3.25, .radius_spread = 0.3, .speed = 1.7, .seed = 1};
    bp_world *world = fixture_box((double)columns * lattice.spacing, (double)columns * lattice.spacing, boundary);
    fixture_add_lattice(world, lattice);
    return world;
}

uint32_t fixture_add_wall(bp_world *world, const bp_line *lines, size_t count, double thickness)
{
    uint32_t id = 0;
    assert_ok(bp_world_add_wall(world, lines, count, thickness, &id));
    return id;
}

bp_wall fixture_read_wall(const bp_world *world, uint32_t id)
{
    bp_wall wall;
    assert_ok(bp_world_read_wall(world, id, &wall));
    return wall;
}

void fixture_set_physics(bp_world *world, double restitution, double gravity)
{
    assert_ok(bp_world_set_restitution(world, restitution));
    assert_ok(bp_world_set_wall_restitution(world, restitution));
    assert_ok(bp_world_set_gravity(world, 0, -gravity));
}

double fixture_total_work(const bp_world *world)
{
    uint32_t ids[8];
    double work = 0;
    for (size_t count = bp_world_list_walls(world, ids, COUNT_OF(ids)); count; count--)
        work += fixture_read_wall(world, ids[count - 1]).work;
    return work;
}

void fixture_move_wall(bp_world *world, uint32_t id, double vx, double vy, double until)
{
    bp_wall wall = fixture_read_wall(world, id);
    wall.vx = vx;
    wall.vy = vy;
    wall.until = until;
    assert_ok(bp_world_write_wall(world, &wall));
}

uint64_t fixture_substeps_taken(bp_world *world, uint64_t steps)
{
    uint64_t before = bp_world_total(world, BP_TOTAL_SUBSTEPS);
    assert_ok(bp_world_step(world, steps));
    return bp_world_total(world, BP_TOTAL_SUBSTEPS) - before;
}

bp_ball fixture_read(bp_world *world, uint64_t id)
{
    bp_ball ball = {0};
    assert_ok(bp_world_read(world, &id, 1, &ball));
    return ball;
}

bp_ball *fixture_read_all(bp_world *world)
{
    bp_ball *balls = allocate_balls(bp_world_count(world));
    assert_ok(bp_world_read_all(world, balls, bp_world_count(world)));
    return balls;
}

double fixture_minimum_image(const bp_world *world, double offset, double side)
{
    return bp_world_get_boundary(world) == BP_BOUNDARY_PERIODIC ? remainder(offset, side) : offset;
}

double fixture_energy(const bp_world *world)
{
    return bp_world_measure(world, BP_QUANTITY_KINETIC_ENERGY) + bp_world_measure(world, BP_QUANTITY_POTENTIAL_ENERGY);
}

uint64_t fixture_count_overlaps(bp_world *world, double threshold)
{
    uint64_t pairs = UINT64_MAX; // so that a count which is never written cannot pass for 0
    assert_ok(bp_world_measure_overlap(world, threshold, &pairs, NULL, NULL));
    return pairs;
}

double fixture_deepest_overlap(bp_world *world)
{
    double deepest = 0;
    assert_ok(bp_world_measure_overlap(world, 0, NULL, NULL, &deepest));
    return deepest;
}

void fixture_assert_intact(bp_world *world, size_t count)
{
    assert_int_equal(bp_world_count(world), count);
    double x = 0, y = 0, width = 0, height = 0;
    bp_world_get_box(world, &x, &y, &width, &height);
    bp_ball *balls = fixture_read_all(world);
    for (size_t index = 0; index < count; index++) {
        assert_near(balls[index].x, x + width / 2, width / 2);
        assert_near(balls[index].y, y + height / 2, height / 2);
        assert_true(isfinite(balls[index].vx) && isfinite(balls[index].vy));
        assert_true(index == 0 || balls[index - 1].id < balls[index].id);
    }
    free(balls);
}
