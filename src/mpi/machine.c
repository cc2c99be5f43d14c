#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for sched_getaffinity
#include "mpi/machine.h"

#include "base/platform.h"

#include <mpi.h>
#include <sched.h>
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

// If OpenMP has places, it has pinned this thread to the first, and the others are the rank's too.
static void find_own_processors(cpu_set_t *own)
{
    if (sched_getaffinity(0, sizeof *own, own) != 0)
        CPU_ZERO(own);
#ifdef _OPENMP
    for (int place = 0; place < omp_get_num_places(); place++) {
        int ids[CPU_SETSIZE];
        int count = omp_get_place_num_procs(place);
        if (count > CPU_SETSIZE)
            continue;
        omp_get_place_proc_ids(place, ids);
        for (int i = 0; i < count; i++)
            CPU_SET((size_t)ids[i], own);
    }
#endif
}

// The launcher may have bound each rank to cores of its own, several to a socket, or none to anything. In every case
// the ranks divide the processors that any of them may use.
static int fair_share(void)
{
    int count = 1;
    MPI_Comm sharers = find_sharers(&count);
    cpu_set_t own;
    cpu_set_t all;
    find_own_processors(&own);
    MPI_Allreduce(&own, &all, sizeof own, MPI_BYTE, MPI_BOR, sharers);
    MPI_Comm_free(&sharers);
    int processors = bp_platform_processors();
    // Where it is not the mask that sets the number but a quota, that is the whole machine's.
    int share = (processors >= CPU_COUNT(&own) ? CPU_COUNT(&all) : processors) / count;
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
