// ballpit-peers: runs one gas in every engine that was built, and prints the tables of the performance page. The
// engines take turns, in an order that reverses with each round, and every run is a new process.
#include "base/atomic_file.h"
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
    char balls[BP_TEXT_SIZE], engines[BP_TEXT_SIZE], chart[BP_TEXT_SIZE];
    uint64_t repeats;
} settings;

enum { OPTION_COUNT = 4, FEWEST_BALLS = 1000 };

#define FIELD(kind, field) .type = BP_TYPE_##kind, .offset = offsetof(settings, field)

static const bp_option options[OPTION_COUNT + 1] = {
    {"balls", "N,...", "the sizes of the gas (10k,100k,1M)", FIELD(TEXT, balls), "10k,100k,1M"},
    {"engines", "NAME,...", "only these beside ballpit, at any size: textbook, lammps, chipmunk, box2d, floor",
     FIELD(TEXT, engines)},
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
    bp_status status = BP_OK;
    int code = 0;
    while (status == BP_OK && (code = poptGetNextOpt(context)) > 0) {
        char *text = poptGetOptArg(context);
        status = bp_option_parse(&options[code - 1], text, chosen);
        free(text);
    }
    if (code < -1)
        status = bp_error_set(BP_ERROR_ARGUMENT, "%s: %s", poptBadOption(context, 0), poptStrerror(code));
    else if (status == BP_OK && poptPeekArg(context))
        status = bp_error_set(BP_ERROR_ARGUMENT, "'%s' is not an option; see --help", poptPeekArg(context));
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

// Sets the most balls that each entrant is to be run on; 0 leaves it out.
static bp_status choose_entrants(char *list, double most_balls[BP_ENTRANT_COUNT])
{
    for (size_t index = 0; index < BP_ENTRANT_COUNT; index++) {
        const bp_entrant *entrant = &bp_entrants_table[index];
        bool wanted = !*list || strcmp(entrant->engine, "ballpit") == 0;
        most_balls[index] = !wanted ? 0 : entrant->most_balls > 0 ? entrant->most_balls : BP_MAX_BALLS;
    }
    char *rest = NULL;
    for (char *name = strtok_r(list, ", ", &rest); name; name = strtok_r(NULL, ", ", &rest)) {
        bool known = false;
        for (size_t index = 0; index < BP_ENTRANT_COUNT; index++) {
            if (strcmp(name, bp_entrants_table[index].engine) == 0) {
                most_balls[index] = BP_MAX_BALLS;
                known = true;
            }
        }
        if (!known)
            return bp_error_set(BP_ERROR_ARGUMENT, "--engines: there is no engine '%s'; see --help", name);
    }
    for (size_t index = 0; index < BP_ENTRANT_COUNT; index++) {
        const bp_entrant *entrant = &bp_entrants_table[index];
        bool built = bp_entrants_built(entrant);
        if (most_balls[index] > 0 && (!built || entrant->cores > bp_platform_processors())) {
            fprintf(stderr, "%s on %d core(s) is left out: %s\n", entrant->name, entrant->cores,
                    built ? "there are too few processors" : "its package was not found");
            most_balls[index] = 0;
        }
    }
    return BP_OK;
}

static bp_status run_heat(bp_heat *heat, const double most_balls[BP_ENTRANT_COUNT], uint64_t repeats)
{
    char gas[BP_PATH_SIZE];
    snprintf(gas, sizeof gas, "%s/gas-%ld.tmp", BP_PEERS_FOLDER, (long)getpid());
    bp_status status = bp_entrants_save_gas(gas, heat->balls, &heat->expected_rate);
    for (size_t run = 0; run < repeats * BP_ENTRANT_COUNT && status == BP_OK; run++) {
        size_t round = run / BP_ENTRANT_COUNT, turn = run % BP_ENTRANT_COUNT;
        size_t index = round % 2 ? BP_ENTRANT_COUNT - 1 - turn : turn;
        if (turn == 0)
            fprintf(stderr, "%s balls, round %zu of %zu\n", heat->name, round + 1, (size_t)repeats);
        if ((double)heat->balls > most_balls[index])
            continue;
        double readings[BP_PEER_COUNT] = {0};
        status = bp_entrants_run(&bp_entrants_table[index], gas, heat->balls, readings);
        bp_score *score = &heat->scores[index];
        for (int reading = 0; reading < BP_PEER_COUNT; reading++)
            score->readings[reading][score->count] = readings[reading];
        score->count++;
    }
    remove(gas);
    return status;
}

int main(int argc, const char **argv)
{
    static settings chosen;
    static bp_standings standings;
    double most_balls[BP_ENTRANT_COUNT] = {0};
    bp_status status = read_arguments(argc, argv, &chosen);
    if (status == BP_OK)
        status = read_sizes(chosen.balls, &standings);
    if (status == BP_OK)
        status = choose_entrants(chosen.engines, most_balls);
    if (status == BP_OK && chosen.chart[0])
        status = bp_atomic_file_check(chosen.chart, 0);
    for (size_t index = 0; index < standings.count && status == BP_OK; index++)
        status = run_heat(&standings.heats[index], most_balls, chosen.repeats);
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
