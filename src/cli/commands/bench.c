// ballpit bench: times steps. The measuring is bench/'s; this reads the options, prints, and gives the exit status.
#include "app/console.h"
#include "app/overwrite.h"
#include "app/source.h"
#include "app/warnings.h"
#include "base/atomic_file.h"
#include "base/error.h"
#include "bench/budget.h"
#include "bench/check.h"
#include "bench/curves.h"
#include "bench/export.h"
#include "bench/summary.h"
#include "cli/command.h"
#include "cli/signals.h"
#include "job/job.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { RETRIES = 2 }; // further batches of repeats for a variant that is in doubt

typedef struct settings {
    bp_text_list sweeps;
    bool suite, no_scaling, csv, markdown, check, render;
    uint64_t repeats;
    double budget, tolerance;
    bp_frames_settings look;
    char steps[BP_TEXT_SIZE], warmup[BP_TEXT_SIZE];
    char columns[BP_TEXT_SIZE], report[BP_TEXT_SIZE], baseline[BP_TEXT_SIZE];
} settings;

#define FIELD(kind, field) .type = BP_TYPE_##kind, .offset = offsetof(settings, field)

static const char *const draw_words[] = {"auto", "instanced", NULL};

static const bp_option options[] = {
    {"sweep", "OPTION=A,B,...", "time each value of an option, or of 'scene'; several sweeps make every combination",
     FIELD(LIST, sweeps)},
    {"suite", NULL, "time the gases and the hard worlds, each against the plain gas", FIELD(FLAG, suite)},
    {"budget", "TIME", "find the most balls whose mean step takes no longer, such as 16ms", FIELD(DURATION, budget),
     .minimum = 1e-6, .maximum = 60},
    // These two stand in for the common options, whose defaults are not bench's.
    {"steps", "N", "steps to time (default: about 20 million ball-substeps)", FIELD(TEXT, steps)},
    {"warmup", "N", "steps to take first (default: the scene's, or 50 substeps; more to melt a dilute gas)",
     FIELD(TEXT, warmup)},
    {"repeats", "N", "runs of each variant", FIELD(COUNT, repeats), "5", 1, BP_MEDIAN_MAX_VALUES},
    {"no-scaling", NULL, "skip the one-thread runs behind speed-up and efficiency", FIELD(FLAG, no_scaling)},
    {"render", NULL, "also time frames, against one plain quad for each ball", FIELD(FLAG, render)},
    {"size", "WxH", "the pixels of those frames", FIELD(SIZE, look.size), "1280x720", 1, 16384},
    {"draw", NULL, "how they are drawn", FIELD(CHOICE, look.instanced), "auto", .choices = draw_words},
    {"colour", NULL, "what they show", FIELD(CHOICE, look.colour), "auto", .choices = bp_frames_colours},
    {"zoom", "F", "how many times they magnify the box", FIELD(REAL, look.zoom), "1", 0.25, 1e7},
    {"csv", NULL, "print every figure as CSV", FIELD(FLAG, csv)},
    {"markdown", NULL, "print the tables as Markdown", FIELD(FLAG, markdown)},
    {"columns", "KEY,...", "print one table of these figures, named as in the JSON", FIELD(TEXT, columns)},
    {"report", "FILE.html", "also write a page with plots", FIELD(TEXT, report)},
    {"baseline", "OLD.json", "say what has changed since an earlier run with --json", FIELD(TEXT, baseline)},
    {"tolerance", "PERCENT", "the least change that counts, however steady the repeats", FIELD(REAL, tolerance), "5", 0,
     1000},
    {"check", NULL,
     "fail if a variant is slower than the baseline, does other work or is missing from it, or breaks a bound of the "
     "suite",
     FIELD(FLAG, check)},
    {0},
};

typedef struct session {
    bp_arguments arguments;
    settings own;
    bp_selection columns;
    bp_plan *plan;
    bp_baseline baseline;
    bp_check check;
    bp_frames frames;
    bp_stamp stamp;
} session;

