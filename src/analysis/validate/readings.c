#include "analysis/validate/readings.h"

#include "engine/inspect.h"

#include <math.h>

void bp_readings_include(bp_average *sum, double value)
{
    double excess = value - sum->mean;
    sum->mean += excess / ++sum->count;
    sum->scatter += excess * (value - sum->mean);
}

void bp_readings_note(bp_experiment *experiment, const char *quantity, double measured, double reference,
                      const char *source)
{
    experiment->readings[experiment->count++] = (bp_reading){quantity, source, measured, reference, NAN, 0};
}

void bp_readings_note_average(bp_experiment *experiment, const char *quantity, bp_average sum, double reference,
                              const char *source)
{
    bp_readings_note(experiment, quantity, sum.mean, reference, source);
    experiment->readings[experiment->count - 1].error = sqrt(sum.scatter / (sum.count - 1) / sum.count);
}

bp_options bp_readings_options(const bp_experiment *experiment, uint64_t balls, uint64_t replica)
{
    bp_options options = experiment->options;
    options.balls = balls;
    options.seed += replica << 32;
    bp_options_mark(&options, BP_OPTION_BALLS);
    bp_options_mark(&options, BP_OPTION_SEED);
    return options;
}

bp_status bp_readings_finish(bp_experiment *experiment, bp_world *world, bp_status status)
{
    for (int bit = 0; world && bit < BP_WARNING_BITS; bit++)
        experiment->warned_steps[bit] += bp_inspect_warned_steps(world, bit);
    status = status == BP_OK ? bp_inspect_device_status(world) : status;
    bp_world_destroy(world);
    return status;
}
