// The fixed facts of a checkpoint: its magic number, the sizes of its records, and the byte order of its numbers.
#ifndef BP_ENGINE_CHECKPOINT_ENCODING_H
#define BP_ENGINE_CHECKPOINT_ENCODING_H

#include <stddef.h>
#include <stdint.h>

#define BP_CHECKPOINT_MAGIC "\211BALLPIT"

// Sizes are in bytes. A record is one ball. A long record also has the ball's periodic image counts (its laps of a
// periodic box), and is used if the world keeps them.
enum { BP_CHECKPOINT_RECORD_SIZE = 48, BP_CHECKPOINT_LONG_RECORD_SIZE = 56, BP_CHECKPOINT_TRAILER_SIZE = 8 };

// These write and read a little-endian number of up to 8 bytes.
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

#endif
