// Colours, and how a quantity becomes one. A colour is 0xRRGGBB in sRGB. The colour mode says which quantity is shown.
// Its colour scale turns a value into a fraction from 0 to 1, and its colour map turns that fraction into a colour.
//
// The scale of a speed or a field is fitted when it is first needed and after that only grows, so a gas that cools
// turns dark and stays dark.
#ifndef BP_RENDER_COLOUR_H
#define BP_RENDER_COLOUR_H

#include "engine/measure/palette.h"
#include "render/population.h"

// The values of --colour. The first four are properties of a ball. The rest are fields: averages over the balls near a
// position.
typedef enum bp_shade {
    BP_SHADE_OWN = BP_TRAIT_COLOUR,
    BP_SHADE_SPEED = BP_TRAIT_SPEED,
    BP_SHADE_MASS = BP_TRAIT_MASS,
    BP_SHADE_COLLISION = BP_TRAIT_COLLISION,
    BP_SHADE_DENSITY,
    BP_SHADE_TEMPERATURE,
    BP_SHADE_FLOW,
    BP_SHADE_VORTICITY,
    BP_SHADE_COUNT
} bp_shade;

extern const char *const bp_shade_words[BP_SHADE_COUNT + 1]; // ends with NULL

enum {
    BP_COLOUR_LEVELS = 256,    // entries in a look-up table of a colour map
    BP_SHADING_GLOW_STEPS = 20 // in collision mode, a ball that was hit fades over this many steps
};

// The colour scales of all modes. {0} has none fitted yet.
typedef struct bp_scales {
    double tops[BP_SHADE_COUNT]; // the value at the end of each colour map; 0 until it is fitted
    bool fixed[BP_SHADE_COUNT];  // the user chose the maximum, so it must not grow
    double lightest;             // the mass at the start of the map of masses
    double vorticity_cell_width; // the cell width for which the scale of vorticity was fitted
    double substeps_per_step;    // converts BP_SHADING_GLOW_STEPS, since a ball records its last hit in substeps
    uint64_t steps, substeps;    // the world's totals at the last fit
} bp_scales;

static inline bool bp_shade_is_field(bp_shade mode)
{
    return mode >= BP_SHADE_DENSITY;
}

// Returns one channel of a colour, from 0 to 255. Channel 0 is red, 1 green and 2 blue.
static inline uint32_t bp_colour_channel(uint32_t colour, int channel)
{
    return colour >> (16 - 8 * channel) & 0xff;
}

// These convert a channel, from 0 to 1, between sRGB and linear light. Balls are blended in linear light, where a pixel
// that is a third covered gives a third of the light, so that the brightness of many balls does not depend on the zoom.
double bp_colour_to_linear(double srgb);
double bp_colour_to_srgb(double linear);

// Interpolates between two colours, in sRGB.
uint32_t bp_colour_mix(uint32_t from, uint32_t to, double fraction);

// Returns whether dark text and lines show better than light ones on this background.
bool bp_colour_is_light(uint32_t colour);

// Returns the colour at `fraction` of a mode's map, clamped to its ends. The maps grow steadily lighter, so that they
// can be read with any colour blindness. The map of vorticity does so from its middle, towards blue and orange.
uint32_t bp_colour_map(bp_shade mode, double fraction);

// Returns the colour of a ball of this type that has no colour of its own.
uint32_t bp_colour_of_type(uint32_t type);

// Rounds a positive value up to `digits` significant digits, the last of them even, so that half of it is round too.
double bp_shading_round_up(double value, int digits);

// Raises a scale's maximum to at least `needed`, unless it is fixed. A scale that has not been fitted yet is also
// raised to at least `initial`.
void bp_colour_grow_scale(bp_scales *scales, bp_shade mode, double initial, double needed);

// Updates the scales of speed, mass and collision. bp_smooth_field_update does the same for a field.
void bp_colour_fit_scales(bp_scales *scales, const bp_world *world, const bp_population *stats);

// Sets a scale's maximum, and stops it from growing.
void bp_shading_fix(bp_scales *scales, bp_shade mode, double maximum);

// Clears all scales, so that the next snapshot fits them anew.
void bp_shading_forget(bp_scales *scales);

// These convert between a value of a speed or a field and its fraction of the colour map. Neither clamps.
double bp_shading_share(const bp_scales *scales, bp_shade mode, double value);
double bp_shading_value(const bp_scales *scales, bp_shade mode, double fraction);

// Returns a mode's scale in the form that the engine applies to each ball. The mode must not be a field.
bp_palette bp_colour_palette(const bp_scales *scales, bp_shade mode);

#endif
