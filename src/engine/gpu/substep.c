// The host's side of one substep on an OpenCL device. It enqueues these kernels, which are explained in kernels/:
//
//   fly, fly_at_walls           move every ball
//   (the sort, if it is due)    groups the balls by grid cell; see sort.c
//   find                        lists the contacts, which are the overlapping pairs
//   classify, order_impacts     resolve springs (lasting contacts) and lone impacts (collisions), and order the rest
//   resolve, resolve_at_walls   resolve the remaining impacts in rounds, within which no two share a ball
//
// Waiting for the device is slow, so the host enqueues a whole substep on the guess that it will be like the last one,
// and then reads back the counters (bp_gpu_counters) once. A wrong guess costs only time, because the kernels stop at a
// point from which the host can go on:
//
//   the balls drifted too far from their cells   the host sorts them and repeats the search
//   the contacts overflowed their buffer         the host enlarges it and repeats the search
//   rounds remain                                the host enqueues more
//   the events or wall impulses overflowed       the host enlarges that buffer, restores the balls and starts again
//
// The functions here that return a bool return false, with the error message set, if a buffer does not fit the device.
// A lost device (a failed OpenCL command) shows only in queue->error.
#include "engine/gpu/state.h"

enum {
    BALLS_PER_CONTACT = 16, // the first capacity is one contact for this many balls: twice the default scene's need
    EXTRA_CONTACTS = 4096,  // added to that capacity, for small worlds
    MAX_CONTACTS = 1 << 30, // so that the two list nodes of every contact can be numbered in 32 bits
    WALL_INTERVAL = 4       // among the rounds that get a launch each, one in this many uses resolve_at_walls
};

// Adds the time since *start to a phase, and resets *start. That needs a wait, so it is done only if timing is on.
static void end_phase(bp_world *world, bp_phase phase, double *start)
{
    if (!world->timer.enabled)
        return;
    bp_gpu_queue_finish(&world->gpu->queue);
    double now = bp_phase_timer_now(&world->timer);
    world->timer.seconds[phase] += now - *start;
    *start = now;
}

// Reserves twice the size if the buffer has to grow, so that it seldom does.
static bool reserve_doubled(bp_gpu_queue *queue, bp_gpu_buffer *buffer, size_t bytes)
{
    return bytes <= buffer->bytes || bp_gpu_queue_reserve(queue, buffer, 2 * bytes);
}

static bool upload_array(bp_gpu_queue *queue, bp_gpu_buffer *buffer, const void *items, size_t bytes)
{
    bool fitted = reserve_doubled(queue, buffer, bytes);
    if (fitted && bytes)
        bp_gpu_queue_write(queue, buffer, 0, items, bytes);
    return fitted;
}

// Uploads all the walls' arrays if any has changed, and otherwise only the surfaces of the walls that move.
static bool upload_walls(bp_gpu *gpu, const bp_wall_set *walls)
{
    bp_gpu_queue *queue = &gpu->queue;
    if (gpu->walls_version != walls->version) {
#define UPLOAD(name, list) upload_array(queue, &queue->name, (list).items, (list).count * sizeof *(list).items)
        bool fitted = UPLOAD(surfaces, walls->surfaces) && UPLOAD(segments, walls->segments) &&
                      UPLOAD(starts, walls->grid.starts) && UPLOAD(entries, walls->grid.entries);
        // No read-back follows a failure, so wait here: the host's arrays must not change during a pending write.
        if (!fitted)
            bp_gpu_queue_finish(queue);
        gpu->walls_version = fitted ? walls->version : 0;
        return fitted;
    }
    // The movers are in ascending order, so one write from the first to the last covers them all.
    if (walls->movers.count) {
        size_t first = walls->movers.items[0].wall;
        size_t count = walls->movers.items[walls->movers.count - 1].wall + 1 - first;
        bp_gpu_queue_write(queue, &queue->surfaces, first * sizeof(bp_surface), walls->surfaces.items + first,
                           count * sizeof(bp_surface));
    }
    return true;
}

// Empties every ball's contact list. A substep that runs to its end leaves the lists empty by itself.
static void clear_contacts(bp_gpu_queue *queue)
{
    bp_gpu_queue_fill(queue, &queue->heads, 0, queue->params.ball_count * sizeof(uint32_t), BP_GPU_NONE);
    bp_gpu_queue_fill(queue, &queue->counters, offsetof(bp_gpu_counters, contacts), sizeof(uint32_t), 0);
}

