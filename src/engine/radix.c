#include "engine/radix.h"

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, FEW = 48 };

static void sort_few(uint64_t *values, size_t count)
{
    for (size_t next = 1; next < count; next++) {
        uint64_t value = values[next];
        size_t place = next;
        for (; place > 0 && values[place - 1] > value; place--)
            values[place] = values[place - 1];
        values[place] = value;
    }
}

// Deals the values out by the highest byte's worth of bits in which they differ, then sorts each pile.
void bp_radix_sort(uint64_t *values, size_t count)
{
    if (count <= FEW) {
        sort_few(values, count);
        return;
    }
    uint64_t differing = 0;
    for (size_t i = 0; i < count; i++)
        differing |= values[i] ^ values[0];
    if (!differing)
        return;
    int bits = 64 - __builtin_clzll(differing);
    int shift = bits > DIGIT_BITS ? bits - DIGIT_BITS : 0;

    size_t next[DIGITS];
    size_t end[DIGITS] = {0};
    for (size_t i = 0; i < count; i++)
        end[(values[i] >> shift) % DIGITS]++;
    for (size_t digit = 0, start = 0; digit < DIGITS; digit++) {
        next[digit] = start;
        start = end[digit] += start;
    }
    for (size_t digit = 0, start = 0; digit < DIGITS; start = end[digit++]) {
        while (next[digit] < end[digit]) {
            uint64_t value = values[next[digit]];
            size_t home = next[(value >> shift) % DIGITS]++;
            if (home >= end[digit]) {
                values[next[digit]] = values[home];
                values[home] = value;
            }
        }
        bp_radix_sort(values + start, end[digit] - start);
    }
}
