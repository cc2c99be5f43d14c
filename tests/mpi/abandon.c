// All ranks but the first give up in mid-trade at once, as they would if their memory ran out. The first waits for
// them.
#include "crew/crew.h"
#include "mpi/job.h"

int main(int argc, char **argv)
{
    bp_job_start(&argc, &argv);
    if (bp_crew_most(1) > 0 && !bp_crew_is_first())
        bp_crew_seam()->abandon("this cannot go on");
    return bp_job_finish(0);
}
