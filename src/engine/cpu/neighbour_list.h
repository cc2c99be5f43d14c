// A Verlet neighbour list, for worlds with many springs (lasting contacts; rules/spring.h). The balls of a pile keep
// the same neighbours for hundreds of substeps, so finding them again in each substep would be most of the work.
//
// In such a world the broadphase's tiles (tiles.h) are tested only once after each sort, with every radius enlarged by
// as much as a ball may move before the next sort. The pairs found are kept, and whatever depends only on their radii
// and masses is computed once. Each substep then computes the springs among them with SIMD, and queues the few other
// overlaps as impacts (instant collisions). No contact is treated as isolated (narrowphase.h), and all balls fly before
// any contact is looked for.
#ifndef BP_ENGINE_CPU_NEIGHBOUR_LIST_H
#define BP_ENGINE_CPU_NEIGHBOUR_LIST_H

#include "engine/cpu/state.h"

// A block of pairs whose balls all belong to one worker (thread). `radius_sum` is in position units. The floats are
// those of bp_spring_pair: the smaller radius, the factors that give each ball's impulse, and the reduced mass.
typedef struct bp_neighbour_block {
    uint32_t first[BP_BATCH_SIZE], second[BP_BATCH_SIZE]; // slots
    double radius_sum[BP_BATCH_SIZE];
    float smaller_radius[BP_BATCH_SIZE], first_weight[BP_BATCH_SIZE], second_weight[BP_BATCH_SIZE], mass[BP_BATCH_SIZE];
} bp_neighbour_block;

// Returns whether the last substep had enough springs to make a list worthwhile.
bool bp_neighbour_list_is_wanted(const bp_world *world);

// Finds the worker's contacts from its list, which it first builds if this substep has sorted the balls. All balls must
// have flown. A failure is recorded in the grid.
void bp_neighbour_list_find_contacts(bp_world *world, bp_worker *worker);

#endif
