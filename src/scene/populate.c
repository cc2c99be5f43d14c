#include "scene/populate.h"

#include "base/error.h"
#include "base/platform.h"
#include "engine/build.h"

#include <stdlib.h>
#ifdef _OPENMP
#include <omp.h>
#endif

enum { BALLS_PER_THREAD = 100000, CHUNKS_PER_THREAD = 4 };

typedef struct parcel {
    size_t count;
    bp_ball balls[BP_CHUNK];
} parcel;

int bp_populate_threads(const bp_options *options)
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

static void pack(parcel *box, const bp_layout *layout, const bp_traits *traits, size_t chunk)
{
    const double *origin = layout->scene->options.origin;
    bp_spot all[BP_CHUNK];
    box->count = bp_layout_fill(layout, traits->stream.group, chunk, all);
    for (size_t first = 0; first < box->count; first += BP_BATCH) {
        const bp_spot *spots = all + first;
        bp_ball *balls = box->balls + first;
        bp_batch batch;
        batch.count = box->count - first < BP_BATCH ? box->count - first : BP_BATCH;
        for (size_t i = 0; i < batch.count; i++)
            batch.indices[i] = spots[i].index;
        bp_traits_make_balls(traits, &batch, balls);
        for (size_t i = 0; i < batch.count; i++) {
            balls[i].x = origin[0] + spots[i].x;
            balls[i].y = origin[1] + spots[i].y;
        }
    }
}

// There are two sets of parcels. The calling thread adds the last round's to the world while the others pack the next.
static bp_status add_group(bp_world *world, const bp_layout *layout, const bp_traits *traits, parcel *parcels,
                           int threads)
{
    bp_part_range chunks = bp_part_range_of(&layout->scene->part, bp_layout_chunks(layout, traits->stream.group));
    size_t round = (size_t)threads * CHUNKS_PER_THREAD, ready = 0, turn = 0;
    bp_status status = BP_OK;
    size_t last = (size_t)chunks.end;
    for (size_t first = (size_t)chunks.first; (first < last || ready > 0) && status == BP_OK; first += ready, turn++) {
        size_t count = last - first < round ? last - first : round;
        parcel *packing = parcels + turn % 2 * round;
        const parcel *packed = parcels + (turn + 1) % 2 * round;
#pragma omp parallel num_threads(threads)
        {
#pragma omp master
            for (size_t index = 0; index < ready && status == BP_OK; index++)
                status = bp_build_add_distinct(world, packed[index].balls, packed[index].count);
#pragma omp for schedule(dynamic) nowait
            for (size_t index = 0; index < count; index++)
                pack(&packing[index], layout, traits, first + index);
        }
        ready = count;
    }
    return status == BP_OK ? BP_OK : bp_group_blame(traits->group, status);
}

bp_status bp_populate_world(bp_world *world, const bp_layout *layout)
{
    const bp_scene *scene = layout->scene;
    int threads = bp_populate_threads(&scene->options);
    parcel *parcels = malloc(2 * (size_t)threads * CHUNKS_PER_THREAD * sizeof *parcels);
    if (!parcels)
        return bp_error_set(BP_ERROR_MEMORY, "out of memory while placing balls");
    uint64_t balls = scene->options.balls + bp_listed_count(&scene->listed);
    bp_status status = bp_build_reserve(world, bp_part_capacity(&scene->part, balls));
    uint64_t first_id = 1;
    if (status == BP_OK)
        status = bp_listed_populate(&scene->listed, world, &first_id);
    if (status == BP_OK && scene->options.balls > (UINT64_C(1) << 63) - first_id)
        status = bp_error_set(BP_ERROR_LIMIT, "the ids of the balls from files leave none below 2^63 for the others");
    for (uint32_t index = 0; index < scene->group_count && status == BP_OK; index++) {
        const bp_group *group = &scene->groups[index];
        bp_traits traits = {.group = group, .stream = {scene->options.seed, index}, .first_id = first_id};
        if ((status = bp_traits_prepare(&traits, &scene->part, threads)) == BP_OK)
            status = add_group(world, layout, &traits, parcels, threads);
        first_id += group->count;
    }
    free(parcels);
    return status;
}
