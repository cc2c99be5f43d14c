// What a world may hold. ballpit.h states the same limits in words.
#ifndef BP_ENGINE_STATE_LIMITS_H
#define BP_ENGINE_STATE_LIMITS_H

// No array has 256 bytes for each ball, so the size of none can overflow a size_t of 32 bits.
#define BP_MAX_BALLS (sizeof(size_t) > 4 ? 2000000000 : 16000000)
#define BP_MAX_SUBSTEPS 100000000
#define BP_MAX_CELLS 16777216 // of a field
#define BP_MAX_THREADS 1024
#define BP_MAX_DEVICES 64
#define BP_MAX_BOX_RADII 2097152.0 // the box's longer side over the smallest radius
#define BP_MIN_SIDE 1e-12
#define BP_MAX_SIDE 1e18
#define BP_MAX_SPEED 1e15 // also gravity and nudge
#define BP_MIN_MASS 1e-30
#define BP_MAX_MASS 1e30
#define BP_MIN_DT 1e-15
#define BP_MAX_DT 1e15
#define BP_MAX_SQUASH 0.9
#define BP_MAX_LINES 1000000
#define BP_MAX_TEMPERATURE 1e30
#define BP_MAX_BOOKMARK (1 << 20) // bytes
#define BP_VIEW_TEXT_SIZE 2048    // bytes, with the zero at its end
#define BP_BYTES_PER_BALL 80      // what to allow for a stepping world

#endif
