#include "analysis/validate/validation.h"

#include "analysis/validate/experiments.h"
#include "analysis/validate/wall_experiments.h"
#include "base/error.h"
#include "base/platform.h"

#include <math.h>
#include <stdlib.h>
#ifdef _OPENMP
#include <omp.h>
#endif

typedef enum group {
    ALL,
    PRESSURE,
    ENERGY,
    MOMENTUM,
    MAXWELL,
    EQUIPARTITION,
    COOLING,
    PI,
    WORK,
    COMPRESSION,
    FORCE,
    HEAT,
    PEG,
    PADDLE,
    GROUP_COUNT
} group;

const char *const bp_validation_groups[GROUP_COUNT + 1] = {
    "all", "pressure", "energy",      "momentum", "maxwell", "equipartition", "cooling",
    "pi",  "work",     "compression", "force",    "heat",    "peg",           "paddle"};

static bp_method *const METHODS[GROUP_COUNT] = {
    [PRESSURE] = bp_experiments_pressure,
    [ENERGY] = bp_experiments_energy,
    [MOMENTUM] = bp_experiments_momentum,
    [MAXWELL] = bp_experiments_maxwell,
    [EQUIPARTITION] = bp_experiments_equipartition,
    [COOLING] = bp_experiments_cooling,
    [PI] = bp_experiments_pi,
    [WORK] = bp_wall_experiments_work,
    [COMPRESSION] = bp_wall_experiments_compression,
    [FORCE] = bp_wall_experiments_force,
    [HEAT] = bp_wall_experiments_heat,
    [PEG] = bp_wall_experiments_peg,
    [PADDLE] = bp_wall_experiments_paddle,
};

// Each is the default gas, but for its settings. A tolerance is a share of the reference, or absolute where that is 0.
// That of pressure is as small as its noise, so three standard errors are added to it, as to all in a quick run.
static const struct definition {
    group group;
    const char *conditions, *settings;
    double tolerance, parameter;
} DEFINITIONS[] = {
    {PRESSURE, "fraction 0.10, dt 0.05", "boundary=periodic packing=0.1", 0.001, 0},
    {PRESSURE, "fraction 0.20, dt 0.05", "boundary=periodic packing=0.2", 0.001, 0},
    {PRESSURE, "fraction 0.30, dt 0.05", "boundary=periodic packing=0.3", 0.001, 0},
    {PRESSURE, "fraction 0.40, dt 0.05", "boundary=periodic packing=0.4", 0.001, 0},
    {PRESSURE, "fraction 0.50, dt 0.05", "boundary=periodic packing=0.5", 0.001, 0},
    {PRESSURE, "fraction 0.60, dt 0.05", "boundary=periodic packing=0.6", 0.001, 0},
    {PRESSURE, "fraction 0.68, dt 0.05", "boundary=periodic packing=0.68", 0.001, 0},
    {PRESSURE, "fraction 0.10, dt 0.5", "boundary=periodic packing=0.1 dt=0.5", 0.001, 0},
    {PRESSURE, "fraction 0.20, dt 0.5", "boundary=periodic packing=0.2 dt=0.5", 0.001, 0},
    {PRESSURE, "fraction 0.30, dt 0.5", "boundary=periodic packing=0.3 dt=0.5", 0.001, 0},
    {PRESSURE, "fraction 0.40, dt 0.5", "boundary=periodic packing=0.4 dt=0.5", 0.001, 0},
    {PRESSURE, "fraction 0.50, dt 0.5", "boundary=periodic packing=0.5 dt=0.5", 0.001, 0},
    {PRESSURE, "fraction 0.60, dt 0.5", "boundary=periodic packing=0.6 dt=0.5", 0.001, 0},
    {PRESSURE, "fraction 0.68, dt 0.5", "boundary=periodic packing=0.68 dt=0.5", 0.001, 0},
    {ENERGY, "the plain gas", "balls=10000", 1e-6, 0},
    {ENERGY, "radii 0.5 to 1.5", "balls=2000 radius=0.5:1.5", 1e-6, 0},
    {ENERGY, "masses 1 and 4", "balls=2000 mass=1+4", 1e-6, 0},
    {ENERGY, "masses 1 and 100", "balls=2000 mass=1+100", 1e-6, 0},
    {ENERGY, "gravity 1", "balls=500 gravity=0,-1", 1e-4, 0},
    {MOMENTUM, "masses 1 and 4", "boundary=periodic mass=1+4", 0, 0},
    {MAXWELL, "from one speed", "boundary=periodic speeds=equal", 0.02, 0},
    // At one speed the heavy balls start far hotter, so the temperatures must meet, and not merely stay together.
    {EQUIPARTITION, "masses 1 and 4", "boundary=periodic speeds=equal mass=1+4", 0.02, 50},
    {EQUIPARTITION, "masses 1 and 100", "boundary=periodic speeds=equal mass=1+100", 0.02, 400},
    {COOLING, "restitution 0.9", "boundary=periodic", 0.05, 0.9},
    {PI, "masses 1 and 1", "", 0, 0},
    {PI, "masses 1 and 100", "", 0, 1},
    {PI, "masses 1 and 1e4", "", 0, 2},
    {PI, "masses 1 and 1e6", "", 0, 3},
    {WORK, "a slow piston", "packing=0.2 mass=1+4", 1e-5, 0.2},
    {WORK, "a supersonic piston", "packing=0.2 mass=1+4", 1e-5, 5},
    {COMPRESSION, "fraction 0.20 to 0.29", "packing=0.2 dt=0.25", 0.01, 0},
    {FORCE, "fraction 0.30", "dt=0.25", 0.01, 0},
    {HEAT, "between walls at 2", "packing=0.1 speeds=equal dt=0.25", 0.01, 2},
    {PEG, "a ball off a peg", "dt=0.25", 1e-5, 0},
    {PADDLE, "a ball off a moving line", "dt=0.25", 1e-5, 0},
};
enum { DEFINITION_COUNT = sizeof DEFINITIONS / sizeof *DEFINITIONS };

