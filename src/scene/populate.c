#include "scene/populate.h"

#include "engine/inspect.h"
#include "job/job.h"

#include <stdlib.h>
#ifdef _OPENMP
#include <omp.h>
#endif

enum { BALLS_PER_THREAD = 100000, CHUNKS_PER_THREAD = 4 };

typedef struct parcel {
    size_t count;
    bp_spot spots[BP_CHUNK];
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
    size_t spots = bp_layout_fill(layout, traits->stream.group, chunk, box->spots);
    box->count = 0;
    for (const bp_spot *spot = box->spots; spot < box->spots + spots; spot++) {
        bp_ball *ball = &box->balls[box->count++];
        *ball = bp_traits_ball(traits, spot->index);
        ball->x = origin[0] + spot->x;
        ball->y = origin[1] + spot->y;
    }
}

static bp_status add_group(bp_world *world, const bp_layout *layout, const bp_traits *traits, parcel *parcels,
                           int threads)
{
    bp_portion chunks = bp_job_portion(bp_layout_chunks(layout, traits->stream.group));
    size_t round = (size_t)threads * CHUNKS_PER_THREAD;
    bp_status status = BP_OK;
    for (size_t first = chunks.first; first < chunks.last && status == BP_OK; first += round) {
        size_t count = chunks.last - first < round ? chunks.last - first : round;
#pragma omp parallel for num_threads(threads)
        for (size_t index = 0; index < count; index++)
            pack(&parcels[index], layout, traits, first + index);
        for (size_t index = 0; index < count && status == BP_OK; index++)
            status = bp_inspect_add_distinct(world, parcels[index].balls, parcels[index].count);
    }
    return status == BP_OK ? BP_OK : bp_group_blame(traits->group, status);
}

bp_status bp_populate_world(bp_world *world, const bp_layout *layout)
{
    const bp_scene *scene = layout->scene;
    int threads = bp_populate_threads(&scene->options);
    parcel *parcels = malloc((size_t)threads * CHUNKS_PER_THREAD * sizeof *parcels);
    bp_status status = parcels ? bp_inspect_reserve(world, bp_job_room(scene->options.balls))
                               : bp_error_set(BP_ERROR_MEMORY, "out of memory while placing balls");
    uint64_t first_id = 1;
    for (uint32_t index = 0; index < scene->group_count; index++) {
        const bp_group *group = &scene->groups[index];
        // Every rank takes its turn in the sums, even after a failure, or the others would wait for it.
        bp_traits traits = bp_traits_prepare(group, (bp_stream){scene->options.seed, index}, first_id, threads);
        if (parcels && status == BP_OK)
            status = add_group(world, layout, &traits, parcels, threads);
        first_id += group->count;
    }
    free(parcels);
    return status;
}
