// The command `ballpit compare`, which runs several collision rules from the same start and judges them against theory.
// A rule is a mode (elastic or swap) together with a separation (rewind or classic), and a start is an initial state.
// This file reads the options, builds one world for each rule and writes the JSON. analysis/compare/ does the rest.
#include "analysis/compare/compare_report.h"
#include "analysis/compare/findings.h"
#include "app/console.h"
#include "app/overwrite.h"
#include "app/source.h"
#include "app/warnings.h"
#include "base/atomic_file.h"
#include "base/error.h"
#include "base/platform.h"
#include "cli/command.h"
#include "report/json.h"

#include <string.h>
#include <strings.h>

typedef enum variation { VARY_MODE, VARY_SEPARATION, VARY_BOTH } variation;

// Both arrays are indexed by `variation`.
static const char *const VARIATIONS[] = {"mode", "separation", "both", NULL};
static const char *const TITLES[] = {"Swap against elastic", "Classic against rewind", "Modes and separations"};

// A gas of equal masses with Maxwell's speeds has the same energy and pressure under both modes. The two starts below
// make the modes differ, so they are used unless the user chooses another scene, the speeds or the masses.
static const struct {
    const char *title, *options;
} DEFAULT_STARTS[BP_MAX_STARTS] = {{"One speed", "speeds=equal"}, {"Masses 1 and 4", "mass=1+4"}};

typedef struct compare_options {
    variation vary;
    char report[BP_TEXT_SIZE];
} compare_options;

static const bp_option OPTIONS[] = {
    {.name = "vary",
     .help = "compare elastic with swap, rewind with classic, or all four pairs",
     .type = BP_TYPE_CHOICE,
     .offset = offsetof(compare_options, vary),
     .default_text = "mode",
     .choices = VARIATIONS},
    {.name = "report",
     .argument = "FILE",
     .help = "write one self-contained page with plots (.html), or the main plots alone (.svg)",
     .type = BP_TYPE_TEXT,
     .offset = offsetof(compare_options, report)},
    {0},
};

static const bp_example EXAMPLES[] = {
    {"compare", "compare swap with elastic, from two initial states that show the difference"},
    {"compare --balls 1M --report compare.html", "do so with a million balls, and plot the results"},
    {"compare --vary separation --packing 0.6", "see what the classic separation does to a dense gas"},
    {"compare --mass 1+100 --boundary periodic --steps 20000", "compare from an initial state of your own"},
    {0},
};

// The rules' worlds take turns if together they need less than this fraction of the machine's memory. Otherwise the
// rules run one after another.
static const double MAX_MEMORY_FRACTION = 0.75;

typedef struct compare_state {
    variation vary;
    size_t start_count, rule_count; // how many starts and rules are to be run
    size_t finished, running;       // how many worlds have finished, over all starts, and how many are running
    bool interrupted;
    size_t count; // the number of starts that have results
    bp_comparison comparisons[BP_MAX_STARTS];
} compare_state;

// ---- Running --------------------------------------------------------------------------------------------------------

// Draws the progress bar, and notes whether a signal has asked the command to stop.
static void show_progress(void *context, double fraction)
{
    compare_state *state = context;
    double worlds_done = (double)state->finished + fraction * (double)state->running;
    bp_console_progress("comparing", worlds_done / (double)(state->start_count * state->rule_count));
    state->interrupted = bp_command_caught_signal() != 0;
}

static bool uses_default_starts(const bp_arguments *arguments)
{
    return strcmp(arguments->scene, "gas") == 0 && !bp_options_given(&arguments->overrides, BP_OPTION_SPEEDS) &&
           !bp_options_given(&arguments->overrides, BP_OPTION_MASS);
}

// Changes `options` to give one of the default starts. The published pressure is for a periodic box, so the box is made
// periodic unless the user gave a boundary or an option that needs walls.
static bp_status apply_default_start(bp_options *options, size_t index)
{
    static const bp_option_id WALL_OPTIONS[] = {BP_OPTION_BOUNDARY, BP_OPTION_GRAVITY, BP_OPTION_WALL_RESTITUTION,
                                                BP_OPTION_SQUASH, BP_OPTION_LIFESPAN};
    bool keep_boundary = false;
    for (size_t option = 0; option < sizeof WALL_OPTIONS / sizeof *WALL_OPTIONS; option++)
        keep_boundary |= bp_options_given(options, WALL_OPTIONS[option]);
    bp_status status = keep_boundary ? BP_OK : bp_options_set(options, "boundary", "periodic");
    return status == BP_OK ? bp_options_set_all(options, DEFAULT_STARTS[index].options) : status;
}

