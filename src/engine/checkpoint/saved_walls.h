// A checkpoint's section of walls: the next id, and then each wall with its name, its fields and its lines.
#ifndef BP_ENGINE_CHECKPOINT_SAVED_WALLS_H
#define BP_ENGINE_CHECKPOINT_SAVED_WALLS_H

#include "engine/world.h"

size_t bp_saved_walls_size(const bp_world *world);
void bp_saved_walls_pack(const bp_world *world, uint8_t *bytes);
bp_status bp_saved_walls_unpack(bp_world **world, const uint8_t *bytes, size_t size);

#endif
