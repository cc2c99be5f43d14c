#include "bench/peers/entrants.h"

#include "analysis/census.h"
#include "base/atomic_file.h"
#include "base/error.h"
#include "bench/peers/peer.h"
#include "scene/builtin/builtin.h"

#include <errno.h>
#include <math.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

enum { MIXING_STEPS = 60 };

const bp_entrant bp_entrants_table[BP_ENTRANT_COUNT] = {
    {"ballpit", "ballpit", 1, false, 6e7, 48, 0},
    {"ballpit", "ballpit", 2, false, 1e8, 48, 0},
    {"textbook grid", "textbook", 1, false, 8e6, BP_PEER_STRIDE, 0},
    {"LAMMPS", "lammps", 1, true, 5e6, 48, 0},
    {"LAMMPS", "lammps", 2, true, 9e6, 48, 0},
    {"Chipmunk", "chipmunk", 1, false, 7e5, BP_PEER_STRIDE, 1e6},
    {"Box2D", "box2d", 1, false, 3e5, BP_PEER_STRIDE, 1e5},
    {"floor (no collisions)", "floor", 1, false, 5e8, BP_PEER_STRIDE, 0},
};

static void locate(const bp_entrant *entrant, char program[BP_PATH_SIZE])
{
    snprintf(program, BP_PATH_SIZE, "%s/peer-%s", BP_PEERS_FOLDER, entrant->engine);
}

bool bp_entrants_built(const bp_entrant *entrant)
{
    char program[BP_PATH_SIZE];
    locate(entrant, program);
    return access(program, X_OK) == 0;
}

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

// Runs a program to its end, and keeps the last line that it printed: some libraries announce themselves first.
static bp_status capture(const char *const *arguments, char *line, int size)
{
    int ends[2];
    if (pipe(ends) != 0)
        return bp_error_set(BP_ERROR_IO, "%s: %s", arguments[0], strerror(errno));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addclose(&actions, ends[0]);
    pid_t child;
    int cause = posix_spawn(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);

    FILE *printed = fdopen(ends[0], "r");
    *line = '\0';
    while (printed && fgets(line, size, printed))
        continue;
    printed ? fclose(printed) : close(ends[0]);
    int outcome = 0;
    if (cause != 0)
        return bp_error_set(BP_ERROR_IO, "%s: %s", arguments[0], strerror(cause));
    if (waitpid(child, &outcome, 0) != child || outcome != 0)
        return bp_error_set(BP_ERROR_IO, "%s failed", arguments[0]);
    return BP_OK;
}

bp_status bp_entrants_run(const bp_entrant *entrant, const char *gas, uint64_t balls, double readings[BP_PEER_COUNT])
{
    char program[BP_PATH_SIZE], steps[32], cores[32], line[256];
    locate(entrant, program);
    snprintf(steps, sizeof steps, "%.0f", entrant->cycle * ceil(entrant->ball_steps / (double)balls / entrant->cycle));
    snprintf(cores, sizeof cores, "%d", entrant->cores);
    if (entrant->ranks)
        confine_open_mpi();
    const char *arguments[] = {BP_PEERS_MPIEXEC, "-n", cores, program, gas, steps, cores, NULL};
    bp_status status = capture(entrant->ranks ? arguments : arguments + 3, line, sizeof line);

    char *next = line;
    for (int reading = 0; reading < BP_PEER_COUNT && status == BP_OK; reading++) {
        const char *number = next;
        readings[reading] = strtod(number, &next);
        if (next == number)
            status = bp_error_set(BP_ERROR_IO, "%s printed no result", program);
    }
    return status;
}