// An error's message belongs to the thread that met it, so it is carried out in here.
typedef struct task {
    const struct definition *definition;
    bp_experiment experiment;
    bp_status status;
    char message[BP_TEXT_SIZE];
} task;

static void run_task(task *work, const bp_validation_plan *plan)
{
    bp_experiment *experiment = &work->experiment;
    *experiment =
        (bp_experiment){.options = plan->options, .parameter = work->definition->parameter, .quick = plan->quick};
    work->status = bp_options_set(&experiment->options, "threads", "1");
    if (work->status == BP_OK)
        work->status = bp_options_set_all(&experiment->options, work->definition->settings);
    if (work->status == BP_OK)
        work->status = METHODS[work->definition->group](experiment);
    snprintf(work->message, sizeof work->message, "%s", bp_error_message());
}

#ifdef _OPENMP
static int count_threads(const bp_validation_plan *plan, int tasks)
{
    int offered = omp_get_max_threads() < bp_platform_processors() ? omp_get_max_threads() : bp_platform_processors();
    int threads = plan->options.threads ? (int)plan->options.threads : offered;
    return threads < tasks ? threads : tasks;
}
#endif

static void run_tasks(task *tasks, int count, const bp_validation_plan *plan)
{
    int done = 0;
#pragma omp parallel for schedule(dynamic) num_threads(count_threads(plan, count))
    for (int index = 0; index < count; index++) {
        run_task(&tasks[index], plan);
#pragma omp critical(bp_validation_progress)
        if (plan->progress)
            plan->progress(NULL, (double)++done / count);
    }
}

static void judge(const task *work, bp_validation *validation)
{
    const struct definition *definition = work->definition;
    for (size_t index = 0; index < work->experiment.count; index++) {
        bp_reading reading = work->experiment.readings[index];
        double tolerance = definition->tolerance * (reading.reference != 0 ? reading.reference : 1) + reading.floor;
        if ((work->experiment.quick || definition->group == PRESSURE) && isfinite(reading.error))
            tolerance += 3 * reading.error;
        bool passed = fabs(reading.measured - reading.reference) <= tolerance;
        validation->checks[validation->count++] =
            (bp_check){bp_validation_groups[definition->group], definition->conditions, reading, tolerance, passed};
        validation->misses += !passed;
    }
    for (int bit = 0; bit < BP_WARNING_BITS; bit++)
        validation->warned_steps[bit] += work->experiment.warned_steps[bit];
}

bp_status bp_validation_run(const bp_validation_plan *plan, bp_validation *validation)
{
    *validation = (bp_validation){0};
    task *tasks = calloc(DEFINITION_COUNT, sizeof *tasks);
    if (!tasks)
        return bp_error_set(BP_ERROR_MEMORY, "no memory for the experiments");
    int count = 0;
    for (size_t index = 0; index < DEFINITION_COUNT; index++)
        if (plan->group == ALL || plan->group == (int)DEFINITIONS[index].group)
            tasks[count++].definition = &DEFINITIONS[index];
    run_tasks(tasks, count, plan);

    bp_status status = BP_OK;
    for (const task *work = tasks; work < tasks + count && status == BP_OK; work++) {
        if (work->status == BP_OK)
            judge(work, validation);
        else
            status = bp_error_set(work->status, "%s, %s: %s", bp_validation_groups[work->definition->group],
                                  work->definition->conditions, work->message);
    }
    free(tasks);
    return status;
}

static void tabulate_check(const bp_check *check, bp_table *table)
{
    const bp_reading *reading = &check->reading;
    bp_table_add_formatted(table, "%s, %s", reading->quantity, check->conditions);
    if (check->tolerance == 0)
        bp_table_add_formatted(table, "%g", reading->measured);
    else
        bp_table_add_number(table, reading->measured, reading->reference != 0 ? 5 : 2);
    bp_table_add_number(table, reading->error, 2);
    bp_table_add_formatted(table, "%.5g", reading->reference);
    if (check->tolerance == 0) {
        bp_table_add_formatted(table, "%g", reading->measured - reading->reference);
        bp_table_add(table, "exact");
    } else if (reading->reference == 0 || isnan(reading->measured)) {
        bp_table_add_number(table, reading->measured, 2);
        bp_table_add_number(table, check->tolerance, 2);
    } else {
        bp_table_add_formatted(table, "%+.2f%%", 100 * (reading->measured / reading->reference - 1));
        bp_table_add_formatted(table, "%.2g%%", 100 * check->tolerance / reading->reference);
    }
    bp_table_add(table, reading->source);
    bp_table_add(table, check->passed ? "ok" : "MISS");
}

void bp_validation_tabulate(const bp_validation *validation, bp_table *table)
{
    static const char *const HEADER[] = {"check",  "measured", "error",  "reference",
                                         "off by", "within",   "source", "verdict"};
    *table = (bp_table){.columns = sizeof HEADER / sizeof *HEADER, .left_aligned = 1U << 6 | 1U << 7};
    for (size_t column = 0; column < table->columns; column++)
        bp_table_add(table, HEADER[column]);
    for (size_t index = 0; index < validation->count; index++)
        tabulate_check(&validation->checks[index], table);
}
