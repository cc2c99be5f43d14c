// `ballpit bench`: times steps. This file parses the options, prints the results and chooses the exit status, and the
// harness in bench/ does the measuring. A variant is one scene with one set of options, and the plan lists all variants
// that --sweep and --suite ask for. `machine` describes the hardware and the build. A baseline is an earlier run's
// JSON. The suite is a fixed list of scenes, with bounds on what they may cost. A figure is a named quantity in the
// results.
#include "app/console.h"
#include "app/overwrite.h"
#include "app/source.h"
#include "app/warnings.h"
#include "base/atomic_file.h"
#include "base/error.h"
#include "bench/check.h"
#include "bench/harness.h"
#include "bench/html_report.h"
#include "bench/summary.h"
#include "cli/command.h"
#include "job/job.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Before --check fails a variant for being slow, the variant is timed again, up to this many times, because the machine
// may only have been busy for a while.
enum { MAX_RETRIES = 2 };

typedef struct bench_options {
    bp_text_list sweeps;
    bool suite, no_scaling, csv, markdown, check, render;
    uint64_t repeats;
    double budget;    // the time allowed for one step, in seconds; 0 without --budget
    double tolerance; // in percent
    bp_frames_settings drawing;
    char steps[BP_TEXT_SIZE], warmup[BP_TEXT_SIZE];
    char columns[BP_TEXT_SIZE], report[BP_TEXT_SIZE], baseline[BP_TEXT_SIZE];
} bench_options;

// Gives a row its type and its member of bench_options. Values after it in a row are the default, minimum and maximum.
#define MEMBER(kind, name) .type = BP_TYPE_##kind, .offset = offsetof(bench_options, name)

static const char *const draw_words[] = {"auto", "instanced", NULL};

static const bp_option options[] = {
    {"sweep", "OPTION=A,B,...",
     "time each value of an option, or of 'scene'; with several sweeps, time every combination", MEMBER(LIST, sweeps)},
    {"suite", NULL, "time a fixed suite of scenes, and compare the cost of each with that of the plain gas",
     MEMBER(FLAG, suite)},
    {"budget", "TIME", "find the largest number of balls whose mean step takes at most this time, such as 16ms",
     MEMBER(DURATION, budget), .minimum = 1e-6, .maximum = 60},
    // The common --steps and --warmup are declared again, so that the help shows bench's own defaults. prepare() copies
    // their values to the common options.
    {"steps", "N", "steps to time (default: enough for balls times substeps to reach about 20 million)",
     MEMBER(TEXT, steps)},
    {"warmup", "N",
     "untimed steps to take first (default: the scene's, or 50 substeps, or enough to melt a gas's starting lattice)",
     MEMBER(TEXT, warmup)},
    {"repeats", "N", "how many times to run each variant", MEMBER(COUNT, repeats), "5", 1, BP_MEDIAN_MAX_VALUES},
    {"no-scaling", NULL, "skip the one-thread runs from which speed-up and efficiency are computed",
     MEMBER(FLAG, no_scaling)},
    {"render", NULL, "also time drawing, and compare it with drawing one plain quad for each ball",
     MEMBER(FLAG, render)},
    {"size", "WxH", "with --render, the picture's size in pixels", MEMBER(SIZE, drawing.size), "1280x720", 1, 16384},
    {"draw", NULL, "with --render, instanced draws even the smallest balls as discs", MEMBER(CHOICE, drawing.instanced),
     "auto", .choices = draw_words},
    {"colour", NULL, "with --render, the quantity that colour shows", MEMBER(CHOICE, drawing.colour), "auto",
     .choices = bp_frames_colours},
    {"zoom", "F", "with --render, magnify this many times", MEMBER(REAL, drawing.zoom), "1", 0.25, 1e7},
    {"csv", NULL, "print every figure as CSV", MEMBER(FLAG, csv)},
    {"markdown", NULL, "print the tables as Markdown", MEMBER(FLAG, markdown)},
    {"columns", "KEY,...", "print one table of these figures, named as in the JSON", MEMBER(TEXT, columns)},
    {"report", "FILE.html", "also write a page with plots", MEMBER(TEXT, report)},
    {"baseline", "OLD.json", "say what has changed since an earlier run with --json", MEMBER(TEXT, baseline)},
    {"tolerance", "PERCENT", "changes from the baseline that are smaller than this never count",
     MEMBER(REAL, tolerance), "5", 0, 1000},
    {"check", NULL,
     "exit with status 1 if a variant is slower than in the baseline, does different work or is missing from it, or "
     "breaks a bound of the suite",
     MEMBER(FLAG, check)},
    {0},
};

