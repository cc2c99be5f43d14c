// Lists the peers (the other engines and broadphases), compiles the user's files, and runs the program of each target
// that is to be timed (targets.h). CMakeLists.txt defines the BP_PEERS_ paths.
#include "bench/peers/targets.h"

#include "base/error.h"
#include "base/platform.h"
#include "engine/device.h"
#include "options/option.h"

#include <errno.h>
#include <math.h>
#include <popt.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

// ---- ballpit and the peers ------------------------------------------------------------------------------------------

// A target with 0 cores runs on the GPU.
static const bp_target known_engines[] = {
    {"ballpit", "ballpit", .cores = 1, .ball_steps = 6e7, .period = 48},
    {"ballpit", "ballpit", .cores = 2, .ball_steps = 1e8, .period = 48},
    {"ballpit", "ballpit", .cores = 0, .period = 48},
    {"textbook grid", "textbook", .cores = 1, .ball_steps = 8e6, .period = BP_PEER_STRIDE},
    {"textbook GPU", "textbook-gpu", .cores = 0, .period = BP_PEER_STRIDE},
    {"LAMMPS", "lammps", .cores = 1, .uses_mpi = true, .ball_steps = 5e6, .period = 48},
    {"LAMMPS", "lammps", .cores = 2, .uses_mpi = true, .ball_steps = 9e6, .period = 48},
    {"Chipmunk", "chipmunk", .cores = 1, .ball_steps = 7e5, .period = BP_PEER_STRIDE, .max_balls = 1e6},
    {"Box2D", "box2d", .cores = 1, .ball_steps = 3e5, .period = BP_PEER_STRIDE, .max_balls = 1e5},
    {"floor (no collisions)", "floor", .cores = 1, .ball_steps = 5e8, .period = BP_PEER_STRIDE},
};

static const bp_target known_broadphases[] = {
    {"ballpit", "ballpit", .cores = 1},
    {"textbook grid", "textbook", .cores = 1},
    {"sweep and prune", "sweep", .cores = 1},
    {"Box2D's tree", "box2d", .cores = 1},
};

enum {
    ENGINES = sizeof known_engines / sizeof *known_engines,
    BROADPHASES = sizeof known_broadphases / sizeof *known_broadphases
};
_Static_assert(ENGINES + 1 + BP_MAX_USER_FILES <= BP_MAX_TARGETS, "all fit, with one more row of ballpit for --cores");

bool bp_targets_is_ballpit(const bp_target *target)
{
    return target->key && strcmp(target->key, "ballpit") == 0;
}

static void set_title(bp_target *target, const char *device)
{
    snprintf(target->device, sizeof target->device, "%s", target->cores > 0 ? "cpu" : device);
    if (target->cores == 0)
        snprintf(target->title, sizeof target->title, "%s, %s", target->name, *device ? device : "GPU");
    else
        snprintf(target->title, sizeof target->title, target->cores > 1 ? "%s, %d cores" : "%s", target->name,
                 target->cores);
}

// Adds a built-in target, unless it cannot run here.
static void add_known(bp_targets *targets, bp_target target, const char *device)
{
    set_title(&target, device);
    snprintf(target.program, sizeof target.program, "%s/%s-%s", BP_PEERS_FOLDER,
             targets->broadphases ? "broadphase" : "peer", target.key);
    const char *missing = access(target.program, X_OK) != 0         ? "its package was not found"
                          : target.cores > bp_platform_processors() ? "there are too few processors"
                          : !*target.device                         ? "there is no GPU; --device names another device"
                                                                    : NULL;
    if (missing)
        fprintf(stderr, "%s is left out: %s\n", target.title, missing);
    else
        targets->items[targets->count++] = target;
}

// Resolves the value of --device to "opencl:N". An empty value or "gpu" means the first GPU. `found` is left empty if
// --device was not given and there is no GPU.
static bp_status find_device(const char *word, char *found, size_t size)
{
    const bp_device_info *info = NULL;
    for (size_t number = 0; (info = bp_device_get_info(number)); number++) {
        snprintf(found, size, "opencl:%zu", number);
        if (*word && strcmp(word, "gpu") != 0 ? strcmp(word, found) == 0 : info->is_gpu) {
            fprintf(stderr, "%s is %s\n", found, info->name);
            return BP_OK;
        }
    }
    *found = '\0';
    if (*word)
        return bp_error_set(BP_ERROR_ARGUMENT, "--device: '%s' names no OpenCL device; 'ballpit devices' lists them",
                            word);
    return BP_OK;
}

// Sets named[i] for each known target that the value of --engines lists.
static bp_status parse_engines(char *engines, const bp_target *known, size_t count, bool *named)
{
    char *rest = NULL;
    for (char *name = strtok_r(engines, ", ", &rest); name; name = strtok_r(NULL, ", ", &rest)) {
        bool found = false;
        for (size_t index = 0; index < count; index++)
            if (strcmp(name, known[index].key) == 0)
                found = named[index] = true;
        if (!found)
            return bp_error_set(BP_ERROR_ARGUMENT, "--engines: there is no engine '%s'; see --help", name);
    }
    return BP_OK;
}

