// Lists the experiments of `ballpit validate` with their conditions and tolerances, runs them in parallel, and judges
// their measurements. Each experiment uses one thread, which gives the same results as any other number of threads.
#include "analysis/validate/validation.h"

#include "base/error.h"
#include "base/platform.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef _OPENMP
#include <omp.h>
#endif

const char *const bp_validation_groups[] = {"all",           "pressure", "energy", "momentum", "maxwell",
                                            "equipartition", "cooling",  "pi",     "work",     "compression",
                                            "force",         "heat",     "peg",    "paddle",   NULL};

static const struct definition {
    const char *group; // one of bp_validation_groups
    bp_experiment_function *run;
    const char *conditions; // for the report
    const char *settings;   // the options that differ from the defaults
    double tolerance;       // a fraction of the reference value, or an absolute difference if the reference is 0
    double parameter;       // see experiments.h
} DEFINITIONS[] = {
    {"pressure", bp_experiments_pressure, "fraction 0.10, dt 0.05", "boundary=periodic packing=0.1", 0.001, 0},
    {"pressure", bp_experiments_pressure, "fraction 0.20, dt 0.05", "boundary=periodic packing=0.2", 0.001, 0},
    {"pressure", bp_experiments_pressure, "fraction 0.30, dt 0.05", "boundary=periodic packing=0.3", 0.001, 0},
    {"pressure", bp_experiments_pressure, "fraction 0.40, dt 0.05", "boundary=periodic packing=0.4", 0.001, 0},
    {"pressure", bp_experiments_pressure, "fraction 0.50, dt 0.05", "boundary=periodic packing=0.5", 0.001, 0},
    {"pressure", bp_experiments_pressure, "fraction 0.60, dt 0.05", "boundary=periodic packing=0.6", 0.001, 0},
    {"pressure", bp_experiments_pressure, "fraction 0.68, dt 0.05", "boundary=periodic packing=0.68", 0.001, 0},
    {"pressure", bp_experiments_pressure, "fraction 0.10, dt 0.5", "boundary=periodic packing=0.1 dt=0.5", 0.001, 0},
    {"pressure", bp_experiments_pressure, "fraction 0.20, dt 0.5", "boundary=periodic packing=0.2 dt=0.5", 0.001, 0},
    {"pressure", bp_experiments_pressure, "fraction 0.30, dt 0.5", "boundary=periodic packing=0.3 dt=0.5", 0.001, 0},
    {"pressure", bp_experiments_pressure, "fraction 0.40, dt 0.5", "boundary=periodic packing=0.4 dt=0.5", 0.001, 0},
    {"pressure", bp_experiments_pressure, "fraction 0.50, dt 0.5", "boundary=periodic packing=0.5 dt=0.5", 0.001, 0},
    {"pressure", bp_experiments_pressure, "fraction 0.60, dt 0.5", "boundary=periodic packing=0.6 dt=0.5", 0.001, 0},
    {"pressure", bp_experiments_pressure, "fraction 0.68, dt 0.5", "boundary=periodic packing=0.68 dt=0.5", 0.001, 0},
    {"energy", bp_experiments_energy, "the plain gas", "balls=10000", 1e-6, 0},
    {"energy", bp_experiments_energy, "radii 0.5 to 1.5", "balls=2000 radius=0.5:1.5", 1e-6, 0},
    {"energy", bp_experiments_energy, "masses 1 and 4", "balls=2000 mass=1+4", 1e-6, 0},
    {"energy", bp_experiments_energy, "masses 1 and 100", "balls=2000 mass=1+100", 1e-6, 0},
    {"energy", bp_experiments_energy, "gravity 1", "balls=500 gravity=0,-1", 1e-4, 0},
    {"momentum", bp_experiments_momentum, "masses 1 and 4", "boundary=periodic mass=1+4", 0, 0},
    {"maxwell", bp_experiments_maxwell, "from one speed", "boundary=periodic speeds=equal", 0.02, 0},
    // With equal speeds the heavy balls start far hotter, so the temperatures must converge, not merely stay equal.
    {"equipartition", bp_experiments_equipartition, "masses 1 and 4", "boundary=periodic speeds=equal mass=1+4", 0.02,
     50},
    {"equipartition", bp_experiments_equipartition, "masses 1 and 100", "boundary=periodic speeds=equal mass=1+100",
     0.02, 400},
    {"cooling", bp_experiments_cooling, "restitution 0.9", "boundary=periodic", 0.05, 0.9},
    {"pi", bp_wall_experiments_pi, "masses 1 and 1", "", 0, 0},
    {"pi", bp_wall_experiments_pi, "masses 1 and 100", "", 0, 1},
    {"pi", bp_wall_experiments_pi, "masses 1 and 1e4", "", 0, 2},
    {"pi", bp_wall_experiments_pi, "masses 1 and 1e6", "", 0, 3},
    {"work", bp_wall_experiments_work, "a slow piston", "packing=0.2 mass=1+4", 1e-5, 0.2},
    {"work", bp_wall_experiments_work, "a supersonic piston", "packing=0.2 mass=1+4", 1e-5, 5},
    {"compression", bp_wall_experiments_compression, "fraction 0.20 to 0.29", "packing=0.2 dt=0.25", 0.01, 0},
    {"force", bp_wall_experiments_force, "fraction 0.30", "dt=0.25", 0.01, 0},
    {"heat", bp_wall_experiments_heat, "between walls at 2", "packing=0.1 speeds=equal dt=0.25", 0.01, 2},
    {"peg", bp_wall_experiments_peg, "a ball off a peg", "dt=0.25", 1e-5, 0},
    {"paddle", bp_wall_experiments_paddle, "a ball off a moving line", "dt=0.25", 1e-5, 0},
};
enum { DEFINITION_COUNT = sizeof DEFINITIONS / sizeof *DEFINITIONS };

