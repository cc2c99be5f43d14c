#include "engine/cpu/rooms.h"

#include "engine/cpu/kernels.h"

enum { REMEMBERED = 8 };            // lines that are not tried again
enum { STRETCH = 8 * BP_ROOM_RUN }; // balls that are first asked about together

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

// The rectangle in which lines matter to some balls.
typedef struct vicinity {
    bp_vector low, high;
} vicinity;

static vicinity vicinity_of(const bp_world *world, bp_span slots, double reach)
{
    bp_bounds bounds = {{INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN}};
    for (int axis = 0; axis < 2; axis++)
        world->cpu->kernels->bound(bp_store_positions(&world->store, axis) + slots.first, slots.last - slots.first,
                                   &bounds.low[axis], &bounds.high[axis]);
    return (vicinity){{bounds.low[0] - reach, bounds.low[1] - reach}, {bounds.high[0] + reach, bounds.high[1] + reach}};
}

static bool may_have_lines(const bp_world *world, vicinity around)
{
    bp_lines_search search = bp_lines_begin(&world->substep.lines, &world->box, around.low, around.high);
    return bp_lines_next(&world->substep.lines, &world->box, &search);
}

static void measure_run(const bp_world *world, const bp_level *level, bp_span slots, double reach, float widest)
{
    const bp_cpu *cpu = world->cpu;
    const bp_lines *lines = &world->substep.lines;
    vicinity around = vicinity_of(world, slots, reach);
    bp_lines_search search = bp_lines_begin(lines, &world->box, around.low, around.high);
    bp_gaps gaps;
    gaps.widest = widest;
    gaps.lines = 0;
    tried recent[REMEMBERED];
    for (size_t count = 0; bp_lines_next(lines, &world->box, &search);) {
        const bp_segment *segment = &lines->segments[search.segment];
        const bp_surface *surface = &lines->surfaces[segment->surface];
        bp_vector from = bp_plus(bp_plus(segment->from, search.displacement), surface->offset);
        if (may_reach(from.x, segment->along.x, surface->half_thickness, around.low.x, around.high.x) &&
            may_reach(from.y, segment->along.y, surface->half_thickness, around.low.y, around.high.y) &&
            is_new(&search, recent, &count)) {
            double guard = world->walls.walls.items[segment->surface].moving ? bp_rooms_guard(&cpu->grid) : 0;
            cpu->kernels->narrow_gaps(world, level, slots, from, segment->along, surface->half_thickness + guard,
                                      &gaps);
        }
    }
    cpu->kernels->set_rooms(&cpu->grid, slots, widest, gaps.lines ? &gaps : NULL);
}

// No ball needs more room than it may drift along both axes at once.
void bp_rooms_measure(const bp_world *world, const bp_level *level, bp_span slots)
{
    const bp_grid *grid = &world->cpu->grid;
    float widest = (float)fmin(1.5 * level->allowance / (1 << level->shift) + BP_ROOM_SLACK, MOST_POINTS);
    double reach = ((double)widest + BP_ROOM_SLACK) * (1 << level->shift) + level->balls.largest * world->box.scale +
                   (world->walls.movers.count ? bp_rooms_guard(grid) : 0);
    for (uint32_t start = slots.first; start < slots.last; start += STRETCH) {
        bp_span stretch = {start, bp_span_clamp(slots, start + STRETCH)};
        if (!may_have_lines(world, vicinity_of(world, stretch, reach))) {
            world->cpu->kernels->set_rooms(grid, stretch, widest, NULL);
            continue;
        }
        for (uint32_t first = start; first < stretch.last; first += BP_ROOM_RUN)
            measure_run(world, level, (bp_span){first, bp_span_clamp(stretch, first + BP_ROOM_RUN)}, reach, widest);
    }
}