// A failure leaves a capacity of 0, so the next search that finds a contact overflows and tries again.
static bool reserve_contacts(bp_gpu_queue *queue, size_t capacity)
{
    bool fitted = bp_gpu_queue_reserve(queue, &queue->contacts, capacity * sizeof(bp_gpu_contact)) &&
                  bp_gpu_queue_reserve(queue, &queue->contact_data, capacity * sizeof(bp_gpu_contact_data));
    queue->params.contact_capacity = fitted ? (uint32_t)capacity : 0;
    return fitted;
}

bool bp_gpu_substep_reserve(bp_gpu *gpu)
{
    bp_gpu_queue *queue = &gpu->queue;
    size_t capacity = queue->params.ball_count / BALLS_PER_CONTACT + EXTRA_CONTACTS;
    size_t old_capacity = queue->contact_data.bytes / sizeof(bp_gpu_contact_data);
    if (!bp_gpu_queue_reserve(queue, &queue->counters, sizeof(bp_gpu_counters)) ||
        !bp_gpu_queue_reserve(queue, &queue->heads, queue->params.ball_count * sizeof(uint32_t)))
        return false;
    clear_contacts(queue);
    return reserve_contacts(queue, old_capacity > capacity ? old_capacity : capacity);
}

// Waits for the device and reads the counters back. If the device is lost, the counters are zeroed. That ends every
// retry loop, and keeps garbage from the failed read from deciding the size of later launches.
static void read_counters(bp_gpu_queue *queue, bp_gpu_counters *counters)
{
    bp_gpu_queue_read(queue, &queue->counters, counters, sizeof *counters);
    if (queue->error)
        *counters = (bp_gpu_counters){0};
}

// Estimates the number of contacts, to size launches. The estimate has a floor, because surplus work groups cost
// little, while a launch with too few is slow.
static size_t expected_contacts(const bp_gpu *gpu)
{
    size_t least = gpu->queue.params.ball_count / (4 * BALLS_PER_CONTACT);
    return gpu->contacts > least ? gpu->contacts : least;
}

// Enqueues `count` rounds from round `first` with a launch each, and then a single work group for the rounds that
// remain. Each of the separate launches gets at least two groups, because resolve_at_walls goes on to later rounds if
// it has only one.
static void enqueue_rounds(bp_gpu *gpu, uint32_t first, uint32_t count)
{
    bp_gpu_queue *queue = &gpu->queue;
    size_t groups = bp_gpu_queue_groups(queue, expected_contacts(gpu) / 4) + 1;
    for (queue->params.round = first; queue->params.round < first + count; queue->params.round++) {
        bool at_walls = (queue->params.round + 1) % WALL_INTERVAL == 0;
        bp_gpu_queue_launch(queue, at_walls ? BP_KERNEL_resolve_at_walls : BP_KERNEL_resolve, groups);
    }
    bp_gpu_queue_launch(queue, BP_KERNEL_resolve_at_walls, 1);
}

// Makes one attempt to find and resolve the contacts, and reads the counters back. If they show too much drift or too
// many contacts, nothing has been resolved.
static void try_collisions(bp_world *world, bool sort_first, bp_gpu_counters *counters)
{
    bp_gpu *gpu = world->gpu;
    bp_gpu_queue *queue = &gpu->queue;
    double start = bp_phase_timer_now(&world->timer);
    if (sort_first) {
        bp_gpu_sort(gpu);
        bp_gpu_queue_fill(queue, &queue->counters, offsetof(bp_gpu_counters, tally.drift), sizeof(uint32_t), 0);
        end_phase(world, BP_PHASE_SORT, &start);
    }
    bp_gpu_queue_launch(queue, BP_KERNEL_find, bp_gpu_queue_groups(queue, queue->params.ball_count));
    end_phase(world, BP_PHASE_FIND, &start);
    bp_gpu_queue_launch(queue, BP_KERNEL_classify, bp_gpu_queue_groups(queue, expected_contacts(gpu)));
    if (!queue->params.count_only) {
        bp_gpu_queue_launch(queue, BP_KERNEL_order_impacts, bp_gpu_queue_groups(queue, 2 * expected_contacts(gpu)));
        enqueue_rounds(gpu, 0, gpu->large_rounds);
    }
    read_counters(queue, counters);
    // Go on while the next round is not empty. Only three sizes are kept, in rotation.
    while (counters->round_sizes[counters->next_round % 3]) {
        gpu->contacts = counters->contacts;
        enqueue_rounds(gpu, counters->next_round, WALL_INTERVAL); // That many include one resolve_at_walls.
        read_counters(queue, counters);
    }
    end_phase(world, BP_PHASE_RESOLVE, &start);
}

