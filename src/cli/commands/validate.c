// The command `ballpit validate`, which checks the engine against published physics. This file reads the options and
// prints the checks as a table or as JSON. The experiments are in analysis/validate/.
#include "analysis/validate/validation.h"
#include "app/console.h"
#include "app/warnings.h"
#include "base/platform.h"
#include "cli/command.h"
#include "report/json.h"

#include <math.h>

typedef struct validate_options {
    int only;
    bool quick;
    char mode[BP_TEXT_SIZE], separation[BP_TEXT_SIZE], substeps[BP_TEXT_SIZE], seed[BP_TEXT_SIZE];
} validate_options;

// The options of type text stand for the common options (options/options.h) of the same names, and validate() passes
// their values on. A command can accept common options only in whole groups, and those groups would also allow options
// such as --dt, which the experiments must set for themselves. So these few are declared again here.
static const bp_option OPTIONS[] = {
    {.name = "only",
     .help = "run one group of checks",
     .type = BP_TYPE_CHOICE,
     .offset = offsetof(validate_options, only),
     .default_text = "all",
     .choices = bp_validation_groups},
    {.name = "quick",
     .help = "run much shorter experiments, with tolerances widened to match their noise",
     .type = BP_TYPE_FLAG,
     .offset = offsetof(validate_options, quick)},
    {.name = "seed",
     .argument = "N",
     .help = "start every gas from this seed",
     .type = BP_TYPE_TEXT,
     .offset = offsetof(validate_options, seed)},
    {.name = "mode",
     .argument = "MODE",
     .help = "test another mode than elastic: swap or none",
     .type = BP_TYPE_TEXT,
     .offset = offsetof(validate_options, mode)},
    {.name = "separation",
     .argument = "RULE",
     .help = "test another separation than rewind: classic",
     .type = BP_TYPE_TEXT,
     .offset = offsetof(validate_options, separation)},
    {.name = "substeps",
     .argument = "N",
     .help = "test a fixed number of substeps",
     .type = BP_TYPE_TEXT,
     .offset = offsetof(validate_options, substeps)},
    {0},
};

static const bp_example EXAMPLES[] = {
    {"validate", "run every check"},
    {"validate --quick --mode swap", "see which checks the swap rule fails"},
    {"validate --only pressure --separation classic", "measure the pressure that the classic separation loses"},
    {0},
};

static void show_progress(double fraction)
{
    bp_console_progress("validating", fraction);
}

static json_t *validation_to_json(const bp_validation *validation, const bp_validation_plan *plan, double seconds)
{
    json_t *checks = json_array();
    for (const bp_validation_check *check = validation->checks; check < validation->checks + validation->count;
         check++) {
        const bp_measurement *measurement = &check->measurement;
        json_array_append_new(
            checks, json_pack("{ss ss ss so so so so ss sb}", "group", check->group, "quantity", measurement->quantity,
                              "conditions", check->conditions, "measured", bp_json_number(measurement->measured),
                              "error", bp_json_number(measurement->error), "reference",
                              bp_json_number(measurement->reference), "tolerance", bp_json_number(check->tolerance),
                              "source", measurement->source, "passed", check->passed));
    }
    return json_pack("{sb sI sb sf so}", "passed", validation->misses == 0, "misses", (json_int_t)validation->misses,
                     "quick", plan->quick, "seconds", seconds, "checks", checks);
}

