// Gives each ball its colour. The range of the map holds still while the balls stay roughly within it, so that heating
// and cooling can be seen, and moves to a new round value when they leave it.
#ifndef BP_RENDER_SHADING_H
#define BP_RENDER_SHADING_H

#include "render/snapshot.h"

typedef enum bp_shade { BP_SHADE_OWN, BP_SHADE_SPEED, BP_SHADE_MASS, BP_SHADE_COLLISION, BP_SHADE_COUNT } bp_shade;

// Ends with NULL.
extern const char *const bp_shade_words[BP_SHADE_COUNT + 1];

enum { BP_SHADING_LEVELS = 256, BP_SHADING_GLOW_STEPS = 20 };

typedef struct bp_shading {
    bp_shade shade;
    bool speed_fixed;          // so that fitting leaves top_speed alone
    double top_speed;          // the map runs from 0 to this,
    double lightest, heaviest; // or between these, in equal ratios,
    double substeps_per_step;  // or back from now by BP_SHADING_GLOW_STEPS times this many substeps
    double peak_speed;         // the most that top_speed has been
    uint64_t steps, substeps;  // of the snapshot that was last fitted
    uint32_t map[BP_SHADING_LEVELS];
} bp_shading;

bp_shading bp_shading_make(bp_shade shade);

// Whether any ball has a colour, or any two differ in type.
bool bp_shading_has_own(const bp_snapshot *snapshot);

// Brings the range of the present shade up to date.
void bp_shading_fit(bp_shading *shading, const bp_snapshot *snapshot);

// The colours of `count` balls, `stride` slots apart.
void bp_shading_apply(const bp_shading *shading, const bp_snapshot *snapshot, size_t first, size_t count, size_t stride,
                      uint32_t *colours);

#endif
