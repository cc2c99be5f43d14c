// Makes an edited checkpoint's checksums right again, from the layout in docs/formats.md rather than the engine's code.
#ifndef BP_TESTS_CHECKPOINT_SEAL_H
#define BP_TESTS_CHECKPOINT_SEAL_H

#include "engine/checkpoint/checkpoint.h"

#include <string.h>
#include <xxhash.h>

enum { HEADER = 280, RECORD = 48, CHECKSUM = 8 }; // the header is version 1's

// Eight more with a section of laps.
static inline size_t record_size(const uint8_t *bytes, size_t header)
{
    for (size_t at = 32; bytes[8] != 1 && at + 16 < header; at += 16 + bp_checkpoint_get(bytes + at + 8, 4))
        if (memcmp(bytes + at, "laps\0\0\0", 8) == 0)
            return RECORD + 8;
    return RECORD;
}

static inline void seal(uint8_t *bytes, size_t size)
{
    if (size < HEADER + CHECKSUM)
        return;
    uint64_t header = bytes[8] == 1 ? HEADER : bp_checkpoint_get(bytes + 24, 8);
    if (header < 40 || header > size - CHECKSUM)
        return;
    bp_checkpoint_put(bytes + header - CHECKSUM, XXH3_64bits(bytes, header - CHECKSUM), CHECKSUM);
    uint64_t sum = 0;
    size_t record = record_size(bytes, header);
    for (size_t at = header; at + record + CHECKSUM <= size; at += record)
        sum += XXH3_64bits(bytes + at, record);
    bp_checkpoint_put(bytes + size - CHECKSUM, sum, CHECKSUM);
}

#endif
