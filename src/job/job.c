#include "job/job.h"

#include "base/platform.h"
#include "engine/build.h"

#include <math.h>

static const bp_job *enlisted;

void bp_job_enlist(const bp_job *job)
{
    enlisted = job;
}

bool bp_job_is_enlisted(void)
{
    return enlisted != NULL;
}

int bp_job_rank(void)
{
    return enlisted ? enlisted->comm.rank : 0;
}

int bp_job_size(void)
{
    return enlisted ? enlisted->comm.count : 1;
}

static bool is_shared(void)
{
    return enlisted && enlisted->comm.count > 1;
}

const bp_comm *bp_job_comm(void)
{
    return is_shared() ? &enlisted->comm : NULL;
}

bp_portion bp_job_portion(uint64_t count)
{
    uint64_t rank = (uint64_t)bp_job_rank();
    uint64_t size = (uint64_t)bp_job_size();
    return (bp_portion){count * rank / size, count * (rank + 1) / size};
}

size_t bp_job_room(uint64_t count)
{
    size_t share = (size_t)(count / (uint64_t)bp_job_size());
    return is_shared() ? share + share / 32 + 1024 : share;
}

int bp_job_keeper(uint64_t id)
{
    uint64_t scattered = (id ^ id >> 32) * 0xd6e8feb86659fd93U;
    return (int)((scattered >> 32) * (uint64_t)bp_job_size() >> 32);
}

uint64_t bp_job_memory(void)
{
    return is_shared() ? enlisted->memory : bp_platform_memory();
}

bp_status bp_job_agree(bp_status status)
{
    return is_shared() ? enlisted->agree(status) : status;
}

double bp_job_most(double value)
{
    return bp_comm_most(bp_job_comm(), value);
}

bp_status bp_job_join(bp_world **world, bp_status status)
{
    status = bp_job_agree(status);
    if (status == BP_OK && is_shared())
        status = bp_build_join(*world, &enlisted->comm);
    if (status != BP_OK) {
        bp_world_destroy(*world);
        *world = NULL;
    }
    return status;
}

bp_status bp_job_open(bp_atomic_file *output, const char *path)
{
    bp_status status = bp_job_agree(bp_atomic_file_open(output, bp_job_is_first() ? path : "/dev/null"));
    return status == BP_OK ? BP_OK : bp_atomic_file_finish(output, status);
}

bp_status bp_job_load(bp_world **world, const char *path)
{
    return is_shared() ? enlisted->load(world, path) : bp_world_load(world, path);
}

bp_status bp_job_check_save(const char *path, uint64_t bytes)
{
    bp_status status = bp_job_agree(bp_job_is_first() ? bp_atomic_file_check(path, bytes) : BP_OK);
    return status == BP_OK && is_shared() ? enlisted->check_save(path) : status;
}

bp_status bp_job_save(const bp_world *world, const char *path)
{
    return is_shared() ? enlisted->save(world, path) : bp_world_save(world, path);
}

bp_status bp_job_merge(const struct bp_frame *own, bp_frame_user *use, void *context)
{
    return is_shared() ? enlisted->merge(own, use, context) : use(own, context);
}

bp_traffic bp_job_traffic(void)
{
    return enlisted ? *enlisted->traffic : (bp_traffic){0};
}

bp_traffic bp_job_traffic_per_step(bp_traffic start, uint64_t steps)
{
    if (!enlisted || steps == 0)
        return (bp_traffic){NAN, NAN, NAN};
    bp_traffic now = bp_job_traffic();
    double most[] = {now.bytes - start.bytes, now.messages - start.messages, now.reductions - start.reductions};
    bp_comm_maximum(bp_job_comm(), most, sizeof most / sizeof *most);
    return (bp_traffic){most[0] / (double)steps, most[1] / (double)steps, most[2] / (double)steps};
}
