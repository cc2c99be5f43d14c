// Starts and ends MPI, and divides each machine's processors and memory among the ranks that run on it.
#include "mpi/launch.h"

#include "mpi/merge.h"
#include "mpi/messages.h"
#include "mpi/slices.h"

#include <mpi.h>
#include <stdlib.h>
#ifdef _OPENMP
#include <omp.h>
#endif

static int count_processors(const bool set[BP_MAX_PROCESSORS])
{
    int count = 0;
    for (int processor = 0; processor < BP_MAX_PROCESSORS; processor++)
        count += set[processor];
    return count;
}

// Returns how many threads this rank should use. `machine` holds the `ranks` ranks that run on the same machine. The
// launcher may have bound each rank to its own cores or several ranks to one socket, or left them unbound. In every
// case the ranks divide the union of their affinity masks. If a container's quota allows fewer processors than the
// mask, they divide that quota.
static int share_of_processors(MPI_Comm machine, int ranks)
{
    bool this_rank[BP_MAX_PROCESSORS] = {false};
    bool any_rank[BP_MAX_PROCESSORS];
    bp_platform_affinity(this_rank);
    MPI_Allreduce(this_rank, any_rank, BP_MAX_PROCESSORS, MPI_C_BOOL, MPI_LOR, machine);
    int allowed = bp_platform_processors();
    int share = (allowed >= count_processors(this_rank) ? count_processors(any_rank) : allowed) / ranks;
    return share < 1 ? 1 : share < allowed ? share : allowed;
}

// Makes `threads` the default, which OMP_NUM_THREADS and --threads can override. If MPI allows no threads, every
// parallel region runs on one thread, whatever those say.
static void set_default_threads(int threads, bool threads_allowed)
{
#ifdef _OPENMP
    if (!getenv("OMP_NUM_THREADS"))
        omp_set_num_threads(threads);
    if (!threads_allowed)
        omp_set_max_active_levels(0);
#else
    (void)threads;
    (void)threads_allowed;
#endif
}

bool bp_launch_start(int *argc, char ***argv)
{
    // MPI_THREAD_FUNNELED is enough, since the engine uses the communicator only from the thread that called it.
    int provided = 0;
    MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &provided);
    bool threads_allowed = provided >= MPI_THREAD_FUNNELED;
    static bp_job job = {
        .load = bp_slices_load, .check_save = bp_slices_check_save, .save = bp_slices_save, .merge = bp_merge_frames};
    bp_messages_connect(&job);

    MPI_Comm machine;
    int ranks_here = 1;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &ranks_here);
    set_default_threads(share_of_processors(machine, ranks_here), threads_allowed);
    MPI_Comm_free(&machine);

    // Every rank gets about the same number of balls, so the rank with the least memory sets the limit.
    uint64_t least_memory = bp_platform_memory_per_process(ranks_here);
    MPI_Allreduce(MPI_IN_PLACE, &least_memory, 1, MPI_UINT64_T, MPI_MIN, MPI_COMM_WORLD);
    job.memory = least_memory * (uint64_t)job.comm.count;
    bp_job_install(&job);
    return threads_allowed;
}

int bp_launch_finish(int exit_status)
{
    exit_status = (int)bp_comm_maximum_of(bp_job_comm(), exit_status);
    MPI_Finalize();
    return exit_status;
}
