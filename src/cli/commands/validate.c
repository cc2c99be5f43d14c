// ballpit validate: the engine against published physics.
#include "analysis/validate/validation.h"
#include "base/platform.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/warnings.h"
#include "report/json.h"

typedef struct own_options {
    int only;
    bool quick;
    char mode[BP_TEXT_SIZE], separation[BP_TEXT_SIZE], substeps[BP_TEXT_SIZE], seed[BP_TEXT_SIZE];
} own_options;

// The rows that are text are common options, and are handed on under their names. The rest of their topics would
// change what the references stand for.
static const bp_option OPTIONS[] = {
    {.name = "only",
     .help = "run one group of checks",
     .type = BP_TYPE_CHOICE,
     .offset = offsetof(own_options, only),
     .fallback = "all",
     .choices = bp_validation_groups},
    {.name = "quick",
     .help = "do a small part of the work, and allow each check its greater noise",
     .type = BP_TYPE_FLAG,
     .offset = offsetof(own_options, quick)},
    {.name = "seed",
     .argument = "N",
     .help = "start every gas from this seed",
     .type = BP_TYPE_TEXT,
     .offset = offsetof(own_options, seed)},
    {.name = "mode",
     .argument = "MODE",
     .help = "put another mode to the test: swap or none",
     .type = BP_TYPE_TEXT,
     .offset = offsetof(own_options, mode)},
    {.name = "separation",
     .argument = "RULE",
     .help = "put another separation to the test: classic",
     .type = BP_TYPE_TEXT,
     .offset = offsetof(own_options, separation)},
    {.name = "substeps",
     .argument = "N",
     .help = "put a fixed number of substeps to the test",
     .type = BP_TYPE_TEXT,
     .offset = offsetof(own_options, substeps)},
    {0},
};

static const bp_example EXAMPLES[] = {
    {"validate", "run every check"},
    {"validate --quick --mode swap", "see which of them the swap rule fails"},
    {"validate --only pressure --separation classic", "measure the pressure that the classic separation loses"},
    {0},
};

static void show_progress(void *context, double done)
{
    (void)context;
    bp_console_progress("validating", done);
}

static json_t *describe(const bp_validation *validation, const bp_validation_plan *plan, double seconds)
{
    json_t *checks = json_array();
    for (const bp_check *check = validation->checks; check < validation->checks + validation->count; check++) {
        const bp_reading *reading = &check->reading;
        json_array_append_new(
            checks,
            json_pack("{ss ss ss so so so so ss sb}", "group", check->group, "quantity", reading->quantity,
                      "conditions", check->conditions, "measured", bp_json_number(reading->measured), "error",
                      bp_json_number(reading->error), "reference", bp_json_number(reading->reference), "tolerance",
                      bp_json_number(check->tolerance), "source", reading->source, "passed", check->passed));
    }
    return json_pack("{sb sI sb sf so}", "passed", validation->misses == 0, "misses", (json_int_t)validation->misses,
                     "quick", plan->quick, "seconds", seconds, "checks", checks);
}

static bp_status print_table(const bp_validation *validation, double seconds)
{
    bp_table table;
    bp_validation_tabulate(validation, &table);
    bp_status status = bp_table_finish(&table, stdout, BP_STYLE_TEXT, NULL);
    printf("%zu of %zu checks hold (%.1f s).\n", validation->count - validation->misses, validation->count, seconds);
    return status;
}

static int validate(int argc, const char **argv)
{
    bp_arguments arguments;
    own_options own = {0};
    if (!bp_command_parse(&bp_validate_entry, argc, argv, &arguments, &own))
        return arguments.exit_status;
    bp_validation_plan plan = {arguments.typed, own.only, own.quick, show_progress};
    for (const bp_option *option = OPTIONS; option->name; option++) {
        const char *text = (const char *)&own + option->offset;
        if (option->type == BP_TYPE_TEXT && *text && bp_options_set(&plan.options, option->name, text) != BP_OK)
            return bp_command_refuse(BP_ERROR_ARGUMENT);
    }

    bp_validation validation;
    double began = bp_platform_seconds();
    show_progress(NULL, 0);
    bp_status status = bp_validation_run(&plan, &validation);
    if (status != BP_OK)
        return status == BP_ERROR_ARGUMENT ? bp_command_refuse(status) : bp_command_fail();
    double seconds = bp_platform_seconds() - began;
    for (int bit = 0; bit < BP_WARNING_BITS; bit++)
        bp_warnings_of_steps(bit, validation.warned_steps[bit]);
    status =
        arguments.typed.json ? bp_json_print(describe(&validation, &plan, seconds)) : print_table(&validation, seconds);
    if (status != BP_OK)
        return bp_command_fail();
    return validation.misses ? BP_EXIT_FAILURE : BP_EXIT_OK;
}

const bp_command bp_validate_entry = {
    .name = "validate",
    .usage = "[options]",
    .summary = "check the engine against published physics",
    .description = "Runs the engine with its default settings, and holds the pressure and collision rate of a gas, "
                   "energy, momentum, Maxwell's distribution, equal temperatures, Haff's cooling and Galperin's digits "
                   "of pi against their published values; and the work, force and heat of walls, and bounces off them, "
                   "against theory. The error is one standard error. It takes under a minute, "
                   "and the exit status is 1 if any check misses.",
    .topics = BP_TOPIC_WORK | BP_TOPIC_JSON,
    .options = OPTIONS,
    .examples = EXAMPLES,
    .run = validate,
};
