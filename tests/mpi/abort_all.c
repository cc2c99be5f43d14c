// A program for failures.py. All ranks but the first call abort_all at the same moment, as they would if their memory
// ran out during an exchange, while the first waits for them. The message must be printed only once.
#include "job/job.h"
#include "mpi/launch.h"

int main(int argc, char **argv)
{
    bp_launch_start(&argc, &argv);
    if (bp_job_any(true) && !bp_job_is_first())
        bp_job_comm()->abort_all("this cannot go on");
    return bp_launch_finish(0);
}
