#include "crew/crew.h"

#include "engine/inspect.h"

#include <math.h>

static const bp_crew *enlisted;

void bp_crew_enlist(const bp_crew *crew)
{
    enlisted = crew;
}

bool bp_crew_is_enlisted(void)
{
    return enlisted != NULL;
}

int bp_crew_rank(void)
{
    return enlisted ? enlisted->seam.rank : 0;
}

int bp_crew_size(void)
{
    return enlisted ? enlisted->seam.count : 1;
}

static bool is_shared(void)
{
    return enlisted && enlisted->seam.count > 1;
}

const bp_seam *bp_crew_seam(void)
{
    return is_shared() ? &enlisted->seam : NULL;
}

bp_portion bp_crew_portion(uint64_t count)
{
    uint64_t rank = (uint64_t)bp_crew_rank();
    uint64_t size = (uint64_t)bp_crew_size();
    return (bp_portion){count * rank / size, count * (rank + 1) / size};
}

size_t bp_crew_room(uint64_t count)
{
    uint64_t share = count / (uint64_t)bp_crew_size();
    return is_shared() ? share + share / 32 + 1024 : share;
}

int bp_crew_keeper(uint64_t id)
{
    uint64_t scattered = (id ^ id >> 32) * 0xd6e8feb86659fd93U;
    return (int)((scattered >> 32) * (uint64_t)bp_crew_size() >> 32);
}

uint64_t bp_crew_memory(void)
{
    return is_shared() ? enlisted->memory : bp_platform_memory();
}

bp_status bp_crew_agree(bp_status status)
{
    return is_shared() ? enlisted->agree(status) : status;
}

double bp_crew_most(double value)
{
    return bp_seam_most(bp_crew_seam(), value);
}

bp_status bp_crew_join(bp_world **world, bp_status status)
{
    status = bp_crew_agree(status);
    if (status == BP_OK && is_shared())
        status = bp_inspect_join(*world, &enlisted->seam);
    if (status != BP_OK) {
        bp_world_destroy(*world);
        *world = NULL;
    }
    return status;
}

bp_status bp_crew_open(bp_output *output, const char *path)
{
    bp_status status = bp_crew_agree(bp_output_open(output, bp_crew_is_first() ? path : "/dev/null"));
    return status == BP_OK ? BP_OK : bp_output_finish(output, status);
}

bp_status bp_crew_load(bp_world **world, const char *path)
{
    return is_shared() ? enlisted->load(world, path) : bp_world_load(world, path);
}

bp_status bp_crew_check_save(const char *path, uint64_t bytes)
{
    bp_status status = bp_crew_agree(bp_crew_is_first() ? bp_output_check(path, bytes) : BP_OK);
    return status == BP_OK && is_shared() ? enlisted->check_save(path) : status;
}

bp_status bp_crew_save(const bp_world *world, const char *path)
{
    return is_shared() ? enlisted->save(world, path) : bp_world_save(world, path);
}

bp_status bp_crew_merge(const struct bp_frame *own, bp_frame_user *use, void *context)
{
    return is_shared() ? enlisted->merge(own, use, context) : use(own, context);
}

bp_traffic bp_crew_traffic(void)
{
    return enlisted ? *enlisted->traffic : (bp_traffic){0};
}

bp_traffic bp_crew_traffic_per_step(bp_traffic start, uint64_t steps)
{
    if (!enlisted || steps == 0)
        return (bp_traffic){NAN, NAN, NAN};
    bp_traffic now = bp_crew_traffic();
    double most[] = {now.bytes - start.bytes, now.messages - start.messages, now.reductions - start.reductions};
    bp_seam_maximum(bp_crew_seam(), most, sizeof most / sizeof *most);
    return (bp_traffic){most[0] / (double)steps, most[1] / (double)steps, most[2] / (double)steps};
}
