// ballpit-mpi: the commands that need no window, carried out by the ranks of an MPI job together.
#include "cli/console.h"
#include "cli/program.h"
#include "crew/crew.h"
#include "mpi/job.h"

static const bp_command *const commands[] = {&bp_run_entry, &bp_bench_entry, NULL};

int main(int argc, char **argv)
{
    bp_job_start(&argc, &argv);
    if (!bp_crew_is_first())
        bp_console_mute();
    return bp_job_finish(bp_program_main(&(bp_program){"ballpit-mpi", commands}, argc, argv));
}
