#include "bench/peers/entrants.h"

#include "analysis/census.h"
#include "base/error.h"
#include "bench/peers/peer.h"
#include "bench/peers/process.h"
#include "scene/builtin/builtin.h"

#include <math.h>
#include <stdlib.h>

enum { MIXING_STEPS = 60, MOST_CYCLES = 10000 };

#define TIMED_NS 3e8

// The balls go in order of id, which is shuffled: no engine gets them sorted by place for free.
static bp_status write_gas(FILE *file, bp_world *world)
{
    size_t count = bp_world_count(world);
    bp_ball *balls = calloc(count, sizeof *balls);
    if (!balls)
        return bp_error_set(BP_ERROR_MEMORY, "there is no memory for a copy of %zu balls", count);
    double side;
    bp_world_get_box(world, NULL, NULL, &side, NULL);
    fwrite(&count, sizeof count, 1, file);
    fwrite(&side, sizeof side, 1, file);
    bp_status status = bp_world_read_all(world, balls, count);
    for (size_t index = 0; index < count; index++) {
        bp_peer_ball ball = {balls[index].x, balls[index].y, balls[index].vx, balls[index].vy};
        fwrite(&ball, sizeof ball, 1, file);
    }
    free(balls);
    return status;
}

bp_status bp_entrants_save_gas(const char *path, uint64_t balls, double *rate)
{
    bp_options options = bp_options_default();
    options.balls = balls;
    bp_options_mark(&options, BP_OPTION_BALLS);
    bp_start start;
    bp_atomic_file output;
    bp_status status = bp_builtin_start("gas", &options, &start);
    if (status == BP_OK)
        status = bp_world_step(start.world, MIXING_STEPS);
    if (status == BP_OK)
        status = bp_atomic_file_open(&output, path);
    if (status == BP_OK) {
        bp_census census = bp_census_take(start.world, 0);
        *rate = bp_census_expected_collision_rate(&census);
        status = bp_atomic_file_finish(&output, write_gas(output.file, start.world));
    }
    bp_world_destroy(start.world);
    return status;
}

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

bp_status bp_entrants_run(const bp_entrant *entrant, const char *gas, int steps, double readings[BP_PEER_COUNT])
{
    char length[32], cores[32], line[256];
    snprintf(length, sizeof length, "%d", steps);
    snprintf(cores, sizeof cores, "%d", entrant->cores > 0 ? entrant->cores : 1);
    setenv("OMP_NUM_THREADS", entrant->ranks ? "1" : cores, 1);
    if (entrant->ranks)
        confine_open_mpi();
    const char *arguments[] = {BP_PEERS_MPIEXEC, "-n", cores, entrant->program, gas, length, cores,
                               entrant->device,  NULL};
    bp_status status = bp_process_run(entrant->ranks ? arguments : arguments + 3, "readings ", line, sizeof line);

    char *next = line;
    for (int reading = 0; reading < BP_PEER_COUNT && status == BP_OK; reading++) {
        const char *number = next;
        readings[reading] = strtod(number, &next);
        if (next == number)
            status = bp_error_set(BP_ERROR_IO, "ended before it had been timed");
    }
    if (entrant->cores == 0) // the host's memory says nothing of the device's
        readings[BP_PEER_BYTES] = NAN;
    return status == BP_OK ? BP_OK : bp_error_set(status, "%s %s", entrant->title, bp_error_message());
}

bp_status bp_entrants_choose_steps(const bp_entrant *entrant, const char *gas, uint64_t balls, int *steps)
{
    double ball_steps = entrant->ball_steps, trial[BP_PEER_COUNT] = {0};
    if (ball_steps == 0) {
        bp_status status = bp_entrants_run(entrant, gas, entrant->cycle, trial);
        if (status != BP_OK)
            return status;
        ball_steps = fmin(TIMED_NS / trial[BP_PEER_NS], (double)balls * entrant->cycle * MOST_CYCLES);
    }
    *steps = entrant->cycle * (int)ceil(ball_steps / (double)balls / entrant->cycle);
    return BP_OK;
}
