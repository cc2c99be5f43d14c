#include "engine/cpu/rooms.h"

#include "engine/cpu/kernels.h"

enum { RUN = 32, REMEMBERED = 8 }; // balls that ask for their lines together, and lines that are not tried again

static const double MOST_POINTS = 16000; // in a room's radius, so that differences of points cannot wrap

typedef struct tried {
    uint32_t segment;
    bp_vector displacement;
} tried;

// A line that crosses several cells is listed in each.
static bool is_new(const bp_lines_search *search, tried *recent, size_t *count)
{
    for (size_t i = 0; i < *count && i < REMEMBERED; i++)
        if (recent[i].segment == search->segment && recent[i].displacement.x == search->displacement.x &&
            recent[i].displacement.y == search->displacement.y)
            return false;
    recent[(*count)++ % REMEMBERED] = (tried){search->segment, search->displacement};
    return true;
}

static bool may_reach(double from, double along, double half_thickness, double low, double high)
{
    return from + (along < 0 ? along : 0) - half_thickness <= high &&
           from + (along > 0 ? along : 0) + half_thickness >= low;
}

static void measure_run(const bp_world *world, const bp_level *level, bp_span slots, double widest)
{
    const bp_cpu *cpu = world->cpu;
    const bp_lines *lines = &world->substep.lines;
    bp_bounds bounds = {{INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN}};
    for (int axis = 0; axis < 2; axis++)
        cpu->kernels->bound(bp_store_positions(&world->store, axis) + slots.first, slots.last - slots.first,
                            &bounds.low[axis], &bounds.high[axis]);
    double guard = bp_rooms_guard(&cpu->grid);
    double reach = widest + level->balls.largest * world->box.scale + (world->walls.movers.count ? guard : 0);
    bp_vector low = {bounds.low[0] - reach, bounds.low[1] - reach};
    bp_vector high = {bounds.high[0] + reach, bounds.high[1] + reach};
    bp_lines_search search = bp_lines_begin(lines, &world->box, low, high);
    tried recent[REMEMBERED];
    for (size_t count = 0; bp_lines_next(lines, &world->box, &search);) {
        const bp_segment *segment = &lines->segments[search.segment];
        const bp_surface *surface = &lines->surfaces[segment->surface];
        bp_vector from = bp_plus(bp_plus(segment->from, search.displacement), surface->offset);
        if (may_reach(from.x, segment->along.x, surface->half_thickness, low.x, high.x) &&
            may_reach(from.y, segment->along.y, surface->half_thickness, low.y, high.y) &&
            is_new(&search, recent, &count))
            cpu->kernels->narrow_rooms(world, level, slots, from, segment->along,
                                       surface->half_thickness + (surface->moving ? guard : 0));
    }
}

// No ball needs more room than it may drift along both axes at once.
void bp_rooms_measure(const bp_world *world, const bp_level *level, bp_span slots)
{
    double points = fmin(1.5 * level->allowance / (1 << level->shift), MOST_POINTS);
    uint32_t squared = (uint32_t)(points * points);
    bp_word *rooms = world->cpu->grid.rooms;
    for (size_t slot = slots.first; slot < slots.last; slot++)
        rooms[slot].bits = squared;
    for (uint32_t first = slots.first; first < slots.last; first += RUN)
        measure_run(world, level, (bp_span){first, bp_span_clamp(slots, first + RUN)},
                    (points + BP_ROOM_SLACK) * (1 << level->shift));
}