typedef struct bench_state {
    bp_arguments arguments;
    bench_options settings;
    bp_summary_columns columns;
    bp_plan *plan;
    bp_baseline baseline;
    bp_check check;
    bp_frames frames;
    bp_machine machine;
} bench_state;

static bp_status check_conflicts(const bench_options *settings, bool json)
{
    const char *conflict = NULL;
    if (json + settings->csv + settings->markdown > 1)
        conflict = "choose one of --json, --csv and --markdown";
    else if (settings->columns[0] && (json || settings->csv))
        conflict = "--columns is for tables; --json and --csv always hold every figure";
    else if (settings->budget > 0 && (settings->baseline[0] || settings->render))
        conflict = "--budget cannot go with --baseline or --render";
    else if (settings->render && bp_job_size() > 1)
        conflict = "--render needs the whole world in one process";
    else if (settings->check && !settings->baseline[0] && !settings->suite)
        conflict = "--check needs --baseline or --suite to check against";
    else if (settings->drawing.size[0] != floor(settings->drawing.size[0]) ||
             settings->drawing.size[1] != floor(settings->drawing.size[1]))
        conflict = "--size takes whole numbers of pixels";
    return conflict ? bp_error_set(BP_ERROR_ARGUMENT, "%s", conflict) : BP_OK;
}

// Checks that --report can be written, and that it would replace neither the baseline nor a scene.
static bp_status check_report(const bench_state *bench)
{
    bp_output report = {"--report", bench->settings.report, BP_OUTPUT_OTHER};
    bp_status status = bp_overwrite_check_input(bench->settings.baseline, &report);
    for (size_t index = 0; index < bench->plan->count && status == BP_OK; index++)
        status = bp_overwrite_check(bench->plan->variants[index].scene, &bench->arguments.overrides, &report, 1);
    return status == BP_OK ? bp_atomic_file_check(bench->settings.report, 0) : status;
}

// Checks the options, makes the plan and loads the baseline, so that mistakes are found before any time is spent.
static bp_status prepare(bench_state *bench)
{
    const bench_options *settings = &bench->settings;
    bp_arguments *arguments = &bench->arguments;
    bench->machine = bp_machine_identify();
    bench->check = (bp_check){&bench->baseline, settings->tolerance / 100, bp_console_warn, bp_console_note};
    bp_status status = check_conflicts(settings, arguments->overrides.json);
    if (status == BP_OK && settings->steps[0])
        status = bp_options_set(&arguments->overrides, "steps", settings->steps);
    if (status == BP_OK && settings->warmup[0])
        status = bp_options_set(&arguments->overrides, "warmup", settings->warmup);
    if (status == BP_OK)
        status = bp_summary_parse_columns(&bench->columns, settings->columns);
    if (status == BP_OK)
        status = bp_plan_create(&bench->plan, arguments->scene_given ? arguments->scene : NULL, &arguments->overrides,
                                &settings->sweeps, settings->suite);
    if (status == BP_OK && settings->baseline[0])
        status = bp_check_load_baseline(&bench->baseline, settings->baseline, &bench->machine);
    if (status == BP_OK && settings->report[0])
        status = check_report(bench);
    if (status == BP_OK && settings->render)
        status = bp_frames_open(&bench->frames, &settings->drawing);
    bench->machine.renderer = settings->render ? bench->frames.device : NULL;
    return status;
}

static bp_status measure(bench_state *bench)
{
    const bench_options *settings = &bench->settings;
    bp_harness harness = {
        .starter = bp_source_start,
        .repeats = settings->repeats,
        .scaling = !settings->no_scaling && bp_job_size() == 1,
        .frames = settings->render ? &bench->frames : NULL,
        .stop = bp_command_is_interrupted,
        .progress = bp_console_progress,
        // The suite's scenes are extreme on purpose, so they get no warnings.
        .before = settings->suite ? NULL : bp_warnings_before,
        .after = settings->suite ? NULL : bp_warnings_after,
    };
    bp_plan *plan = bench->plan;
    bool memory_bound = false;
    bp_command_catch_signals();
    bp_status status = settings->budget > 0 ? bp_harness_search_budget(&harness, plan, settings->budget, &memory_bound)
                                            : bp_harness_measure(&harness, plan->variants, plan->count);
    for (int retry = 0;
         retry < MAX_RETRIES && settings->check && status == BP_OK && bp_check_choose_retries(&bench->check, plan);
         retry++)
        status = bp_harness_measure(&harness, plan->variants, plan->count);
    if (memory_bound)
        bp_console_warn("the number of balls is limited by memory, and not by --budget");
    plan->repeats = settings->repeats;
    plan->interrupted = bp_command_is_interrupted();
    return status;
}

