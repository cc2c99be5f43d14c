// The pressure of a whole run, with its statistical error. The steps are cut into blocks, and the error comes from how
// far the blocks disagree. Whenever the list is full, neighbours merge, so the blocks grow with the run and outlast
// what the gas remembers. Their ends depend on nothing but the number of steps taken so far.
#ifndef BP_ANALYSIS_BLOCKS_H
#define BP_ANALYSIS_BLOCKS_H

#include "analysis/mark.h"
#include "ballpit.h"

enum { BP_MOST_BLOCKS = 24 };

typedef struct bp_blocks {
    bp_mark last;    // at the end of the last whole block
    uint64_t length; // in steps
    size_t count;
    bp_push pushes[BP_MOST_BLOCKS];
} bp_blocks;

bp_blocks bp_blocks_start(const bp_mark *start);

// Call it after every step. It takes a mark whenever a block has ended.
void bp_blocks_follow(bp_blocks *blocks, const bp_world *world);

// Z from the start up to `end`, and its standard error, which is NaN in a run of under 100 steps.
double bp_blocks_compressibility(const bp_blocks *blocks, const bp_mark *end, double *error);

#endif
