// ballpit compare: several rules from one start. Their worlds take turns, unless memory holds only one at a time.
#include "analysis/compare/findings.h"
#include "analysis/compare/presentation.h"
#include "base/atomic_file.h"
#include "base/error.h"
#include "base/platform.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/overwrite.h"
#include "cli/signals.h"
#include "cli/source.h"
#include "cli/warnings.h"
#include "report/json.h"

#include <string.h>
#include <strings.h>

typedef enum variation { VARY_MODE, VARY_SEPARATION, VARY_BOTH } variation;

static const char *const VARIATIONS[] = {"mode", "separation", "both", NULL};
static const char *const TITLES[] = {"Swap against elastic", "Classic against rewind", "Modes and separations"};

// Equal masses with Maxwell's speeds have the same energy and pressure under both modes. These starts do not hide
// the difference.
static const struct {
    const char *title, *settings;
} TELLING_STARTS[BP_MAX_STARTS] = {{"One speed", "speeds=equal"}, {"Masses 1 and 4", "mass=1+4"}};

typedef struct own_options {
    variation vary;
    char report[BP_TEXT_SIZE];
} own_options;

static const bp_option OPTIONS[] = {
    {.name = "vary",
     .help = "compare elastic with swap, rewind with classic, or all four pairs",
     .type = BP_TYPE_CHOICE,
     .offset = offsetof(own_options, vary),
     .fallback = "mode",
     .choices = VARIATIONS},
    {.name = "report",
     .argument = "FILE",
     .help = "write one self-contained page with plots (.html), or the main plots alone (.svg)",
     .type = BP_TYPE_TEXT,
     .offset = offsetof(own_options, report)},
    {0},
};

static const bp_example EXAMPLES[] = {
    {"compare", "swap beside elastic, from the two starts that tell them apart"},
    {"compare --balls 1M --report compare.html", "the same at scale, with plots"},
    {"compare --vary separation --packing 0.6", "what the classic separation does to a dense gas"},
    {"compare --mass 1+100 --boundary periodic --steps 20000", "a start of your own"},
    {0},
};

// The share of memory that the rules' worlds may fill together.
#define MEMORY_SHARE 0.75

typedef struct study {
    variation vary;
    size_t start_count, rule_count; // as planned
    size_t finished, running;       // trials
    bool interrupted;
    size_t count; // of the starts that have results
    bp_comparison comparisons[BP_MAX_STARTS];
} study;

// ---- Running --------------------------------------------------------------------------------------------------------

static void show_progress(void *context, double done)
{
    study *work = context;
    double trials = (double)work->finished + done * (double)work->running;
    bp_console_progress("comparing", trials / (double)(work->start_count * work->rule_count));
    work->interrupted = bp_signals_caught() != 0;
}

static bool wants_telling_starts(const bp_arguments *arguments)
{
    return strcmp(arguments->scene, "gas") == 0 && !bp_options_given(&arguments->typed, BP_OPTION_SPEEDS) &&
           !bp_options_given(&arguments->typed, BP_OPTION_MASS);
}

// The published pressure is for a periodic box, so the telling starts have one unless an option calls for walls.
static bp_status choose_telling_start(bp_options *options, size_t index)
{
    static const bp_option_id OF_WALLS[] = {BP_OPTION_BOUNDARY, BP_OPTION_GRAVITY, BP_OPTION_WALL_RESTITUTION,
                                            BP_OPTION_SQUASH, BP_OPTION_LIFESPAN};
    bool decided = false;
    for (size_t option = 0; option < sizeof OF_WALLS / sizeof *OF_WALLS; option++)
        decided |= bp_options_given(options, OF_WALLS[option]);
    bp_status status = decided ? BP_OK : bp_options_set(options, "boundary", "periodic");
    return status == BP_OK ? bp_options_set_all(options, TELLING_STARTS[index].settings) : status;
}

