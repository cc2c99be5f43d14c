#include "bench/peers/proof.h"

#include <math.h>

// A gas. The rate may also differ by two standard deviations of the number of collisions that it was inferred from.
#define RATE_TOLERANCE 0.05
#define DRIFT_PER_COLLISION 5e-4 // of each ball, which is 0.3% in 100 steps of the gas
#define LEAST_COLLISIONS 2.0     // a soft potential's energy wavers by this many times that, however short the run
#define LOSS_TOLERANCE 0.1       // of the energy that a lossy gas should lose

// A pile. Where ballpit's own overlap or speed is over half of these, twice its figure is the bound.
#define HEIGHT_TOLERANCE 0.03
#define MOST_OVERLAP 0.1 // one pixel, on a ball that is twenty across
#define MOST_SPEED 0.05  // that of a fall through an 800th of a radius

// Each test is written so that NaN fails it.
static const char *fault_in_pile(const double *theirs, const double *ours)
{
    if (!(theirs[BP_READING_OVERLAP] <= fmax(MOST_OVERLAP, 2 * ours[BP_READING_OVERLAP])))
        return "overlap";
    if (!(fabs(theirs[BP_READING_HEIGHT] / ours[BP_READING_HEIGHT] - 1) <= HEIGHT_TOLERANCE))
        return "height";
    return theirs[BP_READING_SPEED] <= fmax(MOST_SPEED, 2 * ours[BP_READING_SPEED]) ? NULL : "stillness";
}

// A lossy gas is held to ballpit's loss over as many steps, which the runs make the same.
static const char *fault_in_gas(const bp_saved_world *world, const double *theirs, const double *ours, int steps)
{
    double counted = (double)world->balls * world->collisions * world->header.window / 2;
    if (counted > 0 &&
        !(fabs(theirs[BP_READING_RATE] / ours[BP_READING_RATE] - 1) <= RATE_TOLERANCE + 2 / sqrt(counted)))
        return "collisions";
    double due = bp_worlds_is_lossy(world) ? ours[BP_READING_DRIFT] : 0;
    double most = DRIFT_PER_COLLISION * fmax(world->collisions * fmin(steps, world->header.audit), LEAST_COLLISIONS) +
                  LOSS_TOLERANCE * fabs(due);
    return fabs(theirs[BP_READING_DRIFT] - due) <= most ? NULL : "energy";
}

const char *bp_proof_fault(const bp_saved_world *world, const bp_readings *theirs, const bp_readings *ours, int steps)
{
    if (theirs->values[BP_READING_LOST] > 0)
        return "lost balls";
    return bp_worlds_is_pile(world) ? fault_in_pile(theirs->values, ours->values)
                                    : fault_in_gas(world, theirs->values, ours->values, steps);
}
