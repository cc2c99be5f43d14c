#include "bench/peers/roster.h"

#include "base/error.h"
#include "bench/peers/peer.h"
#include "bench/peers/process.h"
#include "engine/device.h"
#include "options/option.h"

#include <errno.h>
#include <math.h>
#include <popt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_WORDS = 256 };

static const bp_entrant known_engines[] = {
    {"ballpit", "ballpit", .cores = 1, .ball_steps = 6e7, .cycle = 48},
    {"ballpit", "ballpit", .cores = 2, .ball_steps = 1e8, .cycle = 48},
    {"ballpit", "ballpit", .cores = 0, .cycle = 48},
    {"textbook grid", "textbook", .cores = 1, .ball_steps = 8e6, .cycle = BP_PEER_STRIDE},
    {"textbook GPU", "textbook-gpu", .cores = 0, .cycle = BP_PEER_STRIDE},
    {"LAMMPS", "lammps", .cores = 1, .ranks = true, .ball_steps = 5e6, .cycle = 48},
    {"LAMMPS", "lammps", .cores = 2, .ranks = true, .ball_steps = 9e6, .cycle = 48},
    {"Chipmunk", "chipmunk", .cores = 1, .ball_steps = 7e5, .cycle = BP_PEER_STRIDE, .most_balls = 1e6},
    {"Box2D", "box2d", .cores = 1, .ball_steps = 3e5, .cycle = BP_PEER_STRIDE, .most_balls = 1e5},
    {"floor (no collisions)", "floor", .cores = 1, .ball_steps = 5e8, .cycle = BP_PEER_STRIDE},
};

static const bp_entrant known_broadphases[] = {
    {"ballpit", "ballpit", .cores = 1},
    {"textbook grid", "textbook", .cores = 1},
    {"sweep and prune", "sweep", .cores = 1},
    {"Box2D's tree", "box2d", .cores = 1},
};

enum {
    ENGINES = sizeof known_engines / sizeof *known_engines,
    BROADPHASES = sizeof known_broadphases / sizeof *known_broadphases
};
_Static_assert(ENGINES + 1 + BP_MAX_FILES <= BP_MAX_ENTRANTS, "room for all, and for ballpit on --cores");

bool bp_roster_is_ours(const bp_entrant *entrant)
{
    return entrant->engine && strcmp(entrant->engine, "ballpit") == 0;
}

static void give_title(bp_entrant *entrant, const char *device)
{
    snprintf(entrant->device, sizeof entrant->device, "%s", entrant->cores > 0 ? "cpu" : device);
    if (entrant->cores == 0)
        snprintf(entrant->title, sizeof entrant->title, "%s, %s", entrant->name, *device ? device : "GPU");
    else
        snprintf(entrant->title, sizeof entrant->title, entrant->cores > 1 ? "%s, %d cores" : "%s", entrant->name,
                 entrant->cores);
}

static void enter(bp_roster *roster, bp_entrant entrant, const char *device)
{
    give_title(&entrant, device);
    snprintf(entrant.program, sizeof entrant.program, "%s/%s-%s", BP_PEERS_FOLDER,
             roster->broadphases ? "broadphase" : "peer", entrant.engine);
    const char *lack = access(entrant.program, X_OK) != 0         ? "its package was not found"
                       : entrant.cores > bp_platform_processors() ? "there are too few processors"
                       : !*entrant.device                         ? "there is no GPU; --device names another device"
                                                                  : NULL;
    if (lack)
        fprintf(stderr, "%s is left out: %s\n", entrant.title, lack);
    else
        roster->entrants[roster->count++] = entrant;
}

// Leaves `found` empty if nothing was asked for and there is no GPU.
static bp_status find_device(const char *word, char *found, size_t size)
{
    const bp_device_info *facts = NULL;
    for (size_t number = 0; (facts = bp_device_get_info(number)); number++) {
        snprintf(found, size, "opencl:%zu", number);
        if (*word && strcmp(word, "gpu") != 0 ? strcmp(word, found) == 0 : facts->is_gpu) {
            fprintf(stderr, "%s is %s\n", found, facts->name);
            return BP_OK;
        }
    }
    *found = '\0';
    if (*word)
        return bp_error_set(BP_ERROR_ARGUMENT, "--device: '%s' names no OpenCL device; 'ballpit devices' lists them",
                            word);
    return BP_OK;
}

