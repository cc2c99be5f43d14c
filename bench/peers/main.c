// ballpit-peers: runs some worlds in every engine or broadphase that was built and in the user's own, and prints the
// tables of the performance page.
#include "app/overwrite.h"
#include "app/source.h"
#include "base/error.h"
#include "bench/peers/tables.h"
#include "bench/stamp.h"
#include "options/option.h"
#include "options/parse.h"

#include <math.h>
#include <popt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct settings {
    bool broadphase;
    char worlds[BP_TEXT_SIZE], balls[BP_TEXT_SIZE];
    char engines[BP_TEXT_SIZE], device[BP_TEXT_SIZE], flags[BP_TEXT_SIZE], chart[BP_TEXT_SIZE];
    uint64_t repeats, cores;
    size_t file_count;
    char files[BP_MAX_FILES][BP_PATH_SIZE];
} settings;

enum { OPTION_COUNT = 9, FEWEST_BALLS = 1000, MOST_SIZES = 6, GAS_BALLS = 20000 };

#define FIELD(kind, field) .type = BP_TYPE_##kind, .offset = offsetof(settings, field)

static const bp_option options[OPTION_COUNT + 1] = {
    {"worlds", "NAME,...", "gas, dilute, dense, mixed, pit, or any scene or file without obstacles (gas)",
     FIELD(TEXT, worlds)},
    {"balls", "N,...", "the sizes of each world (its own, or 20k for a gas; without --worlds, 10k,100k,1M)",
     FIELD(TEXT, balls)},
    {"broadphase", NULL, "time the listing of overlapping pairs, not whole engines; any scene will do",
     FIELD(FLAG, broadphase)},
    {"engines", "NAME,...",
     "only these beside ballpit, at any size: textbook, textbook-gpu, lammps, chipmunk, box2d, floor; or with "
     "--broadphase: textbook, sweep, box2d",
     FIELD(TEXT, engines)},
    {"device", "gpu|opencl:N", "where ballpit meets textbook-gpu (the first GPU, if there is one)",
     FIELD(TEXT, device)},
    {"flags", "'FLAG ...'", "for the compiler of your files, such as -I and -l", FIELD(TEXT, flags)},
    {"cores", "N", "what your files may use (1)", FIELD(COUNT, cores), "1", 1, BP_MAX_THREADS},
    {"repeats", "N", "runs of each engine at each size (3)", FIELD(COUNT, repeats), "3", 1, BP_MEDIAN_MAX_VALUES},
    {"chart", "FILE.svg", "also draw the ratios of several worlds, or the times of one", FIELD(TEXT, chart)},
};

static bp_status read_arguments(int argc, const char **argv, settings *chosen)
{
    struct poptOption table[] = {[OPTION_COUNT] = POPT_AUTOHELP POPT_TABLEEND};
    for (int row = 0; row < OPTION_COUNT; row++)
        table[row] = (struct poptOption){options[row].name,
                                         0,
                                         options[row].argument ? POPT_ARG_STRING : POPT_ARG_NONE,
                                         NULL,
                                         row + 1,
                                         options[row].help,
                                         options[row].argument};
    bp_option_reset(options, chosen);
    poptContext context = poptGetContext(NULL, argc, argv, table, 0);
    poptSetOtherOptionHelp(context, "[OPTION...] [YOUR-FILE.c ...]");
    bp_status status = BP_OK;
    int code = 0;
    while (status == BP_OK && (code = poptGetNextOpt(context)) > 0) {
        char *text = poptGetOptArg(context);
        status = bp_option_parse(&options[code - 1], text, chosen);
        free(text);
    }
    if (code < -1)
        status = bp_error_set(BP_ERROR_ARGUMENT, "%s: %s", poptBadOption(context, 0), poptStrerror(code));
    while (status == BP_OK && poptPeekArg(context)) {
        if (chosen->file_count == BP_MAX_FILES)
            status = bp_error_set(BP_ERROR_ARGUMENT, "at most %d files can be timed in one run", BP_MAX_FILES);
        else
            snprintf(chosen->files[chosen->file_count++], BP_PATH_SIZE, "%s", poptGetArg(context));
    }
    poptFreeContext(context);
    return status;
}

static bp_status read_sizes(char *list, uint64_t sizes[MOST_SIZES], size_t *count)
{
    char *rest = NULL;
    for (char *size = strtok_r(list, ", ", &rest); size; size = strtok_r(NULL, ", ", &rest)) {
        if (*count == MOST_SIZES)
            return bp_error_set(BP_ERROR_ARGUMENT, "--balls takes at most %d sizes", MOST_SIZES);
        if (!bp_parse_count(size, &sizes[*count]) || sizes[(*count)++] < FEWEST_BALLS)
            return bp_error_set(BP_ERROR_ARGUMENT, "--balls: '%s' is not a count of at least %d", size, FEWEST_BALLS);
    }
    return *count > 0 ? BP_OK : bp_error_set(BP_ERROR_ARGUMENT, "--balls names no size");
}

