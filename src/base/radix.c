// An in-place radix sort from the most significant digit down (American flag sort). It moves the values into one bucket
// for each value of the highest digit in which they differ, and then sorts each bucket in the same way.
#include "base/radix.h"

enum { DIGIT_BITS = 8, MAX_BUCKETS = 1 << DIGIT_BITS, MAX_INSERTION_SORT = 24 };

static void insertion_sort(uint64_t *values, size_t count)
{
    for (size_t next = 1; next < count; next++) {
        uint64_t value = values[next];
        size_t place = next;
        for (; place > 0 && values[place - 1] > value; place--)
            values[place] = values[place - 1];
        values[place] = value;
    }
}

// Moves every value to its bucket; bucket b ends at end[b]. Each swap puts one value in its final bucket. The value
// that it displaces is left for the next pass and not placed at once, so that the cache misses of successive swaps can
// overlap.
static void fill_buckets(uint64_t *values, int shift, size_t buckets, const size_t *end)
{
    size_t next[MAX_BUCKETS];
    for (size_t bucket = 0; bucket < buckets; bucket++)
        next[bucket] = bucket ? end[bucket - 1] : 0;
    for (bool swapped = true; swapped;) {
        swapped = false;
        for (size_t bucket = 0; bucket < buckets; bucket++)
            for (size_t i = next[bucket]; i < end[bucket]; i++) {
                uint64_t value = values[i];
                size_t target = next[(value >> shift) & (buckets - 1)]++;
                values[i] = values[target];
                values[target] = value;
                swapped = true;
            }
    }
}

void bp_radix_sort(uint64_t *values, size_t count)
{
    if (count <= MAX_INSERTION_SORT) {
        insertion_sort(values, count);
        return;
    }
    uint64_t differing = 0;
    for (size_t i = 0; i < count; i++)
        differing |= values[i] ^ values[0];
    if (!differing)
        return;
    int width = count > 4 * (size_t)MAX_BUCKETS ? DIGIT_BITS : DIGIT_BITS - 2;
    int bits = 64 - __builtin_clzll(differing);
    int shift = bits > width ? bits - width : 0;
    size_t buckets = (size_t)1 << width;

    size_t end[MAX_BUCKETS] = {0};
    for (size_t i = 0; i < count; i++)
        end[(values[i] >> shift) & (buckets - 1)]++;
    for (size_t bucket = 1; bucket < buckets; bucket++)
        end[bucket] += end[bucket - 1];
    fill_buckets(values, shift, buckets, end);
    for (size_t bucket = 0, start = 0; bucket < buckets && shift; start = end[bucket++])
        bp_radix_sort(values + start, end[bucket] - start);
}

// Sorts the indices in `order`, which have `index_bits` bits each, by their keys from `word` on. It packs as many high
// bits of that word as fit above each index, sorts the packed values, and strips the keys again. Each run of ties is
// then sorted by the bits that did not fit, or else by the next word.
static void order_by_word(const bp_radix_keys *keys, int word, int index_bits, uint64_t *order, size_t count)
{
    if (word == keys->words)
        return;
    uint64_t lowest = UINT64_MAX;
    uint64_t highest = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t key = keys->get_word(keys->items, (size_t)order[i], word);
        lowest = key < lowest ? key : lowest;
        highest = key > highest ? key : highest;
    }
    int free_bits = __builtin_clzll((highest - lowest) | 1);
    int dropped_bits = free_bits < index_bits ? index_bits - free_bits : 0;
    for (size_t i = 0; i < count; i++)
        order[i] |= (keys->get_word(keys->items, (size_t)order[i], word) - lowest) >> dropped_bits << index_bits;
    bp_radix_sort(order, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (uint64_t key = order[first] >> index_bits; end < count && order[end] >> index_bits == key; end++)
            order[end] ^= key << index_bits;
        if (end - first > 1)
            // Move on to the next word only if all the bits of this one were used.
            order_by_word(keys, word + !dropped_bits, index_bits, order + first, end - first);
    }
}

void bp_radix_order(const bp_radix_keys *keys, size_t count, uint64_t *order)
{
    for (size_t index = 0; index < count; index++)
        order[index] = index;
    order_by_word(keys, 0, 64 - __builtin_clzll(count | 1), order, count);
}
