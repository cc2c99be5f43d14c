// Builds the table of cpu/kernels.h for one instruction set. The build compiles this file once for each set. The
// kernels are static functions in the headers below, written once in terms of simd/wide.h.
//
// Two habits are common in them. A comparison is written as a subtraction, whose sign bits are then collected. And
// stores to an address that a long calculation decides are avoided: a processor that is told not to speculate past
// stores, as in most virtual machines, would hold up every later load until that address is known.
#include "engine/cpu/kernels.h"

#include "engine/cpu/kernels/bin.h"
#include "engine/cpu/kernels/collide.h"
#include "engine/cpu/kernels/cross_tiles.h"
#include "engine/cpu/kernels/fly.h"
#include "engine/cpu/kernels/sort.h"
#include "engine/cpu/kernels/springs.h"
#include "engine/cpu/kernels/tile_list.h"
#include "engine/cpu/kernels/tile_test.h"
#include "engine/cpu/kernels/walls.h"

const bp_kernels WIDE_KERNELS = {.simd = WIDE_SIMD,
                                 .lanes = LANES,
                                 .fly = fly,
                                 .fly_sorted = fly_sorted,
                                 .list_tiles = list_tiles,
                                 .list_cross_tiles = list_cross_tiles,
                                 .test_tiles = test_tiles,
                                 .test_cross_tiles = test_cross_tiles,
                                 .confirm = confirm,
                                 .collide = collide,
                                 .prepare_neighbours = prepare_neighbours,
                                 .pack_balls = pack_balls,
                                 .compute_springs = compute_springs,
                                 .apply_impulses = apply_impulses,
                                 .wrap = wrap,
                                 .extend_interval = extend_interval,
                                 .count_class = count_class,
                                 .cells_at = cells_at,
                                 .rows_at = rows_at,
                                 .set_coarse = set_coarse,
                                 .measure_line = measure_line,
                                 .set_clearances = set_clearances,
                                 .bin = bin};
