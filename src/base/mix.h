// A hash of 64 bits to 64 bits: the output function of the SplitMix64 generator, which is a bijection. The engine makes
// its pseudo-random numbers and most of its hashes with it.
#ifndef BP_BASE_MIX_H
#define BP_BASE_MIX_H

#include "base/portable.h"

static inline uint64_t bp_mix(uint64_t value)
{
    value += 0x9e3779b97f4a7c15U;
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9U;
    value = (value ^ (value >> 27)) * 0x94d049bb133111ebU;
    return value ^ (value >> 31);
}

#endif
