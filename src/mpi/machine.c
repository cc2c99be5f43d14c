#include "mpi/machine.h"

#include "base/platform.h"

#include <mpi.h>
#include <stdlib.h>
#ifdef _OPENMP
#include <omp.h>
#endif

// The ranks of this machine. The caller frees the communicator.
static MPI_Comm find_sharers(int *count)
{
    MPI_Comm sharers;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &sharers);
    MPI_Comm_size(sharers, count);
    return sharers;
}

static int count_processors(const bool set[BP_MAX_PROCESSORS])
{
    int count = 0;
    for (int processor = 0; processor < BP_MAX_PROCESSORS; processor++)
        count += set[processor];
    return count;
}

// The launcher may have bound each rank to cores of its own, several to a socket, or none to anything. In every case
// the ranks divide the processors that any of them may use.
static int fair_share(void)
{
    int count = 1;
    MPI_Comm sharers = find_sharers(&count);
    bool own[BP_MAX_PROCESSORS] = {false};
    bool all[BP_MAX_PROCESSORS];
    bp_platform_affinity(own);
    MPI_Allreduce(own, all, BP_MAX_PROCESSORS, MPI_C_BOOL, MPI_LOR, sharers);
    MPI_Comm_free(&sharers);
    int processors = bp_platform_processors();
    // Where it is not the mask that sets the number but a quota, that is the whole machine's.
    int share = (processors >= count_processors(own) ? count_processors(all) : processors) / count;
    return share < 1 ? 1 : share < processors ? share : processors;
}

void bp_machine_share_processors(bool threaded)
{
    int share = fair_share();
#ifdef _OPENMP
    if (!getenv("OMP_NUM_THREADS"))
        omp_set_num_threads(share);
    if (!threaded)
        omp_set_max_active_levels(0);
#else
    (void)share;
    (void)threaded;
#endif
}

uint64_t bp_machine_pool_memory(void)
{
    int count = 1;
    MPI_Comm sharers = find_sharers(&count);
    MPI_Comm_free(&sharers);
    uint64_t least = bp_platform_memory_share(count);
    MPI_Allreduce(MPI_IN_PLACE, &least, 1, MPI_UINT64_T, MPI_MIN, MPI_COMM_WORLD);
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    return least * (uint64_t)count;
}
