// One substep's pass over a worker's sorted balls. The functions are routines for the threads, and run in this order.
#ifndef BP_ENGINE_CPU_SWEEP_H
#define BP_ENGINE_CPU_SWEEP_H

#include "engine/cpu/state.h"

// Flies the balls that other workers will read. Not for the substep of a sort, whose balls have all flown.
void bp_sweep_edges(void *context, int thread);

// Flies the rest, finds the worker's contacts, and resolves those that need not wait.
void bp_sweep_worker(void *context, int thread);

// In place of both, just after a sort: only counts the overlaps.
void bp_sweep_survey(void *context, int thread);

#endif