static bp_status check_settings(const settings *own, bool json)
{
    const char *clash = NULL;
    if (json + own->csv + own->markdown > 1)
        clash = "choose one of --json, --csv and --markdown";
    else if (own->columns[0] && (json || own->csv))
        clash = "--columns is for tables; --json and --csv always hold every figure";
    else if (own->budget > 0 && (own->baseline[0] || own->render))
        clash = "--budget cannot go with --baseline or --render";
    else if (own->render && bp_job_size() > 1)
        clash = "--render needs the whole world in one process";
    else if (own->check && !own->baseline[0] && !own->suite)
        clash = "--check needs --baseline or --suite to check against";
    else if (own->look.size[0] != floor(own->look.size[0]) || own->look.size[1] != floor(own->look.size[1]))
        clash = "--size takes whole numbers of pixels";
    return clash ? bp_error_set(BP_ERROR_ARGUMENT, "%s", clash) : BP_OK;
}

static bp_status check_report(const session *bench)
{
    bp_output report = {"--report", bench->own.report, BP_OUTPUT_OTHER};
    bp_status status = bp_overwrite_check_input(bench->own.baseline, &report);
    for (size_t index = 0; index < bench->plan->count && status == BP_OK; index++)
        status = bp_overwrite_check(bench->plan->variants[index].scene, &bench->arguments.typed, &report, 1);
    return status == BP_OK ? bp_atomic_file_check(bench->own.report, 0) : status;
}

// All that can be refused without measuring is refused here, before any time is spent.
static bp_status prepare(session *bench)
{
    const settings *own = &bench->own;
    bp_arguments *arguments = &bench->arguments;
    bench->stamp = bp_stamp_take();
    bench->check = (bp_check){&bench->baseline, own->tolerance / 100, bp_console_warn, bp_console_note};
    bp_status status = check_settings(own, arguments->typed.json);
    if (status == BP_OK && own->steps[0])
        status = bp_options_set(&arguments->typed, "steps", own->steps);
    if (status == BP_OK && own->warmup[0])
        status = bp_options_set(&arguments->typed, "warmup", own->warmup);
    if (status == BP_OK)
        status = bp_summary_parse_columns(&bench->columns, own->columns);
    if (status == BP_OK)
        status = bp_plan_create(&bench->plan, arguments->scene_given ? arguments->scene : NULL, &arguments->typed,
                                &own->sweeps, own->suite);
    if (status == BP_OK && own->baseline[0])
        status = bp_baseline_load(&bench->baseline, own->baseline, &bench->stamp);
    if (status == BP_OK && own->report[0] && bp_job_is_first())
        status = check_report(bench);
    if (status == BP_OK && own->render)
        status = bp_frames_open(&bench->frames, &own->look);
    bench->stamp.renderer = own->render ? bench->frames.device : NULL;
    return status;
}

static bp_status measure(session *bench)
{
    const settings *own = &bench->own;
    bp_harness harness = {
        .starter = bp_source_start,
        .repeats = own->repeats,
        .scaling = !own->no_scaling && bp_job_size() == 1,
        .frames = own->render ? &bench->frames : NULL,
        .stop = bp_signals_caught_anywhere,
        .progress = bp_console_progress,
        // The hard worlds are meant to be alarming.
        .before = own->suite ? NULL : bp_warnings_before,
        .after = own->suite ? NULL : bp_warnings_after,
    };
    bp_plan *plan = bench->plan;
    bool memory_bound = false;
    bp_signals_catch();
    bp_status status = own->budget > 0 ? bp_budget_find(&harness, plan, own->budget, &memory_bound)
                                       : bp_harness_measure(&harness, plan->variants, plan->count);
    for (int retry = 0;
         retry < RETRIES && own->check && status == BP_OK && bp_check_choose_doubtful(&bench->check, plan); retry++)
        status = bp_harness_extend(&harness, plan->variants, plan->count);
    if (memory_bound)
        bp_console_warn("memory ran out before the budget did, so the count is what memory allows");
    plan->repeats = own->repeats;
    plan->interrupted = bp_signals_caught_anywhere();
    return status;
}

