// Adds balls to the cells of measure/bins.h, a block at a time. Short loops, which the compiler vectorises, work out
// each ball's cell and terms; the last adds them, and so knows its addresses early.
#ifndef BP_ENGINE_CPU_KERNELS_BIN_H
#define BP_ENGINE_CPU_KERNELS_BIN_H

#include "engine/cpu/kernels.h"
#include "engine/cpu/simd/wide.h"

enum { BIN_BLOCK = 256, BIN_STRANDS = 8, BIN_TURNS = BIN_BLOCK / BIN_STRANDS };

typedef uint64_t four_sums __attribute__((vector_size(32), aligned(8), may_alias));
typedef uint64_t two_sums __attribute__((vector_size(16), aligned(8), may_alias));
typedef uint32_t paint_sums __attribute__((vector_size(16), aligned(4), may_alias));

// A field that all balls share is read from a block of copies, so that every load is a plain one.
typedef struct bin_source {
    bp_word shared[BP_COLUMN_COUNT][BIN_BLOCK];
    const bp_column *columns;
} bin_source;

ALWAYS_INLINE void open_block(bin_source *source, size_t first, bp_column block[BP_COLUMN_COUNT])
{
#pragma GCC unroll 16
    for (int field = 0; field < BP_COLUMN_COUNT; field++)
        block[field] = (bp_column){
            source->columns[field].mask ? source->columns[field].values + first : source->shared[field], SIZE_MAX};
}

ALWAYS_INLINE void place_block(const bp_bins_frame *frame, const bp_column *block, size_t count,
                               int32_t *restrict places)
{
    int32_t lines[2][BIN_BLOCK];
    for (int axis = 0; axis < 2; axis++)
        for (size_t index = 0; index < count; index++)
            lines[axis][index] = bp_bins_line(frame, axis, block[BP_COLUMN_X + axis].values[index].fixed);
    for (size_t index = 0; index < count; index++)
        places[index] =
            bp_bins_cell(frame, lines[0][index], lines[1][index], block[BP_COLUMN_RADIUS].values[index].real);
    for (size_t index = count; index < BIN_BLOCK; index++)
        places[index] = -1;
}

// Neighbours mostly share a cell, and each would wait for the sum of the one before. So each turn takes one ball from
// each of several strands of the block. Meanwhile it asks for a line of the next block, which would otherwise be waited
// for.
ALWAYS_INLINE void begin_turn(const bp_column *block, const int32_t *places, size_t turn, int32_t chosen[BIN_STRANDS])
{
#pragma GCC unroll 8
    for (size_t strand = 0; strand < BIN_STRANDS; strand++)
        chosen[strand] = places[strand * BIN_TURNS + turn];
#pragma GCC unroll 4
    for (int field = BP_COLUMN_X; field <= BP_COLUMN_VY; field++)
        __builtin_prefetch(block[field].values + BIN_BLOCK + turn * BIN_STRANDS);
}

// With `alike`, all balls have one radius and one mass, whose terms are then worked out once.
ALWAYS_INLINE void bin_motion(bool alike, const bp_bins_frame *frame, const bp_column *block, size_t count,
                              const int32_t *places, uint64_t *cells)
{
    const bp_body first = bp_columns_get_body(block, 0);
    uint64_t own[BP_MOTION_TERMS];
    bp_bins_motion(frame, &first, own);
    uint64_t head[BIN_BLOCK][4];
    uint64_t tail[BIN_BLOCK][BP_MOTION_TERMS - 4];
    for (size_t index = 0; index < count; index++) {
        bp_body body = bp_columns_get_body(block, index);
        body.radius = alike ? first.radius : body.radius;
        body.mass = alike ? first.mass : body.mass;
        uint64_t terms[BP_MOTION_TERMS];
        bp_bins_motion(frame, &body, terms);
        for (int term = 0; term < 4; term++)
            head[index][term] = terms[term];
        for (int term = 4; term < BP_MOTION_TERMS && !alike; term++)
            tail[index][term - 4] = terms[term];
    }
    for (size_t turn = 0; turn < BIN_TURNS; turn++) {
        int32_t chosen[BIN_STRANDS];
        begin_turn(block, places, turn, chosen);
#pragma GCC unroll 8
        for (size_t strand = 0; strand < BIN_STRANDS; strand++) {
            if (chosen[strand] < 0)
                continue;
            size_t index = strand * BIN_TURNS + turn;
            uint64_t *cell = cells + (size_t)chosen[strand] * BP_MOTION_TERMS;
            *(four_sums *)cell += *(const four_sums *)head[index];
            *(two_sums *)(cell + 4) += alike ? (two_sums){own[4], own[5]} : *(const two_sums *)tail[index];
        }
    }
}

