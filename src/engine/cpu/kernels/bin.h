// The SIMD kernel that adds balls to a grid of cells: motion cells for a field of averages such as density, or colour
// cells for a picture. measure/bins.h defines the integer terms that a ball adds to each. The balls are taken a block
// at a time. Short loops, which the compiler vectorises, compute each ball's cell and terms. A separate last loop does
// the additions, so that the processor knows their addresses early (see table.c).
#ifndef BP_ENGINE_CPU_KERNELS_BIN_H
#define BP_ENGINE_CPU_KERNELS_BIN_H

#include "engine/cpu/kernels.h"
#include "engine/cpu/simd/wide.h"

enum { BIN_BLOCK = 256, BIN_STREAMS = 8, BIN_ROUNDS = BIN_BLOCK / BIN_STREAMS };

typedef uint64_t four_sums __attribute__((vector_size(32), aligned(8), may_alias));
typedef uint64_t two_sums __attribute__((vector_size(16), aligned(8), may_alias));
typedef uint32_t colour_sums __attribute__((vector_size(16), aligned(4), may_alias));

// The store's columns (state/columns.h). A uniform column, whose mask is 0, has one value for all balls. It is read
// from a block of copies, so that the loops can index every column alike.
typedef struct bin_source {
    bp_word copies[BP_COLUMN_COUNT][BIN_BLOCK];
    const bp_column *columns;
} bin_source;

// Makes `block` a set of columns whose index 0 is slot `first`. Their masks are all ones, and so compile to nothing.
ALWAYS_INLINE void point_at_block(bin_source *source, size_t first, bp_column block[BP_COLUMN_COUNT])
{
#pragma GCC unroll 16
    for (int column = 0; column < BP_COLUMN_COUNT; column++)
        block[column] = (bp_column){
            source->columns[column].mask ? source->columns[column].values + first : source->copies[column], SIZE_MAX};
}

// Writes the index of each ball's cell to `targets`, or -1 for a ball that is not counted and for the rest of the
// block.
ALWAYS_INLINE void find_cells(const bp_bins_grid *bins, const bp_column *block, size_t count, int32_t *restrict targets)
{
    int32_t indices[2][BIN_BLOCK];
    for (int axis = 0; axis < 2; axis++)
        for (size_t index = 0; index < count; index++)
            indices[axis][index] = bp_bins_index(bins, axis, block[BP_COLUMN_X + axis].values[index].fixed);
    for (size_t index = 0; index < count; index++)
        targets[index] =
            bp_bins_cell(bins, indices[0][index], indices[1][index], block[BP_COLUMN_RADIUS].values[index].real);
    for (size_t index = count; index < BIN_BLOCK; index++)
        targets[index] = -1;
}

// Picks the cells of the balls that one round adds. Consecutive balls mostly share a cell, and each addition would wait
// for the one before, so a round takes one ball from each of several streams through the block. It also prefetches part
// of the next block.
ALWAYS_INLINE void begin_round(const bp_column *block, const int32_t *targets, size_t round,
                               int32_t chosen[BIN_STREAMS])
{
#pragma GCC unroll 8
    for (size_t stream = 0; stream < BIN_STREAMS; stream++)
        chosen[stream] = targets[stream * BIN_ROUNDS + round];
#pragma GCC unroll 4
    for (int column = BP_COLUMN_X; column <= BP_COLUMN_VY; column++)
        __builtin_prefetch(block[column].values + BIN_BLOCK + round * BIN_STREAMS);
}

// Adds a block to motion cells. With `uniform`, all balls have the same radius and mass, so the last two terms (area
// and mass) are computed once.
ALWAYS_INLINE void bin_motion(bool uniform, const bp_bins_grid *bins, const bp_column *block, size_t count,
                              const int32_t *targets, uint64_t *cells)
{
    const bp_body first = bp_columns_get_body(block, 0);
    uint64_t first_terms[BP_MOTION_TERMS];
    bp_bins_motion_terms(bins, &first, first_terms);
    // The terms are split into the first four and the last two, so that each part is added as one vector.
    uint64_t head[BIN_BLOCK][4];
    uint64_t tail[BIN_BLOCK][BP_MOTION_TERMS - 4];
    for (size_t index = 0; index < count; index++) {
        bp_body body = bp_columns_get_body(block, index);
        body.radius = uniform ? first.radius : body.radius;
        body.mass = uniform ? first.mass : body.mass;
        uint64_t terms[BP_MOTION_TERMS];
        bp_bins_motion_terms(bins, &body, terms);
        for (int term = 0; term < 4; term++)
            head[index][term] = terms[term];
        for (int term = 4; term < BP_MOTION_TERMS && !uniform; term++)
            tail[index][term - 4] = terms[term];
    }
    for (size_t round = 0; round < BIN_ROUNDS; round++) {
        int32_t chosen[BIN_STREAMS];
        begin_round(block, targets, round, chosen);
#pragma GCC unroll 8
        for (size_t stream = 0; stream < BIN_STREAMS; stream++) {
            if (chosen[stream] < 0)
                continue;
            size_t index = stream * BIN_ROUNDS + round;
            uint64_t *cell = cells + (size_t)chosen[stream] * BP_MOTION_TERMS;
            *(four_sums *)cell += *(const four_sums *)head[index];
            *(two_sums *)(cell + 4) +=
                uniform ? (two_sums){first_terms[4], first_terms[5]} : *(const two_sums *)tail[index];
        }
    }
}