static void choose_rule(variation vary, size_t rule, bp_options *options, char name[BP_RULE_NAME_SIZE])
{
    const char *mode = "", *separation = "";
    if (vary != VARY_SEPARATION) {
        options->mode = rule % 2 ? BP_MODE_SWAP : BP_MODE_ELASTIC;
        bp_options_mark(options, BP_OPTION_MODE);
        mode = bp_options_word(BP_OPTION_MODE, (int)options->mode);
    }
    if (vary != VARY_MODE) {
        options->separation = (vary == VARY_BOTH ? rule / 2 : rule) ? BP_SEPARATION_CLASSIC : BP_SEPARATION_REWIND;
        bp_options_mark(options, BP_OPTION_SEPARATION);
        separation = bp_options_word(BP_OPTION_SEPARATION, (int)options->separation);
    }
    snprintf(name, BP_RULE_NAME_SIZE, "%s%s%s", mode, vary == VARY_BOTH ? "/" : "", separation);
}

static bool all_rules_fit(const study *work, const bp_world *world)
{
    double bytes = (double)work->rule_count * (double)bp_world_count(world) * BP_BYTES_PER_BALL;
    return bytes < MEMORY_SHARE * (double)bp_platform_memory();
}

// Builds the worlds of the rules that are to take turns next, and leaves `start` as that of the last.
static bp_status start_rules(study *work, const char *scene, bp_options options, bp_world **worlds, bp_start *start)
{
    bp_comparison *comparison = &work->comparisons[work->count];
    work->running = 0;
    do {
        size_t rule = comparison->count + work->running;
        choose_rule(work->vary, rule, &options, comparison->names[rule]);
        bp_status status = bp_source_start(scene, &options, start);
        if (status != BP_OK)
            return status;
        if (work->finished + work->running == 0)
            bp_warnings_before(start);
        worlds[work->running++] = start->world;
    } while (comparison->count + work->running < work->rule_count && all_rules_fit(work, start->world));
    return BP_OK;
}

static int run_trials(study *work, bp_world *const *worlds, const bp_options *options)
{
    bp_comparison *comparison = &work->comparisons[work->count];
    bp_trial_plan plan = {options->warmup, options->steps, show_progress, work, &work->interrupted};
    size_t first = comparison->count, failed = 0;
    bp_signals_catch();
    show_progress(work, 0);
    bp_status status = bp_trial_run(&comparison->trials[first], worlds, work->running, &plan, &failed);
    if (status != BP_OK) {
        bp_error_set(status, "under %s: %s", comparison->names[first + failed], bp_error_message());
        return bp_command_fail();
    }
    for (size_t index = 0; index < work->running; index++) {
        if (bp_warnings_are_due(worlds[index])) {
            bp_console_note("%s, under %s:", comparison->title, comparison->names[first + index]);
            bp_warnings_after(worlds[index]);
        }
    }
    comparison->count += work->running;
    work->finished += work->running;
    return BP_EXIT_OK;
}

// Returns an exit status. A start that was interrupted has a result if all its rules took the same steps, and some.
static int run_start(study *work, const char *scene, const bp_options *options)
{
    const bp_comparison *comparison = &work->comparisons[work->count];
    int exit_status = BP_EXIT_OK;
    while (comparison->count < work->rule_count && exit_status == BP_EXIT_OK && !work->interrupted) {
        bp_world *worlds[BP_MAX_RULES] = {NULL};
        bp_start start;
        bp_status status = start_rules(work, scene, *options, worlds, &start);
        exit_status = status == BP_OK ? run_trials(work, worlds, &start.options) : bp_command_refuse(status);
        for (size_t index = 0; index < work->running; index++)
            bp_world_destroy(worlds[index]);
    }
    uint64_t steps = comparison->trials[work->rule_count - 1].steps;
    work->count += !work->interrupted || (steps > 0 && steps == comparison->trials[0].steps);
    return exit_status;
}

