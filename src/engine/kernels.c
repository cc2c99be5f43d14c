// The kernels, written once over simd/wide.h and compiled for each instruction set.
//
// Flight does in vectors what flight.c defines, and hands a whole vector to that file when any of its balls leaves
// the box.
//
// The search never decides anything: it may list a pair that does not overlap, but never misses one that does, and
// pair.h has the last word. That lets it be rough. A ball's point is its two coordinates cut to 16 bits each, so one
// subtraction and one multiply-add give a whole vector of squared distances. Points wrap around every few rows'
// heights, which can only make far balls look near.
//
// Comparisons are subtractions whose sign bits are gathered.
#include "engine/kernels.h"

#include "engine/flight.h"
#include "engine/simd/wide.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

// ---- Flight ---------------------------------------------------------------------------------------------------------

static inline wide_int wide_point(wide_int x, wide_int y, int shift)
{
    return (x >> shift & 0xffffU) | (y << (16 - shift) & 0xffff0000U);
}

static void fly_singly(const bp_substep *substep, bp_span slots, bool wrap, bp_tally *tally)
{
    for (uint32_t slot = slots.first; slot < slots.last; slot++)
        bp_flight_move(substep, slot, wrap, tally);
}

// Flies whole vectors up to the first with a ball that leaves the box, and returns where it stopped. Given a grid, it
// also keeps the points.
ALWAYS_INLINE uint32_t fly_freely(const bp_substep *substep, const bp_grid *grid, int shift, bp_span slots,
                                  uint32_t *drift, bp_tally *tally)
{
    const bp_store *store = substep->store;
    bp_word *xs = bp_store_positions(store, 0);
    bp_word *ys = bp_store_positions(store, 1);
    bp_word *vxs = bp_store_velocities(store, 0);
    bp_word *vys = bp_store_velocities(store, 1);
    bp_word *points = grid ? grid->points : NULL;
    const bp_word *anchors = grid ? grid->anchors : NULL;
    const bool periodic = substep->box.periodic;
    const bool falling = substep->falling;
    const bp_word *radii =
        store->columns[BP_FIELD_RADIUS].mask && !periodic ? store->columns[BP_FIELD_RADIUS].values : NULL;
    const float stride = substep->stride;
    const float dither = substep->dither;
    const uint32_t width = (uint32_t)substep->box.size[0] - periodic;
    const uint32_t height = (uint32_t)substep->box.size[1] - periodic;
    wide_int edge = wide_splat(periodic ? 0 : (uint32_t)bp_flight_clearance(substep, bp_store_radius(store, 0)));
    wide_float top = {0};
    wide_int farthest = {0};

    uint32_t slot = slots.first;
    for (; slot + LANES <= slots.last; slot += LANES) {
        wide_float vx = wide_load_float(vxs + slot);
        wide_float vy = wide_load_float(vys + slot);
        wide_int x = wide_load(xs + slot) + wide_round((falling ? vx + substep->half_kick[0] : vx) * stride + dither);
        wide_int y = wide_load(ys + slot) + wide_round((falling ? vy + substep->half_kick[1] : vy) * stride + dither);
        if (radii)
            edge = wide_round(wide_load_float(radii + slot) * substep->wall_scale);
        if (!(grid && periodic) && wide_signs((x - edge) | (y - edge) | (width - edge - x) | (height - edge - y)))
            break;
        wide_store(xs + slot, x);
        wide_store(ys + slot, y);
        if (falling) {
            wide_store_float(vxs + slot, vx += substep->kick[0]);
            wide_store_float(vys + slot, vy += substep->kick[1]);
        }
        top = wide_max_float(top, vx * vx + vy * vy);
        if (grid) {
            wide_int point = wide_point(x, y, shift);
            wide_store(points + slot, point);
            farthest = wide_point_farthest(farthest, wide_point_subtract(point, wide_load(anchors + slot)));
        }
    }

    // Floats that are not negative are in the same order as their bits.
    bp_tally_raise(&tally->outcome.top_flown, (bp_word){.bits = ~wide_least(~wide_float_bits(top))}.real);
    if (grid) {
        uint32_t most = ~wide_least(wide_min(~farthest, ~(farthest << 16))) >> 16;
        *drift = most > *drift ? most : *drift;
    }
    return slot;
}

