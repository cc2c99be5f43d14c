#include "mpi/job.h"

#include "mpi/machine.h"
#include "mpi/merge.h"
#include "mpi/slices.h"
#include "mpi/wire.h"

#include <mpi.h>

void bp_job_start(int *argc, char ***argv)
{
    // The engine reaches the seam only from the thread that called it.
    int provided = 0;
    MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &provided);
    static bp_crew crew = {.agree = bp_wire_agree,
                           .load = bp_slices_load,
                           .check_save = bp_slices_check_save,
                           .save = bp_slices_save,
                           .merge = bp_merge_frames};
    crew.seam = bp_wire_open();
    crew.traffic = bp_wire_traffic();
    crew.memory = bp_machine_pool_memory();
    bp_machine_share_processors();
    bp_crew_enlist(&crew);
}

int bp_job_finish(int exit_status)
{
    exit_status = (int)bp_crew_most(exit_status);
    MPI_Finalize();
    return exit_status;
}