// One experiment and its outcome. The library keeps an error message per thread, so the worker copies it in here.
typedef struct experiment_task {
    const struct definition *definition;
    bp_experiment_state experiment;
    bp_status status;
    char message[BP_TEXT_SIZE];
} experiment_task;

static void run_task(experiment_task *task, const bp_validation_plan *plan)
{
    bp_experiment_state *experiment = &task->experiment;
    *experiment =
        (bp_experiment_state){.options = plan->options, .parameter = task->definition->parameter, .quick = plan->quick};
    task->status = bp_options_set(&experiment->options, "threads", "1");
    if (task->status == BP_OK)
        task->status = bp_options_set_all(&experiment->options, task->definition->settings);
    if (task->status == BP_OK)
        task->status = task->definition->run(experiment);
    snprintf(task->message, sizeof task->message, "%s", bp_error_message());
}

#ifdef _OPENMP
static int count_threads(const bp_validation_plan *plan, int tasks)
{
    int available = omp_get_max_threads() < bp_platform_processors() ? omp_get_max_threads() : bp_platform_processors();
    int threads = plan->options.threads ? (int)plan->options.threads : available;
    return threads < tasks ? threads : tasks;
}
#endif

static void run_tasks(experiment_task *tasks, int count, const bp_validation_plan *plan)
{
    int done = 0;
#pragma omp parallel for schedule(dynamic) num_threads(count_threads(plan, count))
    for (int index = 0; index < count; index++) {
        run_task(&tasks[index], plan);
#pragma omp critical(bp_validation_progress)
        if (plan->progress)
            plan->progress((double)++done / count);
    }
}

// Adds a check for each of an experiment's measurements. Three standard errors are added to the tolerance of the
// pressure checks, which is otherwise as small as their noise. In a quick run they are added to every tolerance.
static void add_checks(const experiment_task *task, bp_validation *validation)
{
    const struct definition *definition = task->definition;
    for (size_t index = 0; index < task->experiment.count; index++) {
        bp_measurement measurement = task->experiment.measurements[index];
        double tolerance = definition->tolerance * (measurement.reference != 0 ? measurement.reference : 1) +
                           measurement.extra_tolerance;
        if ((task->experiment.quick || definition->run == bp_experiments_pressure) && isfinite(measurement.error))
            tolerance += 3 * measurement.error;
        bool passed = fabs(measurement.measured - measurement.reference) <= tolerance;
        validation->checks[validation->count++] =
            (bp_validation_check){definition->group, definition->conditions, measurement, tolerance, passed};
        validation->misses += !passed;
    }
    for (int bit = 0; bit < BP_WARNING_BITS; bit++)
        validation->warned_steps[bit] += task->experiment.warned_steps[bit];
}

bp_status bp_validation_run(const bp_validation_plan *plan, bp_validation *validation)
{
    *validation = (bp_validation){0};
    experiment_task *tasks = calloc(DEFINITION_COUNT, sizeof *tasks);
    if (!tasks)
        return bp_error_set(BP_ERROR_MEMORY, "no memory for the experiments");
    int count = 0;
    for (size_t index = 0; index < DEFINITION_COUNT; index++)
        // Group 0 is "all".
        if (plan->group == 0 || strcmp(bp_validation_groups[plan->group], DEFINITIONS[index].group) == 0)
            tasks[count++].definition = &DEFINITIONS[index];
    run_tasks(tasks, count, plan);

    bp_status status = BP_OK;
    for (const experiment_task *task = tasks; task < tasks + count && status == BP_OK; task++) {
        if (task->status == BP_OK)
            add_checks(task, validation);
        else
            status = bp_error_set(task->status, "%s, %s: %s", task->definition->group, task->definition->conditions,
                                  task->message);
    }
    free(tasks);
    return status;
}
