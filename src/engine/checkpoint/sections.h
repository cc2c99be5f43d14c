// The sections of a checkpoint's header, which hold all of a world's state except its balls. A section is a tag of 8
// bytes, the size of its contents in 8 more, and the contents. Sections come in a fixed order, and an empty one is left
// out. The first, "world", creates the world, and the others add to it. Offsets below count from the start of the
// header.
#ifndef BP_ENGINE_CHECKPOINT_SECTIONS_H
#define BP_ENGINE_CHECKPOINT_SECTIONS_H

#include "ballpit.h"

// Writes a world's sections from the offset `start` on, and returns the offset of their end. With a NULL header it only
// finds that offset.
size_t bp_sections_pack(const bp_world *world, uint8_t *header, size_t start);

// Creates a world from the sections between two offsets. *world starts as NULL, and the caller destroys it even after a
// failure. Any error except MEMORY means that the file is damaged.
bp_status bp_sections_unpack(bp_world **world, const uint8_t *header, size_t start, size_t end);

// The same for the contents of the section "world" alone, which are all that a checkpoint of version 1 has.
bp_status bp_sections_unpack_world(bp_world **world, const uint8_t *bytes, size_t size);

// Sets the bookmark (checkpoint.h), which the section "mark" saves. Errors: LIMIT, MEMORY.
bp_status bp_sections_set_bookmark(bp_world *world, const void *bytes, size_t size);

#endif
