// Measuring the rooms of cpu/rooms.h.
#ifndef BP_ENGINE_CPU_KERNELS_ROOMS_H
#define BP_ENGINE_CPU_KERNELS_ROOMS_H

#include "engine/cpu/kernels.h"
#include "engine/cpu/simd/wide.h"

static inline float lesser(float a, float b)
{
    return a < b ? a : b;
}

// Floats are enough here, given a margin for their rounding.
static void narrow_gaps(const bp_world *world, const bp_level *level, bp_span slots, bp_vector from, bp_vector along,
                        double margin, bp_gaps *gaps)
{
    const bp_word *x = bp_store_positions(&world->store, 0) + slots.first;
    const bp_word *y = bp_store_positions(&world->store, 1) + slots.first;
    const double points = 1.0 / (1 << level->shift);
    const int32_t origin[2] = {x->fixed, y->fixed};
    const float start[2] = {(float)(from.x - origin[0]), (float)(from.y - origin[1])};
    const float reach[2] = {(float)along.x, (float)along.y};
    const float inverse = bp_dot(along, along) > 1 ? (float)(1 / bp_dot(along, along)) : 0;
    const double rounding = 2 + 0x1p-20 * (fabsf(start[0]) + fabsf(start[1]) + fabsf(reach[0]) + fabsf(reach[1]));
    const double clearance = margin + level->balls.largest * world->substep.wall_scale;
    const float taken = (float)((clearance + rounding) * points * (1 + 0x1p-20)) + BP_ROOM_SLACK;
    // Rounding also tilts the direction away from the line. Where that may be by much, no room must lean along it.
    const float unsure = 32 * rounding > clearance ? 0 : INFINITY;
    for (size_t i = 0; gaps->lines == 0 && i < BP_ROOM_RUN; i++) {
        gaps->first[i] = gaps->second[i] = gaps->widest;
        gaps->away_x[i] = gaps->away_y[i] = 1;
    }
    gaps->lines++;
    const size_t count = slots.last - slots.first;
    INDEPENDENT
    for (size_t i = 0; i < count; i++) {
        float dx = (float)(x[i].fixed - origin[0]) - start[0];
        float dy = (float)(y[i].fixed - origin[1]) - start[1];
        float share = (dx * reach[0] + dy * reach[1]) * inverse;
        share = share > 0 ? (share < 1 ? share : 1) : 0;
        dx -= share * reach[0];
        dy -= share * reach[1];
        float gap = sqrtf(dx * dx + dy * dy) * (float)points - taken;
        float first = gaps->first[i];
        float away_x = gaps->away_x[i];
        float away_y = gaps->away_y[i];
        gaps->second[i] = lesser(gaps->second[i], lesser(gap < first ? first : gap, gap + unsure));
        gaps->first[i] = lesser(gap, first);
        gaps->away_x[i] = gap < first ? dx : away_x;
        gaps->away_y[i] = gap < first ? dy : away_y;
    }
}

// The greatest power of two in the square of a radius.
static inline uint32_t size_of_room(float radius)
{
    return ((bp_word){.real = radius * radius}.bits >> 23) - 127;
}

// The nearest point to a centre whose lowest bits are the size.
static inline uint32_t room_word(uint32_t x, uint32_t y, uint32_t size)
{
    return (y << 16 & ~(uint32_t)BP_ROOM_LEFT) | ((x + BP_ROOM_SIZE / 2 - size) & (0xffffU - BP_ROOM_SIZE)) | size;
}

static void set_rooms(const bp_grid *grid, bp_span slots, float widest, const bp_gaps *gaps)
{
    const bp_word *restrict anchors = grid->anchors + slots.first;
    bp_word *restrict rooms = grid->rooms + slots.first;
    const size_t count = slots.last - slots.first;
    if (!gaps) {
        for (size_t i = 0; i < count; i++)
            rooms[i].bits = room_word(anchors[i].bits, anchors[i].bits >> 16, size_of_room(widest));
        return;
    }
    INDEPENDENT
    for (size_t i = 0; i < count; i++) {
        bool any = gaps->first[i] >= 1;
        float gap = any ? gaps->first[i] : 1;
        // It gains a little less than it leans, which allows for the tilt.
        uint32_t size = size_of_room(gap + 0.49F * (any ? gaps->second[i] - gap : 0));
        float radius = sqrtf((bp_word){(size + 127) << 23}.real);
        float length = sqrtf(gaps->away_x[i] * gaps->away_x[i] + gaps->away_y[i] * gaps->away_y[i]);
        float lean = (radius > gap ? radius - gap : 0) * 1.02F / (any ? length : 1);
        uint32_t x = anchors[i].bits + (uint32_t)(int32_t)(gaps->away_x[i] * lean);
        uint32_t y = (anchors[i].bits >> 16) + (uint32_t)(int32_t)(gaps->away_y[i] * lean);
        rooms[i].bits = any ? room_word(x, y, size) : 0;
    }
}

#endif
