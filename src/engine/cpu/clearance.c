// Computes the clearance circles of clearance.h, within which a ball can touch no obstacle. This file finds the
// obstacles' lines that are near a run of consecutive balls, and kernels/walls.h measures the distances to them.
#include "engine/cpu/clearance.h"

#include "engine/cpu/kernels.h"

enum { RECENT_LINES = 8 };             // the number of lines that are remembered, so as not to measure them twice
enum { BLOCK = 8 * BP_CLEARANCE_RUN }; // the number of balls that share a first check for any line at all

static const double MAX_RADIUS = 16000; // in coarse units (grid.h), so that a difference in a circle cannot wrap

// One periodic image of a line.
typedef struct line_image {
    uint32_t segment;
    bp_vector displacement;
} line_image;

// Returns whether the line that a search has reached is not among the recent ones, and if so adds it to them. A search
// returns the same line once for each cell of the obstacles' grid (rules/lines.h) that the line crosses.
static bool is_new(const bp_lines_search *search, line_image *recent, size_t *count)
{
    for (size_t i = 0; i < *count && i < RECENT_LINES; i++)
        if (recent[i].segment == search->segment && recent[i].displacement.x == search->displacement.x &&
            recent[i].displacement.y == search->displacement.y)
            return false;
    recent[(*count)++ % RECENT_LINES] = (line_image){search->segment, search->displacement};
    return true;
}

// Returns whether the extent of a thick line along one axis overlaps the interval from `low` to `high`.
static bool overlaps(double from, double along, double half_thickness, double low, double high)
{
    return from + (along < 0 ? along : 0) - half_thickness <= high &&
           from + (along > 0 ? along : 0) + half_thickness >= low;
}

typedef struct rectangle {
    bp_vector low, high;
} rectangle;

// Returns the bounding rectangle of some balls' centres, grown by `reach` position units.
static rectangle region_around(const bp_world *world, bp_range slots, double reach)
{
    bp_bounds bounds = {{INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN}};
    bp_kernels_extend_bounds(world->cpu->kernels, &world->store, slots, &bounds);
    return (rectangle){{bounds.low[0] - reach, bounds.low[1] - reach},
                       {bounds.high[0] + reach, bounds.high[1] + reach}};
}

static bool may_have_lines(const bp_world *world, rectangle region)
{
    bp_lines_search search = bp_lines_begin(&world->substep.lines, &world->box, region.low, region.high);
    return bp_lines_next(&world->substep.lines, &world->box, &search);
}

// Computes the circles of up to BP_CLEARANCE_RUN balls, from the lines within `reach` position units of them.
static void compute_run(const bp_world *world, const bp_level *level, bp_range slots, double reach, float max_radius)
{
    const bp_cpu *cpu = world->cpu;
    const bp_lines *lines = &world->substep.lines;
    rectangle region = region_around(world, slots, reach);
    bp_lines_search search = bp_lines_begin(lines, &world->box, region.low, region.high);
    bp_line_distances distances;
    distances.max_radius = max_radius;
    distances.lines = 0;
    line_image recent[RECENT_LINES];
    for (size_t count = 0; bp_lines_next(lines, &world->box, &search);) {
        const bp_segment *segment = &lines->segments[search.segment];
        const bp_surface *surface = &lines->surfaces[segment->surface];
        bp_vector from = bp_plus(bp_plus(segment->from, search.displacement), surface->offset);
        if (overlaps(from.x, segment->along.x, surface->half_thickness, region.low.x, region.high.x) &&
            overlaps(from.y, segment->along.y, surface->half_thickness, region.low.y, region.high.y) &&
            is_new(&search, recent, &count)) {
            double travel = world->walls.walls.items[segment->surface].moving ? cpu->grid.least_max_drift : 0;
            cpu->kernels->measure_line(world, level, slots, from, segment->along, surface->half_thickness + travel,
                                       &distances);
        }
    }
    cpu->kernels->set_clearances(&cpu->grid, slots, max_radius, distances.lines ? &distances : NULL);
}

void bp_clearance_compute(const bp_world *world, const bp_level *level, bp_range slots)
{
    const bp_grid *grid = &world->cpu->grid;
    const int coarse_unit = 1 << level->coarse_shift;
    // No circle need be larger than a ball can move between sorts. That is max_drift along both axes at once, which is
    // under 1.5 times max_drift.
    float max_radius = (float)fmin(1.5 * level->max_drift / coarse_unit + BP_CLEARANCE_MARGIN, MAX_RADIUS);
    double reach = ((double)max_radius + BP_CLEARANCE_MARGIN) * coarse_unit + level->balls.largest * world->box.scale +
                   (world->walls.movers.count ? grid->least_max_drift : 0);
    for (uint32_t start = slots.first; start < slots.end; start += BLOCK) {
        bp_range block = {start, bp_range_clamp(slots, start + BLOCK)};
        if (!may_have_lines(world, region_around(world, block, reach))) {
            world->cpu->kernels->set_clearances(grid, block, max_radius, NULL);
            continue;
        }
        for (uint32_t first = start; first < block.end; first += BP_CLEARANCE_RUN)
            compute_run(world, level, (bp_range){first, bp_range_clamp(block, first + BP_CLEARANCE_RUN)}, reach,
                        max_radius);
    }
}
