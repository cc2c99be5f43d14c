// The bytes of a checkpoint: a header, a record of fixed size for each ball, and the records' checksum. Records may
// come in any order, and the checksum is a sum over them, so processes can each pack or add a slice and sum their sums.
// docs/formats.md gives the layout. Version 1 must load for good: a change takes a new version.
#ifndef BP_ENGINE_CHECKPOINT_CHECKPOINT_H
#define BP_ENGINE_CHECKPOINT_CHECKPOINT_H

#include "ballpit.h"

#define BP_CHECKPOINT_MAGIC "\211BALLPIT"

enum {
    BP_CHECKPOINT_VERSION = 1,
    BP_CHECKPOINT_HEADER_SIZE = 280,
    BP_CHECKPOINT_RECORD_SIZE = 48,
    BP_CHECKPOINT_TRAILER_SIZE = 8
};

// Where a record starts. With the number of balls, where the trailer does.
static inline uint64_t bp_checkpoint_offset(uint64_t record)
{
    return BP_CHECKPOINT_HEADER_SIZE + record * BP_CHECKPOINT_RECORD_SIZE;
}

// Little-endian numbers of up to 8 bytes. The trailer is one of them.
static inline void bp_checkpoint_put(uint8_t *bytes, uint64_t value, size_t size)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
}

static inline uint64_t bp_checkpoint_get(const uint8_t *bytes, size_t size)
{
    uint64_t value = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < size; i++)
        value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}

// `count` is that of the whole file.
void bp_checkpoint_pack_header(const bp_world *world, uint64_t count, uint8_t header[BP_CHECKPOINT_HEADER_SIZE]);

// Makes the world without its balls, from as much of a header as the file had. The messages of this and of
// bp_checkpoint_add_records lack the file's name. Errors: FORMAT, MEMORY.
bp_status bp_checkpoint_unpack_header(const uint8_t *header, size_t size, bp_world **world, uint64_t *count);

// Packs the balls in `count` slots from `first`.
void bp_checkpoint_pack_records(const bp_world *world, size_t first, size_t count, uint8_t *records);

// Checks all of a record but that its id is its own, and adds its ball. Errors: FORMAT, LIMIT, MEMORY.
bp_status bp_checkpoint_add_records(bp_world *world, const uint8_t *records, size_t count);

// Sums of slices add up, modulo 2^64, to the sum of the whole.
uint64_t bp_checkpoint_sum(const uint8_t *records, size_t count);

// The faults of a file as a whole, with messages that lack its name: it does not have the `length` of `count` balls,
// they would not fit in `memory`, their sum is not the trailer's, or an id comes twice. The last sorts the ids.
bp_status bp_checkpoint_check_length(uint64_t count, uint64_t length);
bp_status bp_checkpoint_check_room(uint64_t count, uint64_t memory);
bp_status bp_checkpoint_check_sum(uint64_t sum, uint64_t trailer);
bp_status bp_checkpoint_check_ids(uint64_t *ids, size_t count);

#endif
