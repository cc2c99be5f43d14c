// Colours are 0xRRGGBB in sRGB. Wherever they are mixed by area, it is in linear light: a pixel that is a third covered
// gives a third of the light, so a crowd is equally bright at every zoom.
#ifndef BP_RENDER_COLOUR_H
#define BP_RENDER_COLOUR_H

#include <stdbool.h>
#include <stdint.h>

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

// The map for quantities, from 0 to 1. It grows steadily lighter, so it reads the same with any colour blindness.
uint32_t bp_colour_map(double share);

// For balls that have no colour of their own.
uint32_t bp_colour_of_type(uint32_t type);

#endif
