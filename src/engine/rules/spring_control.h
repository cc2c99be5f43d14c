// How stiff the springs are. They must be stiff enough to keep overlaps shallow, and the substeps short enough to keep
// them stable. The stiffness follows the world's energy rather than the overlaps that it is meant to hold down, because
// stiffening a loaded spring adds energy, and a pile so steered never settles.
#ifndef BP_ENGINE_RULES_SPRING_CONTROL_H
#define BP_ENGINE_RULES_SPRING_CONTROL_H

#include "engine/rules/effects.h"

// It is part of the saved state, and all zero in a world that has had no springs of late.
typedef struct bp_springs {
    double stiffness, wanted; // in the caller's time, to the power of -2
    double mass;              // of all balls
    double depth;             // of the last substep's deepest spring, over the smaller radius
    double ease;              // for the next substep
    uint64_t alert;           // for how many more substeps springs are expected
    uint64_t age;             // substeps since `wanted` and `mass` were measured
} bp_springs;

// Whether bp_springs_review must be called before the next substep.
bool bp_springs_are_due(const bp_springs *springs);

// `sums` are those of BP_SUBJECT_BURDEN.
void bp_springs_review(bp_springs *springs, const double *sums, double balls, double dt);

// The square of the number of substeps into which a step must be cut.
double bp_springs_demand(const bp_springs *springs, double dt);

// After each substep. `shortest` is the least time that a substep can be made to last.
void bp_springs_advance(bp_springs *springs, const bp_outcome *outcome, double shortest);

// After a substep with springs, given its two sums for them, and how far gravity alone moves a ball in it, all in
// units.
void bp_springs_ease(bp_springs *springs, double power, double energy, double drop);

#endif
