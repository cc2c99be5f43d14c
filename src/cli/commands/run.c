// ballpit run: simulates without a window, writes the files that were asked for, and prints a summary.
#include "app/console.h"
#include "app/source.h"
#include "app/warnings.h"
#include "base/error.h"
#include "base/platform.h"
#include "cli/command.h"
#include "cli/outputs.h"
#include "cli/results.h"
#include "cli/signals.h"

#include <inttypes.h>

typedef struct session {
    bp_start start;
    bp_outputs outputs;
    bp_results results;
    uint64_t done; // steps, those of the warm-up included
} session;

static bp_status take_steps(session *run, uint64_t steps, bool measured)
{
    const bp_options *options = &run->start.options;
    for (uint64_t step = 1; step <= steps && !run->outputs.failed; step++) {
        run->results.interrupted = bp_signals_caught_anywhere();
        if (run->results.interrupted)
            break;
        size_t balls = bp_world_count(run->start.world);
        double before = bp_platform_seconds();
        bp_status status = bp_world_step(run->start.world, 1);
        if (status != BP_OK)
            return bp_error_set(status, "step %" PRIu64 ": %s", run->done + 1, bp_error_message());
        run->done++;
        if (measured) {
            run->results.seconds += bp_platform_seconds() - before;
            run->results.ball_steps += (double)balls;
            bp_sample_update_blocks(&run->results.blocks, run->start.world);
            bp_outputs_record(&run->outputs);
        }
        if (options->checkpoint_every && run->done % options->checkpoint_every == 0)
            bp_outputs_checkpoint(&run->outputs);
        bp_console_progress(measured ? "running" : "warming up",
                            (double)run->done / (double)(options->warmup + options->steps));
    }
    return BP_OK;
}

static int simulate(session *run)
{
    const bp_options *options = &run->start.options;
    bp_world *world = run->start.world;
    bp_warnings_before(&run->start);
    bp_console_progress("running", 0);
    bp_status status = take_steps(run, options->warmup, false);
    if (status == BP_OK)
        status = bp_results_start(&run->results, world);
    if (status == BP_OK) {
        bp_outputs_record(&run->outputs);
        if (run->outputs.recorder.log.type_count > BP_LOG_MAX_TYPES)
            bp_console_warn("of the balls' types, only the lowest %d get columns in the log", BP_LOG_MAX_TYPES);
        if (run->outputs.recorder.log.wall_count > BP_LOG_MAX_WALLS)
            bp_console_warn("only the first %d walls get columns in the log; --json lists them all", BP_LOG_MAX_WALLS);
        bp_traffic before = bp_job_traffic();
        uint64_t warmed = run->done;
        status = take_steps(run, options->steps, true);
        run->results.traffic = bp_job_traffic_per_step(before, run->done - warmed);
    }
    bp_console_progress("running", 1);
    if (status != BP_OK)
        bp_command_fail();
    else if (run->results.interrupted || run->outputs.failed)
        bp_console_note("stopped after %" PRIu64 " of %" PRIu64 " steps", run->done, options->warmup + options->steps);
    bp_outputs_finish(&run->outputs, status);
    if (status != BP_OK)
        return BP_EXIT_FAILURE;
    bp_warnings_after(world);
    bp_warnings_of_energy(world, run->results.start.energy);
    if ((options->json || !run->outputs.takes_stdout) && bp_results_print(&run->results, world, options->json) != BP_OK)
        return bp_command_fail();
    return run->outputs.failed ? BP_EXIT_FAILURE : BP_EXIT_OK;
}

static int run_command(int argc, const char **argv)
{
    bp_arguments arguments;
    if (!bp_command_parse(&bp_run_entry, argc, argv, &arguments, NULL))
        return arguments.exit_status;
    session run = {.results = {.scene = arguments.scene}};
    bp_status status = bp_source_start(arguments.scene, &arguments.typed, &run.start);
    if (status == BP_OK) {
        bp_signals_catch();
        status = bp_outputs_open(&run.outputs, &run.start.options, arguments.scene, run.start.world);
    }
    int exit_status = status == BP_OK ? simulate(&run) : bp_command_refuse(status);
    bp_results_free(&run.results);
    bp_world_destroy(run.start.world);
    return exit_status;
}

static const bp_example examples[] = {
    {"run --balls 1M --steps 200", "a million balls of the gas"},
    {"run pile --steps 3000 -o settled.csv", "let a pile settle, and save where every ball ends"},
    {"run --packing 0.5 --boundary periodic --warmup 500 --json", "measure the pressure of a denser gas"},
    {"run --restitution 0.9 --log cooling.csv --every 10", "follow a gas as it cools"},
    {"run --balls 10M --steps 1e5 --checkpoint run.ballpit --checkpoint-every 1000", "a run that survives a crash"},
    {"run run.ballpit --steps 1000", "go on from there, bit for bit"},
    {"run run.ballpit --steps 1000 --log energy.csv --append", "and go on with the log that it was writing"},
    {0},
};

const bp_command bp_run_entry = {
    .name = "run",
    .usage = "[SCENE] [options]",
    .summary = "simulate without a window, and print a summary",
    .description =
        "Simulates a scene without a window, and prints a summary. Steps of the warm-up count in none of its "
        "totals.\n\n"
        "Ctrl-C, SIGTERM or SIGHUP stops the run at the end of a step; the summary and every file are still "
        "written. A file replaces an older one only once it is whole.",
    .topics = BP_TOPIC_WORLD | BP_TOPIC_STEPS | BP_TOPIC_FILES | BP_TOPIC_JSON,
    .examples = examples,
    .run = run_command,
};
