// Worlds for the engine's tests, and the checks that many of them share. Any failure fails the running test.
#ifndef BP_TESTS_ENGINE_FIXTURE_H
#define BP_TESTS_ENGINE_FIXTURE_H

#include "base/maths.h"
#include "support/check.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// The next number in [low, high) from a stream.
double fixture_random(uint64_t *stream, double low, double high);

// An empty world on one thread, with its corner at the origin.
bp_world *fixture_box(double width, double height, bp_boundary boundary);

// Adds a ball of mass 1, and returns its id.
uint64_t fixture_add(bp_world *world, double x, double y, double vx, double vy, double radius);

// Balls on a jittered lattice, which starts at the box's corner. Mass is the radius squared.
typedef struct fixture_lattice {
    size_t columns, rows;
    double spacing;
    double radius_spread; // radii lie within this of 1
    double speed;         // the bound on each component
    uint64_t seed;
} fixture_lattice;

// The caller frees the balls.
bp_ball *fixture_place(fixture_lattice lattice);
void fixture_add_lattice(bp_world *world, fixture_lattice lattice);

// A square of columns x columns balls with radii from 0.7 to 1.3, at an area fraction of about 0.3.
bp_world *fixture_gas(size_t columns, bp_boundary boundary);

// Sets both restitutions, and gravity downwards.
void fixture_set_losses(bp_world *world, double restitution, double gravity);

uint32_t fixture_add_wall(bp_world *world, const bp_line *lines, size_t count, double thickness);
bp_wall fixture_read_wall(const bp_world *world, uint32_t id);
void fixture_steer(bp_world *world, uint32_t id, double vx, double vy, double until);

// Of all walls, of which there may be 8.
double fixture_total_work(const bp_world *world);

bp_ball fixture_read(bp_world *world, uint64_t id);

// The caller frees the balls.
bp_ball *fixture_read_all(bp_world *world);

// The shortest way across a box of this side, which for a periodic one may be over the edge.
double fixture_offset(const bp_world *world, double offset, double side);

double fixture_energy(const bp_world *world);

// There are `count` balls, each once, all finite and with their centres in the box.
void fixture_assert_whole(bp_world *world, size_t count);

#endif
