// ballpit-mpi: the commands that need no window, carried out by the ranks of an MPI job together.
#include "app/console.h"
#include "cli/program.h"
#include "job/job.h"
#include "mpi/launch.h"

static const bp_command *const commands[] = {&bp_run_entry, &bp_bench_entry, NULL};

int main(int argc, char **argv)
{
    bool threaded = bp_launch_start(&argc, &argv);
    if (!bp_job_is_first())
        bp_console_mute();
    if (!threaded)
        bp_console_warn("this MPI allows no threads, so each rank has only one: start a rank for each core");
    return bp_launch_finish(bp_program_main(&(bp_program){"ballpit-mpi", commands}, argc, argv));
}
