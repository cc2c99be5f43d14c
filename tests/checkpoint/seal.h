// Makes an edited checkpoint's checksums right again, from the layout in docs/formats.md rather than the engine's code.
#ifndef BP_TESTS_CHECKPOINT_SEAL_H
#define BP_TESTS_CHECKPOINT_SEAL_H

#include "engine/checkpoint/checkpoint.h"

#include <xxhash.h>

enum { HEADER = 280, RECORD = 48, CHECKSUM = 8 };

static inline void seal(uint8_t *bytes, size_t size)
{
    if (size < HEADER + CHECKSUM)
        return;
    bp_checkpoint_put(bytes + HEADER - CHECKSUM, XXH3_64bits(bytes, HEADER - CHECKSUM), CHECKSUM);
    uint64_t sum = 0;
    for (size_t at = HEADER; at + RECORD + CHECKSUM <= size; at += RECORD)
        sum += XXH3_64bits(bytes + at, RECORD);
    bp_checkpoint_put(bytes + size - CHECKSUM, sum, CHECKSUM);
}

#endif
