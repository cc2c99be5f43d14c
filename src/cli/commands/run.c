// `ballpit run`: builds a scene, takes the warm-up steps and then the measured steps, and prints a summary. This file
// has the loop. cli/outputs.h writes the files, and cli/results.h measures and prints. Under MPI, every rank (process)
// runs the same loop.
#include "app/console.h"
#include "app/source.h"
#include "app/warnings.h"
#include "base/error.h"
#include "base/platform.h"
#include "cli/command.h"
#include "cli/outputs.h"
#include "cli/results.h"

#include <inttypes.h>

typedef struct run_state {
    bp_start start; // the world, and the options merged from the scene and the command line
    bp_outputs outputs;
    bp_results results;
    uint64_t steps_done; // including those of the warm-up
} run_state;

// Takes the measured steps, or the warm-up's steps if `measured` is false. A signal or a failed output file ends them
// early, and the result is then still BP_OK.
static bp_status take_steps(run_state *run, bool measured)
{
    const bp_options *options = &run->start.options;
    bp_world *world = run->start.world;
    for (uint64_t left = measured ? options->steps : options->warmup; left > 0 && !run->outputs.failed; left--) {
        run->results.interrupted = bp_command_is_interrupted();
        if (run->results.interrupted)
            break;
        size_t balls = bp_world_count(world);
        double start_time = bp_platform_seconds();
        bp_status status = bp_world_step(world, 1);
        if (status != BP_OK)
            return bp_error_set(status, "step %" PRIu64 ": %s", run->steps_done + 1, bp_error_message());
        run->steps_done++;
        if (measured) {
            bp_results_add_step(&run->results, world, balls, bp_platform_seconds() - start_time);
            bp_outputs_update_journals(&run->outputs);
        }
        if (options->checkpoint_every && run->steps_done % options->checkpoint_every == 0)
            bp_outputs_save_checkpoint(&run->outputs);
        bp_console_progress(measured ? "running" : "warming up",
                            (double)run->steps_done / (double)(options->warmup + options->steps));
    }
    return BP_OK;
}

static bp_status take_measured_steps(run_state *run)
{
    bp_outputs_update_journals(&run->outputs); // the log's first row decides its columns
    if (run->outputs.log.type_count > BP_LOG_MAX_TYPES)
        bp_console_warn("only the lowest %d types of ball get columns in the log", BP_LOG_MAX_TYPES);
    if (run->outputs.log.wall_count > BP_LOG_MAX_WALLS)
        bp_console_warn("only the first %d walls get columns in the log; --json lists them all", BP_LOG_MAX_WALLS);
    bp_status status = bp_results_start(&run->results, run->start.world);
    if (status == BP_OK)
        status = take_steps(run, true);
    bp_results_stop(&run->results, run->start.world);
    return status;
}

// Takes all steps, finishes the files and prints the results. Returns the exit status.
static int simulate(run_state *run)
{
    const bp_options *options = &run->start.options;
    bp_world *world = run->start.world;
    bp_warnings_before(&run->start);
    bp_console_progress("running", 0);
    bp_status status = take_steps(run, false);
    if (status == BP_OK)
        status = take_measured_steps(run);
    bp_console_progress("running", 1);
    if (status != BP_OK)
        bp_command_fail();
    else if (run->results.interrupted || run->outputs.failed)
        bp_console_note("stopped after %" PRIu64 " of %" PRIu64 " steps", run->steps_done,
                        options->warmup + options->steps);
    bp_outputs_finish(&run->outputs, status);
    if (status != BP_OK)
        return BP_EXIT_FAILURE;
    bp_warnings_after(world);
    bp_warnings_of_energy(world, run->results.start.energy);
    if ((options->json || !run->outputs.uses_stdout) && bp_results_print(&run->results, world, options->json) != BP_OK)
        return bp_command_fail();
    return run->outputs.failed ? BP_EXIT_FAILURE : BP_EXIT_OK;
}

static int run_main(int argc, const char **argv)
{
    bp_arguments arguments;
    if (!bp_command_parse(&bp_run_command, argc, argv, &arguments, NULL))
        return arguments.exit_status;
    run_state run = {.results = {.scene = arguments.scene}};
    bp_status status = bp_source_start(arguments.scene, &arguments.overrides, &run.start);
    if (status == BP_OK) {
        bp_command_catch_signals();
        status = bp_outputs_open(&run.outputs, &run.start.options, arguments.scene, run.start.world);
    }
    int exit_status = status == BP_OK ? simulate(&run) : bp_command_fail_to_start(status);
    bp_results_free(&run.results);
    bp_world_destroy(run.start.world);
    return exit_status;
}

static const bp_example examples[] = {
    {"run --balls 1M --steps 200", "simulate a gas of a million balls"},
    {"run pile --steps 3000 -o settled.csv", "let a pile settle, and save its final state"},
    {"run --packing 0.5 --boundary periodic --warmup 500 --json", "measure the pressure of a denser gas"},
    {"run --restitution 0.9 --log cooling.csv --every 10", "log the energy of an inelastic gas as it cools"},
    {"run --balls 10M --steps 1e5 --log energy.csv --checkpoint run.ballpit --checkpoint-every 1000",
     "save checkpoints, so that a crash loses at most 1000 steps"},
    {"run run.ballpit --steps 1000", "resume from that checkpoint, with the same results as an unbroken run"},
    {"run run.ballpit --steps 1000 --log energy.csv --append", "resume, and also continue the first run's log"},
    {0},
};

const bp_command bp_run_command = {
    .name = "run",
    .usage = "[SCENE] [options]",
    .summary = "simulate without a window, and print a summary",
    .description = "Simulates a scene without a window, and prints a summary. The summary's totals leave out the steps "
                   "of --warmup.\n\n"
                   "Ctrl-C, SIGTERM or SIGHUP stops the run at the end of a step; the summary and every file are still "
                   "written. A new file replaces an old one only once the new one is complete.",
    .topics = BP_TOPIC_WORLD | BP_TOPIC_STEPS | BP_TOPIC_FILES | BP_TOPIC_JSON,
    .examples = examples,
    .run = run_main,
};
