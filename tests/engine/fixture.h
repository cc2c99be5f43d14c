// Set-up code and checks that the engine's tests share. These functions return no status: if a call to the library
// fails, they fail the running test.
#ifndef BP_TESTS_ENGINE_FIXTURE_H
#define BP_TESTS_ENGINE_FIXTURE_H

#include "base/maths.h"
#include "support/check.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// Returns a random number in [low, high), and advances `stream`, which is the generator's state.
double fixture_random(uint64_t *stream, double low, double high);

// Returns a starting state for fixture_random. Consecutive seeds get states that are far apart.
uint64_t fixture_stream(uint64_t seed);

// Returns an empty world that runs on one thread, with its lower left corner at the origin.
bp_world *fixture_box(double width, double height, bp_boundary boundary);

// Sets the restitution of both balls and walls, and a downward gravity.
void fixture_set_physics(bp_world *world, double restitution, double gravity);

// Adds a ball of mass 1, and returns its id.
uint64_t fixture_add(bp_world *world, double x, double y, double vx, double vy, double radius);

// Describes balls on a square lattice that starts at the origin. Each ball lies at a random place within its cell, and
// its mass is its radius squared.
typedef struct fixture_lattice {
    size_t columns, rows;
    double spacing;
    double radius_spread; // radii lie within this of 1
    double speed;         // the bound on each component of a velocity
    uint64_t seed;
} fixture_lattice;

// Returns the balls of a lattice, row by row, in an array that the caller frees.
bp_ball *fixture_lattice_balls(fixture_lattice lattice);
void fixture_add_lattice(bp_world *world, fixture_lattice lattice);

// Returns a square gas of columns x columns balls with radii from 0.7 to 1.3, at an area fraction of about 0.3.
bp_world *fixture_gas(size_t columns, bp_boundary boundary);

// Adds an obstacle, and returns its id.
uint32_t fixture_add_wall(bp_world *world, const bp_line *lines, size_t count, double thickness);
bp_wall fixture_read_wall(const bp_world *world, uint32_t id);

// Gives a wall a velocity, which it keeps until the time `until`.
void fixture_move_wall(bp_world *world, uint32_t id, double vx, double vy, double until);

// Returns the work that all walls have done on the balls. The world may have at most 8 walls, sides included.
double fixture_total_work(const bp_world *world);

// Takes `steps` steps, and returns the number of substeps in them.
uint64_t fixture_substeps_taken(bp_world *world, uint64_t steps);

bp_ball fixture_read(bp_world *world, uint64_t id);

// Returns all balls in order of id, in an array that the caller frees.
bp_ball *fixture_read_all(bp_world *world);

// Returns the offset between two balls along an axis of length `side`. If the box is periodic on both axes, this is the
// offset to the nearest periodic image.
double fixture_minimum_image(const bp_world *world, double offset, double side);

// Returns the kinetic plus the potential energy.
double fixture_energy(const bp_world *world);

// Return the number of pairs that overlap by more than `threshold`, and the greatest overlap. An overlap is measured as
// a fraction of the pair's smaller radius.
uint64_t fixture_count_overlaps(bp_world *world, double threshold);
double fixture_deepest_overlap(bp_world *world);

// Checks that the world has `count` balls with distinct ids, finite velocities and their centres in the box.
void fixture_assert_intact(bp_world *world, size_t count);

#endif
