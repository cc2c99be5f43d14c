// The host queues a whole substep on the guess that it will be like the last, and waits once, for the report. A wrong
// guess costs time and nothing else: kernels that find no room, too stale an order or too wide a round stop at a point
// from which the host can go on.
#include "engine/gpu/substep.h"

#include "engine/gpu/lines.h"
#include "engine/gpu/sort.h"

enum {
    BALLS_PER_CONTACT = 16, // the room to begin with: twice what the gas needs
    LEAST_ROOM = 4096,
    MOST_CONTACTS = 1 << 30, // their ends are numbered in 32 bits
    WALL_INTERVAL = 4,       // one wide round in so many finishes the moves that were put off,
    MORE_ROUNDS = 4          // and so does one of these, which are launched at a time when the guess was too few
};

// Phase times cost a wait each, so they are taken only on request.
static void end_phase(bp_world *world, bp_phase phase, double *start)
{
    if (!world->clock.running)
        return;
    bp_queue_finish(&world->gpu->queue);
    double now = bp_clock_read(&world->clock);
    world->clock.seconds[phase] += now - *start;
    *start = now;
}

static void clear_lists(bp_gpu_queue *queue)
{
    bp_queue_fill(queue, &queue->heads, 0, queue->frame.count * sizeof(uint32_t), BP_GPU_NONE);
    bp_queue_fill(queue, &queue->report, offsetof(bp_gpu_report, contacts), sizeof(uint32_t), 0);
}

// With no room at all if it fails, which the next search will find and try to mend.
static bp_status make_contact_room(bp_gpu_queue *queue, size_t room)
{
    queue->frame.contact_room = 0;
    bp_status status = bp_queue_reserve(queue, &queue->contacts, room * sizeof(bp_gpu_contact));
    if (status == BP_OK && (status = bp_queue_reserve(queue, &queue->tasks, room * sizeof(bp_gpu_task))) == BP_OK)
        queue->frame.contact_room = (uint32_t)room;
    return status;
}

bp_status bp_gpu_substep_plan(bp_world *world)
{
    bp_gpu_queue *queue = &world->gpu->queue;
    size_t room = queue->frame.count / BALLS_PER_CONTACT + LEAST_ROOM;
    size_t held = queue->tasks.bytes / sizeof(bp_gpu_task);
    bp_status status = bp_queue_reserve(queue, &queue->report, sizeof(bp_gpu_report));
    if (status != BP_OK ||
        (status = bp_queue_reserve(queue, &queue->heads, queue->frame.count * sizeof(uint32_t))) != BP_OK)
        return status;
    clear_lists(queue);
    return make_contact_room(queue, held > room ? held : room);
}

// Too many groups cost little, and too few a long wait.
static size_t expected_contacts(const bp_gpu *gpu)
{
    size_t least = gpu->queue.frame.count / (4 * BALLS_PER_CONTACT);
    return gpu->contacts > least ? gpu->contacts : least;
}

// Queues so many rounds with a launch each, and then the one group that takes the rest.
static void queue_rounds(bp_gpu *gpu, uint32_t first, uint32_t wide)
{
    bp_gpu_queue *queue = &gpu->queue;
    size_t groups =
        bp_queue_groups(queue, expected_contacts(gpu) / 4) + 1; // never 1, which would go on to the next round
    for (queue->frame.round = first; queue->frame.round < first + wide; queue->frame.round++)
        bp_queue_launch(
            queue, (queue->frame.round + 1) % WALL_INTERVAL ? BP_KERNEL_resolve : BP_KERNEL_resolve_at_walls, groups);
    bp_queue_launch(queue, BP_KERNEL_resolve_at_walls, 1);
}

