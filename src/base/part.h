// One part of a task that several processes divide among them, such as placing a scene's balls or reading a file. Code
// that is given a bp_part does the work of that part alone, and need not know who does the rest. A zeroed bp_part is
// the whole task.
//
// The only link between parts is bp_part_sum. It is collective: every part must make the same calls of it in the same
// order, until that part fails. A part that fails simply returns its error. The next sum of each other part then fails
// too, so no part is left waiting, and whoever handed out the parts reports the first error.
#ifndef BP_BASE_PART_H
#define BP_BASE_PART_H

#include "ballpit.h"
#include "base/platform.h"

#include <string.h>

typedef struct bp_part {
    int index, count; // this is part `index`, from 0, of `count`; a count of 0 means 1
    uint64_t memory;  // the bytes that all parts together may fill, in equal shares; 0 means this machine's memory
    bp_status (*sum)(int64_t *values, size_t count); // see bp_part_sum; NULL for the whole task
} bp_part;

static inline int bp_part_count(const bp_part *part)
{
    return part->count > 0 ? part->count : 1;
}

// Returns the bytes that all parts together may fill. It is the same in every part.
static inline uint64_t bp_part_total_memory(const bp_part *part)
{
    return part->memory > 0 ? part->memory : bp_platform_memory();
}

// Returns the bytes that one part may fill.
static inline uint64_t bp_part_memory(const bp_part *part)
{
    return bp_part_total_memory(part) / (uint64_t)bp_part_count(part);
}

// The indices from `first` up to, but not including, `end`.
typedef struct bp_part_range {
    uint64_t first, end;
} bp_part_range;

// Returns this part's share of `total` items that are divided evenly and in order.
static inline bp_part_range bp_part_range_of(const bp_part *part, uint64_t total)
{
    uint64_t index = (uint64_t)part->index, count = (uint64_t)bp_part_count(part);
    return (bp_part_range){total * index / count, total * (index + 1) / count};
}

// Returns how many of `total` items a part should allocate for. If there are several parts, each gets some spare
// capacity, so that the items that later move between the parts seldom make it allocate again.
static inline size_t bp_part_capacity(const bp_part *part, uint64_t total)
{
    size_t share = (size_t)(total / (uint64_t)bp_part_count(part));
    return part->count > 1 ? share + share / 32 + 1024 : share;
}

// Returns the index of the part that owns an id, for items whose number is not known in advance. The id is hashed, so
// any set of ids is spread about evenly.
static inline int bp_part_owner(const bp_part *part, uint64_t id)
{
    uint64_t hash = (id ^ id >> 32) * 0xd6e8feb86659fd93U;
    // Multiplying 32 bits of the hash by the count and dropping 32 bits maps them to [0, count) with no division.
    return (int)((hash >> 32) * (uint64_t)bp_part_count(part) >> 32);
}

// Replaces each value by its sum over all parts, modulo 2^64. Fails if another part has failed.
static inline bp_status bp_part_sum(const bp_part *part, int64_t *values, size_t count)
{
    return part->sum ? part->sum(values, count) : BP_OK;
}

// Replaces the values by those of the part whose index is `sender`. This is a sum, to which the others add zeros.
static inline bp_status bp_part_broadcast(const bp_part *part, int sender, int64_t *values, size_t count)
{
    if (part->index != sender)
        memset(values, 0, count * sizeof *values);
    return bp_part_sum(part, values, count);
}

#endif
