// The bytes of a checkpoint: a header of tagged sections, a record of fixed size for each ball, and the records'
// checksum. Records may come in any order, and the checksum is a sum over them, so processes can each pack or add a
// slice and sum their sums. docs/formats.md gives the layout. Every released version must load for good.
#ifndef BP_ENGINE_CHECKPOINT_CHECKPOINT_H
#define BP_ENGINE_CHECKPOINT_CHECKPOINT_H

#include "ballpit.h"

#define BP_CHECKPOINT_MAGIC "\211BALLPIT"

enum {
    BP_CHECKPOINT_VERSION = 3,
    BP_CHECKPOINT_OPENING_SIZE = 32, // enough of a file's start to tell its layout
    BP_CHECKPOINT_RECORD_SIZE = 48,
    BP_CHECKPOINT_LONG_RECORD_SIZE = 56, // with laps
    BP_CHECKPOINT_TRAILER_SIZE = 8
};

typedef struct bp_checkpoint_layout {
    uint64_t version;
    uint64_t count; // of the balls in the whole file
    size_t header_size;
    size_t record_size; // in a file that is being read, known once the header is unpacked
} bp_checkpoint_layout;

// Where a record starts. With the number of balls, where the trailer does.
static inline uint64_t bp_checkpoint_offset(const bp_checkpoint_layout *layout, uint64_t record)
{
    return layout->header_size + record * layout->record_size;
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

// bp_world_save and bp_world_load, with the same bytes in memory in place of a file. The caller frees *bytes.
bp_status bp_checkpoint_save_bytes(const bp_world *world, uint8_t **bytes, size_t *size);
bp_status bp_checkpoint_load_bytes(bp_world **world, const uint8_t *bytes, size_t size);

bp_checkpoint_layout bp_checkpoint_layout_of(const bp_world *world);

// A buffer for a header, which the caller frees. NULL, with a message, when memory runs out.
uint8_t *bp_checkpoint_allocate_header(const bp_checkpoint_layout *layout);

void bp_checkpoint_pack_header(const bp_world *world, const bp_checkpoint_layout *layout, uint8_t *header);

// These two take as much of the opening, and then of the header, as the file had. The second makes the world without
// its balls. Their messages, and those of bp_checkpoint_add_records, lack the file's name. Errors: FORMAT, MEMORY.
bp_status bp_checkpoint_read_layout(const uint8_t *opening, size_t size, bp_checkpoint_layout *layout);
bp_status bp_checkpoint_unpack_header(bp_checkpoint_layout *layout, const uint8_t *header, size_t size,
                                      bp_world **world);

// Bytes of a program's own, which checkpoints carry and nothing in the engine reads. Errors: LIMIT, MEMORY.
bp_status bp_checkpoint_set_bookmark(bp_world *world, const void *bytes, size_t size);
const void *bp_checkpoint_bookmark(const bp_world *world, size_t *size);

// Text that says how the world is to be shown (scene/hints.h), which checkpoints carry too. It is empty at first, and
// what passes BP_VIEW_TEXT_SIZE is cut off.
void bp_checkpoint_set_view_text(bp_world *world, const char *text);
const char *bp_checkpoint_view_text(const bp_world *world);

size_t bp_checkpoint_record_size(const bp_world *world);

// Packs the balls in `count` slots from `first`.
void bp_checkpoint_pack_records(const bp_world *world, size_t first, size_t count, uint8_t *records);

// Checks all of a record but that its id is its own, and adds its ball. Errors: FORMAT, LIMIT, MEMORY.
bp_status bp_checkpoint_add_records(bp_world *world, const bp_checkpoint_layout *layout, const uint8_t *records,
                                    size_t count);

// Sums of slices add up, modulo 2^64, to the sum of the whole.
uint64_t bp_checkpoint_sum(const bp_checkpoint_layout *layout, const uint8_t *records, size_t count);

// The faults of a file as a whole, with messages that lack its name: it does not have the `length` of its balls,
// they would not fit in `memory`, their sum is not the trailer's, or an id comes twice. The last sorts the ids.
bp_status bp_checkpoint_check_length(const bp_checkpoint_layout *layout, uint64_t length);
bp_status bp_checkpoint_check_room(uint64_t count, uint64_t memory);
bp_status bp_checkpoint_check_sum(uint64_t sum, uint64_t trailer);
bp_status bp_checkpoint_check_ids(uint64_t *ids, size_t count);

#endif
