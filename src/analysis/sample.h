// Pressure and collision rate are averages over an interval of time. A sample records the world's running totals at one
// instant, and the averages come from the samples at the two ends of the interval.
//
// The pressure P follows from the virial theorem. In two dimensions, for N balls in an area A over a time t,
//
//     P A t = N kT t + virial / 2
//
// where the virial is the sum, over all collisions, of the vector between the two centres dotted with the impulse.
// The compressibility factor Z = P A / (N kT) is 1 for an ideal gas.
#ifndef BP_ANALYSIS_SAMPLE_H
#define BP_ANALYSIS_SAMPLE_H

#include "analysis/census.h"

// All members except the census (the number, sizes and temperature of the balls) are totals since the world was
// created.
typedef struct bp_sample {
    bp_census census;
    double time, virial;
    uint64_t steps, substeps, collisions, wall_collisions;
} bp_sample;

// Takes a sample. Its census is a pass over all balls, so keep the call outside code that is being timed.
bp_sample bp_sample_take(const bp_world *world);

// Takes a sample with a census that the caller supplies, which may cover only some of the balls.
bp_sample bp_sample_with_census(const bp_world *world, bp_census census);

// Return the mean number of collisions that one ball had with other balls between two samples: in all, and per unit
// time. Both are NaN without balls, and the rate is also NaN if no time passed.
double bp_sample_collisions_per_ball(const bp_sample *start, const bp_sample *end);
double bp_sample_collision_rate(const bp_sample *start, const bp_sample *end);

// The two terms of P A t, the integral of pressure times area over an interval. Each is an energy times a time.
typedef struct bp_pressure_integral {
    double kinetic;     // N kT t
    double collisional; // virial / 2
} bp_pressure_integral;

// Returns the integral between two samples. The temperature is known only at the two ends, so if it changes, add up the
// integrals of many short intervals.
bp_pressure_integral bp_sample_integrate(const bp_sample *start, const bp_sample *end);
bp_pressure_integral bp_sample_add_integrals(bp_pressure_integral first, bp_pressure_integral second);

// Returns the mean pressure, a force per unit length, over an interval of this duration. Returns NaN if `time` is 0.
double bp_sample_pressure(bp_pressure_integral integral, double time, double area);

// Returns Z, or NaN if no time passed, kT is 0 or there are fewer than two balls.
double bp_sample_compressibility(bp_pressure_integral integral);

// A block average of Z over a run of unknown length. The steps are cut into blocks, and the scatter between the blocks
// gives the standard error. Whenever the array is full, neighbouring blocks merge in pairs, so that in a long run the
// blocks are longer than the time over which the pressure is correlated. Where a block ends depends only on the number
// of steps taken.
enum { BP_MAX_BLOCKS = 24 };

typedef struct bp_block_average {
    bp_sample last;  // the sample at the end of the last complete block
    uint64_t length; // steps per block
    size_t count;
    bp_pressure_integral integrals[BP_MAX_BLOCKS];
} bp_block_average;

bp_block_average bp_sample_start_blocks(const bp_sample *start);

// Takes a sample if a block has just ended. Call this function after every step.
void bp_sample_update_blocks(bp_block_average *blocks, const bp_world *world);

// Returns Z from the start up to the sample `end`. *error receives its standard error, or NaN if there were fewer than
// 100 steps.
double bp_sample_average_blocks(const bp_block_average *blocks, const bp_sample *end, double *error);

// The running totals of one wall at one instant.
typedef struct bp_wall_sample {
    uint64_t id, collisions;
    double impulse[2], work;
} bp_wall_sample;

// Samples the first `capacity` walls that have a name, in order of id. Returns the number of all named walls.
size_t bp_sample_take_walls(const bp_world *world, bp_wall_sample *samples, size_t capacity);

// Returns the sampled wall, with its collisions, impulse and work counted from the sample. The wall must still exist.
bp_wall bp_sample_wall_since(const bp_world *world, const bp_wall_sample *start);

#endif