// Adds the row of one check. Its difference and tolerance are in percent of the reference, unless the reference is 0 or
// the check is exact, which means that its tolerance is 0.
static void add_row(const bp_validation_check *check, bp_table *table)
{
    const bp_measurement *measurement = &check->measurement;
    bp_table_add_formatted(table, "%s, %s", measurement->quantity, check->conditions);
    if (check->tolerance == 0)
        bp_table_add_formatted(table, "%g", measurement->measured);
    else
        bp_table_add_number(table, measurement->measured, measurement->reference != 0 ? 5 : 2);
    bp_table_add_number(table, measurement->error, 2);
    bp_table_add_formatted(table, "%.5g", measurement->reference);
    if (check->tolerance == 0) {
        bp_table_add_formatted(table, "%g", measurement->measured - measurement->reference);
        bp_table_add(table, "exact");
    } else if (measurement->reference == 0 || isnan(measurement->measured)) {
        bp_table_add_number(table, measurement->measured, 2);
        bp_table_add_number(table, check->tolerance, 2);
    } else {
        bp_table_add_formatted(table, "%+.2f%%", 100 * (measurement->measured / measurement->reference - 1));
        bp_table_add_formatted(table, "%.2g%%", 100 * check->tolerance / measurement->reference);
    }
    bp_table_add(table, measurement->source);
    bp_table_add(table, check->passed ? "ok" : "MISS");
}

static bp_status print_table(const bp_validation *validation, double seconds)
{
    static const char *const HEADER[] = {"check",  "measured", "error",  "reference",
                                         "off by", "within",   "source", "verdict"};
    // Bits 6 and 7 align the columns "source" and "verdict" to the left.
    bp_table table = {.columns = sizeof HEADER / sizeof *HEADER, .left_aligned = 1U << 6 | 1U << 7};
    for (size_t column = 0; column < table.columns; column++)
        bp_table_add(&table, HEADER[column]);
    for (size_t index = 0; index < validation->count; index++)
        add_row(&validation->checks[index], &table);
    bp_status status = bp_table_finish(&table, stdout, BP_TABLE_TEXT, NULL);
    printf("%zu of %zu checks hold (%.1f s).\n", validation->count - validation->misses, validation->count, seconds);
    return status;
}

static int validate(int argc, const char **argv)
{
    bp_arguments arguments;
    validate_options settings = {0};
    if (!bp_command_parse(&bp_validate_command, argc, argv, &arguments, &settings))
        return arguments.exit_status;
    bp_validation_plan plan = {arguments.overrides, settings.only, settings.quick, show_progress};
    for (const bp_option *option = OPTIONS; option->name; option++) {
        const char *text = (const char *)&settings + option->offset;
        if (option->type == BP_TYPE_TEXT && *text && bp_options_set(&plan.options, option->name, text) != BP_OK)
            return bp_command_fail_to_start(BP_ERROR_ARGUMENT);
    }

    bp_validation validation;
    double start_time = bp_platform_seconds();
    show_progress(0);
    bp_status status = bp_validation_run(&plan, &validation);
    if (status != BP_OK)
        return status == BP_ERROR_ARGUMENT ? bp_command_fail_to_start(status) : bp_command_fail();
    double seconds = bp_platform_seconds() - start_time;
    for (int bit = 0; bit < BP_WARNING_BITS; bit++)
        bp_warnings_of_steps(bit, validation.warned_steps[bit]);
    status = arguments.overrides.json ? bp_json_print(validation_to_json(&validation, &plan, seconds))
                                      : print_table(&validation, seconds);
    if (status != BP_OK)
        return bp_command_fail();
    return validation.misses ? BP_EXIT_FAILURE : BP_EXIT_OK;
}

const bp_command bp_validate_command = {
    .name = "validate",
    .usage = "[options]",
    .summary = "check the engine against published physics",
    .description = "Runs experiments with the engine's default settings, and compares their results with published "
                   "values and with theory. "
                   "The checks cover a gas's pressure and collision rate, energy, momentum, Maxwell's distribution, "
                   "equipartition, Haff's law of cooling, Galperin's digits "
                   "of pi, and the work, force, heat and bounces of walls. The column 'error' is one standard error. "
                   "The command takes under a minute, "
                   "and its exit status is 1 if any check fails.",
    .topics = BP_TOPIC_WORK | BP_TOPIC_JSON,
    .options = OPTIONS,
    .examples = EXAMPLES,
    .run = validate,
};
