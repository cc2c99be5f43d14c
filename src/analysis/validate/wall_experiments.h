// The experiments that hold moving, hot and plain obstacles against mechanics and thermodynamics.
#ifndef BP_ANALYSIS_VALIDATE_WALL_EXPERIMENTS_H
#define BP_ANALYSIS_VALIDATE_WALL_EXPERIMENTS_H

#include "analysis/validate/readings.h"

bp_method bp_wall_experiments_work;        // the energy that a gas gains from a piston of speed `parameter`
bp_method bp_wall_experiments_compression; // how a gas warms under a slow piston
bp_method bp_wall_experiments_force;       // that of a gas on a line
bp_method bp_wall_experiments_heat;        // a gas between a side and a line at the temperature `parameter`
bp_method bp_wall_experiments_peg;         // one ball's path
bp_method bp_wall_experiments_paddle;      // one ball's path off a slanted, moving line

#endif