// Sets the mode and the separation of rule number `rule` in the options, and writes the name of the rule. When both
// vary, the rules are elastic/rewind, swap/rewind, elastic/classic and swap/classic.
static void choose_rule(variation vary, size_t rule, bp_options *options, char name[BP_RULE_NAME_SIZE])
{
    const char *mode = "", *separation = "";
    if (vary != VARY_SEPARATION) {
        options->mode = rule % 2 ? BP_MODE_SWAP : BP_MODE_ELASTIC;
        bp_options_set_given(options, BP_OPTION_MODE);
        mode = bp_options_choice_name(BP_OPTION_MODE, (int)options->mode);
    }
    if (vary != VARY_MODE) {
        options->separation = (vary == VARY_BOTH ? rule / 2 : rule) ? BP_SEPARATION_CLASSIC : BP_SEPARATION_REWIND;
        bp_options_set_given(options, BP_OPTION_SEPARATION);
        separation = bp_options_choice_name(BP_OPTION_SEPARATION, (int)options->separation);
    }
    snprintf(name, BP_RULE_NAME_SIZE, "%s%s%s", mode, vary == VARY_BOTH ? "/" : "", separation);
}

static bool all_rules_fit(const compare_state *state, const bp_world *world)
{
    double bytes = (double)state->rule_count * (double)bp_world_count(world) * BP_BYTES_PER_BALL;
    return bytes < MAX_MEMORY_FRACTION * (double)bp_platform_memory();
}

// Builds the worlds that run next: those of all remaining rules, or only one if they would not all fit in memory.
// *start describes the last world that was built.
static bp_status start_rules(compare_state *state, const char *scene, bp_options options, bp_world **worlds,
                             bp_start *start)
{
    bp_comparison *comparison = &state->comparisons[state->count];
    state->running = 0;
    do {
        size_t rule = comparison->count + state->running;
        choose_rule(state->vary, rule, &options, comparison->names[rule]);
        bp_status status = bp_source_start(scene, &options, start);
        if (status != BP_OK)
            return status;
        if (state->finished + state->running == 0)
            bp_warnings_before(start);
        worlds[state->running++] = start->world;
    } while (comparison->count + state->running < state->rule_count && all_rules_fit(state, start->world));
    return BP_OK;
}

// Runs the worlds that start_rules built, and prints their warnings. Returns an exit status.
static int run_worlds(compare_state *state, bp_world *const *worlds, const bp_options *options)
{
    bp_comparison *comparison = &state->comparisons[state->count];
    bp_comparison_plan plan = {options->warmup, options->steps, show_progress, state, &state->interrupted};
    size_t first = comparison->count, failed = 0;
    bp_command_catch_signals();
    show_progress(state, 0);
    bp_status status = bp_comparison_run(&comparison->results[first], worlds, state->running, &plan, &failed);
    if (status != BP_OK) {
        bp_error_set(status, "under %s: %s", comparison->names[first + failed], bp_error_message());
        return bp_command_fail();
    }
    for (size_t index = 0; index < state->running; index++) {
        if (bp_warnings_are_due(worlds[index])) {
            bp_console_note("%s, under %s:", comparison->title, comparison->names[first + index]);
            bp_warnings_after(worlds[index]);
        }
    }
    comparison->count += state->running;
    state->finished += state->running;
    return BP_EXIT_OK;
}

// Runs all rules from one start, and returns an exit status. The results are kept by adding 1 to state->count. After an
// interruption they are kept only if all rules took the same number of steps, and that number is not 0.
static int run_start(compare_state *state, const char *scene, const bp_options *options)
{
    const bp_comparison *comparison = &state->comparisons[state->count];
    int exit_status = BP_EXIT_OK;
    while (comparison->count < state->rule_count && exit_status == BP_EXIT_OK && !state->interrupted) {
        bp_world *worlds[BP_MAX_RULES] = {NULL};
        bp_start start;
        bp_status status = start_rules(state, scene, *options, worlds, &start);
        exit_status = status == BP_OK ? run_worlds(state, worlds, &start.options) : bp_command_fail_to_start(status);
        for (size_t index = 0; index < state->running; index++)
            bp_world_destroy(worlds[index]);
    }
    uint64_t steps = comparison->results[state->rule_count - 1].steps;
    state->count += !state->interrupted || (steps > 0 && steps == comparison->results[0].steps);
    return exit_status;
}

