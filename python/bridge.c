#include "bridge.h"

#include "base/error.h"
#include "base/platform.h"
#include "cli/source.h"
#include "formats/format.h"
#include "scene/builtin/builtin.h"

#include <stdlib.h>

#ifdef _OPENMP
#include <omp.h>
#endif

int bp_bridge_builtin(size_t index, const char **name, const char **summary)
{
    *name = bp_builtin_table[index].name;
    *summary = bp_builtin_table[index].summary;
    return *name != NULL;
}

static bp_status set_option(bp_options *options, const char *name, const char *text)
{
    const bp_option *option = bp_option_find(bp_options_table, name);
    if (option && !(option->topic & BP_TOPIC_WORLD))
        return bp_error_set(BP_ERROR_ARGUMENT,
                            "%s is an option of a run, not of a world: use step(), save() or a Trajectory", name);
    return bp_options_set(options, name, text);
}

bp_status bp_bridge_start(bp_world **world, const char *scene, const char *const *names, const char *const *texts,
                          size_t count, char *notes, size_t notes_size)
{
    bp_options typed = bp_options_default();
    bp_status status = BP_OK;
    for (size_t index = 0; index < count && status == BP_OK; index++)
        status = set_option(&typed, names[index], texts[index]);
    bp_start start = {0};
    if (status == BP_OK)
        status = bp_source_start(scene, &typed, &start);
    *world = start.world;
    (void)snprintf(notes, notes_size, "%s", start.notes);
    return status;
}

bp_status bp_bridge_step(bp_world *world, uint64_t *left, double seconds, uint32_t *warnings)
{
    double deadline = bp_platform_seconds() + seconds;
    bp_status status = BP_OK;
    for (bool due = false; *left && !due && status == BP_OK; due = bp_platform_seconds() >= deadline) {
        status = bp_world_step(world, 1);
        *warnings |= bp_world_warnings(world);
        --*left;
    }
    return status;
}

bp_status bp_bridge_save(bp_world *world, const char *path)
{
    return bp_format_save(path, world);
}

bp_status bp_bridge_open_trajectory(bp_trajectory **trajectory, const char *path)
{
    *trajectory = calloc(1, sizeof **trajectory);
    if (!*trajectory)
        return bp_error_set(BP_ERROR_MEMORY, "out of memory while opening %s", path);
    bp_status status = bp_trajectory_open(*trajectory, path);
    if (status != BP_OK)
        free(*trajectory);
    return status;
}

const char *bp_bridge_spare_draft(const bp_trajectory *trajectory)
{
    return trajectory->series.spare;
}

bp_status bp_bridge_add_frame(bp_world *world, bp_trajectory *trajectory)
{
    return bp_trajectory_add(trajectory, world);
}

bp_status bp_bridge_close_trajectory(bp_trajectory *trajectory, bp_status status)
{
    status = bp_trajectory_finish(trajectory, status);
    free(trajectory);
    return status;
}

void bp_bridge_release_threads(void)
{
#ifdef _OPENMP
    omp_pause_resource_all(omp_pause_soft);
#endif
}
