// A small broadphase (pairs.h) to copy as the start of your own. It is sweep and prune along the box's longer side.
// Time your copy with
//
//     bench/peers/run --broadphase mine.c --worlds gas,mixed,pit
//
// The balls are kept sorted by their lower edges along that axis. The order changes little between frames, so an
// insertion sort restores it.
#include "pairs.h"

#include <stdlib.h>

typedef struct entry {
    float low, along, across, radius; // `along` is the coordinate on the sorted axis; `low` is that minus the radius
    uint32_t index;                   // in the frame
} entry;

static entry *entries;

static void refresh(entry *ball, const bp_pairs_frame *frame)
{
    bool wide = frame->width >= frame->height;
    ball->along = (float)(wide ? frame->x : frame->y)[ball->index];
    ball->across = (float)(wide ? frame->y : frame->x)[ball->index];
    ball->low = ball->along - ball->radius;
}

static int compare_edges(const void *one, const void *other)
{
    float first = ((const entry *)one)->low, second = ((const entry *)other)->low;
    return (first > second) - (first < second);
}

static void start(const bp_pairs_frame *frame)
{
    free(entries);
    entries = (entry *)calloc(frame->count + 1, sizeof *entries);
    if (!entries)
        abort();
    for (uint32_t i = 0; i < frame->count; i++) {
        entries[i].index = i;
        entries[i].radius = (float)frame->radius[i];
        refresh(&entries[i], frame);
    }
    qsort(entries, frame->count, sizeof *entries, compare_edges);
}

size_t bp_pairs_find(const bp_pairs_frame *frame, bp_pairs_pair *pairs, size_t capacity)
{
    if (frame->fresh)
        start(frame);
    size_t count = frame->count, found = 0;
    for (size_t i = 0; i < count; i++) {
        entry ball = entries[i];
        refresh(&ball, frame);
        size_t place = i;
        for (; place > 0 && entries[place - 1].low > ball.low; place--)
            entries[place] = entries[place - 1];
        entries[place] = ball;
    }
    for (size_t i = 0; i < count; i++) {
        entry one = entries[i];
        for (size_t j = i + 1; j < count && entries[j].low < one.along + one.radius; j++) {
            float along = entries[j].along - one.along, across = entries[j].across - one.across;
            float reach = one.radius + entries[j].radius;
            if (along * along + across * across < reach * reach && found < capacity) {
                pairs[found].first = one.index;
                pairs[found++].second = entries[j].index;
            }
        }
    }
    return found;
}
