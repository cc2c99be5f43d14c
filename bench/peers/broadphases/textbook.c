// The broadphase `textbook` (pairs.h) is a uniform grid. In every frame, a counting sort bins the balls into cells at
// least the largest diameter wide. A ball is tested against the rest of its cell, the next cell and the three above.
#include "bench/peers/broadphases/pairs.h"
#include "bench/peers/peer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct disk {
    float x, y, radius;
    uint32_t index;
} disk;

static disk *sorted;
static uint32_t *cell_of, *starts; // each ball's cell, by its index in the frame; where each cell starts in `sorted`
static size_t cell_capacity;
static double largest_radius;

// The grid covers the balls' bounding box. It has a border of empty cells on the left, the right and the top, so that
// the search needs no bounds checks.
typedef struct grid {
    double left, bottom, cells_per_length;
    size_t stride, count;
} grid;

static void start(const bp_pairs_frame *frame)
{
    free(sorted);
    free(cell_of);
    sorted = bp_peer_allocate(frame->count, sizeof *sorted);
    cell_of = bp_peer_allocate(frame->count, sizeof *cell_of);
    largest_radius = 0;
    for (size_t index = 0; index < frame->count; index++)
        largest_radius = fmax(largest_radius, frame->radius[index]);
}

// Chooses a grid with at most about two cells per ball. Further cells would cost more to clear and sum than they save
// in pair tests.
static grid fit_grid(const bp_pairs_frame *frame)
{
    double left = frame->width, bottom = frame->height, right = 0, top = 0;
    for (size_t index = 0; index < frame->count; index++) {
        double x = frame->x[index], y = frame->y[index];
        left = x < left ? x : left;
        right = x > right ? x : right;
        bottom = y < bottom ? y : bottom;
        top = y > top ? y : top;
    }
    double cell = fmax(2 * largest_radius, sqrt((right - left) * (top - bottom) / 2 / (double)frame->count));
    grid cells = {left, bottom, 1 / cell, 0, 0};
    cells.stride = (size_t)((right - left) * cells.cells_per_length) + 3;
    cells.count = cells.stride * ((size_t)((top - bottom) * cells.cells_per_length) + 2);
    if (cells.count + 1 > cell_capacity) {
        free(starts);
        cell_capacity = 2 * cells.count;
        starts = bp_peer_allocate(cell_capacity, sizeof *starts);
    }
    return cells;
}

static void sort_into(grid cells, const bp_pairs_frame *frame)
{
    memset(starts, 0, (cells.count + 1) * sizeof *starts);
    for (size_t index = 0; index < frame->count; index++) {
        size_t column = (size_t)((frame->x[index] - cells.left) * cells.cells_per_length) + 1;
        size_t row = (size_t)((frame->y[index] - cells.bottom) * cells.cells_per_length);
        cell_of[index] = (uint32_t)(row * cells.stride + column);
        starts[cell_of[index]]++;
    }
    // Sum the counts into each cell's end. Placing the balls then counts each end down to the cell's start.
    for (size_t cell = 1; cell <= cells.count; cell++)
        starts[cell] += starts[cell - 1];
    for (uint32_t index = 0; index < frame->count; index++)
        sorted[--starts[cell_of[index]]] =
            (disk){(float)frame->x[index], (float)frame->y[index], (float)frame->radius[index], index};
}

size_t bp_pairs_find(const bp_pairs_frame *frame, bp_pairs_pair *pairs, size_t capacity)
{
    if (frame->fresh)
        start(frame);
    grid cells = fit_grid(frame);
    sort_into(cells, frame);
    size_t found = 0;
    for (uint32_t place = 0; place < frame->count; place++) {
        disk one = sorted[place];
        const uint32_t *own = &starts[cell_of[one.index]], *above = own + cells.stride;
        // Two ranges of `sorted`: from the next ball to the end of the next cell, and the three cells above.
        const uint32_t ranges[2][2] = {{place + 1, own[2]}, {above[-1], above[2]}};
        for (int range = 0; range < 2; range++) {
            for (const disk *other = sorted + ranges[range][0]; other < sorted + ranges[range][1]; other++) {
                float x = other->x - one.x, y = other->y - one.y, reach = one.radius + other->radius;
                if (x * x + y * y < reach * reach && found < capacity)
                    pairs[found++] = (bp_pairs_pair){one.index, other->index};
            }
        }
    }
    return found;
}
