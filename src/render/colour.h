// Colours are 0xRRGGBB in sRGB. Wherever they are mixed by area, it is in linear light: a pixel that is a third covered
// gives a third of the light, so a crowd is equally bright at every zoom.
#ifndef BP_RENDER_COLOUR_H
#define BP_RENDER_COLOUR_H

#include "engine/measure/palette.h"

// What colour stands for: a trait of each ball, or from density on, a field.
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

enum { BP_COLOUR_LEVELS = 256 }; // in a table of a map's colours

// Both run from 0 to 1.
double bp_colour_to_light(double encoded);
double bp_colour_from_light(double light);

// Channel 0 is red, 1 green and 2 blue.
static inline uint32_t bp_colour_channel(uint32_t colour, int channel)
{
    return colour >> (16 - 8 * channel) & 0xff;
}

// The colour that lies `share` of the way from one to the other.
uint32_t bp_colour_mix(uint32_t from, uint32_t to, double share);

// Whether dark marks show better on it than light ones.
bool bp_colour_is_light(uint32_t colour);

// A shade's map, from 0 to 1. It grows steadily lighter, so it reads the same with any colour blindness; vorticity's
// does so from the middle out, to blue and to orange.
uint32_t bp_colour_map(bp_shade shade, double share);

// For balls that have no colour of their own.
uint32_t bp_colour_of_type(uint32_t type);

#endif
