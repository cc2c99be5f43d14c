// The results of the comparison, as tables and as a chart. Ratios are taken within one size, from medians.
#ifndef BP_PEERS_STANDINGS_H
#define BP_PEERS_STANDINGS_H

#include "analysis/samples.h"
#include "bench/peers/roster.h"

#include <stdio.h>

enum { BP_MAX_SIZES = 6 };

// All zeros is an entrant that has not run.
typedef struct bp_score {
    int steps; // of each run
    size_t count;
    double readings[BP_PEER_COUNT][BP_MAX_SAMPLES];
} bp_score;

typedef struct bp_heat {
    uint64_t balls;
    char name[32];
    double expected_rate;
    bp_score scores[BP_MAX_ENTRANTS];
} bp_heat;

typedef struct bp_standings {
    bp_roster roster;
    size_t count;
    bp_heat heats[BP_MAX_SIZES];
} bp_standings;

// As Markdown. Errors: MEMORY.
bp_status bp_standings_write_tables(FILE *file, const bp_standings *standings);

// As SVG. Errors: IO.
bp_status bp_standings_save_chart(const char *path, const bp_standings *standings);

#endif