bp_status bp_targets_choose(bp_targets *targets, char *engines, const char *device, int cores)
{
    if (cores > bp_platform_processors())
        return bp_error_set(BP_ERROR_ARGUMENT, "--cores: there are only %d here", bp_platform_processors());
    const bp_target *known = targets->broadphases ? known_broadphases : known_engines;
    size_t count = targets->broadphases ? BROADPHASES : ENGINES;
    bool all = !*engines, named[ENGINES] = {false};
    char found[sizeof known->device] = "";
    bp_status status = parse_engines(engines, known, count, named);
    if (status == BP_OK && !targets->broadphases)
        status = find_device(device, found, sizeof found);
    for (size_t index = 0; index < count && status == BP_OK; index++) {
        bp_target target = known[index];
        bool is_ballpit = bp_targets_is_ballpit(&target);
        target.max_balls = named[index] ? 0 : target.max_balls; // an engine that was asked for runs at any size
        // ballpit is always timed, on the GPU too if there is one. A peer is timed unless --engines leaves it out.
        if (is_ballpit ? target.cores > 0 || *found : all || named[index])
            add_known(targets, target, found);
        // A user's file with more cores than any row of ballpit needs another row to be compared with.
        if (is_ballpit && target.cores == (targets->broadphases ? 1 : 2) && cores > target.cores)
            add_known(targets, (bp_target){target.name, target.key, cores, .period = target.period}, found);
    }
    return status;
}

// ---- Running a program ----------------------------------------------------------------------------------------------

// Runs a program to its end. `reply` gets the rest of the last line of its output that starts with BP_PROTOCOL_PREFIX,
// or an empty string. An error's message is a phrase that is meant to follow the program's name.
static bp_status run_program(const char *const *arguments, char *reply, size_t size)
{
    int ends[2];
    if (pipe(ends) != 0)
        return bp_error_set(BP_ERROR_IO, "cannot be started: %s", strerror(errno));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addclose(&actions, ends[0]);
    pid_t child;
    int cause = posix_spawnp(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);

    FILE *printed = fdopen(ends[0], "r");
    char *line = NULL;
    size_t capacity = 0, prefix_length = strlen(BP_PROTOCOL_PREFIX);
    *reply = '\0';
    while (printed && getline(&line, &capacity, printed) >= 0)
        if (strncmp(line, BP_PROTOCOL_PREFIX, prefix_length) == 0)
            snprintf(reply, size, "%s", line + prefix_length);
    free(line);
    printed ? fclose(printed) : close(ends[0]);

    int outcome = 0;
    if (cause != 0 || waitpid(child, &outcome, 0) != child)
        return bp_error_set(BP_ERROR_IO, "cannot be started: %s", strerror(cause ? cause : errno));
    if (WIFSIGNALED(outcome))
        return bp_error_set(BP_ERROR_IO, "was killed: %s", strsignal(WTERMSIG(outcome)));
    return outcome == 0 ? BP_OK : bp_error_set(BP_ERROR_IO, "ended with status %d", WEXITSTATUS(outcome));
}

// Sets up Open MPI for ranks that all run on this machine, which may be a container with no network and no user but
// root. Variables that the user has set are left alone.
static void configure_open_mpi(void)
{
    setenv("OMPI_MCA_pml", "ob1", 0);
    setenv("OMPI_MCA_btl", "self,vader", 0);
    setenv("OMPI_MCA_plm", "isolated", 0);
    setenv("OMPI_MCA_rmaps_base_oversubscribe", "1", 0);
    setenv("OMPI_MCA_oob_tcp_if_include", "lo", 0);
    setenv("PMIX_MCA_ptl_tcp_if_include", "lo", 0);
    setenv("OMPI_ALLOW_RUN_AS_ROOT", "1", 0);
    setenv("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1", 0);
}

static bp_status parse_reply(char *reply, bp_driver_output *output)
{
    for (int id = 0; id < BP_MEASURED_COUNT; id++) {
        const char *number = reply;
        output->values[id] = strtod(number, &reply);
        if (reply == number)
            return bp_error_set(BP_ERROR_IO, "ended before it had been timed");
    }
    reply += strspn(reply, " ");
    snprintf(output->note, sizeof output->note, "%.*s", (int)strcspn(reply, "\n"), reply);
    return BP_OK;
}

