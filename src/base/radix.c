#include "base/radix.h"

#include <stdbool.h>

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, FEW = 24 };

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

// Moves every value to its pile. Each swap puts one value in its place for good, and what comes back waits for the next
// pass rather than being followed, so that one cache miss need not end before the next begins.
static void deal(uint64_t *values, int shift, size_t digits, const size_t *end)
{
    size_t next[DIGITS];
    for (size_t digit = 0; digit < digits; digit++)
        next[digit] = digit ? end[digit - 1] : 0;
    for (bool swapped = true; swapped;) {
        swapped = false;
        for (size_t digit = 0; digit < digits; digit++)
            for (size_t i = next[digit]; i < end[digit]; i++) {
                uint64_t value = values[i];
                size_t home = next[(value >> shift) & (digits - 1)]++;
                values[i] = values[home];
                values[home] = value;
                swapped = true;
            }
    }
}

// Deals the values out by the highest bits in which they differ, then sorts each pile.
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
    int width = count > 4 * (size_t)DIGITS ? DIGIT_BITS : DIGIT_BITS - 2;
    int bits = 64 - __builtin_clzll(differing);
    int shift = bits > width ? bits - width : 0;
    size_t digits = (size_t)1 << width;

    size_t end[DIGITS] = {0};
    for (size_t i = 0; i < count; i++)
        end[(values[i] >> shift) & (digits - 1)]++;
    for (size_t digit = 1; digit < digits; digit++)
        end[digit] += end[digit - 1];
    deal(values, shift, digits, end);
    for (size_t digit = 0, start = 0; digit < digits && shift; start = end[digit++])
        bp_radix_sort(values + start, end[digit] - start);
}
