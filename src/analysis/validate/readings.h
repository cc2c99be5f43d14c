// What an experiment is given, and how it writes down what it finds. What its readings must come to is decided in
// validation.c.
#ifndef BP_ANALYSIS_VALIDATE_READINGS_H
#define BP_ANALYSIS_VALIDATE_READINGS_H

#include "engine/state/substep_report.h"
#include "options/options.h"

#include <math.h>

enum { BP_MAX_READINGS = 3 };

// A measurement is cut into blocks, each far longer than the gas remembers, and the error comes from their scatter.
enum { BP_READING_BLOCKS = 20 };

typedef struct bp_reading {
    const char *quantity, *source;
    double measured, reference;
    double error; // the standard error of a mean; NaN for a figure that is not one
    double floor; // what rounding or sampling alone may add, where only the experiment can know it
} bp_reading;

typedef struct bp_experiment {
    bp_options options; // of the gas
    double parameter;   // its meaning is the method's
    bool quick;         // do a small part of the work, for larger error bars
    size_t count;
    bp_reading readings[BP_MAX_READINGS];
    uint64_t warned_steps[BP_WARNING_BITS]; // as in bp_substep_report, over all its worlds
} bp_experiment;

// Starts its own worlds, and adds its readings. Errors: those of building and stepping a world.
typedef bp_status bp_method(bp_experiment *experiment);

// All zeros has no values yet.
typedef struct bp_average {
    double count, mean, scatter;
} bp_average;

void bp_readings_include(bp_average *sum, double value);

void bp_readings_note(bp_experiment *experiment, const char *quantity, double measured, double reference,
                      const char *source);
void bp_readings_note_average(bp_experiment *experiment, const char *quantity, bp_average sum, double reference,
                              const char *source);

// The experiment's options with so many balls, and a seed for each replica.
bp_options bp_readings_options(const bp_experiment *experiment, uint64_t balls, uint64_t replica);

// Notes a world's warnings, destroys it, and returns the status.
bp_status bp_readings_finish(bp_experiment *experiment, bp_world *world, bp_status status);

#endif
