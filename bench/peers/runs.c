// Validates an engine's run against ballpit's, finds the effort (level of accuracy) that each engine needs in order to
// pass, and schedules the repeats. See runs.h.
#include "bench/peers/runs.h"

#include "base/error.h"
#include "base/platform.h"
#include "bench/machine.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

// ---- Validation -----------------------------------------------------------------------------------------------------
// `theirs` holds an engine's measurements, and `ours` ballpit's. Each comparison is written so that NaN fails it.

// The tolerances of a gas. Its collision rate may also differ by two standard deviations of the count behind it.
#define RATE_TOLERANCE 0.05
#define DRIFT_PER_COLLISION 5e-4 // the relative drift allowed per collision of a ball: 0.3% in 100 steps of "gas"
#define MIN_COLLISIONS 2.0       // assumed per ball in any run, since a soft potential's energy always fluctuates
#define LOSS_TOLERANCE 0.1       // an inelastic gas may also be off by this fraction of its expected loss

// The tolerances of a pile. The bound on overlap or speed is raised to twice ballpit's own value if that is larger.
#define HEIGHT_TOLERANCE 0.03
#define MAX_OVERLAP 0.1 // in radii; this is one pixel on a ball that is twenty pixels across
#define MAX_SPEED 0.05  // in units of sqrt(g r); this is the speed after a fall through an 800th of a radius

// This function and the next return the name of the first check that fails, or NULL.
static const char *validate_pile(const double *theirs, const double *ours)
{
    if (!(theirs[BP_MEASURED_OVERLAP] <= fmax(MAX_OVERLAP, 2 * ours[BP_MEASURED_OVERLAP])))
        return "overlap";
    if (!(fabs(theirs[BP_MEASURED_HEIGHT] / ours[BP_MEASURED_HEIGHT] - 1) <= HEIGHT_TOLERANCE))
        return "height";
    return theirs[BP_MEASURED_SPEED] <= fmax(MAX_SPEED, 2 * ours[BP_MEASURED_SPEED]) ? NULL : "stillness";
}

// An inelastic gas must lose as much energy as it does in ballpit. choose_steps gives both the same number of steps.
static const char *validate_gas(const bp_case *input, const double *theirs, const double *ours, int steps)
{
    double window_collisions = (double)input->balls * input->collisions * input->header.collision_window / 2;
    if (window_collisions > 0 &&
        !(fabs(theirs[BP_MEASURED_RATE] / ours[BP_MEASURED_RATE] - 1) <= RATE_TOLERANCE + 2 / sqrt(window_collisions)))
        return "collisions";
    double expected = bp_cases_is_lossy(input) ? ours[BP_MEASURED_DRIFT] : 0;
    double per_ball = fmax(input->collisions * fmin(steps, input->header.energy_window), MIN_COLLISIONS);
    double tolerance = DRIFT_PER_COLLISION * per_ball + LOSS_TOLERANCE * fabs(expected);
    return fabs(theirs[BP_MEASURED_DRIFT] - expected) <= tolerance ? NULL : "energy";
}

// Returns the name of the first check that an engine's last run fails, or NULL. Refusing the world is not a failure.
static const char *validate(const bp_case_result *result, const bp_target_result *row)
{
    const double *theirs = row->output.values, *ours = result->rows[0].output.values;
    if (isnan(theirs[BP_MEASURED_NS]))
        return NULL;
    if (theirs[BP_MEASURED_LOST] > 0)
        return "lost balls";
    return bp_cases_is_pile(&result->input) ? validate_pile(theirs, ours)
                                            : validate_gas(&result->input, theirs, ours, row->steps);
}

// ---- One target -----------------------------------------------------------------------------------------------------

enum { MAX_STEPS = 4800, MAX_EFFORT = 11, MIN_FRAMES = 10, MAX_FRAMES = 60 };

#define TIMED_NS 3e8           // the length of a run, for a target whose steps are chosen by a trial run
#define TIMED_BALL_FRAMES 2e6  // the length of a broadphase's run
#define MAX_TRIAL_SECONDS 60.0 // an engine that fails validation after a longer run is not tried with more effort

static bp_status run_once(const bp_target *target, const char *path, bp_target_result *row)
{
    double began = bp_platform_seconds();
    bp_status status = bp_targets_run(target, path, row->steps, row->effort, &row->output);
    row->seconds = bp_platform_seconds() - began;
    return status;
}

// Chooses how many steps to time. A world that loses energy changes as it runs, so in such a world all engines take the
// same number.
static bp_status choose_steps(const bp_target *target, const bp_case *input, const char *path, bp_target_result *row)
{
    int window = input->header.collision_window;
    row->steps = window;
    if (bp_cases_is_lossy(input)) {
        row->steps *= bp_cases_is_pile(input) ? 1 : 4;
        return BP_OK;
    }
    double balls = (double)input->balls, steps = target->ball_steps / balls / input->substeps;
    if (steps == 0) {
        bp_status status = run_once(target, path, row);
        if (status != BP_OK)
            return status;
        steps = TIMED_NS / row->output.values[BP_MEASURED_NS] / balls;
    }
    row->steps = target->period * (int)ceil(fmin(fmax(steps, window), MAX_STEPS) / target->period);
    return BP_OK;
}