static void try_collisions(bp_world *world, bool sorting, bp_gpu_report *report)
{
    bp_gpu *gpu = world->gpu;
    bp_gpu_queue *queue = &gpu->queue;
    double start = bp_clock_read(&world->clock);
    if (sorting) {
        bp_gpu_sort(gpu);
        bp_queue_fill(queue, &queue->report, offsetof(bp_gpu_report, tally.drift), sizeof(uint32_t), 0);
        end_phase(world, BP_PHASE_SORT, &start);
    }
    bp_queue_launch(queue, BP_KERNEL_find, bp_queue_groups(queue, queue->frame.count));
    end_phase(world, BP_PHASE_FIND, &start);
    bp_queue_launch(queue, BP_KERNEL_sift, bp_queue_groups(queue, expected_contacts(gpu)));
    if (!queue->frame.surveying) {
        bp_queue_launch(queue, BP_KERNEL_order, bp_queue_groups(queue, 2 * expected_contacts(gpu)));
        queue_rounds(gpu, 0, gpu->wide_rounds);
    }
    bp_queue_read(queue, &queue->report, report, sizeof *report);
    while (!queue->error && report->ready[report->round % 3]) {
        gpu->contacts = report->contacts;
        queue_rounds(gpu, report->round, MORE_ROUNDS);
        bp_queue_read(queue, &queue->report, report, sizeof *report);
    }
    end_phase(world, BP_PHASE_RESOLVE, &start);
}

static bp_status collide(bp_world *world, bool sorting, bp_gpu_report *report)
{
    bp_gpu *gpu = world->gpu;
    bp_gpu_queue *queue = &gpu->queue;
    uint64_t limit = bp_contact_limit(queue->frame.count);
    for (;;) {
        try_collisions(world, sorting, report);
        sorting = report->tally.drift > queue->frame.most_drift;
        if (queue->error || (!sorting && report->contacts <= queue->frame.contact_room))
            break;
        if (sorting)
            continue;
        clear_lists(queue);
        if (report->contacts > limit) {
            bp_tally_count(&world->tally, BP_COUNT_TOO_DEEP, 1);
            return BP_OK;
        }
        if (report->contacts > MOST_CONTACTS)
            return bp_error_set(BP_ERROR_DEVICE, "more than %d pairs overlap, which is a device's limit",
                                MOST_CONTACTS);
        gpu->contacts = report->contacts; // which is too few if the search was given up
        bp_status status =
            make_contact_room(queue, (size_t)fmin(1.5 * report->contacts, fmin((double)limit, MOST_CONTACTS)));
        if (status != BP_OK)
            return status;
    }
    gpu->contacts = report->contacts;
    gpu->wide_rounds = queue->frame.surveying ? gpu->wide_rounds : report->wide_rounds;
    gpu->drift = report->tally.drift;
    gpu->staleness += gpu->drift;
    return BP_OK;
}

static void begin(bp_world *world, bool surveying)
{
    bp_gpu_queue *queue = &world->gpu->queue;
    queue->frame.substep = world->substep;
    queue->frame.surveying = surveying;
    queue->frame.event_room = (uint32_t)(queue->events.bytes / sizeof(bp_collision_event));
    queue->frame.hit_room = (uint32_t)(queue->hits.bytes / sizeof(bp_wall_hit));
    bp_queue_fill(queue, &queue->report, 0, sizeof(bp_gpu_report), 0);
}

static bp_status try_substep(bp_world *world, double flight, bp_gpu_report *report)
{
    bp_gpu *gpu = world->gpu;
    bp_gpu_queue *queue = &gpu->queue;
    double start = bp_clock_read(&world->clock);
    begin(world, false);
    queue->frame.anchored = world->substep.colliding && !bp_gpu_sort_is_due(gpu, flight);
    bp_queue_launch(queue, BP_KERNEL_fly, bp_queue_groups(queue, queue->frame.count));
    bp_queue_launch(queue, BP_KERNEL_meet_walls,
                    bp_queue_groups(queue, gpu->blocked + queue->frame.count / BP_GPU_WIDTH));
    end_phase(world, BP_PHASE_FLY, &start);
    if (world->substep.colliding)
        return collide(world, !queue->frame.anchored, report);
    bp_queue_read(queue, &queue->report, report, sizeof *report);
    return BP_OK;
}

