// Implements the job: the ranks (MPI processes) that carry out one command. With a single rank, each call does its work
// directly. With several, it hands the work to the functions that the program ballpit-mpi installed.
#include "job/job.h"

#include "base/atomic_file.h"
#include "base/error.h"
#include "engine/build.h"
#include "engine/checkpoint/checkpoint.h"

#include <errno.h>
#include <math.h>
#include <sys/stat.h>

static const bp_job *installed;

// A part (base/part.h) is one rank's share of a task. This flag is set when a sum over the parts learns that another
// rank has failed, and bp_job_agree_on_part clears it.
static bool part_cancelled;

void bp_job_install(const bp_job *job)
{
    installed = job;
}

bool bp_job_uses_mpi(void)
{
    return installed != NULL;
}

int bp_job_size(void)
{
    return installed ? installed->comm.count : 1;
}

bool bp_job_is_first(void)
{
    return !installed || installed->comm.rank == 0;
}

static bool has_other_ranks(void)
{
    return bp_job_size() > 1;
}

const bp_comm *bp_job_comm(void)
{
    return has_other_ranks() ? &installed->comm : NULL;
}

bp_traffic bp_job_traffic(void)
{
    return installed ? *installed->traffic : (bp_traffic){NAN, NAN, NAN};
}

bp_traffic bp_job_traffic_per_step(bp_traffic start, uint64_t steps)
{
    bp_traffic now = bp_job_traffic();
    double count = steps > 0 ? (double)steps : NAN;
    return (bp_traffic){(now.bytes - start.bytes) / count, (now.messages - start.messages) / count,
                        (now.reductions - start.reductions) / count};
}

bp_status bp_job_agree(bp_status status)
{
    return has_other_ranks() ? installed->agree(status) : status;
}

bool bp_job_any(bool value)
{
    return bp_comm_maximum_of(bp_job_comm(), value) != 0;
}

// ---- Parts ----------------------------------------------------------------------------------------------------------

// Each sum starts with a call of bp_job_any, which asks whether any rank has failed. A rank that has failed makes no
// more sums, and goes on to bp_job_agree_on_part. Its call of bp_job_any there pairs with the one here, so the
// collective calls of all ranks still match.
static bp_status sum_over_parts(int64_t *values, size_t count)
{
    part_cancelled = part_cancelled || bp_job_any(false);
    if (part_cancelled)
        return bp_error_set(BP_ERROR_IO, "another rank has failed");
    installed->comm.sum(values, count);
    return BP_OK;
}

bp_part bp_job_part(void)
{
    if (!has_other_ranks())
        return (bp_part){0};
    return (bp_part){installed->comm.rank, installed->comm.count, installed->memory, sum_over_parts};
}

bp_status bp_job_agree_on_part(bp_status status)
{
    if (!part_cancelled)
        return bp_job_any(status != BP_OK) ? bp_job_agree(status) : BP_OK;
    // This rank stopped only because another failed, so it passes BP_OK in order to get that rank's error.
    part_cancelled = false;
    return bp_job_agree(BP_OK);
}

bp_status bp_job_join(bp_world **world, bp_status status)
{
    status = bp_job_agree_on_part(status);
    if (status == BP_OK && has_other_ranks())
        status = bp_build_join(*world, &installed->comm);
    if (status != BP_OK) {
        bp_world_destroy(*world);
        *world = NULL;
    }
    return status;
}

// ---- Files ----------------------------------------------------------------------------------------------------------

bp_status bp_job_check_input(const char *path)
{
    if (!has_other_ranks())
        return BP_OK;
    struct stat info = {0};
    bp_status status = BP_OK;
    if (stat(path, &info) != 0)
        status = bp_error_set(BP_ERROR_IO, "cannot read %s: %s", path, strerror(errno));
    else if (!S_ISREG(info.st_mode))
        status = bp_error_set(BP_ERROR_IO, "cannot read %s: ranks can share only a regular file", path);
    if ((status = bp_job_agree(status)) != BP_OK)
        return status;
    double size = (double)info.st_size;
    if (bp_job_any(size != bp_comm_maximum_of(bp_job_comm(), size)))
        return bp_error_set(BP_ERROR_IO, "%s is not the same file on every rank", path);
    return BP_OK;
}

bp_status bp_job_load(bp_world **world, const char *path)
{
    return has_other_ranks() ? installed->load(world, path) : bp_world_load(world, path);
}

bp_status bp_job_check_save(const char *path, size_t balls)
{
    bp_status status = BP_JOB_ON_FIRST(bp_atomic_file_check(path, balls * BP_CHECKPOINT_RECORD_SIZE));
    return status == BP_OK && has_other_ranks() ? installed->check_save(path) : status;
}

bp_status bp_job_save(const bp_world *world, const char *path)
{
    return has_other_ranks() ? installed->save(world, path) : bp_world_save(world, path);
}

bp_status bp_job_merge(const struct bp_frame *local, bp_status (*use)(const struct bp_frame *frame, void *context),
                       void *context)
{
    return has_other_ranks() ? installed->merge(local, use, context) : use(local, context);
}
