// The sums over all balls that the substep controller asks for.
#ifndef BP_ENGINE_STATE_ENERGY_SUMS_H
#define BP_ENGINE_STATE_ENERGY_SUMS_H

// What the controller sets the stiffness of springs by, and tells a jam by. The height is above the wall that gravity
// pulls towards.
typedef enum bp_energy_sum {
    BP_ENERGY_KINETIC,
    BP_ENERGY_POTENTIAL,
    BP_ENERGY_MASS,
    BP_ENERGY_INVERSE_MASS,
    BP_ENERGY_RADIUS_SQUARED,
    BP_ENERGY_RADII_PER_TIME // a ball's speed over its radius, times its kinetic energy
} bp_energy_sum;

#endif
