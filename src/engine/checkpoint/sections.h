// The sections of a checkpoint's header, in the order in which they stand. The first makes the world, and the rest add
// to it.
#ifndef BP_ENGINE_CHECKPOINT_SECTIONS_H
#define BP_ENGINE_CHECKPOINT_SECTIONS_H

#include "engine/world.h"

typedef struct bp_section {
    char tag[8];                           // padded with zeros
    size_t (*size)(const bp_world *world); // in bytes; a section of size 0 is left out
    void (*pack)(const bp_world *world, uint8_t *bytes);
    bp_status (*unpack)(bp_world **world, const uint8_t *bytes, size_t size);
} bp_section;

// It ends with one that has no tag.
extern const bp_section bp_sections[];

#endif
