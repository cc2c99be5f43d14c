// What colour stands for, and the scale that it is read against. A scale is set when it is first needed and then only
// grows, so whatever cools goes dark and stays dark, and nothing looks hotter than something that was hotter.
#ifndef BP_RENDER_SHADING_H
#define BP_RENDER_SHADING_H

#include "render/colour.h"
#include "render/population.h"

// Ends with NULL.
extern const char *const bp_shade_words[BP_SHADE_COUNT + 1];

enum { BP_SHADING_GLOW_STEPS = 20 };

// Start one as {0}.
typedef struct bp_scales {
    double tops[BP_SHADE_COUNT]; // where each map ends; 0 until it is known
    bool fixed[BP_SHADE_COUNT];
    double lightest;          // where the map of masses starts
    double vorticity_cell;    // the width of the cells to which the scale of vorticity was fitted
    double substeps_per_step; // the map of collisions goes back BP_SHADING_GLOW_STEPS times this many substeps
    uint64_t steps, substeps; // when that was measured
} bp_scales;

// A field belongs to a place, not to a ball: it is a mean over all the balls near there.
static inline bool bp_shade_is_field(bp_shade shade)
{
    return shade >= BP_SHADE_DENSITY;
}

// Rounds a positive value up to so many digits, the last of them even, so that the middle of a scale is round too.
double bp_shading_round_up(double value, int digits);

// Sets a scale that is not known yet to `first` or more, and lets it reach at least to `needed`.
void bp_shading_reach(bp_scales *scales, bp_shade shade, double first, double needed);

// Brings up to date the scales of all that is not a field.
void bp_shading_fit(bp_scales *scales, const bp_world *world, const bp_population *population);

// Ends a map at this value, whatever the balls do.
void bp_shading_fix(bp_scales *scales, bp_shade shade, double top);

// Forgets all scales, so that they are fitted to the world as it then is.
void bp_shading_forget(bp_scales *scales);

// Where a value of a field or a speed lies on its map, from 0 to 1 and beyond; and the value at such a place.
double bp_shading_share(const bp_scales *scales, bp_shade shade, double value);
double bp_shading_value(const bp_scales *scales, bp_shade shade, double share);

// The same scale, as the engine applies it to each ball. The shade is no field.
bp_palette bp_shading_palette(const bp_scales *scales, bp_shade shade);

#endif
