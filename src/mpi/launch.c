#include "mpi/launch.h"

#include "mpi/machine.h"
#include "mpi/merge.h"
#include "mpi/slices.h"
#include "mpi/wire.h"

#include <mpi.h>

bool bp_launch_start(int *argc, char ***argv)
{
    // The engine reaches the comm only from the thread that called it.
    int provided = 0;
    MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &provided);
    static bp_job job = {.agree = bp_wire_agree,
                         .load = bp_slices_load,
                         .check_save = bp_slices_check_save,
                         .save = bp_slices_save,
                         .merge = bp_merge_frames};
    job.comm = bp_wire_open();
    job.traffic = bp_wire_traffic();
    job.memory = bp_machine_pool_memory();
    bp_machine_share_processors(provided >= MPI_THREAD_FUNNELED);
    bp_job_enlist(&job);
    return provided >= MPI_THREAD_FUNNELED;
}

int bp_launch_finish(int exit_status)
{
    exit_status = (int)bp_job_most(exit_status);
    MPI_Finalize();
    return exit_status;
}