static int run_starts(study *work, const bp_arguments *arguments)
{
    bool telling = wants_telling_starts(arguments);
    work->start_count = telling ? BP_MAX_STARTS : 1;
    work->rule_count = work->vary == VARY_BOTH ? 4 : 2;
    int exit_status = BP_EXIT_OK;
    while (work->count < work->start_count && exit_status == BP_EXIT_OK && !work->interrupted) {
        bp_options options = arguments->typed;
        if (telling && choose_telling_start(&options, work->count) != BP_OK)
            return bp_command_fail();
        work->comparisons[work->count].title = telling ? TELLING_STARTS[work->count].title : arguments->scene;
        exit_status = run_start(work, arguments->scene, &options);
    }
    bp_console_progress("comparing", 1);
    if (exit_status != BP_EXIT_OK || !work->interrupted)
        return exit_status;
    if (work->count == 0) {
        bp_console_error("stopped before there was anything to compare");
        return BP_EXIT_FAILURE;
    }
    bp_console_note("stopped early: the results are those of the steps that were taken");
    return BP_EXIT_OK;
}

// ---- Answering ------------------------------------------------------------------------------------------------------

static json_t *add_measures(json_t *object, const bp_figures *figures)
{
    for (const bp_figure_id *id = bp_trial_figures; *id != BP_FIGURE_COUNT; id++)
        object = bp_json_add(object, (bp_value){*id, .number = figures->values[*id]});
    return object;
}

static json_t *describe_trial(const bp_trial *trial)
{
    json_t *faults = json_array(), *temperatures = json_array();
    for (const bp_figure_id *id = bp_trial_figures; *id != BP_FIGURE_COUNT; id++)
        if (bp_findings_is_fault(trial, *id))
            json_array_append_new(faults, json_string(bp_figures_table[*id].key));
    const bp_species *species = &trial->species;
    for (size_t kind = 0; kind < species->count; kind++)
        json_array_append_new(temperatures,
                              json_pack("{sf sf sI so}", "min_mass", species->lightest[kind], "max_mass",
                                        species->heaviest[kind], "balls", (json_int_t)species->balls[kind],
                                        "temperature", bp_json_number(species->temperature[kind])));
    char hash[BP_HASH_SIZE];
    bp_figures_format_hash(hash, trial->state_hash);
    const bp_samples *ratio = &trial->cost_ratio;
    return add_measures(json_pack("{ss ss so sI ss so so s[oo]}", "mode",
                                  bp_options_word(BP_OPTION_MODE, (int)trial->mode), "separation",
                                  bp_options_word(BP_OPTION_SEPARATION, (int)trial->separation), "faults", faults,
                                  "collisions", (json_int_t)trial->collisions, "state_hash", hash, "species",
                                  temperatures, "cost_ratio", bp_json_number(ratio->median), "cost_ratio_interval",
                                  bp_json_number(ratio->interval[0]), bp_json_number(ratio->interval[1])),
                        &trial->measured);
}

static json_t *describe_start(const bp_comparison *comparison)
{
    json_t *rules = json_object(), *sentences = json_array();
    for (size_t rule = 0; rule < comparison->count; rule++)
        json_object_set_new(rules, comparison->names[rule], describe_trial(&comparison->trials[rule]));
    bp_findings findings;
    bp_findings_draw(comparison, &findings);
    for (size_t index = 0; index < findings.count; index++)
        json_array_append_new(sentences, json_string(findings.paragraphs[index]));
    const bp_trial *first = comparison->trials;
    return json_pack("{so sI sf ss sI so so so}", "name", bp_json_string(comparison->title), "balls",
                     (json_int_t)first->census.balls, "packing", first->census.packing, "boundary",
                     bp_options_word(BP_OPTION_BOUNDARY, (int)first->boundary), "steps", (json_int_t)first->steps,
                     "rules", rules, "theory", add_measures(json_object(), &first->expected), "findings", sentences);
}

