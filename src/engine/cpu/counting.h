// The two passes of a counting sort, for keys that are nearly in order already.
//
// Neighbours then mostly share a counter, and each would wait for the one before. So the keys are read from several
// places at once, and a whole round of them is loaded before anything is stored. The sort is not stable.
#ifndef BP_ENGINE_CPU_COUNTING_H
#define BP_ENGINE_CPU_COUNTING_H

#include "base/portable.h"

#include <stddef.h>

enum { BP_STREAMS = 6 };

// Counts each key in counts[key - lowest].
static inline void bp_counting_count(const bp_word *keys, size_t count, uint32_t lowest, bp_word *counts)
{
    size_t length = count / BP_STREAMS;
    for (size_t i = 0; i < length; i++) {
        uint32_t round[BP_STREAMS];
        for (size_t stream = 0; stream < BP_STREAMS; stream++)
            round[stream] = keys[stream * length + i].bits - lowest;
        for (size_t stream = 0; stream < BP_STREAMS; stream++)
            counts[round[stream]].bits++;
    }
    for (size_t i = length * BP_STREAMS; i < count; i++)
        counts[keys[i].bits - lowest].bits++;
}

// Deals the values out to the places in starts[key - lowest], which move on. With no values, it deals the numbers from
// `first` up.
static inline void bp_counting_deal(const bp_word *keys, size_t count, uint32_t lowest, bp_word *starts,
                                    const bp_word *values, uint32_t first, bp_word *sorted)
{
    size_t length = count / BP_STREAMS;
    for (size_t i = 0; i < length; i++) {
        uint32_t round[BP_STREAMS];
        for (size_t stream = 0; stream < BP_STREAMS; stream++)
            round[stream] = keys[stream * length + i].bits - lowest;
        for (size_t stream = 0; stream < BP_STREAMS; stream++)
            round[stream] = starts[round[stream]].bits++;
        for (size_t stream = 0, at = i; stream < BP_STREAMS; stream++, at += length)
            sorted[round[stream]].bits = values ? values[at].bits : first + (uint32_t)at;
    }
    for (size_t i = length * BP_STREAMS; i < count; i++)
        sorted[starts[keys[i].bits - lowest].bits++].bits = values ? values[i].bits : first + (uint32_t)i;
}

#endif
