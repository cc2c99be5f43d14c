// The limits on what a world may hold. Lengths, times and masses are in world units. ballpit.h states most of
// these limits in words, and must be kept in agreement.
#ifndef BP_ENGINE_STATE_LIMITS_H
#define BP_ENGINE_STATE_LIMITS_H

// No array takes as much as 256 bytes a ball, so with 16,000,000 balls no array's size can overflow a 32-bit size_t.
#define BP_MAX_BALLS (sizeof(size_t) > 4 ? 2000000000 : 16000000)
#define BP_MAX_SUBSTEPS 100000000
#define BP_MAX_FIELD_CELLS 16777216 // in one field of bp_world_measure_field
#define BP_MAX_THREADS 1024
#define BP_MAX_DEVICES 64
#define BP_MAX_BOX_RADII 2097152.0 // 2^21: the limit on the box's longer side divided by any radius
#define BP_MIN_SIDE 1e-12          // for the width and height of the box
#define BP_MAX_SIDE 1e18
#define BP_MAX_SPEED 1e15 // for each component of a velocity, and also for gravity and bp_world_set_nudge
#define BP_MIN_MASS 1e-30
#define BP_MAX_MASS 1e30
#define BP_MIN_DT 1e-15
#define BP_MAX_DT 1e15
#define BP_MAX_SQUASH 0.9
#define BP_MAX_LINES 1000000 // in all obstacles together
#define BP_MAX_TEMPERATURE 1e30
#define BP_MAX_BOOKMARK (1 << 20) // bytes: see bp_checkpoint_set_bookmark
#define BP_VIEW_TEXT_SIZE 2048    // bytes, with the terminating zero: see bp_checkpoint_set_view_text
#define BP_BYTES_PER_BALL 80      // an estimate of the memory that a running world needs

#endif
