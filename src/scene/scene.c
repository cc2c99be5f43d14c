// Builds a world from a scene. Balls are generated a few chunks (of up to BP_CHUNK balls) at a time and then added to
// the world, so memory never holds a second copy of them all. If several processes build the scene (base/part.h), each
// takes an even share of every group's chunks.
#include "scene/scene.h"

#include "base/error.h"
#include "engine/build.h"
#include "scene/placing/layout.h"
#include "scene/properties.h"
#include "scene/sizing.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#ifdef _OPENMP
#include <omp.h>
#endif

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
    bp_file_groups_free(&scene->file_groups);
    bp_scene_walls_free(&scene->walls);
}

// ---- Generating balls -----------------------------------------------------------------------------------------------

// A thread is used for each BALLS_PER_THREAD balls, and generates about CHUNKS_PER_THREAD chunks in each round.
enum { BALLS_PER_THREAD = 100000, CHUNKS_PER_THREAD = 4 };

typedef struct ball_chunk {
    size_t count;
    bp_ball balls[BP_CHUNK];
} ball_chunk;

typedef struct generator {
    const bp_scene *scene;
    bp_layout *layout;
    int threads;
    ball_chunk *buffers; // room for the chunks of two rounds: see add_group
} generator;

static int choose_threads(const bp_options *options)
{
    uint64_t threads = 1;
#ifdef _OPENMP
    threads = options->threads ? options->threads : (uint64_t)omp_get_max_threads();
#endif
    uint64_t processors = (uint64_t)bp_platform_processors();
    uint64_t useful = 1 + options->balls / BALLS_PER_THREAD;
    threads = threads < processors ? threads : processors;
    return (int)(threads < useful ? threads : useful);
}

static void generate_chunk(const generator *from, const bp_properties *properties, size_t number, ball_chunk *chunk)
{
    const double *origin = from->scene->options.origin;
    bp_placement placements[BP_CHUNK];
    chunk->count = bp_layout_fill(from->layout, properties->stream.group, number, placements);
    for (size_t first = 0; first < chunk->count; first += BP_BATCH) {
        bp_ball_batch batch;
        batch.count = chunk->count - first < BP_BATCH ? chunk->count - first : BP_BATCH;
        for (size_t i = 0; i < batch.count; i++)
            batch.indices[i] = placements[first + i].index;
        bp_properties_make_balls(properties, &batch, chunk->balls + first);
        for (size_t i = first; i < first + batch.count; i++) {
            chunk->balls[i].x = origin[0] + placements[i].x;
            chunk->balls[i].y = origin[1] + placements[i].y;
        }
    }
}

// Adds one group's balls with double buffering: the calling thread adds the `ready` chunks of the previous round to the
// world, while the other threads generate those of the next round.
static bp_status add_group(const generator *from, const bp_properties *properties, bp_world *world)
{
    bp_part_range share =
        bp_part_range_of(&from->scene->part, bp_layout_chunks(from->layout, properties->stream.group));
    size_t per_round = (size_t)from->threads * CHUNKS_PER_THREAD, end = (size_t)share.end, ready = 0, round = 0;
    bp_status status = BP_OK;
    for (size_t first = (size_t)share.first; (first < end || ready > 0) && status == BP_OK; first += ready, round++) {
        size_t count = end - first < per_round ? end - first : per_round;
        ball_chunk *next = from->buffers + round % 2 * per_round;
        const ball_chunk *previous = from->buffers + (round + 1) % 2 * per_round;
#pragma omp parallel num_threads(from->threads)
        {
#pragma omp master
            for (size_t i = 0; i < ready && status == BP_OK; i++)
                status = bp_build_add_distinct(world, previous[i].balls, previous[i].count);
#pragma omp for schedule(dynamic) nowait
            for (size_t i = 0; i < count; i++)
                generate_chunk(from, properties, first + i, &next[i]);
        }
        ready = count;
    }
    return status == BP_OK ? BP_OK : bp_group_prefix_error(properties->group, status);
}