// Finds and resolves the contacts, with as many attempts as that takes. Exceeding bp_contact_limit is not a failure
// here: it is noted in the tally (the substep's statistics), and the step reports it as it does for any back end.
static bool collide(bp_world *world, bool sort_first, bp_gpu_counters *counters)
{
    bp_gpu *gpu = world->gpu;
    bp_gpu_queue *queue = &gpu->queue;
    uint64_t limit = bp_contact_limit(queue->params.ball_count);
    for (;;) {
        try_collisions(world, sort_first, counters);
        sort_first = counters->tally.drift > queue->params.max_drift;
        if (sort_first)
            continue;
        if (counters->contacts <= queue->params.contact_capacity)
            break;
        clear_contacts(queue);
        if (counters->contacts > limit) {
            bp_tally_count(&world->tally, BP_COUNT_TOO_MANY_CONTACTS, 1);
            return true;
        }
        if (counters->contacts > MAX_CONTACTS) {
            bp_error_set(BP_ERROR_DEVICE, "more than %d pairs overlap, which is a device's limit", MAX_CONTACTS);
            return false;
        }
        gpu->contacts = counters->contacts; // This is a lower bound: a search that overflows stops early.
        if (!reserve_contacts(queue, (size_t)fmin(1.5 * counters->contacts, fmin((double)limit, MAX_CONTACTS))))
            return false;
    }
    gpu->contacts = counters->contacts;
    gpu->large_rounds = queue->params.count_only ? gpu->large_rounds : counters->large_rounds;
    gpu->drift = counters->tally.drift;
    gpu->summed_drift += gpu->drift;
    return true;
}

// Sets the kernels' parameters for a substep or a search for overlaps, and zeroes the counters.
static void begin(bp_world *world, bool count_only)
{
    bp_gpu_queue *queue = &world->gpu->queue;
    queue->params.substep = world->substep;
    queue->params.count_only = count_only;
    queue->params.event_capacity = (uint32_t)(queue->events.bytes / sizeof(bp_collision_event));
    queue->params.wall_impulse_capacity = (uint32_t)(queue->wall_impulses.bytes / sizeof(bp_wall_impulse));
    bp_gpu_queue_fill(queue, &queue->counters, 0, sizeof(bp_gpu_counters), 0);
}

static bool fly_and_collide(bp_world *world, double flight, bp_gpu_counters *counters)
{
    bp_gpu *gpu = world->gpu;
    bp_gpu_queue *queue = &gpu->queue;
    double start = bp_phase_timer_now(&world->timer);
    begin(world, false);
    // The flight measures the drift only if `sorted` is set, which is needless before a sort or with no search.
    queue->params.sorted = world->substep.colliding && !bp_gpu_sort_is_due(gpu, flight);
    size_t expected_at_walls = gpu->deferred_flights + queue->params.ball_count / BP_GPU_GROUP_SIZE;
    bp_gpu_queue_launch(queue, BP_KERNEL_fly, bp_gpu_queue_groups(queue, queue->params.ball_count));
    bp_gpu_queue_launch(queue, BP_KERNEL_fly_at_walls, bp_gpu_queue_groups(queue, expected_at_walls));
    end_phase(world, BP_PHASE_FLY, &start);
    if (world->substep.colliding)
        return collide(world, !queue->params.sorted, counters);
    read_counters(queue, counters);
    return true;
}

static bool back_up_balls(bp_gpu_queue *queue)
{
    size_t bytes = queue->params.ball_count * sizeof(bp_word);
    for (int id = 0; id < BP_COLUMN_COUNT; id++) {
        if (!(queue->params.varying >> id & 1))
            continue;
        if (!bp_gpu_queue_reserve(queue, &queue->columns[id].backup, bytes))
            return false;
        bp_gpu_queue_copy(queue, &queue->columns[id].backup, &queue->columns[id].current, bytes);
    }
    return true;
}

