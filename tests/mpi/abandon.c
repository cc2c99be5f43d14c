// All ranks but the first abort at once in the middle of an exchange, as they would if their memory ran out. The
// first waits for them.
#include "job/job.h"
#include "mpi/launch.h"

int main(int argc, char **argv)
{
    bp_launch_start(&argc, &argv);
    if (bp_job_any(true) && !bp_job_is_first())
        bp_job_comm()->abort_all("this cannot go on");
    return bp_launch_finish(0);
}
