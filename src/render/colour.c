#include "render/colour.h"

#include <math.h>

double bp_colour_to_light(double encoded)
{
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

double bp_colour_from_light(double light)
{
    return light <= 0.0031308 ? light * 12.92 : 1.055 * pow(light, 1 / 2.4) - 0.055;
}

uint32_t bp_colour_mix(uint32_t from, uint32_t to, double share)
{
    uint32_t mixed = 0;
    for (int channel = 0; channel < 3; channel++) {
        double value = bp_colour_channel(from, channel) * (1 - share) + bp_colour_channel(to, channel) * share;
        mixed = mixed << 8 | (uint32_t)lround(value);
    }
    return mixed;
}

bool bp_colour_is_light(uint32_t colour)
{
    return 2 * bp_colour_channel(colour, 0) + 7 * bp_colour_channel(colour, 1) + bp_colour_channel(colour, 2) > 1400;
}

uint32_t bp_colour_map(bp_shade shade, double share)
{
    // The dark ends stop short of black, or balls of those colours would vanish into the background.
    enum { LAST = 6 };
    static const uint32_t maps[][LAST + 1] = {
        {0x2b3ca8, 0x5f49d0, 0xa851cc, 0xea639b, 0xff9166, 0xffc24d, 0xfff08c},  // any trait
        {0x181d4a, 0x27357f, 0x2a62ad, 0x2b9cc4, 0x6fd3c8, 0xd9f2b4, 0xfffdea},  // density
        {0x141848, 0x2c2378, 0x84309c, 0xdd4877, 0xfb8546, 0xffcb55, 0xfffbdc},  // temperature
        {0x1d2a6b, 0x24509e, 0x1f83b8, 0x22b5b4, 0x6fdc96, 0xd2ef7a, 0xfffbd0},  // flow
        {0xd2f6ff, 0x4db8f0, 0x2a62b8, 0x252a52, 0xb03c5a, 0xf5853f, 0xffeeb0}}; // vorticity
    const uint32_t *stops = maps[shade < BP_SHADE_DENSITY ? 0 : 1 + shade - BP_SHADE_DENSITY];
    double position = fmin(fmax(share, 0), 1) * LAST;
    int stop = position < LAST ? (int)position : LAST - 1;
    return bp_colour_mix(stops[stop], stops[stop + 1], position - stop);
}

uint32_t bp_colour_of_type(uint32_t type)
{
    // Okabe and Ito's palette for colour-blind readers, with grey for its black. Most files count types from 1.
    static const uint32_t palette[] = {0xd55e00, 0x56b4e9, 0xe69f00, 0x009e73, 0xf0e442, 0xcc79a7, 0x0072b2, 0xbbbbbb};
    return palette[type % (sizeof palette / sizeof *palette)];
}