static bp_status print(const session *bench)
{
    if (bench->arguments.typed.json)
        return bp_export_print_json(bench->plan, &bench->stamp);
    if (bench->own.csv) {
        bp_export_print_csv(bench->plan);
        return BP_OK;
    }
    bp_table_format style = bench->own.markdown ? BP_TABLE_MARKDOWN : BP_TABLE_TEXT;
    bp_summary_write_stamp(stdout, style, bench->plan, &bench->stamp);
    return bp_summary_write_tables(stdout, style, bench->plan, &bench->columns);
}

static int report(session *bench)
{
    if (bench->plan->variants[0].round_count == 0) {
        bp_console_error("stopped before anything was measured");
        return BP_EXIT_FAILURE;
    }
    if (bench->plan->interrupted)
        bp_console_note("stopped early: the results are those of the repeats that were finished");
    if (bench->baseline.root && strcmp(bench->baseline.processor, bench->stamp.processor) != 0)
        bp_console_warn("the baseline is from another processor: %s", bench->baseline.processor);
    size_t failures = bp_check_judge(&bench->check, bench->plan);
    int exit_status = print(bench) == BP_OK ? BP_EXIT_OK : bp_command_fail();
    if (bench->own.report[0] && bp_job_is_first() &&
        bp_curves_save_page(bench->own.report, bench->plan, &bench->stamp) != BP_OK)
        exit_status = bp_command_fail();
    if (bench->own.check && failures > 0) {
        bp_console_error("%zu of %zu variants failed the check", failures, bench->plan->count);
        exit_status = BP_EXIT_FAILURE;
    } else if (bench->own.check && bench->plan->interrupted) {
        bp_console_error("the check was not finished");
        exit_status = BP_EXIT_FAILURE;
    }
    return exit_status;
}

static int bench_command(int argc, const char **argv)
{
    session bench = {0};
    if (!bp_command_parse(&bp_bench_entry, argc, argv, &bench.arguments, &bench.own))
        return bench.arguments.exit_status;
    bp_status status = bp_job_agree(prepare(&bench));
    if (status == BP_OK)
        status = bp_source_spool_pipe(bench.arguments.scene);
    if (status == BP_OK)
        status = measure(&bench);
    int exit_status = status == BP_OK ? report(&bench) : bp_command_refuse(status);
    bp_frames_close(&bench.frames);
    bp_baseline_free(&bench.baseline);
    free(bench.plan);
    return exit_status;
}

static const bp_example examples[] = {
    {"bench --balls 100k --mode swap", "time one world"},
    {"bench --sweep balls=1k,10k,100k,1M --sweep threads=1,2 --report scaling.html", "scaling, with plots"},
    {"bench --suite", "the gases and the hard worlds, against their bounds"},
    {"bench --balls 1M --baseline old.json --check", "fail if slower than an earlier run with --json"},
    {"bench --budget 16ms", "how many balls can be stepped 60 times a second"},
    {0},
};

const bp_command bp_bench_entry = {
    .name = "bench",
    .usage = "[SCENE] [options]",
    .summary = "time steps",
    .description =
        "Builds each variant anew for every repeat, warms it up and times its steps; the variants take turns, "
        "so that a noisy machine treats them alike. Beside each time stands proof that the work was done: "
        "collisions against theory, the energy drift and the state hash.\n\n"
        "The length of a run follows from the world and never from the clock, so "
        "the hash is the same on every run. Ctrl-C, SIGTERM or SIGHUP stops it, and the repeats that were finished are "
        "reported.",
    .topics = BP_TOPIC_WORLD | BP_TOPIC_JSON,
    .options = options,
    .examples = examples,
    .run = bench_command,
};