static inline bp_span next_vector(uint32_t first, uint32_t last)
{
    return (bp_span){first, first + LANES < last ? first + LANES : last};
}

static void fly(const bp_substep *substep, bp_span slots, bp_tally *tally)
{
    while (slots.first < slots.last) {
        bp_span awkward = next_vector(fly_freely(substep, NULL, 0, slots, NULL, tally), slots.last);
        fly_singly(substep, awkward, true, tally);
        slots.first = awkward.last;
    }
}

static void fly_sorted(const bp_substep *substep, const bp_grid *grid, const bp_level *level, bp_span slots,
                       uint32_t *drift, bp_tally *tally)
{
    const bp_word *x = bp_store_positions(substep->store, 0);
    const bp_word *y = bp_store_positions(substep->store, 1);
    if (!grid)
        __builtin_unreachable();
    while (slots.first < slots.last) {
        bp_span awkward = next_vector(fly_freely(substep, grid, level->shift, slots, drift, tally), slots.last);
        fly_singly(substep, awkward, false, tally);
        for (uint32_t slot = awkward.first; slot < awkward.last; slot++) {
            grid->points[slot].bits = bp_grid_point(x[slot].fixed, y[slot].fixed, level->shift);
            uint32_t moved = bp_grid_drift(grid->points[slot].bits, grid->anchors[slot].bits);
            *drift = moved > *drift ? moved : *drift;
        }
        slots.first = awkward.last;
    }
}

// ---- Search ---------------------------------------------------------------------------------------------------------

// The lanes that come within reach of any of the `shifts` vectors that start at `partner`.
ALWAYS_INLINE uint32_t meet(wide_int point, wide_int reach, const bp_word *points, const bp_word *reaches,
                            ptrdiff_t partner, int shifts, uint32_t limit)
{
    wide_int nearest = wide_splat(reaches ? 0 : UINT32_MAX);
#pragma GCC unroll 8
    for (int shift = 0; shift < shifts; shift++) {
        wide_int squared = wide_point_square(wide_point_subtract(point, wide_load(points + partner + shift)));
        if (reaches)
            nearest |= squared - wide_point_square(reach + wide_load(reaches + partner + shift));
        else
            nearest = wide_min(nearest, squared);
    }
    return wide_signs(reaches ? nearest : nearest - limit);
}

typedef struct hit {
    uint32_t task, lanes;
} hit;

// First notes which tasks have a hit, without a branch; few do. Then looks at those, one lane at a time.
ALWAYS_INLINE size_t search_tasks(const bp_grid *grid, const bp_level *level, const bp_band *band, bp_span span,
                                  const bp_word *reaches, bool periodic, bp_candidate *found)
{
    const bp_word *points = grid->points;
    const bp_task *tasks = band->tasks.items;
    const bp_link *links = band->links.items;
    const uint32_t limit = level->limit;
    hit hits[BP_BATCH];
    size_t hit_count = 0;
    for (uint32_t i = span.first; i < span.last; i++) {
        wide_int point = wide_load(points + tasks[i].first);
        wide_int reach = reaches ? wide_load(reaches + tasks[i].first) : point;
        if (periodic)
            point = wide_point_subtract(point, wide_splat(level->offsets[links[tasks[i].link].image]));
        uint32_t lanes = meet(point, reach, points, reaches, tasks[i].partner, BP_SHIFTS, limit);
        hits[hit_count] = (hit){i, lanes};
        hit_count += lanes != 0;
    }

    size_t count = 0;
    for (size_t i = 0; i < hit_count; i++) {
        const bp_task *task = &tasks[hits[i].task];
        const bp_link *link = &links[task->link];
        for (uint32_t lanes = hits[i].lanes; lanes; lanes &= lanes - 1) {
            int lane = __builtin_ctz(lanes);
            uint32_t slot = task->first + (uint32_t)lane;
            wide_int point =
                wide_point_subtract(wide_splat(points[slot].bits), wide_splat(level->offsets[link->image]));
            wide_int reach = reaches ? wide_splat(reaches[slot].bits) : point;
            uint32_t shifts = 0;
            for (int shift = 0; shift < BP_SHIFTS; shift += LANES)
                shifts |= meet(point, reach, points, reaches, task->partner + lane + shift, 1, limit) << shift;
            for (shifts &= (1U << BP_SHIFTS) - 1; shifts; shifts &= shifts - 1) {
                uint32_t partner = (uint32_t)(task->partner + lane + __builtin_ctz(shifts));
                found[count] = (bp_candidate){{slot, partner}, link->image};
                count += (slot < link->last) & bp_span_has(link->partners, partner);
            }
        }
    }
    return count;
}

