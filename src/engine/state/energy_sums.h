// The indices of six sums over all balls, which the substep controller (rules/control.c) asks for. It uses them to set
// the stiffness of the springs between resting balls, and to tell that a moving wall has jammed the balls.
// measure/terms.h computes each ball's terms, in world units.
#ifndef BP_ENGINE_STATE_ENERGY_SUMS_H
#define BP_ENGINE_STATE_ENERGY_SUMS_H

typedef enum bp_energy_sum {
    BP_ENERGY_KINETIC,
    BP_ENERGY_POTENTIAL, // with heights measured from the side of the box that gravity pulls towards
    BP_ENERGY_MASS,
    BP_ENERGY_INVERSE_MASS,
    BP_ENERGY_RADIUS_SQUARED,
    BP_ENERGY_WEIGHTED_SPEED // kinetic energy times speed / radius; over the first sum, a mean speed in radii
} bp_energy_sum;

#endif
