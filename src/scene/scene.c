#include "scene/scene.h"

#include "base/error.h"
#include "engine/build.h"
#include "scene/populate.h"
#include "scene/sizing.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

bp_status bp_scene_add_group(bp_scene *scene, const char *name, bp_group **group)
{
    if (scene->group_count == BP_MAX_GROUPS)
        return bp_error_set(BP_ERROR_LIMIT, "a scene has at most %d groups", BP_MAX_GROUPS);
    *group = &scene->groups[scene->group_count++];
    **group = (bp_group){.type = scene->group_count};
    (void)snprintf((*group)->name, BP_NAME_SIZE, "%s", name);
    return BP_OK;
}

void bp_scene_free(bp_scene *scene)
{
    bp_listed_free(&scene->listed);
    bp_scene_walls_free(&scene->walls);
}

static bp_status check_size(uint64_t balls, uint64_t memory)
{
    if (balls > BP_MAX_BALLS)
        return bp_error_set(BP_ERROR_LIMIT, "--balls: this scene would pass the limit of %d balls", BP_MAX_BALLS);
    if (balls > memory / BP_BYTES_PER_BALL)
        return bp_error_set(BP_ERROR_LIMIT,
                            "--balls %" PRIu64 " needs about %.3g GB of memory, and there are %.3g GB: the limit here "
                            "is %" PRIu64 " balls",
                            balls, 1e-9 * BP_BYTES_PER_BALL * (double)balls, 1e-9 * (double)memory,
                            memory / BP_BYTES_PER_BALL);
    return BP_OK;
}

// Asks the engine about a group's smallest and largest ball before any work is spent on placing them.
static bp_status check_group(const bp_scene *scene, const bp_group *group, const bp_world *world)
{
    const bp_options *options = &scene->options;
    bp_region region = bp_region_of(group, options->box);
    if (!bp_region_holds(&(bp_region){0, 0, options->box[0], options->box[1], false}, &region))
        return bp_error_set(BP_ERROR_ARGUMENT, "it reaches from %g,%g to %g,%g, outside the box of %g by %g",
                            region.left, region.bottom, region.right, region.top, options->box[0], options->box[1]);
    bool pinned = bp_group_is_pinned(group);
    for (int end = 0; end < 2 && group->count > 0; end++) {
        bp_ball ball = {.x = options->origin[0] + (pinned ? group->position[0] : options->box[0] / 2),
                        .y = options->origin[1] + (pinned ? group->position[1] : options->box[1] / 2),
                        .radius = bp_traits_radius(group, end ? group->count - 1 : 0),
                        .mass = 1};
        bp_status status = bp_build_check_ball(world, &ball);
        if (status != BP_OK)
            return status;
    }
    return BP_OK;
}

static bp_status fill_world(const bp_scene *scene, bp_start *start)
{
    bp_world *world = start->world;
    for (size_t index = 0; index < scene->group_count; index++) {
        bp_status status = check_group(scene, &scene->groups[index], world);
        if (status != BP_OK)
            return bp_group_blame(&scene->groups[index], status);
    }
    bp_layout *layout = calloc(1, sizeof *layout);
    if (!layout)
        return bp_error_set(BP_ERROR_MEMORY, "out of memory while placing balls");
    bp_status status = bp_layout_make(layout, scene, bp_populate_threads(&scene->options));
    if (status == BP_OK) {
        start->strain = bp_layout_strain(layout);
        start->placed_clear = bp_layout_is_clear(layout);
        status = bp_populate_world(world, layout);
    }
    bp_layout_free(layout);
    free(layout);
    return status;
}

bp_status bp_scene_build_merged(bp_scene *scene, const bp_options *typed, bp_start *start)
{
    const bp_options *options = &scene->options;
    *start = (bp_start){.hints = scene->hints};
    if (bp_options_given(options, BP_OPTION_FRAME))
        return bp_error_set(BP_ERROR_ARGUMENT, "--frame picks a frame of a file of balls, and this is a scene");
    if (bp_options_given(options, BP_OPTION_HEADER))
        return bp_error_set(BP_ERROR_ARGUMENT, "--header names the columns of a file of balls, and this is a scene");
    bp_status status = bp_sizing_resolve(scene, typed);
    start->options = *options;
    if (status == BP_OK)
        status = check_size(options->balls + bp_listed_count(&scene->listed), bp_part_total_memory(&scene->part));
    if (status == BP_OK)
        status = bp_world_create(&start->world, options->origin[0], options->origin[1], options->box[0],
                                 options->box[1], options->boundary);
    if (status == BP_OK)
        status = bp_options_apply(options, start->world);
    if (status == BP_OK)
        status = bp_scene_walls_build(&scene->walls, start->world);
    if (status == BP_OK)
        status = fill_world(scene, start);
    if (status != BP_OK) {
        bp_world_destroy(start->world);
        start->world = NULL;
        return status;
    }
    bp_hints_complete(&start->hints, scene->groups, scene->group_count, start->world);
    return BP_OK;
}

bp_status bp_scene_build(const bp_scene *scene, const bp_options *typed, bp_start *start)
{
    bp_scene merged = *scene;
    bp_sizing_merge(&merged, typed);
    for (size_t index = 0; index < merged.group_count; index++)
        if (bp_group_given(&merged.groups[index], BP_GROUP_COLOUR))
            merged.hints.colouring = BP_COLOURING_OWN;
    for (size_t index = 0; index < merged.listed.count; index++)
        if (bp_group_given(&merged.listed.list[index].keys, BP_GROUP_COLOUR))
            merged.hints.colouring = BP_COLOURING_OWN;
    return bp_scene_build_merged(&merged, typed, start);
}
