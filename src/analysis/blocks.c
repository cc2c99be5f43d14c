#include "analysis/blocks.h"

#include <math.h>

// A mark costs as much as a few steps, so blocks cannot be much shorter.
enum { FIRST_LENGTH = 20, FEWEST_BLOCKS = 5 };

bp_blocks bp_blocks_start(const bp_mark *start)
{
    return (bp_blocks){.last = *start, .length = FIRST_LENGTH};
}

void bp_blocks_follow(bp_blocks *blocks, const bp_world *world)
{
    if (bp_world_total(world, BP_TOTAL_STEPS) - blocks->last.steps < blocks->length)
        return;
    bp_mark now = bp_mark_take(world);
    blocks->pushes[blocks->count++] = bp_mark_push(&blocks->last, &now);
    blocks->last = now;
    if (blocks->count < BP_MOST_BLOCKS)
        return;
    blocks->count /= 2;
    blocks->length *= 2;
    for (size_t block = 0; block < blocks->count; block++)
        blocks->pushes[block] = bp_mark_add_pushes(blocks->pushes[2 * block], blocks->pushes[2 * block + 1]);
}

// Z - 1 is a ratio of two sums, so a block errs by what its collisions pushed beyond its share. That weighs a short or
// a cold block as lightly as Z itself does.
double bp_blocks_compressibility(const bp_blocks *blocks, const bp_mark *end, double *error)
{
    bp_push rest = bp_mark_push(&blocks->last, end), whole = rest;
    for (size_t block = 0; block < blocks->count; block++)
        whole = bp_mark_add_pushes(whole, blocks->pushes[block]);
    double compressibility = bp_mark_compressibility(whole), squares = 0, count = (double)blocks->count;
    for (size_t block = 0; block < blocks->count; block++) {
        bp_push push = bp_mark_add_pushes(blocks->pushes[block], block + 1 == blocks->count ? rest : (bp_push){0});
        squares += pow(push.collisions - (compressibility - 1) * push.motion, 2);
    }
    *error = blocks->count >= FEWEST_BLOCKS ? sqrt(squares * count / (count - 1)) / whole.motion : NAN;
    return compressibility;
}