ALWAYS_INLINE void bin_paint(bp_trait trait, const bp_bins_frame *frame, const bp_palette *palette,
                             const bp_column *block, size_t count, const int32_t *places, uint32_t *cells)
{
    uint32_t terms[BIN_BLOCK][BP_PAINT_TERMS];
    for (size_t index = 0; index < count; index++) {
        bp_coloured_body ball = bp_columns_get_coloured_body(block, index);
        bp_bins_paint(trait, frame, palette, &ball, terms[index]);
    }
    for (size_t turn = 0; turn < BIN_TURNS; turn++) {
        int32_t chosen[BIN_STRANDS];
        begin_turn(block, places, turn, chosen);
#pragma GCC unroll 8
        for (size_t strand = 0; strand < BIN_STRANDS; strand++)
            if (chosen[strand] >= 0)
                *(paint_sums *)(cells + (size_t)chosen[strand] * BP_PAINT_TERMS) +=
                    *(const paint_sums *)terms[strand * BIN_TURNS + turn];
    }
}

// What bp_bins_paint multiplies by a ball's area.
ALWAYS_INLINE paint_sums light_of(const bp_palette *palette, const bp_column *block, size_t index)
{
    bp_coloured_body ball = bp_columns_get_coloured_body(block, index);
    uint32_t colour = bp_palette_own_colour(palette, &ball);
    return (paint_sums){palette->light[colour >> 16 & 0xff], palette->light[colour >> 8 & 0xff],
                        palette->light[colour & 0xff], 1};
}

// bin_paint for the balls' own colours. Their light is in a table, and looking it up for a vector of balls is slow. So
// the vector loop finds only areas and colours, and each ball's light is looked up as it is added. With `alike`, all
// balls have one colour, whose light is looked up once.
ALWAYS_INLINE void bin_own_colours(bool alike, const bp_bins_frame *frame, const bp_palette *palette,
                                   const bp_column *block, size_t count, const int32_t *places, uint32_t *cells)
{
    uint32_t areas[BIN_BLOCK];
    for (size_t index = 0; index < count; index++) {
        bp_coloured_body ball = bp_columns_get_coloured_body(block, index);
        uint32_t terms[BP_PAINT_TERMS];
        bp_bins_paint(BP_TRAIT_COLOUR, frame, palette, &ball, terms);
        areas[index] = terms[3];
    }
    const paint_sums first = light_of(palette, block, 0);
    for (size_t turn = 0; turn < BIN_TURNS; turn++) {
        int32_t chosen[BIN_STRANDS];
        begin_turn(block, places, turn, chosen);
        if (!alike) {
            __builtin_prefetch(block[BP_COLUMN_COLOUR].values + BIN_BLOCK + turn * BIN_STRANDS);
            __builtin_prefetch(block[BP_COLUMN_TYPE].values + BIN_BLOCK + turn * BIN_STRANDS);
        }
#pragma GCC unroll 8
        for (size_t strand = 0; strand < BIN_STRANDS; strand++) {
            size_t index = strand * BIN_TURNS + turn;
            if (chosen[strand] >= 0)
                *(paint_sums *)(cells + (size_t)chosen[strand] * BP_PAINT_TERMS) +=
                    (alike ? first : light_of(palette, block, index)) * areas[index];
        }
    }
}

static void bin(const bp_world *world, const bp_binning *binning, const bp_bins_frame *given, bp_span slots,
                void *cells)
{
    const bp_bins_frame frame = *given;
    bin_source source = {.columns = world->store.columns};
    for (int field = 0; field < BP_COLUMN_COUNT; field++)
        for (size_t index = 0; index < BIN_BLOCK && !source.columns[field].mask; index++)
            source.shared[field][index] = source.columns[field].values[0];
    for (size_t first = slots.first; first < slots.last; first += BIN_BLOCK) {
        size_t count = slots.last - first < BIN_BLOCK ? slots.last - first : BIN_BLOCK;
        bp_column block[BP_COLUMN_COUNT];
        open_block(&source, first, block);
        int32_t places[BIN_BLOCK];
        place_block(&frame, block, count, places);
        if (!binning->paints && !source.columns[BP_COLUMN_RADIUS].mask && !source.columns[BP_COLUMN_MASS].mask)
            bin_motion(true, &frame, block, count, places, cells);
        else if (!binning->paints)
            bin_motion(false, &frame, block, count, places, cells);
        else if (binning->palette.trait == BP_TRAIT_COLOUR && !source.columns[BP_COLUMN_COLOUR].mask &&
                 !source.columns[BP_COLUMN_TYPE].mask)
            bin_own_colours(true, &frame, &binning->palette, block, count, places, cells);
        else if (binning->palette.trait == BP_TRAIT_COLOUR)
            bin_own_colours(false, &frame, &binning->palette, block, count, places, cells);
#pragma GCC unroll 4 // which compiles the loop once for each trait
        for (int trait = BP_TRAIT_SPEED; trait <= BP_TRAIT_COLLISION; trait++)
            if (binning->paints && trait == binning->palette.trait)
                bin_paint((bp_trait)trait, &frame, &binning->palette, block, count, places, cells);
    }
}

#endif
