// A neighbour list (Verlet's) for worlds with many springs. The balls of a pile keep their neighbours for hundreds of
// substeps, so searching for them in each would be most of the work.
//
// A sort is then followed by one search, with every radius enlarged by as much as a ball may drift before the next
// sort. The pairs that it finds are kept, with all that depends on their radii and masses worked out once. A substep
// presses the springs among them in vectors, and hands the few other overlaps to admit.h. No contact is lone, so all
// balls fly before the sweep.
#ifndef BP_ENGINE_CPU_NEIGHBOUR_LIST_H
#define BP_ENGINE_CPU_NEIGHBOUR_LIST_H

#include "engine/cpu/admit.h"

// Whether the next sort should make a list.
bool bp_neighbour_list_is_wanted(const bp_world *world);

// After a sort: empties the worker's list, takes in what the search finds, and completes the list.
void bp_neighbour_list_begin(const bp_world *world, bp_worker *worker);
bp_admission bp_neighbour_list_add;
void bp_neighbour_list_end(const bp_world *world, bp_worker *worker);

// In place of the search. The worker's balls must have flown.
void bp_neighbour_list_sweep(bp_world *world, bp_worker *worker);

#endif