// Runs and validates an engine. A peer may crash when its effort is too low, so that counts as failing validation.
static bp_status run_engine(const bp_case_result *result, const bp_target *target, const char *path,
                            bp_target_result *row)
{
    bp_status status = run_once(target, path, row);
    if (status != BP_OK && target->key && !bp_targets_is_ballpit(target)) { // a user's file has no key
        row->output = (bp_driver_output){.values = {NAN}};                  // a NaN time means "not timed"
        snprintf(row->output.note, sizeof row->output.note, "%s", bp_error_message());
        row->failure = "it failed";
        return BP_OK;
    }
    row->failure = validate(result, row);
    return status;
}

// Runs an engine with more and more effort until it passes validation. An engine that prints no note has no settings to
// change, and runs only once.
static bp_status find_effort(const bp_case_result *result, const bp_target *target, const char *path,
                             bp_target_result *row)
{
    bp_status status = choose_steps(target, &result->input, path, row);
    while (status == BP_OK) {
        status = run_engine(result, target, path, row);
        if (!row->failure || !*row->output.note || row->effort == MAX_EFFORT || row->seconds > MAX_TRIAL_SECONDS)
            break;
        fprintf(stderr, "  %s needs more effort: %s (%s)\n", target->title, row->failure, row->output.note);
        row->effort++;
    }
    return status;
}

// A broadphase's driver does its own validation, and prints a note only if that fails.
static bp_status run_broadphase(const bp_case *input, const bp_target *target, const char *path, bp_target_result *row)
{
    row->steps = (int)fmin(fmax(TIMED_BALL_FRAMES / (double)input->balls, MIN_FRAMES), MAX_FRAMES);
    bp_status status = run_once(target, path, row);
    row->failure = *row->output.note ? "pairs" : NULL;
    return status;
}

// ---- Rounds ---------------------------------------------------------------------------------------------------------

// A peer is not repeated if its run lasted SLOW_RUN_SECONDS, and it was over SLOW_RATIO times as slow as another peer
// on the same number of cores. Such a peer cannot turn out to be the best.
#define SLOW_RUN_SECONDS 10.0
#define SLOW_RATIO 1.5

static bool is_worth_repeating(const bp_case_result *result, const bp_targets *targets, size_t index)
{
    const bp_target *target = &targets->items[index];
    const bp_target_result *row = &result->rows[index];
    if (row->failure || isnan(row->ns[0]))
        return false;
    if (row->seconds < SLOW_RUN_SECONDS || !target->key || bp_targets_is_ballpit(target))
        return true;
    for (size_t other = 0; other < targets->count; other++) {
        const bp_target_result *rival = &result->rows[other];
        if (!bp_targets_is_ballpit(&targets->items[other]) && targets->items[other].cores == target->cores &&
            rival->repeats > 0 && !rival->failure && SLOW_RATIO * rival->ns[0] < row->ns[0])
            return false;
    }
    return true;
}

static bp_status add_repeat(bp_case_result *result, const bp_targets *targets, size_t index, const char *path)
{
    const bp_target *target = &targets->items[index];
    bp_target_result *row = &result->rows[index];
    if ((target->max_balls > 0 && (double)result->input.balls > target->max_balls) ||
        (row->repeats > 0 && !is_worth_repeating(result, targets, index)))
        return BP_OK;
    // An engine needs the same effort on any number of cores. The first round goes backwards, so if the next target is
    // the same program, start from the effort that it has just found.
    if (row->repeats == 0 && index + 1 < targets->count && strcmp(target->program, target[1].program) == 0)
        row->effort = row[1].effort;
    bp_status status = targets->broadphases ? run_broadphase(&result->input, target, path, row)
                       : row->repeats == 0  ? find_effort(result, target, path, row)
                                            : run_engine(result, target, path, row);
    row->ns[row->repeats++] = row->output.values[BP_MEASURED_NS];
    return status;
}

// ballpit runs first in every round, since the others are validated against it. The rest of the first round goes
// backwards, so that a mistake in a user's file, which is the last target, shows early.
bp_status bp_runs_measure(bp_case_result *result, const bp_targets *targets, size_t repeats)
{
    char path[BP_PATH_SIZE];
    snprintf(path, sizeof path, "%s/world-%ld.tmp", BP_PEERS_FOLDER, (long)getpid());
    bp_case *input = &result->input;
    bp_status status = bp_cases_save(input, targets->broadphases, path);
    for (size_t round = 0; round < repeats && status == BP_OK; round++) {
        fprintf(stderr, "%s, %zu balls: round %zu of %zu\n", input->name, (size_t)input->balls, round + 1, repeats);
        if (bp_machine_free_fraction(bp_platform_processors(), 0.05) < BP_MIN_FREE_FRACTION)
            result->busy_rounds++;
        for (size_t turn = 0; turn < targets->count && status == BP_OK; turn++)
            status = add_repeat(result, targets, round % 2 || turn == 0 ? turn : targets->count - turn, path);
    }
    remove(path);
    return status == BP_OK ? BP_OK : bp_error_set(status, "%s: %s", input->name, bp_error_message());
}