// Copies the balls aside, or back.
static bp_status keep_balls(bp_gpu_queue *queue, bool back)
{
    size_t bytes = queue->frame.count * sizeof(bp_word);
    for (int field = 0; field < BP_COLUMN_COUNT; field++) {
        bp_buffer *now = &queue->columns[field].now;
        bp_buffer *kept = &queue->columns[field].kept;
        if (!(queue->frame.varying >> field & 1))
            continue;
        bp_status status = bp_queue_reserve(queue, kept, bytes);
        if (status != BP_OK)
            return status;
        bp_queue_copy(queue, back ? now : kept, back ? kept : now, bytes);
    }
    queue->frame.anchored &= !back;
    return BP_OK;
}

static bp_status make_list_room(bp_gpu_queue *queue, bp_buffer *list, size_t bytes)
{
    return bytes > list->bytes ? bp_queue_reserve(queue, list, 2 * bytes) : BP_OK;
}

// Appends so many items of a buffer to a list on the host, and returns how many came.
static size_t fetch_list(bp_gpu_queue *queue, const bp_buffer *buffer, void *end, size_t count, size_t item_size)
{
    if (count)
        bp_queue_read(queue, buffer, end, count * item_size);
    return queue->error ? 0 : count;
}

// The rules set no useful bound on the number of events or of hits on walls, so a substep in which they do not fit is
// taken again.
static bp_status record_substep(bp_world *world, double flight, bp_gpu_report *report)
{
    bp_gpu_queue *queue = &world->gpu->queue;
    bp_tally *tally = &world->tally;
    bp_status status = keep_balls(queue, false);
    while (status == BP_OK && (status = try_substep(world, flight, report)) == BP_OK && !queue->error &&
           (report->events > queue->frame.event_room || report->hits > queue->frame.hit_room)) {
        keep_balls(queue, true);
        if ((status = make_list_room(queue, &queue->events, report->events * sizeof(bp_collision_event))) == BP_OK)
            status = make_list_room(queue, &queue->hits, report->hits * sizeof(bp_wall_hit));
        *report = (bp_gpu_report){0};
    }
    if (status != BP_OK || queue->error)
        return status;
    if (!BP_LIST_RESERVE(&world->memory, tally->events, report->events + 1) ||
        !BP_LIST_RESERVE(&world->memory, tally->hits, report->hits + 1)) {
        bp_tally_count(tally, BP_COUNT_OUT_OF_MEMORY, 1);
        return BP_OK;
    }
    tally->events.count += fetch_list(queue, &queue->events, tally->events.items + tally->events.count, report->events,
                                      sizeof(bp_collision_event));
    tally->hits.count +=
        fetch_list(queue, &queue->hits, tally->hits.items + tally->hits.count, report->hits, sizeof(bp_wall_hit));
    return BP_OK;
}

static void add_report(bp_world *world, const bp_gpu_tally *found)
{
    bp_tally *tally = &world->tally;
    if (world->gpu->queue.error)
        return;
    for (int count = 0; count < BP_COUNTS; count++)
        bp_tally_count(tally, (bp_count)count, bp_gpu_join(found->counts[count]));
    for (int top = 0; top < BP_MAXIMA; top++)
        bp_tally_maximum(tally, (bp_maximum)top, (bp_word){found->maxima[top]}.real);
    for (int sum = 0; sum < BP_SUMS; sum++)
        bp_gpu_add_sum(&tally->sums[sum], &found->sums[sum]);
}

bp_status bp_gpu_substep(bp_world *world, double flight)
{
    bp_gpu_report report = {0};
    bool listing = world->substep.recording || world->substep.booking;
    bp_status status = bp_gpu_lines_send(world);
    if (status == BP_OK)
        status = (listing ? record_substep : try_substep)(world, flight, &report);
    add_report(world, &report.tally);
    world->gpu->blocked = report.blocked;
    if (status != BP_OK) // the balls may have flown, and the step will not hear how fast
        world->control.top_speed_squared = -1;
    return status;
}

bp_status bp_gpu_substep_survey(bp_world *world)
{
    bp_gpu_report report = {0};
    begin(world, true);
    bp_status status = collide(world, true, &report);
    clear_lists(&world->gpu->queue);
    add_report(world, &report.tally);
    return status;
}