// Adds the balls from files, and then the groups in order. The ids of generated balls start at 1, or after the ids of
// the balls from files.
static bp_status add_balls(generator *from, bp_world *world)
{
    const bp_scene *scene = from->scene;
    if (!(from->buffers = malloc(2 * (size_t)from->threads * CHUNKS_PER_THREAD * sizeof *from->buffers)))
        return bp_error_set(BP_ERROR_MEMORY, "out of memory while placing balls");
    uint64_t balls = scene->options.balls + bp_file_groups_count_balls(&scene->file_groups);
    bp_status status = bp_build_reserve(world, bp_part_capacity(&scene->part, balls));
    uint64_t first_id = 1;
    if (status == BP_OK)
        status = bp_file_groups_add_to_world(&scene->file_groups, world, &first_id);
    if (status == BP_OK && scene->options.balls > (UINT64_C(1) << 63) - first_id)
        status = bp_error_set(BP_ERROR_LIMIT, "the ids of the balls from files leave none below 2^63 for the others");
    for (uint32_t index = 0; index < scene->group_count && status == BP_OK; index++) {
        const bp_group *group = &scene->groups[index];
        bp_properties properties = {.group = group, .stream = {scene->options.seed, index}, .first_id = first_id};
        if ((status = bp_properties_prepare(&properties, &scene->part, from->threads)) == BP_OK)
            status = add_group(from, &properties, world);
        first_id += group->count;
    }
    free(from->buffers);
    return status;
}

// ---- Building -------------------------------------------------------------------------------------------------------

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

// Checks a group's region, and has the engine check its smallest and largest ball, before any time is spent on placing.
static bp_status check_group(const bp_scene *scene, const bp_group *group, const bp_world *world)
{
    const bp_options *options = &scene->options;
    bp_region region = bp_region_of(group, options->box);
    if (!bp_region_contains(&(bp_region){0, 0, options->box[0], options->box[1], false}, &region))
        return bp_error_set(BP_ERROR_ARGUMENT, "it reaches from %g,%g to %g,%g, outside the box of %g by %g",
                            region.left, region.bottom, region.right, region.top, options->box[0], options->box[1]);
    bool has_position = bp_group_has_position(group);
    for (int is_largest = 0; is_largest < 2 && group->count > 0; is_largest++) {
        bp_ball ball = {.x = options->origin[0] + (has_position ? group->position[0] : options->box[0] / 2),
                        .y = options->origin[1] + (has_position ? group->position[1] : options->box[1] / 2),
                        .radius = bp_properties_radius(group, is_largest ? group->count - 1 : 0),
                        .mass = 1};
        bp_status status = bp_build_check_ball(world, &ball);
        if (status != BP_OK)
            return status;
    }
    return BP_OK;
}

static bp_status fill_world(const bp_scene *scene, bp_start *start)
{
    start->is_overlap_free = scene->file_groups.count == 0;
    for (const bp_group *group = scene->groups; group < scene->groups + scene->group_count; group++) {
        bp_status status = check_group(scene, group, start->world);
        if (status != BP_OK)
            return bp_group_prefix_error(group, status);
        start->is_overlap_free &= !group->may_overlap && !(bp_group_has_position(group) && group->count > 0);
    }
    generator from = {.scene = scene, .threads = choose_threads(&scene->options)};
    bp_status status = bp_layout_create(&from.layout, scene, from.threads);
    if (status == BP_OK) {
        start->strain = bp_layout_strain(from.layout);
        status = add_balls(&from, start->world);
    }
    bp_layout_destroy(from.layout);
    return status;
}

bp_status bp_scene_build_merged(bp_scene *scene, const bp_options *overrides, bp_start *start)
{
    const bp_options *options = &scene->options;
    *start = (bp_start){.hints = scene->hints};
    if (bp_options_given(options, BP_OPTION_FRAME))
        return bp_error_set(BP_ERROR_ARGUMENT, "--frame picks a frame of a file of balls, and this is a scene");
    if (bp_options_given(options, BP_OPTION_HEADER))
        return bp_error_set(BP_ERROR_ARGUMENT, "--header names the columns of a file of balls, and this is a scene");
    bp_status status = bp_sizing_resolve(scene, overrides);
    start->options = *options;
    if (status == BP_OK)
        status = check_size(options->balls + bp_file_groups_count_balls(&scene->file_groups),
                            bp_part_total_memory(&scene->part));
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

bp_status bp_scene_build(const bp_scene *scene, const bp_options *overrides, bp_start *start)
{
    bp_scene merged = *scene;
    bp_sizing_merge(&merged, overrides);
    for (size_t index = 0; index < merged.group_count; index++)
        if (bp_group_given(&merged.groups[index], BP_GROUP_COLOUR))
            merged.hints.colouring = BP_COLOURING_OWN;
    for (size_t index = 0; index < merged.file_groups.count; index++)
        if (bp_group_given(&merged.file_groups.items[index].keys, BP_GROUP_COLOUR))
            merged.hints.colouring = BP_COLOURING_OWN;
    return bp_scene_build_merged(&merged, overrides, start);
}
