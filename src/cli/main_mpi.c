// The program `ballpit-mpi`, which offers `run` and `bench` on a world that is split among MPI processes (ranks). Every
// rank runs the same command, and only the first prints. job/job.h says how the ranks stay in step.
#include "app/console.h"
#include "cli/command.h"
#include "job/job.h"
#include "mpi/launch.h"

int main(int argc, char **argv)
{
    static const bp_command *const commands[] = {&bp_run_command, &bp_bench_command, NULL};
    bool threaded = bp_launch_start(&argc, &argv);
    if (!bp_job_is_first())
        bp_console_mute();
    if (!threaded)
        bp_console_warn("this MPI allows no threads, so each rank has only one: start a rank for each core");
    return bp_launch_finish(bp_command_main("ballpit-mpi", commands, argc, argv));
}
