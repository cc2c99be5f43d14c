// A Verlet neighbour list, for worlds with many springs. The balls of a pile keep the same neighbours for hundreds of
// substeps, so finding them again in each would be most of the work.
//
// In such a world the tiles (tiles.h) are tested only once after each sort, with every radius enlarged by as much as a
// ball may drift before the next sort. The pairs found are kept, with all that depends on their radii and masses
// computed once. Each substep then computes the springs among them with SIMD, and queues the few other overlaps as
// impacts. No contact is treated as isolated (narrowphase.h), and all balls fly before any contact is looked for.
#ifndef BP_ENGINE_CPU_NEIGHBOUR_LIST_H
#define BP_ENGINE_CPU_NEIGHBOUR_LIST_H

#include "engine/cpu/state.h"

// A block of pairs of a worker's own balls. `radius_sum` is the sum of their radii in units. The floats are those of
// bp_spring_pair: the smaller radius, the factor by which each ball takes the spring's impulse, and the reduced mass.
typedef struct bp_neighbour_block {
    uint32_t first[BP_BATCH_SIZE], second[BP_BATCH_SIZE]; // slots
    double radius_sum[BP_BATCH_SIZE];
    float smaller_radius[BP_BATCH_SIZE], first_weight[BP_BATCH_SIZE], second_weight[BP_BATCH_SIZE], mass[BP_BATCH_SIZE];
} bp_neighbour_block;

// Returns whether the last substep had enough springs for a list to pay.
bool bp_neighbour_list_is_wanted(const bp_world *world);

// Finds the worker's contacts from its list, which it builds first if the substep has sorted. All balls must have
// flown. A failure is recorded in the grid.
void bp_neighbour_list_find_contacts(bp_world *world, bp_worker *worker);

#endif