static bp_status mark_named(char *engines, const bp_entrant *known, size_t count, bool *named)
{
    char *rest = NULL;
    for (char *name = strtok_r(engines, ", ", &rest); name; name = strtok_r(NULL, ", ", &rest)) {
        bool found = false;
        for (size_t index = 0; index < count; index++)
            if (strcmp(name, known[index].engine) == 0)
                found = named[index] = true;
        if (!found)
            return bp_error_set(BP_ERROR_ARGUMENT, "--engines: there is no engine '%s'; see --help", name);
    }
    return BP_OK;
}

bp_status bp_roster_choose(bp_roster *roster, char *engines, const char *device, int cores)
{
    if (cores > bp_platform_processors())
        return bp_error_set(BP_ERROR_ARGUMENT, "--cores: there are only %d here", bp_platform_processors());
    const bp_entrant *known = roster->broadphases ? known_broadphases : known_engines;
    size_t count = roster->broadphases ? BROADPHASES : ENGINES;
    bool all = !*engines, named[ENGINES] = {false};
    char found[sizeof known->device] = "";
    bp_status status = mark_named(engines, known, count, named);
    if (status == BP_OK && !roster->broadphases)
        status = find_device(device, found, sizeof found);
    for (size_t index = 0; index < count && status == BP_OK; index++) {
        bp_entrant entrant = known[index];
        bool ours = bp_roster_is_ours(&entrant);
        entrant.most_balls = named[index] ? 0 : entrant.most_balls;
        if (ours ? entrant.cores > 0 || *found : all || named[index])
            enter(roster, entrant, found);
        if (ours && entrant.cores == (roster->broadphases ? 1 : 2) && cores > entrant.cores)
            enter(roster, (bp_entrant){entrant.name, entrant.engine, cores, .cycle = entrant.cycle}, found);
    }
    return status;
}

// ---- A user's file --------------------------------------------------------------------------------------------------

static const char *choose_compiler(const char *path)
{
    const char *suffix = strrchr(path, '.');
    bool plus = suffix && (strcmp(suffix, ".cpp") == 0 || strcmp(suffix, ".cc") == 0 || strcmp(suffix, ".cxx") == 0);
    const char *chosen = getenv(plus ? "CXX" : "CC");
    return chosen && *chosen ? chosen : plus ? "c++" : "cc";
}

// Splits text as a shell would, and appends its words. *block is the caller's to free.
static bool add_words(const char **arguments, size_t *count, const char *text, const char ***block)
{
    int words = 0;
    int code = poptParseArgvString(text, &words, block);
    if ((code != 0 && code != POPT_ERROR_NOARG) || words > MOST_WORDS)
        return false;
    for (int word = 0; word < words; word++)
        arguments[(*count)++] = (*block)[word];
    return true;
}

// The user's flags come after the file and after ours, so that they may both name libraries and overrule.
static bp_status compile(const char *path, const char *flags, const char *program, bool broadphase)
{
    char start[BP_TEXT_SIZE], file[BP_PATH_SIZE], printed[1];
    snprintf(start, sizeof start, "%s -O3 -march=native %s", choose_compiler(path), BP_PEERS_OPENMP);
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
    const char *arguments[MOST_WORDS + MIDDLE + MOST_WORDS + 1] = {NULL}, **blocks[2] = {NULL};
    size_t count = 0;
    bool split = add_words(arguments, &count, start, &blocks[0]);
    for (size_t word = 0; word < MIDDLE; word++)
        arguments[count++] = middle[word];
    bp_status status = BP_OK;
    if (!split || !add_words(arguments, &count, flags, &blocks[1]))
        status = bp_error_set(BP_ERROR_ARGUMENT, "--flags, CC or CXX has an open quote, or over %d words", MOST_WORDS);
    else if ((status = bp_process_run(arguments, "", printed, sizeof printed)) != BP_OK)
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

bp_status bp_roster_add_file(bp_roster *roster, const char *path, const char *flags, int cores)
{
    if (access(path, R_OK) != 0)
        return bp_error_set(BP_ERROR_IO, "%s: %s", path, strerror(errno));
    bp_entrant *entrant = &roster->entrants[roster->count++];
    *entrant = (bp_entrant){path, .cores = cores, .cycle = BP_PEER_STRIDE};
    give_title(entrant, "");
    snprintf(entrant->program, sizeof entrant->program, "%s/own-%ld-%zu.tmp", BP_PEERS_FOLDER, (long)getpid(),
             roster->count);
    return compile(path, flags, entrant->program, roster->broadphases);
}

void bp_roster_clean(const bp_roster *roster)
{
    for (size_t index = 0; index < roster->count; index++)
        if (!roster->entrants[index].engine)
            remove(roster->entrants[index].program);
}