static size_t search(const bp_grid *grid, const bp_level *level, const bp_band *band, bp_span tasks,
                     bp_candidate *found)
{
    bool periodic = level->last_row != UINT32_MAX;
    if (level->mixed && grid->reaches)
        return search_tasks(grid, level, band, tasks, grid->reaches, periodic, found);
    return search_tasks(grid, level, band, tasks, NULL, periodic, found);
}

// Balls of different levels have no points in common, so this test is made in floats.
static size_t probe(const bp_substep *substep, const bp_probe *run, bp_candidate *found)
{
    const bp_store *store = substep->store;
    const bp_word *x = bp_store_positions(store, 0);
    const bp_word *y = bp_store_positions(store, 1);
    const bp_word *radii = store->columns[BP_FIELD_RADIUS].values;
    uint32_t centre_x = x[run->ball].bits - (uint32_t)(bp_grid_periods(run->image, 0) * substep->box.size[0]);
    uint32_t centre_y = y[run->ball].bits - (uint32_t)(bp_grid_periods(run->image, 1) * substep->box.size[1]);
    float scale = (float)substep->box.scale * 1.00001F;
    size_t count = 0;
    for (uint32_t slot = run->partners.first; slot < run->partners.last; slot += LANES) {
        wide_float dx = wide_to_float(wide_load(x + slot) - centre_x);
        wide_float dy = wide_to_float(wide_load(y + slot) - centre_y);
        wide_float reach = (wide_load_float(radii + slot) + radii[run->ball].real) * scale;
        uint32_t lanes = wide_signs(wide_float_bits(dx * dx + dy * dy - reach * reach));
        for (lanes &= wide_first(run->partners.last - slot); lanes; lanes &= lanes - 1)
            found[count++] = (bp_candidate){{run->ball, slot + (uint32_t)__builtin_ctz(lanes)}, run->image};
    }
    return count;
}

// ---- Linking --------------------------------------------------------------------------------------------------------

static uint32_t count_below(const bp_keys *keys, int32_t cell)
{
    uint32_t low = 0;
    for (uint32_t high = keys->slots.last - keys->slots.first; low < high;) {
        uint32_t middle = (low + high) / 2;
        bool below = keys->cells[middle].fixed < cell;
        low = below ? middle + 1 : low;
        high = below ? high : middle;
    }
    return low;
}

// Slides a vector along the partners until one of its lanes faces a cell that is not below `lowest`.
static inline int32_t slide(const bp_word *cells, int32_t start, wide_int lowest)
{
    enum { STRIDE = 2 * LANES };
    for (;;) {
        wide_int below = {0};
#pragma GCC unroll 32
        for (int step = 0; step < STRIDE; step++)
            below += (wide_load(cells + start + step) - lowest) >> 31;
        uint32_t steps = wide_least(below);
        start += (int32_t)steps;
        if (steps < STRIDE)
            return start;
    }
}

