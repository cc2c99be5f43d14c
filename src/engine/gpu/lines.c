#include "engine/gpu/lines.h"

static bp_status send_array(bp_gpu_queue *queue, bp_buffer *buffer, const void *items, size_t bytes)
{
    bp_status status = bp_queue_reserve(queue, buffer, bytes > buffer->bytes ? 2 * bytes : bytes);
    if (status == BP_OK && bytes)
        bp_queue_write(queue, buffer, 0, items, bytes);
    return status;
}

#define SEND(name) send_array(queue, &queue->name, set->name.items, set->name.count * sizeof *set->name.items)

static bp_status send_all(bp_gpu_queue *queue, const bp_wall_set *set)
{
    bp_status status = SEND(surfaces);
    if (status == BP_OK && (status = SEND(segments)) == BP_OK && (status = SEND(starts)) == BP_OK)
        status = SEND(listings);
    if (status != BP_OK) // the host's arrays may not change while an order to read them is in the queue
        bp_queue_finish(queue);
    return status;
}

bp_status bp_gpu_lines_send(bp_world *world)
{
    bp_gpu *gpu = world->gpu;
    const bp_wall_set *set = &world->walls;
    if (gpu->edition != set->edition) {
        bp_status status = send_all(&gpu->queue, set);
        gpu->edition = status == BP_OK ? set->edition : 0;
        return status;
    }
    if (set->movers.count) {
        size_t first = set->movers.items[0].wall;
        size_t count = set->movers.items[set->movers.count - 1].wall + 1 - first;
        bp_queue_write(&gpu->queue, &gpu->queue.surfaces, first * sizeof(bp_surface), set->surfaces.items + first,
                       count * sizeof(bp_surface));
    }
    return BP_OK;
}
