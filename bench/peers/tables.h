// The results of the comparison, as tables and as a chart. Ratios are taken within one world, from medians.
#ifndef BP_PEERS_TABLES_H
#define BP_PEERS_TABLES_H

#include "bench/peers/runs.h"

enum { BP_MAX_WORLDS = 48 }; // a world counts once for each of its sizes

typedef struct bp_peer_results {
    bp_roster roster;
    size_t count;
    bp_world_results worlds[BP_MAX_WORLDS];
} bp_peer_results;

// As Markdown: ballpit's ratio to the best peer in each world, and then a table for each. Errors: MEMORY.
bp_status bp_tables_write(FILE *file, const bp_peer_results *results);

// As SVG: those ratios if engines ran several worlds, and else the times. Errors: IO.
bp_status bp_tables_save_chart(const char *path, const bp_peer_results *results);

#endif
