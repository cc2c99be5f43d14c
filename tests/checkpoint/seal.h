// Makes an edited checkpoint's checksums right again, from the layout in docs/formats.md rather than the engine's code.
#ifndef BP_TESTS_CHECKPOINT_SEAL_H
#define BP_TESTS_CHECKPOINT_SEAL_H

#include "engine/checkpoint/checkpoint.h"

#include <xxhash.h>

enum { HEADER = 280, RECORD = 48, CHECKSUM = 8 }; // the header is version 1's

static inline void seal(uint8_t *bytes, size_t size)
{
    if (size < HEADER + CHECKSUM)
        return;
    uint64_t header = bytes[8] == 1 ? HEADER : bp_checkpoint_get(bytes + 24, 8);
    if (header < 40 || header > size - CHECKSUM)
        return;
    bp_checkpoint_put(bytes + header - CHECKSUM, XXH3_64bits(bytes, header - CHECKSUM), CHECKSUM);
    uint64_t sum = 0;
    for (size_t at = header; at + RECORD + CHECKSUM <= size; at += RECORD)
        sum += XXH3_64bits(bytes + at, RECORD);
    bp_checkpoint_put(bytes + size - CHECKSUM, sum, CHECKSUM);
}

#endif