static bp_status print(const bench_state *bench)
{
    if (bench->arguments.overrides.json)
        return bp_summary_print_json(bench->plan, &bench->machine);
    if (bench->settings.csv) {
        bp_summary_print_csv(bench->plan);
        return BP_OK;
    }
    bp_table_format style = bench->settings.markdown ? BP_TABLE_MARKDOWN : BP_TABLE_TEXT;
    bp_summary_write_heading(stdout, style, bench->plan, &bench->machine);
    return bp_summary_write_tables(stdout, style, bench->plan, &bench->columns);
}

// Compares the results with the baseline and the bounds, prints them, and writes --report. Returns the exit status.
static int report(bench_state *bench)
{
    if (bench->plan->variants[0].repeat_count == 0) {
        bp_console_error("stopped before anything was measured");
        return BP_EXIT_FAILURE;
    }
    if (bench->plan->interrupted)
        bp_console_note("stopped early: the results are those of the repeats that were finished");
    if (bench->baseline.root && strcmp(bench->baseline.processor, bench->machine.processor) != 0)
        bp_console_warn("the baseline is from another processor: %s", bench->baseline.processor);
    size_t failures = bp_check_report(&bench->check, bench->plan);
    int exit_status = print(bench) == BP_OK ? BP_EXIT_OK : bp_command_fail();
    if (bench->settings.report[0] && bp_html_report_save(bench->settings.report, bench->plan, &bench->machine) != BP_OK)
        exit_status = bp_command_fail();
    if (bench->settings.check && failures > 0) {
        bp_console_error("%zu of %zu variants failed the check", failures, bench->plan->count);
        exit_status = BP_EXIT_FAILURE;
    } else if (bench->settings.check && bench->plan->interrupted) {
        bp_console_error("the check was not finished");
        exit_status = BP_EXIT_FAILURE;
    }
    return exit_status;
}

static int bench_main(int argc, const char **argv)
{
    bench_state bench = {0};
    if (!bp_command_parse(&bp_bench_command, argc, argv, &bench.arguments, &bench.settings))
        return bench.arguments.exit_status;
    if (!bp_job_is_first()) // only the first rank writes the report
        bench.settings.report[0] = '\0';
    bp_status status = bp_job_agree(prepare(&bench));
    if (status == BP_OK)
        status = bp_source_spool_pipe(bench.arguments.scene);
    if (status == BP_OK)
        status = measure(&bench);
    int exit_status = status == BP_OK ? report(&bench) : bp_command_fail_to_start(status);
    bp_frames_close(&bench.frames);
    bp_check_free_baseline(&bench.baseline);
    free(bench.plan);
    return exit_status;
}

static const bp_example examples[] = {
    {"bench --balls 100k --mode swap", "time the swap rule on a gas of 100,000 balls"},
    {"bench --sweep balls=1k,10k,100k,1M --sweep threads=1,2 --report scaling.html",
     "measure the scaling with balls and threads, and plot it"},
    {"bench --suite", "time the gases and the hard worlds, and compare each cost with its bound"},
    {"bench --balls 1M --baseline old.json --check", "fail if slower than an earlier run with --json"},
    {"bench --budget 16ms", "find how many balls can be stepped 60 times a second"},
    {0},
};

const bp_command bp_bench_command = {
    .name = "bench",
    .usage = "[SCENE] [options]",
    .summary = "measure the time that steps take",
    .description =
        "Times the steps of a scene. A variant is one scene with one set of options; --sweep and --suite make several. "
        "Each repeat builds a variant's world again, warms it up and times its steps. The variants take turns, so that "
        "a busy machine slows "
        "them all alike. Each time is printed with checks that the work was done: the collision rate against theory, "
        "the energy drift and the state hash.\n\n"
        "The number of steps never depends on the clock, so the hash is the same on every run. Ctrl-C, SIGTERM or "
        "SIGHUP stops the benchmark, "
        "and the repeats that were finished are reported.",
    .topics = BP_TOPIC_WORLD | BP_TOPIC_JSON,
    .options = options,
    .examples = examples,
    .run = bench_main,
};
