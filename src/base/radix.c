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

// Sorts indices with as much of their words as fits above them, and then each run of ties by what did not fit.
static void order_by_word(const bp_radix_keys *keys, int word, int index_bits, uint64_t *order, size_t count)
{
    if (word == keys->words)
        return;
    uint64_t lowest = UINT64_MAX;
    uint64_t highest = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t key = keys->word(keys->things, (size_t)order[i], word);
        lowest = key < lowest ? key : lowest;
        highest = key > highest ? key : highest;
    }
    int spare = __builtin_clzll((highest - lowest) | 1);
    int dropped = spare < index_bits ? index_bits - spare : 0;
    for (size_t i = 0; i < count; i++)
        order[i] |= (keys->word(keys->things, (size_t)order[i], word) - lowest) >> dropped << index_bits;
    bp_radix_sort(order, count);
    for (size_t first = 0, last = 0; first < count; first = last) {
        for (uint64_t key = order[first] >> index_bits; last < count && order[last] >> index_bits == key; last++)
            order[last] ^= key << index_bits;
        if (last - first > 1)
            order_by_word(keys, word + !dropped, index_bits, order + first, last - first);
    }
}

void bp_radix_order(const bp_radix_keys *keys, size_t count, uint64_t *order)
{
    for (size_t index = 0; index < count; index++)
        order[index] = index;
    order_by_word(keys, 0, 64 - __builtin_clzll(count | 1), order, count);
}