static int run_starts(compare_state *state, const bp_arguments *arguments)
{
    bool use_defaults = uses_default_starts(arguments);
    state->start_count = use_defaults ? BP_MAX_STARTS : 1;
    state->rule_count = state->vary == VARY_BOTH ? 4 : 2;
    int exit_status = BP_EXIT_OK;
    while (state->count < state->start_count && exit_status == BP_EXIT_OK && !state->interrupted) {
        bp_options options = arguments->overrides;
        if (use_defaults && apply_default_start(&options, state->count) != BP_OK)
            return bp_command_fail();
        state->comparisons[state->count].title = use_defaults ? DEFAULT_STARTS[state->count].title : arguments->scene;
        exit_status = run_start(state, arguments->scene, &options);
    }
    bp_console_progress("comparing", 1);
    if (exit_status != BP_EXIT_OK || !state->interrupted)
        return exit_status;
    if (state->count == 0) {
        bp_console_error("stopped before there was anything to compare");
        return BP_EXIT_FAILURE;
    }
    bp_console_note("stopped early: the results are those of the steps that were taken");
    return BP_EXIT_OK;
}

// ---- Output ---------------------------------------------------------------------------------------------------------

static json_t *add_figures(json_t *object, const bp_figure_set *figures)
{
    for (const bp_figure_id *id = bp_comparison_figures; *id != BP_FIGURE_COUNT; id++)
        object = bp_json_add(object, (bp_figure_value){*id, .number = figures->values[*id]});
    return object;
}

static json_t *rule_to_json(const bp_rule_result *result)
{
    json_t *faults = json_array(), *species_list = json_array();
    for (const bp_figure_id *id = bp_comparison_figures; *id != BP_FIGURE_COUNT; id++)
        if (bp_findings_is_fault(result, *id))
            json_array_append_new(faults, json_string(bp_figures_table[*id].key));
    const bp_species *species = &result->species;
    for (size_t index = 0; index < species->count; index++)
        json_array_append_new(species_list,
                              json_pack("{sf sf sI so}", "min_mass", species->lightest[index], "max_mass",
                                        species->heaviest[index], "balls", (json_int_t)species->balls[index],
                                        "temperature", bp_json_number(species->temperature[index])));
    char hash[BP_HASH_SIZE];
    bp_figures_format_hash(hash, result->state_hash);
    const bp_median_stats *ratio = &result->cost_ratio;
    return add_figures(json_pack("{ss ss so sI ss so so s[oo]}", "mode",
                                 bp_options_choice_name(BP_OPTION_MODE, (int)result->mode), "separation",
                                 bp_options_choice_name(BP_OPTION_SEPARATION, (int)result->separation), "faults",
                                 faults, "collisions", (json_int_t)result->collisions, "state_hash", hash, "species",
                                 species_list, "cost_ratio", bp_json_number(ratio->median), "cost_ratio_interval",
                                 bp_json_number(ratio->interval[0]), bp_json_number(ratio->interval[1])),
                       &result->measured);
}

static json_t *findings_to_json(bp_findings findings)
{
    json_t *texts = json_array();
    for (size_t index = 0; index < findings.count; index++)
        texts = bp_json_append(texts, bp_json_string(findings.texts[index]));
    return texts;
}

static json_t *start_to_json(const bp_comparison *comparison)
{
    json_t *rules = json_object(), *findings = findings_to_json(bp_findings_of_start(comparison));
    for (size_t rule = 0; rule < comparison->count; rule++)
        json_object_set_new(rules, comparison->names[rule], rule_to_json(&comparison->results[rule]));
    const bp_rule_result *first = comparison->results;
    return json_pack("{so sI sf ss sI so so so}", "name", bp_json_string(comparison->title), "balls",
                     (json_int_t)first->census.balls, "packing", first->census.packing, "boundary",
                     bp_options_choice_name(BP_OPTION_BOUNDARY, (int)first->boundary), "steps",
                     (json_int_t)first->steps, "rules", rules, "theory", add_figures(json_object(), &first->expected),
                     "findings", findings);
}

