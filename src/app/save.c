// The writers in formats/ know nothing of ranks (MPI processes). This file gathers the balls or the averages from all
// ranks, and runs the writers on the first rank.
#include "app/save.h"

#include "formats/averages.h"
#include "job/job.h"

#include <stdlib.h>

// Calls `use` on the first rank, with a frame of the whole world.
static bp_status use_frame(bp_world *world, bp_frame_callback *use, void *context)
{
    bp_frame local;
    bp_status status = bp_job_agree(bp_frame_from_world(&local, world));
    if (status == BP_OK)
        status = bp_job_merge(&local, use, context);
    bp_frame_release(&local);
    return status;
}

bp_status bp_save_check(const bp_output *output, const double *cells, const bp_world *world)
{
    if (output->kind == BP_OUTPUT_FIELD)
        return BP_JOB_ON_FIRST(bp_averages_check(output->path, cells));
    if (output->kind == BP_OUTPUT_CHECKPOINT || bp_format_is_checkpoint_name(output->path))
        return bp_job_check_save(output->path, bp_world_count(world));
    return BP_JOB_ON_FIRST(bp_format_check_output(output->path, bp_world_count(world)));
}

typedef struct text_file {
    const char *path;
    const bp_world *world;
} text_file;

static bp_status write_text_file(const bp_frame *frame, void *context)
{
    const text_file *file = context;
    return bp_format_save(file->path, file->world, frame);
}

bp_status bp_save_world(const char *path, bp_world *world)
{
    if (bp_format_is_checkpoint_name(path))
        return bp_job_save(world, path);
    return use_frame(world, write_text_file, &(text_file){path, world});
}

static bp_status add_to_trajectory(const bp_frame *frame, void *trajectory)
{
    return bp_trajectory_add(trajectory, frame);
}

bp_status bp_save_frame(bp_trajectory *trajectory, bp_world *world)
{
    return use_frame(world, add_to_trajectory, trajectory);
}

static bp_status save_field(const char *path, const double cells[2], bp_world *world)
{
    bp_averages grid;
    bp_status status = bp_job_agree(bp_averages_allocate(&grid, cells, world));
    if (status == BP_OK)
        status = bp_world_measure_field(world, grid.corner[0], grid.corner[1], grid.side[0], grid.side[1],
                                        grid.counts[0], grid.counts[1], grid.cells);
    if (status == BP_OK && bp_job_is_first())
        status = bp_averages_save(path, &grid);
    free(grid.cells);
    return bp_job_agree(status);
}

bp_status bp_save_output(const char *scene, const bp_output *output, const double *cells, bp_replacing replacing,
                         bp_world *world)
{
    char name[BP_PATH_SIZE];
    bp_status status = bp_job_agree(bp_overwrite_choose_name(scene, output->path, replacing, name));
    if (status == BP_OK)
        status = output->kind == BP_OUTPUT_FIELD        ? save_field(name, cells, world)
                 : output->kind == BP_OUTPUT_CHECKPOINT ? bp_job_save(world, name)
                                                        : bp_save_world(name, world);
    if (status == BP_OK && bp_job_is_first())
        bp_overwrite_report_name(output->path, name);
    return status;
}

bp_status bp_save_state(const char *scene, const char *path, bp_replacing replacing, bp_world *world)
{
    bp_status status =
        replacing == BP_REPLACE_NOTHING ? BP_OK : BP_JOB_ON_FIRST(bp_overwrite_keep_bookmarked(world, path));
    bp_output output = {.path = path, .kind = BP_OUTPUT_STATE};
    return status == BP_OK ? bp_save_output(scene, &output, NULL, replacing, world) : status;
}
