// Recomputes the checksums of a checkpoint that a test has edited, so that the edit gets past them to the loader's
// other checks. The layout is taken from docs/formats.md, and not from the engine's code.
#ifndef BP_TESTS_CHECKPOINT_CHECKSUMS_H
#define BP_TESTS_CHECKPOINT_CHECKSUMS_H

#include "engine/checkpoint/checkpoint.h"

#include <string.h>
#include <xxhash.h>

// Sizes in bytes. Later versions store the size of their header at byte 24. The version itself is at byte 8.
enum { VERSION_1_HEADER_SIZE = 280, RECORD_SIZE = 48, CHECKSUM_SIZE = 8 };

// Returns the size of a ball's record, which is 8 bytes more if the header has the section "laps". Sections start at
// byte 32, each with 16 bytes for its tag and its size.
static inline size_t record_size(const uint8_t *bytes, size_t header)
{
    for (size_t at = 32; bytes[8] != 1 && at + 16 < header; at += 16 + bp_checkpoint_get(bytes + at + 8, 4))
        if (memcmp(bytes + at, "laps\0\0\0", 8) == 0)
            return RECORD_SIZE + 8;
    return RECORD_SIZE;
}

// Rewrites the header's checksum, and the sum of the records' hashes that ends the file. Does nothing if the header
// does not fit in the file, since a fuzzer may pass any bytes.
static inline void fix_checksums(uint8_t *bytes, size_t size)
{
    if (size < VERSION_1_HEADER_SIZE + CHECKSUM_SIZE)
        return;
    uint64_t header = bytes[8] == 1 ? VERSION_1_HEADER_SIZE : bp_checkpoint_get(bytes + 24, 8);
    if (header < 40 || header > size - CHECKSUM_SIZE)
        return;
    bp_checkpoint_put(bytes + header - CHECKSUM_SIZE, XXH3_64bits(bytes, header - CHECKSUM_SIZE), CHECKSUM_SIZE);
    uint64_t sum = 0;
    size_t record = record_size(bytes, header);
    for (size_t at = header; at + record + CHECKSUM_SIZE <= size; at += record)
        sum += XXH3_64bits(bytes + at, record);
    bp_checkpoint_put(bytes + size - CHECKSUM_SIZE, sum, CHECKSUM_SIZE);
}

#endif
