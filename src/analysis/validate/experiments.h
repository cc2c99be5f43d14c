// The experiments of `ballpit validate`. An experiment builds its own worlds, steps them, and records each measurement
// beside its reference value. validation.c chooses the conditions and the tolerances.
#ifndef BP_ANALYSIS_VALIDATE_EXPERIMENTS_H
#define BP_ANALYSIS_VALIDATE_EXPERIMENTS_H

#include "engine/state/substep_report.h"
#include "options/options.h"

enum {
    BP_MAX_MEASUREMENTS = 3,  // per experiment
    BP_EXPERIMENT_BLOCKS = 20 // the number of blocks in a block average, whose scatter gives the standard error
};

typedef struct bp_measurement {
    const char *quantity, *source; // `source` names the law or the paper that gives the reference
    double measured, reference;
    double error;           // the standard error; NaN if the measured value is not a mean
    double extra_tolerance; // what rounding or a finite number of balls alone may add to the difference
} bp_measurement;

typedef struct bp_experiment_state {
    bp_options options; // the settings of the experiment's worlds
    double parameter;   // see each function below
    bool quick;         // use fewer balls and steps, which gives larger standard errors
    size_t count;
    bp_measurement measurements[BP_MAX_MEASUREMENTS];
    uint64_t warned_steps[BP_WARNING_BITS]; // for each bit of bp_warning, the steps that raised it, in all worlds
} bp_experiment_state;

// Runs an experiment, and records its measurements. Errors: those of building and stepping a world.
typedef bp_status bp_experiment_function(bp_experiment_state *experiment);

// The experiments on a gas without obstacles, in experiments.c.
bp_experiment_function bp_experiments_pressure;
bp_experiment_function bp_experiments_energy;
bp_experiment_function bp_experiments_momentum;
bp_experiment_function bp_experiments_maxwell;
bp_experiment_function bp_experiments_equipartition; // `parameter` is the collisions per ball before measuring
bp_experiment_function bp_experiments_cooling;       // `parameter` is the restitution

// The experiments with walls, in wall_experiments.c.
bp_experiment_function bp_wall_experiments_work; // `parameter` is the piston's speed
bp_experiment_function bp_wall_experiments_compression;
bp_experiment_function bp_wall_experiments_force;
bp_experiment_function bp_wall_experiments_heat; // `parameter` is the walls' kT
bp_experiment_function bp_wall_experiments_peg;
bp_experiment_function bp_wall_experiments_paddle;
bp_experiment_function bp_wall_experiments_pi; // the ratio of the masses is 100 to the power `parameter`

// ---- Shared by the experiments --------------------------------------------------------------------------------------

// A running mean, with the sum of the squared deviations from it (Welford's algorithm). Initialise it as {0}.
typedef struct bp_average {
    double count, mean, squares;
} bp_average;

void bp_experiments_accumulate(bp_average *average, double value);

// Record a single value, or a mean with its standard error.
void bp_experiments_record(bp_experiment_state *experiment, const char *quantity, double measured, double reference,
                           const char *source);
void bp_experiments_record_average(bp_experiment_state *experiment, const char *quantity, bp_average average,
                                   double reference, const char *source);

// Returns the experiment's options with this number of balls. Each replica, or independent repeat, gets its own seed.
bp_options bp_experiments_options(const bp_experiment_state *experiment, uint64_t balls, uint64_t replica);

// Adds a world's warnings to the experiment and destroys the world, which may be NULL after an error. Returns `status`,
// or the error of a GPU that failed while the world was being measured.
bp_status bp_experiments_finish_world(bp_experiment_state *experiment, bp_world *world, bp_status status);

#endif
