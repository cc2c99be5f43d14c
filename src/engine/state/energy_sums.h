// The sums over all balls from which the substep controller (rules/control.c) sets the stiffness of lasting contacts,
// and detects balls that a moving wall has jammed. measure/terms.h computes each ball's terms, in the caller's units.
#ifndef BP_ENGINE_STATE_ENERGY_SUMS_H
#define BP_ENGINE_STATE_ENERGY_SUMS_H

typedef enum bp_energy_sum {
    BP_ENERGY_KINETIC,
    BP_ENERGY_POTENTIAL, // with heights measured from the side of the box that gravity pulls towards
    BP_ENERGY_MASS,
    BP_ENERGY_INVERSE_MASS,
    BP_ENERGY_RADIUS_SQUARED,
    BP_ENERGY_WEIGHTED_SPEED // speed / radius, times kinetic energy
} bp_energy_sum;

#endif
