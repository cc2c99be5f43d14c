#include "bench/peers/runs.h"

#include "base/error.h"
#include "base/platform.h"
#include "bench/calibration.h"
#include "bench/peers/process.h"
#include "bench/peers/proof.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_STEPS = 4800, MOST_EFFORT = 11, MOST_FRAMES = 60, FEWEST_FRAMES = 10 };

#define TIMED_NS 3e8
#define BALL_FRAMES 2e6
#define LONGEST_TRIAL 60.0  // seconds; an engine that has taken longer in vain is not asked for more effort
#define LONGEST_REPEAT 10.0 // seconds; a longer run is not repeated if another peer is half as fast again

// The ranks all run on this machine, which may be a container with no network, whose only user is root. What the user
// has set is left alone.
static void confine_open_mpi(void)
{
    static const char *const variables[][2] = {
        {"OMPI_MCA_pml", "ob1"},
        {"OMPI_MCA_btl", "self,vader"},
        {"OMPI_MCA_plm", "isolated"},
        {"OMPI_MCA_rmaps_base_oversubscribe", "1"},
        {"OMPI_MCA_oob_tcp_if_include", "lo"},
        {"PMIX_MCA_ptl_tcp_if_include", "lo"},
        {"OMPI_ALLOW_RUN_AS_ROOT", "1"},
        {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
    };
    for (size_t index = 0; index < sizeof variables / sizeof *variables; index++)
        setenv(variables[index][0], variables[index][1], 0);
}

static bp_status parse_readings(char *line, bp_readings *readings)
{
    for (int reading = 0; reading < BP_READING_COUNT; reading++) {
        const char *number = line;
        readings->values[reading] = strtod(number, &line);
        if (line == number)
            return bp_error_set(BP_ERROR_IO, "ended before it had been timed");
    }
    line += strspn(line, " ");
    snprintf(readings->note, sizeof readings->note, "%.*s", (int)strcspn(line, "\n"), line);
    return BP_OK;
}

static bp_status run_once(const bp_entrant *entrant, const char *path, bp_row *row)
{
    char steps[32], cores[32], effort[32], line[2 * BP_NOTE_SIZE];
    snprintf(steps, sizeof steps, "%d", row->steps);
    snprintf(cores, sizeof cores, "%d", entrant->cores > 0 ? entrant->cores : 1);
    snprintf(effort, sizeof effort, "%d", row->effort);
    setenv("OMP_NUM_THREADS", entrant->ranks ? "1" : cores, 1);
    if (entrant->ranks)
        confine_open_mpi();
    const char *arguments[] = {BP_PEERS_MPIEXEC, "-n",   cores, entrant->program, path, steps, cores,
                               entrant->device,  effort, NULL};
    double began = bp_platform_seconds();
    bp_status status = bp_process_run(entrant->ranks ? arguments : arguments + 3, BP_READINGS_MARK, line, sizeof line);
    row->seconds = bp_platform_seconds() - began;
    if (status == BP_OK)
        status = parse_readings(line, &row->readings);
    if (entrant->cores == 0) // the host's memory says nothing of the device's
        row->readings.values[BP_READING_BYTES] = NAN;
    return status == BP_OK ? BP_OK : bp_error_set(status, "%s %s", entrant->title, bp_error_message());
}

// ---- Engines --------------------------------------------------------------------------------------------------------

// A world that loses energy changes as it goes, so all engines take the same steps of it.
static bp_status choose_steps(const bp_entrant *entrant, const bp_saved_world *world, const char *path, bp_row *row)
{
    int window = world->header.window;
    row->steps = window;
    if (bp_worlds_is_lossy(world)) {
        row->steps *= bp_worlds_is_pile(world) ? 1 : 4;
        return BP_OK;
    }
    double balls = (double)world->balls, steps = entrant->ball_steps / balls / world->substeps;
    if (steps == 0) {
        bp_status status = run_once(entrant, path, row);
        if (status != BP_OK)
            return status;
        steps = TIMED_NS / row->readings.values[BP_READING_NS] / balls;
    }
    row->steps = entrant->cycle * (int)ceil(fmin(fmax(steps, window), MOST_STEPS) / entrant->cycle);
    return BP_OK;
}

// Too little effort can make another project's engine blow up.
static bp_status run_and_judge(bp_world_results *results, const bp_entrant *entrant, const char *path, bp_row *row)
{
    bp_status status = run_once(entrant, path, row);
    if (status != BP_OK && entrant->engine && !bp_roster_is_ours(entrant)) {
        row->readings = (bp_readings){.values = {NAN}};
        snprintf(row->readings.note, sizeof row->readings.note, "%s", bp_error_message());
        row->fault = "it failed";
        return BP_OK;
    }
    bool refused = isnan(row->readings.values[BP_READING_NS]);
    row->fault =
        refused ? NULL : bp_proof_fault(&results->world, &row->readings, &results->rows[0].readings, row->steps);
    return status;
}

// An engine without a note has no settings to change.
static bp_status find_effort(bp_world_results *results, const bp_entrant *entrant, const char *path, bp_row *row)
{
    bp_status status = choose_steps(entrant, &results->world, path, row);
    while (status == BP_OK) {
        status = run_and_judge(results, entrant, path, row);
        if (!row->fault || !*row->readings.note || row->effort == MOST_EFFORT || row->seconds > LONGEST_TRIAL)
            break;
        fprintf(stderr, "  %s needs more effort: %s (%s)\n", entrant->title, row->fault, row->readings.note);
        row->effort++;
    }
    return status;
}

// ---- Rounds ---------------------------------------------------------------------------------------------------------

static bp_status run_broadphase(const bp_saved_world *world, const bp_entrant *entrant, const char *path, bp_row *row)
{
    row->steps = (int)fmin(fmax(BALL_FRAMES / (double)world->balls, FEWEST_FRAMES), MOST_FRAMES);
    bp_status status = run_once(entrant, path, row);
    row->fault = *row->readings.note ? "pairs" : NULL;
    return status;
}

static bool is_worth_repeating(const bp_world_results *results, const bp_roster *roster, size_t index)
{
    const bp_row *row = &results->rows[index];
    if (row->fault || isnan(row->ns[0]))
        return false;
    if (row->seconds < LONGEST_REPEAT || !roster->entrants[index].engine || bp_roster_is_ours(&roster->entrants[index]))
        return true;
    for (size_t other = 0; other < roster->count; other++)
        if (!bp_roster_is_ours(&roster->entrants[other]) &&
            roster->entrants[other].cores == roster->entrants[index].cores && results->rows[other].count > 0 &&
            !results->rows[other].fault && 1.5 * results->rows[other].ns[0] < row->ns[0])
            return false;
    return true;
}

// An engine needs the same effort on any number of cores, and those rows are neighbours.
static bp_status take_turn(bp_world_results *results, const bp_roster *roster, size_t index, const char *path)
{
    const bp_entrant *entrant = &roster->entrants[index];
    bp_row *row = &results->rows[index];
    if ((entrant->most_balls > 0 && (double)results->world.balls > entrant->most_balls) ||
        (row->count > 0 && !is_worth_repeating(results, roster, index)))
        return BP_OK;
    if (row->count == 0 && index + 1 < roster->count && strcmp(entrant->program, entrant[1].program) == 0)
        row->effort = row[1].effort;
    bp_status status = roster->broadphases ? run_broadphase(&results->world, entrant, path, row)
                       : row->count == 0   ? find_effort(results, entrant, path, row)
                                           : run_and_judge(results, entrant, path, row);
    row->ns[row->count++] = row->readings.values[BP_READING_NS];
    return status;
}

// ballpit goes first, since the others are judged against it. A user's file is last, and should fail early, so the
// first round then goes backwards.
bp_status bp_runs_measure(bp_world_results *results, const bp_roster *roster, const char *path, size_t repeats)
{
    bp_status status = BP_OK;
    for (size_t round = 0; round < repeats && status == BP_OK; round++) {
        fprintf(stderr, "%s, %zu balls: round %zu of %zu\n", results->world.name, (size_t)results->world.balls,
                round + 1, repeats);
        if (bp_calibration_free_share(bp_platform_processors(), 0.05) < BP_LEAST_FREE_SHARE)
            results->busy_rounds++;
        for (size_t turn = 0; turn < roster->count && status == BP_OK; turn++)
            status = take_turn(results, roster, round % 2 || turn == 0 ? turn : roster->count - turn, path);
    }
    return status;
}