static bp_status print_json(const compare_state *state)
{
    json_t *starts = json_array();
    for (size_t index = 0; index < state->count; index++)
        json_array_append_new(starts, start_to_json(&state->comparisons[index]));
    json_t *verdict = findings_to_json(bp_findings_verdict(state->comparisons, state->count));
    return bp_json_print(json_pack("{so ss sb so}", "verdict", verdict, "vary", VARIATIONS[state->vary], "interrupted",
                                   state->interrupted, "starts", starts));
}

static bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

static bp_status write_report(const compare_state *state, const char *path)
{
    bp_atomic_file output;
    bp_status status = bp_atomic_file_open(&output, path);
    if (status != BP_OK)
        return status;
    if (has_extension(path, ".svg"))
        bp_compare_report_write_svg(state->comparisons, state->count, output.file);
    else
        status = bp_compare_report_write_html(state->comparisons, state->count, TITLES[state->vary], output.file);
    return bp_atomic_file_finish(&output, status);
}

// ---- The command ----------------------------------------------------------------------------------------------------

// Rejects conflicting options and an unusable --report, before any time is spent on the run.
static bp_status check_options(const char *scene, const bp_options *overrides, const compare_options *settings)
{
    if (settings->vary != VARY_SEPARATION && bp_options_given(overrides, BP_OPTION_MODE))
        return bp_error_set(BP_ERROR_ARGUMENT,
                            "--mode is what compare varies: leave it out, or give --vary separation");
    if (settings->vary != VARY_MODE && bp_options_given(overrides, BP_OPTION_SEPARATION))
        return bp_error_set(BP_ERROR_ARGUMENT, "--separation is what --vary %s varies: leave it out",
                            VARIATIONS[settings->vary]);
    if (!settings->report[0])
        return BP_OK;
    if (!has_extension(settings->report, ".html") && !has_extension(settings->report, ".htm") &&
        !has_extension(settings->report, ".svg"))
        return bp_error_set(BP_ERROR_ARGUMENT, "--report %s: the name must end in .html or .svg", settings->report);
    bp_status status =
        bp_overwrite_check(scene, overrides, &(bp_output){"--report", settings->report, BP_OUTPUT_OTHER}, 1);
    return status == BP_OK ? bp_atomic_file_check(settings->report, 0) : status;
}

static int compare(int argc, const char **argv)
{
    bp_arguments arguments;
    compare_options settings = {0};
    if (!bp_command_parse(&bp_compare_command, argc, argv, &arguments, &settings))
        return arguments.exit_status;
    bp_status status = check_options(arguments.scene, &arguments.overrides, &settings);
    if (status == BP_OK)
        status = bp_source_spool_pipe(arguments.scene);
    if (status != BP_OK)
        return bp_command_fail_to_start(status);

    compare_state state = {.vary = settings.vary};
    int exit_status = run_starts(&state, &arguments);
    if (exit_status != BP_EXIT_OK)
        return exit_status;
    if (settings.report[0] && write_report(&state, settings.report) != BP_OK)
        exit_status = bp_command_fail();
    status = arguments.overrides.json ? print_json(&state)
                                      : bp_compare_report_write_text(state.comparisons, state.count, stdout);
    return status == BP_OK ? exit_status : bp_command_fail();
}

const bp_command bp_compare_command = {
    .name = "compare",
    .usage = "[SCENE] [options]",
    .summary = "compare collision rules with each other and with theory",
    .description = "Runs several collision rules from the same initial state, and reports each rule's cost and errors, "
                   "with theory beside the measurements. "
                   "If neither another scene, --speeds nor --mass is given, it runs the gas twice, from states that "
                   "show how the modes differ: all balls at one speed, and masses 1 and 4 at one "
                   "temperature. The box is then periodic, unless an option such as --gravity needs walls.\n\n"
                   "The rules take turns, so that a busy machine slows them all alike. Ctrl-C, SIGTERM or SIGHUP stops "
                   "the comparison, "
                   "and the steps that were taken are reported.",
    .topics = BP_TOPIC_WORLD | BP_TOPIC_STEPS | BP_TOPIC_JSON,
    .options = OPTIONS,
    .examples = EXAMPLES,
    .run = compare,
};
