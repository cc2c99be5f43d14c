// ballpit-peers: runs one gas in every engine that was built and in the user's own, and prints the tables of the
// performance page. The engines take turns, in an order that reverses with each round, and every run is a new process.
#include "bench/peers/standings.h"
#include "bench/stamp.h"
#include "engine/inspect.h"
#include "options/option.h"
#include "options/parse.h"
#include "report/scale.h"

#include <popt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct settings {
    char balls[BP_TEXT_SIZE], engines[BP_TEXT_SIZE], device[BP_TEXT_SIZE], flags[BP_TEXT_SIZE], chart[BP_TEXT_SIZE];
    uint64_t repeats, cores;
    size_t file_count;
    char files[BP_MAX_FILES][BP_PATH_SIZE];
} settings;

enum { OPTION_COUNT = 7, FEWEST_BALLS = 1000 };

#define FIELD(kind, field) .type = BP_TYPE_##kind, .offset = offsetof(settings, field)

static const bp_option options[OPTION_COUNT + 1] = {
    {"balls", "N,...", "the sizes of the gas (10k,100k,1M)", FIELD(TEXT, balls), "10k,100k,1M"},
    {"engines", "NAME,...",
     "only these beside ballpit, at any size: textbook, textbook-gpu, lammps, chipmunk, box2d, floor",
     FIELD(TEXT, engines)},
    {"device", "gpu|opencl:N", "where ballpit meets textbook-gpu (the first GPU, if there is one)",
     FIELD(TEXT, device)},
    {"flags", "'FLAG ...'", "for the compiler of your files, such as -I and -l", FIELD(TEXT, flags)},
    {"cores", "N", "what your files may use (1)", FIELD(COUNT, cores), "1", 1, BP_MAX_THREADS},
    {"repeats", "N", "runs of each engine at each size (3)", FIELD(COUNT, repeats), "3", 1, BP_MAX_SAMPLES},
    {"chart", "FILE.svg", "also draw the times", FIELD(TEXT, chart)},
};

static bp_status read_arguments(int argc, const char **argv, settings *chosen)
{
    struct poptOption table[] = {[OPTION_COUNT] = POPT_AUTOHELP POPT_TABLEEND};
    for (int row = 0; row < OPTION_COUNT; row++)
        table[row] = (struct poptOption){options[row].name,    0, POPT_ARG_STRING, NULL, row + 1, options[row].help,
                                         options[row].argument};
    bp_option_reset(options, chosen);
    poptContext context = poptGetContext(NULL, argc, argv, table, 0);
    poptSetOtherOptionHelp(context, "[OPTION...] [YOUR-ENGINE.c ...]");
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

static bp_status read_sizes(char *list, bp_standings *standings)
{
    char *rest = NULL;
    for (char *size = strtok_r(list, ", ", &rest); size; size = strtok_r(NULL, ", ", &rest)) {
        if (standings->count == BP_MAX_SIZES)
            return bp_error_set(BP_ERROR_ARGUMENT, "--balls takes at most %d sizes", BP_MAX_SIZES);
        bp_heat *heat = &standings->heats[standings->count++];
        if (!bp_parse_count(size, &heat->balls) || heat->balls < FEWEST_BALLS)
            return bp_error_set(BP_ERROR_ARGUMENT, "--balls: '%s' is not a count of at least %d", size, FEWEST_BALLS);
        bp_scale_format(heat->name, sizeof heat->name, (double)heat->balls, 3);
    }
    return standings->count > 0 ? BP_OK : bp_error_set(BP_ERROR_ARGUMENT, "--balls names no size");
}

static bp_status take_turn(bp_heat *heat, const bp_entrant *entrant, const char *gas, bp_score *score)
{
    if (entrant->most_balls > 0 && (double)heat->balls > entrant->most_balls)
        return BP_OK;
    double readings[BP_PEER_COUNT] = {0};
    bp_status status = score->steps > 0 ? BP_OK : bp_entrants_choose_steps(entrant, gas, heat->balls, &score->steps);
    if (status == BP_OK)
        status = bp_entrants_run(entrant, gas, score->steps, readings);
    for (int reading = 0; reading < BP_PEER_COUNT; reading++)
        score->readings[reading][score->count] = readings[reading];
    score->count++;
    return status;
}

static bp_status run_heat(bp_heat *heat, const bp_roster *roster, uint64_t repeats)
{
    char gas[BP_PATH_SIZE];
    snprintf(gas, sizeof gas, "%s/gas-%ld.tmp", BP_PEERS_FOLDER, (long)getpid());
    bp_status status = bp_entrants_save_gas(gas, heat->balls, &heat->expected_rate);
    for (size_t round = 0; round < repeats && status == BP_OK; round++) {
        fprintf(stderr, "%s balls, round %zu of %zu\n", heat->name, round + 1, (size_t)repeats);
        for (size_t turn = 0; turn < roster->count && status == BP_OK; turn++) {
            size_t index = round % 2 ? turn : roster->count - 1 - turn; // a user's file is last, and should fail early
            status = take_turn(heat, &roster->entrants[index], gas, &heat->scores[index]);
        }
    }
    remove(gas);
    return status;
}

int main(int argc, const char **argv)
{
    static settings chosen;
    static bp_standings standings;
    bp_status status = read_arguments(argc, argv, &chosen);
    if (status == BP_OK)
        status = read_sizes(chosen.balls, &standings);
    if (status == BP_OK)
        status = bp_roster_choose(&standings.roster, chosen.engines, chosen.device, (int)chosen.cores);
    for (size_t index = 0; index < chosen.file_count && status == BP_OK; index++)
        status = bp_roster_add_file(&standings.roster, chosen.files[index], chosen.flags, (int)chosen.cores);
    if (status == BP_OK && chosen.chart[0])
        status = bp_atomic_file_check(chosen.chart, 0);
    for (size_t index = 0; index < standings.count && status == BP_OK; index++)
        status = run_heat(&standings.heats[index], &standings.roster, chosen.repeats);
    bp_roster_clean(&standings.roster);
    if (status == BP_OK) {
        char machine[BP_TEXT_SIZE];
        bp_stamp stamp = bp_stamp_take();
        bp_stamp_describe(&stamp, machine, sizeof machine);
        printf("%s\n\n", machine);
        status = bp_standings_write_tables(stdout, &standings);
    }
    if (status == BP_OK && chosen.chart[0])
        status = bp_standings_save_chart(chosen.chart, &standings);
    if (status == BP_OK && (fflush(stdout) != 0 || ferror(stdout)))
        status = bp_error_set(BP_ERROR_IO, "the tables could not be written");
    if (status == BP_OK)
        return EXIT_SUCCESS;
    fprintf(stderr, "ballpit-peers: %s\n", bp_error_message());
    return status == BP_ERROR_ARGUMENT || status == BP_ERROR_LIMIT ? 2 : EXIT_FAILURE;
}