static bool link_rows(const bp_linking *linking, bp_band *band, bp_memory *memory)
{
    enum { USUAL = 3 }; // this many tasks are written whether or not they are needed, which saves a branch
    const bp_keys *own = &linking->own;
    const bp_word *cells = linking->partners.cells;
    uint32_t count = own->slots.last - own->slots.first;
    uint32_t partner_count = linking->partners.slots.last - linking->partners.slots.first;
    uint32_t begin = count_below(own, cells[0].fixed + linking->offset - linking->window);
    uint32_t end = count_below(own, cells[partner_count - 1].fixed + linking->offset + linking->window + 1);
    if (begin >= end)
        return true;
    int32_t start =
        (int32_t)count_below(&linking->partners, own->cells[begin].fixed - linking->offset - linking->window) - LANES +
        1;

    for (uint32_t block = begin; block < count && block < end; block += LANES) {
        wide_int centre = wide_load(own->cells + block) - (uint32_t)linking->offset;
        wide_int beyond = centre + (uint32_t)linking->window + 1;
        uint32_t lanes = wide_first(count - block);
        start = linking->same ? (int32_t)block + 1 : slide(cells, start, centre - (uint32_t)linking->window);
        bool needed = true;
        for (int32_t partner = start; needed;) {
            if (band->tasks.count > linking->most_tasks || !BP_LIST_ROOM(memory, band->tasks, USUAL))
                return false;
            bp_task *task = band->tasks.items + band->tasks.count;
            for (int i = 0; i < USUAL; i++, partner += BP_SHIFTS) {
                *task = (bp_task){own->slots.first + block, (int32_t)linking->partners.slots.first + partner,
                                  (uint32_t)band->links.count - 1};
                needed = wide_signs(wide_load(cells + partner) - beyond) & lanes;
                task += needed;
            }
            band->tasks.count = (size_t)(task - band->tasks.items);
        }
    }
    return true;
}

// ---- Loops that the compiler vectorises by itself -------------------------------------------------------------------

static void bound(const bp_word *values, size_t count, int32_t *low, int32_t *high)
{
    int32_t least = *low;
    int32_t most = *high;
    for (size_t i = 0; i < count; i++) {
        least = values[i].fixed < least ? values[i].fixed : least;
        most = values[i].fixed > most ? values[i].fixed : most;
    }
    *low = least;
    *high = most;
}

static void number_cells(const bp_level *level, const bp_word *positions, size_t count, bp_word *cells)
{
    const bp_level copy = {.inverse = level->inverse};
    for (size_t i = 0; i < count; i++)
        cells[i].bits = bp_grid_cell(&copy, positions[i].bits);
}

static void number_rows(const bp_level *level, const bp_word *positions, size_t count, uint32_t base, bp_word *rows)
{
    const bp_level copy = {.inverse = level->inverse, .last_row = level->last_row};
    for (size_t i = 0; i < count; i++)
        rows[i].bits = base + bp_grid_row(&copy, positions[i].bits);
}

static void anchor(const bp_substep *substep, const bp_grid *grid, const bp_level *level, bp_span slots)
{
    const bp_word *restrict x = bp_store_positions(substep->store, 0);
    const bp_word *restrict y = bp_store_positions(substep->store, 1);
    bp_word *restrict points = grid->points;
    bp_word *restrict anchors = grid->anchors;
    const int shift = level->shift;
    for (size_t slot = slots.first; slot < slots.last; slot++)
        anchors[slot].bits = points[slot].bits = bp_grid_point(x[slot].fixed, y[slot].fixed, shift);
    if (!level->mixed)
        return;
    const bp_word *restrict radii = substep->store->columns[BP_FIELD_RADIUS].values;
    bp_word *restrict reaches = grid->reaches;
    const float scale = (float)substep->box.scale / (float)(1 << shift);
    const float slack = level->slack + 1; // and one for truncating
    for (size_t slot = slots.first; slot < slots.last; slot++)
        reaches[slot].fixed = (int32_t)(radii[slot].real * scale + slack);
}

const bp_kernels WIDE_KERNELS = {.simd = WIDE_SIMD,
                                 .lanes = LANES,
                                 .fly = fly,
                                 .fly_sorted = fly_sorted,
                                 .search = search,
                                 .probe = probe,
                                 .link = link_rows,
                                 .bound = bound,
                                 .number_cells = number_cells,
                                 .number_rows = number_rows,
                                 .anchor = anchor};