static void restore_balls(bp_gpu_queue *queue)
{
    size_t bytes = queue->params.ball_count * sizeof(bp_word);
    for (int id = 0; id < BP_COLUMN_COUNT; id++)
        if (queue->params.varying >> id & 1)
            bp_gpu_queue_copy(queue, &queue->columns[id].current, &queue->columns[id].backup, bytes);
    queue->params.sorted = false; // The balls may have been sorted since the backup.
}

// Reads `count` items of a buffer back to `to`. Returns `count`, or 0 if the device is lost.
static size_t read_items(bp_gpu_queue *queue, const bp_gpu_buffer *from, void *to, size_t count, size_t item_size)
{
    if (count)
        bp_gpu_queue_read(queue, from, to, count * item_size);
    return queue->error ? 0 : count;
}

// Runs a substep that lists its collision events or wall impulses, and appends them to the world's tally. There is no
// useful bound on their number, so the balls are backed up and the substep is repeated if the lists overflow.
static bool fly_and_collide_with_lists(bp_world *world, double flight, bp_gpu_counters *counters)
{
    bp_gpu_queue *queue = &world->gpu->queue;
    bp_tally *tally = &world->tally;
    bool fitted = back_up_balls(queue) && fly_and_collide(world, flight, counters);
    while (fitted && (counters->events > queue->params.event_capacity ||
                      counters->wall_impulses > queue->params.wall_impulse_capacity)) {
        restore_balls(queue);
        fitted = reserve_doubled(queue, &queue->events, counters->events * sizeof(bp_collision_event)) &&
                 reserve_doubled(queue, &queue->wall_impulses, counters->wall_impulses * sizeof(bp_wall_impulse));
        *counters = (bp_gpu_counters){0};
        fitted = fitted && fly_and_collide(world, flight, counters);
    }
    if (!fitted || queue->error)
        return fitted;
    if (!BP_LIST_RESERVE(&world->memory, tally->events, counters->events + 1) ||
        !BP_LIST_RESERVE(&world->memory, tally->wall_impulses, counters->wall_impulses + 1)) {
        bp_tally_count(tally, BP_COUNT_OUT_OF_MEMORY, 1);
        return true;
    }
    tally->events.count += read_items(queue, &queue->events, tally->events.items + tally->events.count,
                                      counters->events, sizeof(bp_collision_event));
    tally->wall_impulses.count +=
        read_items(queue, &queue->wall_impulses, tally->wall_impulses.items + tally->wall_impulses.count,
                   counters->wall_impulses, sizeof(bp_wall_impulse));
    return true;
}

// Adds the tally that was read back to the world's, unless the device was lost.
static void merge_tally(bp_world *world, const bp_gpu_tally *part)
{
    bp_tally *tally = &world->tally;
    if (world->gpu->queue.error)
        return;
    for (int count = 0; count < BP_COUNTS; count++)
        bp_tally_count(tally, (bp_count)count, bp_gpu_to_int64(part->counts[count]));
    for (int maximum = 0; maximum < BP_MAXIMA; maximum++)
        bp_tally_maximum(tally, (bp_maximum)maximum, (bp_word){part->maxima[maximum]}.real);
    for (int sum = 0; sum < BP_SUMS; sum++)
        bp_gpu_add_sum(&tally->sums[sum], &part->sums[sum]);
}

bool bp_gpu_substep(bp_world *world, double flight)
{
    bp_gpu_counters counters = {0};
    bool with_lists = world->substep.recording || world->substep.keeps_wall_totals;
    bool fitted = upload_walls(world->gpu, &world->walls) &&
                  (with_lists ? fly_and_collide_with_lists : fly_and_collide)(world, flight, &counters);
    merge_tally(world, &counters.tally);
    world->gpu->deferred_flights = counters.deferred_flights;
    // The flight may have changed the balls' speeds. A negative top speed makes the next step measure it anew.
    if (!fitted)
        world->control.top_speed_squared = -1;
    return fitted;
}

bool bp_gpu_substep_find_overlaps(bp_world *world)
{
    bp_gpu_counters counters = {0};
    begin(world, true);
    bool fitted = collide(world, true, &counters);
    clear_contacts(&world->gpu->queue);
    merge_tally(world, &counters.tally);
    return fitted;
}