static bp_status print_json(const study *work)
{
    json_t *starts = json_array();
    for (size_t index = 0; index < work->count; index++)
        json_array_append_new(starts, describe_start(&work->comparisons[index]));
    bp_overview overview;
    bp_findings_sum_up(work->comparisons, work->count, &overview);
    return bp_json_print(json_pack("{s[ooo] ss sb so}", "verdict", bp_json_string(overview.sentences[0]),
                                   bp_json_string(overview.sentences[1]), bp_json_string(overview.sentences[2]), "vary",
                                   VARIATIONS[work->vary], "interrupted", work->interrupted, "starts", starts));
}

static bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

static bp_status write_report(const study *work, const char *path)
{
    bp_atomic_file output;
    bp_status status = bp_atomic_file_open(&output, path);
    if (status != BP_OK)
        return status;
    if (has_extension(path, ".svg"))
        bp_comparison_write_picture(work->comparisons, work->count, output.file);
    else
        status = bp_presentation_write_page(work->comparisons, work->count, TITLES[work->vary], output.file);
    return bp_atomic_file_finish(&output, status);
}

// ---- The command ----------------------------------------------------------------------------------------------------

static bp_status check_request(const char *scene, const bp_options *typed, const own_options *own)
{
    if (own->vary != VARY_SEPARATION && bp_options_given(typed, BP_OPTION_MODE))
        return bp_error_set(BP_ERROR_ARGUMENT,
                            "--mode is what compare varies: leave it out, or give --vary separation");
    if (own->vary != VARY_MODE && bp_options_given(typed, BP_OPTION_SEPARATION))
        return bp_error_set(BP_ERROR_ARGUMENT, "--separation is what --vary %s varies: leave it out",
                            VARIATIONS[own->vary]);
    if (!own->report[0])
        return BP_OK;
    if (!has_extension(own->report, ".html") && !has_extension(own->report, ".htm") &&
        !has_extension(own->report, ".svg"))
        return bp_error_set(BP_ERROR_ARGUMENT, "--report %s: the name must end in .html or .svg", own->report);
    bp_status status = bp_overwrite_check(scene, typed, &(bp_output){"--report", own->report, BP_OUTPUT_OTHER}, 1);
    return status == BP_OK ? bp_atomic_file_check(own->report, 0) : status;
}

static int compare(int argc, const char **argv)
{
    bp_arguments arguments;
    own_options own = {0};
    if (!bp_command_parse(&bp_compare_entry, argc, argv, &arguments, &own))
        return arguments.exit_status;
    bp_status status = check_request(arguments.scene, &arguments.typed, &own);
    if (status == BP_OK)
        status = bp_source_keep(arguments.scene);
    if (status != BP_OK)
        return bp_command_refuse(status);

    study work = {.vary = own.vary};
    int exit_status = run_starts(&work, &arguments);
    if (exit_status != BP_EXIT_OK)
        return exit_status;
    if (own.report[0] && write_report(&work, own.report) != BP_OK)
        exit_status = bp_command_fail();
    status = arguments.typed.json ? print_json(&work) : bp_presentation_print(work.comparisons, work.count, stdout);
    return status == BP_OK ? exit_status : bp_command_fail();
}

const bp_command bp_compare_entry = {
    .name = "compare",
    .usage = "[SCENE] [options]",
    .summary = "run swap beside elastic, from one start",
    .description =
        "Runs each rule from the same start, and says what it cost and what it got wrong, with theory "
        "beside the measurements. Given no other scene, and neither --speeds nor --mass, it runs the gas "
        "from two starts that tell the modes apart: all balls at one speed, and masses 1 and 4 at one "
        "temperature. Their box is periodic unless an option such as --gravity calls for walls.\n\n"
        "The rules take turns, so that a busy machine treats them alike. Ctrl-C, SIGTERM or SIGHUP stops them, "
        "and the steps that were taken are reported.",
    .topics = BP_TOPIC_WORLD | BP_TOPIC_STEPS | BP_TOPIC_JSON,
    .options = OPTIONS,
    .examples = EXAMPLES,
    .run = compare,
};
