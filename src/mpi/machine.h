// Ranks that share a machine share its processors and its memory. All ranks must call these together.
#ifndef BP_MPI_MACHINE_H
#define BP_MPI_MACHINE_H

#include <stdbool.h>
#include <stdint.h>

// Offers OpenMP this rank's part of the processors, unless OMP_NUM_THREADS has chosen. Unless MPI allows a rank to be
// `threaded`, it gets one thread whatever is asked.
void bp_machine_share_processors(bool threaded);

// As bp_job_memory.
uint64_t bp_machine_pool_memory(void);

#endif
