// The experiments that hold the engine against published physics. Their lengths are set in steps beforehand, from the
// collision rate that theory expects, so that they also end under a rule that makes no collisions.
#ifndef BP_ANALYSIS_VALIDATE_EXPERIMENTS_H
#define BP_ANALYSIS_VALIDATE_EXPERIMENTS_H

#include "analysis/validate/readings.h"

bp_method bp_experiments_pressure;      // Z and the collision rate, once the lattice has melted
bp_method bp_experiments_energy;        // the greatest drift in 40,000 steps
bp_method bp_experiments_momentum;      // its change, over the sum of the balls' typical momenta
bp_method bp_experiments_maxwell;       // the distribution of the speeds after they have had time to relax
bp_method bp_experiments_equipartition; // the two masses' temperatures, after `parameter` collisions a ball
bp_method bp_experiments_cooling;       // the energy left under the restitution `parameter`
bp_method bp_experiments_pi;            // the collisions of a wall, a ball, and one 100^parameter times as heavy

#endif