// Adds a block to colour cells, with the balls coloured by their speed, mass or last contact.
ALWAYS_INLINE void bin_colours(bp_palette_mode colour_by, const bp_bins_grid *bins, const bp_palette *palette,
                               const bp_column *block, size_t count, const int32_t *targets, uint32_t *cells)
{
    uint32_t terms[BIN_BLOCK][BP_COLOUR_CELL_TERMS];
    for (size_t index = 0; index < count; index++) {
        bp_coloured_body ball = bp_columns_get_coloured_body(block, index);
        bp_bins_colour_terms(colour_by, bins, palette, &ball, terms[index]);
    }
    for (size_t round = 0; round < BIN_ROUNDS; round++) {
        int32_t chosen[BIN_STREAMS];
        begin_round(block, targets, round, chosen);
#pragma GCC unroll 8
        for (size_t stream = 0; stream < BIN_STREAMS; stream++)
            if (chosen[stream] >= 0)
                *(colour_sums *)(cells + (size_t)chosen[stream] * BP_COLOUR_CELL_TERMS) +=
                    *(const colour_sums *)terms[stream * BIN_ROUNDS + round];
    }
}

// Returns the linear red, green and blue of the colour that a ball or its type was given, and 1. These are the factors
// by which bp_bins_colour_terms multiplies the ball's area.
ALWAYS_INLINE colour_sums light_of(const bp_palette *palette, const bp_column *block, size_t index)
{
    bp_coloured_body ball = bp_columns_get_coloured_body(block, index);
    uint32_t colour = bp_palette_own_colour(palette, &ball);
    return (colour_sums){palette->light[colour >> 16 & 0xff], palette->light[colour >> 8 & 0xff],
                         palette->light[colour & 0xff], 1};
}

// Does what bin_colours does, but with the colours that the balls were given. Those need a table, and a look-up for a
// whole vector is slow. So the vectorised loop finds only the areas, and each colour is looked up as its ball is added.
// With `uniform`, all balls have one colour.
ALWAYS_INLINE void bin_own_colours(bool uniform, const bp_bins_grid *bins, const bp_palette *palette,
                                   const bp_column *block, size_t count, const int32_t *targets, uint32_t *cells)
{
    uint32_t areas[BIN_BLOCK];
    for (size_t index = 0; index < count; index++) {
        bp_coloured_body ball = bp_columns_get_coloured_body(block, index);
        uint32_t terms[BP_COLOUR_CELL_TERMS];
        bp_bins_colour_terms(BP_PALETTE_OWN_COLOUR, bins, palette, &ball, terms);
        areas[index] = terms[3]; // The fourth term is the area itself.
    }
    const colour_sums first = light_of(palette, block, 0);
    for (size_t round = 0; round < BIN_ROUNDS; round++) {
        int32_t chosen[BIN_STREAMS];
        begin_round(block, targets, round, chosen);
        if (!uniform) {
            __builtin_prefetch(block[BP_COLUMN_COLOUR].values + BIN_BLOCK + round * BIN_STREAMS);
            __builtin_prefetch(block[BP_COLUMN_TYPE].values + BIN_BLOCK + round * BIN_STREAMS);
        }
#pragma GCC unroll 8
        for (size_t stream = 0; stream < BIN_STREAMS; stream++) {
            size_t index = stream * BIN_ROUNDS + round;
            if (chosen[stream] >= 0)
                *(colour_sums *)(cells + (size_t)chosen[stream] * BP_COLOUR_CELL_TERMS) +=
                    (uniform ? first : light_of(palette, block, index)) * areas[index];
        }
    }
}

static void bin(const bp_world *world, const bp_binning *binning, const bp_bins_grid *given, bp_range slots,
                void *cells)
{
    const bp_bins_grid bins = *given;
    bin_source source = {.columns = world->store.columns};
    for (int column = 0; column < BP_COLUMN_COUNT; column++)
        for (size_t index = 0; index < BIN_BLOCK && !source.columns[column].mask; index++)
            source.copies[column][index] = source.columns[column].values[0];
    for (size_t first = slots.first; first < slots.end; first += BIN_BLOCK) {
        size_t count = slots.end - first < BIN_BLOCK ? slots.end - first : BIN_BLOCK;
        bp_column block[BP_COLUMN_COUNT];
        point_at_block(&source, first, block);
        int32_t targets[BIN_BLOCK];
        find_cells(&bins, block, count, targets);
        if (!binning->has_colour_cells && !source.columns[BP_COLUMN_RADIUS].mask &&
            !source.columns[BP_COLUMN_MASS].mask)
            bin_motion(true, &bins, block, count, targets, cells);
        else if (!binning->has_colour_cells)
            bin_motion(false, &bins, block, count, targets, cells);
        else if (binning->palette.colour_by == BP_PALETTE_OWN_COLOUR && !source.columns[BP_COLUMN_COLOUR].mask &&
                 !source.columns[BP_COLUMN_TYPE].mask)
            bin_own_colours(true, &bins, &binning->palette, block, count, targets, cells);
        else if (binning->palette.colour_by == BP_PALETTE_OWN_COLOUR)
            bin_own_colours(false, &bins, &binning->palette, block, count, targets, cells);
#pragma GCC unroll 4 // Unrolling makes the compiler specialise bin_colours for each mode.
        for (int colour_by = BP_PALETTE_SPEED; colour_by <= BP_PALETTE_COLLISION; colour_by++)
            if (binning->has_colour_cells && colour_by == binning->palette.colour_by)
                bin_colours((bp_palette_mode)colour_by, &bins, &binning->palette, block, count, targets, cells);
    }
}

#endif