static bp_status add_world(const settings *chosen, const char *name, uint64_t balls, bp_peer_results *results)
{
    if (results->count == BP_MAX_WORLDS)
        return bp_error_set(BP_ERROR_LIMIT, "--worlds and --balls make more than %d worlds", BP_MAX_WORLDS);
    bp_saved_world *world = &results->worlds[results->count++].world;
    *world = (bp_saved_world){.name = name, .balls = balls == 0 && bp_worlds_is_gas(name) ? GAS_BALLS : balls};
    bp_options typed = bp_options_default();
    bp_status status =
        bp_overwrite_check(bp_worlds_scene(name), &typed, &(bp_output){"--chart", chosen->chart, BP_OUTPUT_OTHER}, 1);
    if (status == BP_OK)
        status = bp_source_spool_pipe(bp_worlds_scene(name));
    return status == BP_OK ? bp_worlds_check(world, bp_source_start, chosen->broadphase) : status;
}

// A file's name may hold spaces, so only those after a comma are passed over.
static bp_status choose_worlds(settings *chosen, bp_peer_results *results)
{
    if (!*chosen->worlds && !*chosen->balls)
        snprintf(chosen->balls, sizeof chosen->balls, "%s", chosen->broadphase ? "10k,100k" : "10k,100k,1M");
    if (!*chosen->worlds)
        snprintf(chosen->worlds, sizeof chosen->worlds, "gas");
    uint64_t sizes[MOST_SIZES] = {0};
    size_t size_count = !*chosen->balls;
    bp_status status = *chosen->balls ? read_sizes(chosen->balls, sizes, &size_count) : BP_OK;
    char *rest = NULL;
    for (char *name = strtok_r(chosen->worlds, ",", &rest); name && status == BP_OK; name = strtok_r(NULL, ",", &rest))
        for (size_t size = 0; size < size_count && status == BP_OK; size++)
            status = add_world(chosen, name + strspn(name, " "), sizes[size], results);
    return status == BP_OK && results->count == 0 ? bp_error_set(BP_ERROR_ARGUMENT, "--worlds names no world") : status;
}

// All that can be refused is refused here, before any time is spent.
static bp_status prepare(settings *chosen, bp_peer_results *results)
{
    bp_roster *roster = &results->roster;
    roster->broadphases = chosen->broadphase;
    if (chosen->broadphase && *chosen->device)
        return bp_error_set(BP_ERROR_ARGUMENT, "--broadphase times the processor alone, so it cannot go with --device");
    bp_status status = choose_worlds(chosen, results);
    if (status == BP_OK)
        status = bp_roster_choose(roster, chosen->engines, chosen->device, (int)chosen->cores);
    for (size_t index = 0; index < chosen->file_count && status == BP_OK; index++) {
        status =
            bp_overwrite_check_input(chosen->files[index], &(bp_output){"--chart", chosen->chart, BP_OUTPUT_OTHER});
        if (status == BP_OK)
            status = bp_roster_add_file(roster, chosen->files[index], chosen->flags, (int)chosen->cores);
    }
    return status == BP_OK && *chosen->chart ? bp_atomic_file_check(chosen->chart, 0) : status;
}

static bp_status measure(bp_world_results *world, const bp_roster *roster, size_t repeats)
{
    char path[BP_PATH_SIZE];
    snprintf(path, sizeof path, "%s/world-%ld.tmp", BP_PEERS_FOLDER, (long)getpid());
    bp_status status = bp_worlds_save(&world->world, bp_source_start, roster->broadphases, path);
    if (status == BP_OK)
        status = bp_runs_measure(world, roster, path, repeats);
    remove(path);
    return status == BP_OK ? BP_OK : bp_error_set(status, "%s: %s", world->world.name, bp_error_message());
}

// A broadphase is either right or wrong, so a script can use this as its test.
static bp_status check_broadphases(const bp_peer_results *results)
{
    for (const bp_world_results *world = results->worlds; world < results->worlds + results->count; world++)
        for (size_t index = 0; index < results->roster.count; index++)
            if (world->rows[index].fault)
                return bp_error_set(BP_ERROR_FORMAT, "%s is wrong in %s: %s", results->roster.entrants[index].title,
                                    world->world.name, world->rows[index].readings.note);
    return BP_OK;
}

static bp_status report(const settings *chosen, const bp_peer_results *results)
{
    char machine[BP_TEXT_SIZE];
    bp_stamp stamp = bp_stamp_take();
    bp_stamp_describe(&stamp, machine, sizeof machine);
    printf("# ballpit beside other %s\n\n%s\n\n", chosen->broadphase ? "broadphases" : "engines", machine);
    bp_status status = bp_tables_write(stdout, results);
    if (status == BP_OK && *chosen->chart)
        status = bp_tables_save_chart(chosen->chart, results);
    if (status == BP_OK && (fflush(stdout) != 0 || ferror(stdout)))
        status = bp_error_set(BP_ERROR_IO, "the tables could not be written");
    return status == BP_OK && chosen->broadphase ? check_broadphases(results) : status;
}

int main(int argc, const char **argv)
{
    static settings chosen;
    static bp_peer_results results;
    bp_status status = read_arguments(argc, argv, &chosen);
    if (status == BP_OK)
        status = prepare(&chosen, &results);
    bool bad_usage = status == BP_ERROR_ARGUMENT || status == BP_ERROR_LIMIT;
    for (size_t index = 0; index < results.count && status == BP_OK; index++)
        status = measure(&results.worlds[index], &results.roster, chosen.repeats);
    bp_roster_clean(&results.roster);
    if (status == BP_OK)
        status = report(&chosen, &results);
    if (status == BP_OK)
        return EXIT_SUCCESS;
    fprintf(stderr, "ballpit-peers: %s\n", bp_error_message());
    return bad_usage ? 2 : EXIT_FAILURE;
}