bp_status bp_targets_run(const bp_target *target, const char *path, int steps, int effort, bp_driver_output *output)
{
    char steps_text[32], cores[32], effort_text[32], reply[2 * BP_NOTE_SIZE];
    snprintf(steps_text, sizeof steps_text, "%d", steps);
    snprintf(cores, sizeof cores, "%d", target->cores > 0 ? target->cores : 1);
    snprintf(effort_text, sizeof effort_text, "%d", effort);
    setenv("OMP_NUM_THREADS", target->uses_mpi ? "1" : cores, 1);
    if (target->uses_mpi)
        configure_open_mpi();
    const char *arguments[] = {BP_PEERS_MPIEXEC, "-n",  cores,          target->program, path,
                               steps_text,       cores, target->device, effort_text,     NULL};
    // Without MPI, skip the first three arguments, which are "mpiexec -n CORES".
    bp_status status = run_program(target->uses_mpi ? arguments : arguments + 3, reply, sizeof reply);
    if (status == BP_OK)
        status = parse_reply(reply, output);
    if (target->cores == 0) // the driver measures the host's memory, not the device's
        output->values[BP_MEASURED_BYTES] = NAN;
    return status == BP_OK ? BP_OK : bp_error_set(status, "%s %s", target->title, bp_error_message());
}

// ---- A user's file --------------------------------------------------------------------------------------------------

enum { MAX_WORDS = 256 }; // in the compiler's command, and again in --flags

static const char *choose_compiler(const char *path)
{
    const char *suffix = strrchr(path, '.');
    bool is_cpp = suffix && (strcmp(suffix, ".cpp") == 0 || strcmp(suffix, ".cc") == 0 || strcmp(suffix, ".cxx") == 0);
    const char *chosen = getenv(is_cpp ? "CXX" : "CC");
    return chosen && *chosen ? chosen : is_cpp ? "c++" : "cc";
}

// Splits text as a shell would, and appends its words to `arguments`. They point into *block, which the caller frees.
// Returns false if the text has an open quote or too many words.
static bool add_words(const char **arguments, size_t *count, const char *text, const char ***block)
{
    int words = 0;
    int code = poptParseArgvString(text, &words, block);
    if ((code != 0 && code != POPT_ERROR_NOARG) || words > MAX_WORDS)
        return false;
    for (int word = 0; word < words; word++)
        arguments[(*count)++] = (*block)[word];
    return true;
}

// The user's flags come last, so that they can name libraries for the linker and override our own flags.
static bp_status compile(const char *path, const char *flags, const char *program, bool broadphase)
{
    char start[BP_TEXT_SIZE], file[BP_PATH_SIZE], reply[1];
    snprintf(start, sizeof start, "%s -O3 -march=native %s", choose_compiler(path), BP_PEERS_OPENMP);
    // A compiler would take a name that starts with - for an option, and one with @ for a file of options.
    snprintf(file, sizeof file, "%s%s", *path == '-' || *path == '@' ? "./" : "", path);
    const char *middle[] = {"-I",
                            BP_PEERS_SOURCE,
                            ("-I" BP_PEERS_SOURCE "/bench/peers"),
                            ("-I" BP_PEERS_SOURCE "/bench/peers/broadphases"),
                            ("-I" BP_PEERS_SOURCE "/include"),
                            "-o",
                            program,
                            broadphase ? BP_PEERS_BROADPHASE_DRIVER : BP_PEERS_DRIVER,
                            BP_PEERS_SUPPORT,
                            file,
                            BP_PEERS_LIBRARY,
                            "-lm"};
    enum { MIDDLE = sizeof middle / sizeof *middle };
    const char *arguments[MAX_WORDS + MIDDLE + MAX_WORDS + 1] = {NULL}, **blocks[2] = {NULL};
    size_t count = 0;
    bool split = add_words(arguments, &count, start, &blocks[0]);
    for (size_t word = 0; word < MIDDLE; word++)
        arguments[count++] = middle[word];
    bp_status status = BP_OK;
    if (!split || !add_words(arguments, &count, flags, &blocks[1]))
        status = bp_error_set(BP_ERROR_ARGUMENT, "--flags, CC or CXX has an open quote, or over %d words", MAX_WORDS);
    else if ((status = run_program(arguments, reply, sizeof reply)) != BP_OK)
        bp_error_set(
            status,
            "%s was not built: %s %s. It must define bp_peer as bench/peers/example.c does or, with --broadphase, "
            "bp_pairs_find as bench/peers/broadphases/sweep.c does. --flags names any headers and libraries that it "
            "needs",
            path, arguments[0], bp_error_message());
    free(blocks[0]);
    free(blocks[1]);
    return status;
}

bp_status bp_targets_add_file(bp_targets *targets, const char *path, const char *flags, int cores)
{
    if (access(path, R_OK) != 0)
        return bp_error_set(BP_ERROR_IO, "%s: %s", path, strerror(errno));
    bp_target *target = &targets->items[targets->count++];
    *target = (bp_target){path, .cores = cores, .period = BP_PEER_STRIDE};
    set_title(target, "");
    snprintf(target->program, sizeof target->program, "%s/own-%ld-%zu.tmp", BP_PEERS_FOLDER, (long)getpid(),
             targets->count);
    return compile(path, flags, target->program, targets->broadphases);
}

void bp_targets_clean(const bp_targets *targets)
{
    for (size_t index = 0; index < targets->count; index++)
        if (!targets->items[index].key)
            remove(targets->items[index].program);
}
