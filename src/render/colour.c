// sRGB arithmetic, the colour maps, and the colour scales that say which value lies at the end of each map.
#include "render/colour.h"

#include <math.h>

// The maximum of the speed scale starts at INITIAL_SPEED_RANGE times the rms speed. It is raised whenever it is less
// than MIN_SPEED_RANGE times the rms speed.
#define INITIAL_SPEED_RANGE 2.1
#define MIN_SPEED_RANGE 1.3

const char *const bp_colour_mode_names[BP_COLOUR_MODE_COUNT + 1] = {
    "own", "speed", "mass", "collision", "density", "temperature", "flow", "vorticity", NULL};

double bp_colour_to_linear(double srgb)
{
    return srgb <= 0.04045 ? srgb / 12.92 : pow((srgb + 0.055) / 1.055, 2.4);
}

double bp_colour_to_srgb(double linear)
{
    return linear <= 0.0031308 ? linear * 12.92 : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

uint32_t bp_colour_mix(uint32_t from, uint32_t to, double fraction)
{
    uint32_t mixed = 0;
    for (int channel = 0; channel < 3; channel++) {
        double value = bp_colour_channel(from, channel) * (1 - fraction) + bp_colour_channel(to, channel) * fraction;
        mixed = mixed << 8 | (uint32_t)lround(value);
    }
    return mixed;
}

// The weights are roughly those of luma, and the threshold is 55% of white.
bool bp_colour_is_light(uint32_t colour)
{
    return 2 * bp_colour_channel(colour, 0) + 7 * bp_colour_channel(colour, 1) + bp_colour_channel(colour, 2) > 1400;
}

uint32_t bp_colour_map(bp_colour_mode mode, double fraction)
{
    // Each map has evenly spaced stops. None is black, or balls of that colour would vanish into the background.
    enum { LAST = 6 };
    static const uint32_t maps[][LAST + 1] = {
        {0x2b3ca8, 0x5f49d0, 0xa851cc, 0xea639b, 0xff9166, 0xffc24d, 0xfff08c},  // speed, mass and collision
        {0x181d4a, 0x27357f, 0x2a62ad, 0x2b9cc4, 0x6fd3c8, 0xd9f2b4, 0xfffdea},  // density
        {0x141848, 0x2c2378, 0x84309c, 0xdd4877, 0xfb8546, 0xffcb55, 0xfffbdc},  // temperature
        {0x1d2a6b, 0x24509e, 0x1f83b8, 0x22b5b4, 0x6fdc96, 0xd2ef7a, 0xfffbd0},  // flow
        {0xd2f6ff, 0x4db8f0, 0x2a62b8, 0x252a52, 0xb03c5a, 0xf5853f, 0xffeeb0}}; // vorticity
    // The rows of the fields are in the order of bp_colour_mode.
    const uint32_t *stops = maps[bp_colour_is_field(mode) ? 1 + mode - BP_COLOUR_DENSITY : 0];
    double position = fmin(fmax(fraction, 0), 1) * LAST;
    int stop = position < LAST ? (int)position : LAST - 1;
    return bp_colour_mix(stops[stop], stops[stop + 1], position - stop);
}

uint32_t bp_colour_of_type(uint32_t type)
{
    // This is Okabe and Ito's palette for colour-blind readers, with grey in place of black. Most files count types
    // from 1, so the first choice of colour is at index 1.
    static const uint32_t palette[] = {0xd55e00, 0x56b4e9, 0xe69f00, 0x009e73, 0xf0e442, 0xcc79a7, 0x0072b2, 0xbbbbbb};
    return palette[type % (sizeof palette / sizeof *palette)];
}

double bp_colour_round_up(double value, int digits)
{
    double step = 2 * pow(10, floor(log10(value)) + 1 - digits);
    return ceil(value / step - 1e-9) * step;
}

void bp_colour_grow_scale(bp_colour_scales *scales, bp_colour_mode mode, double initial, double needed)
{
    double *maximum = &scales->maxima[mode];
    needed = *maximum > 0 ? needed : fmax(initial, needed);
    if (!scales->fixed[mode] && needed > *maximum)
        *maximum = bp_colour_round_up(needed, 2);
}

void bp_colour_fit_scales(bp_colour_scales *scales, const bp_world *world, const bp_ball_stats *stats)
{
    // Under gravity, the scale covers the speed of a fall. Balls that start at rest will soon reach that speed, and the
    // jitter of a settled pile should look slow.
    bp_colour_grow_scale(scales, BP_COLOUR_SPEED, fmax(INITIAL_SPEED_RANGE * stats->rms_speed, stats->falling_speed),
                         MIN_SPEED_RANGE * stats->rms_speed);
    scales->lightest = stats->lightest;
    scales->maxima[BP_COLOUR_MASS] = stats->heaviest;

    uint64_t steps = bp_world_total(world, BP_TOTAL_STEPS), substeps = bp_world_total(world, BP_TOTAL_SUBSTEPS);
    if (steps > scales->steps && substeps > scales->substeps)
        scales->substeps_per_step = (double)(substeps - scales->substeps) / (double)(steps - scales->steps);
    scales->steps = steps;
    scales->substeps = substeps;
}

void bp_colour_fix_scale(bp_colour_scales *scales, bp_colour_mode mode, double maximum)
{
    scales->maxima[mode] = maximum;
    scales->fixed[mode] = true;
}

void bp_colour_reset_scales(bp_colour_scales *scales)
{
    *scales = (bp_colour_scales){0};
}

static double maximum_of(const bp_colour_scales *scales, bp_colour_mode mode)
{
    return scales->maxima[mode] > 0 ? scales->maxima[mode] : 1;
}

// Temperature has a square-root scale, so that one hot shock wave does not turn the rest of the image dark. Vorticity
// has a sign, so its zero is in the middle of the map.
double bp_colour_fraction(const bp_colour_scales *scales, bp_colour_mode mode, double value)
{
    double ratio = value / maximum_of(scales, mode);
    return mode == BP_COLOUR_TEMPERATURE ? sqrt(ratio) : mode == BP_COLOUR_VORTICITY ? (1 + ratio) / 2 : ratio;
}

double bp_colour_value(const bp_colour_scales *scales, bp_colour_mode mode, double fraction)
{
    if (mode == BP_COLOUR_TEMPERATURE)
        return fraction * fraction * maximum_of(scales, mode);
    return (mode == BP_COLOUR_VORTICITY ? 2 * fraction - 1 : fraction) * maximum_of(scales, mode);
}

bp_palette bp_colour_palette(const bp_colour_scales *scales, bp_colour_mode mode)
{
    bp_palette palette = {.colour_by = (int32_t)mode, .substep = (uint32_t)scales->substeps};
    if (mode == BP_COLOUR_SPEED) {
        palette.gain = (float)(1 / maximum_of(scales, mode));
    } else if (mode == BP_COLOUR_MASS) {
        // The scale is logarithmic. If all masses are equal, they get the middle of the map.
        float low = bp_palette_log2((float)scales->lightest), high = bp_palette_log2((float)maximum_of(scales, mode));
        palette.offset = high > low ? low : low - 0.5F;
        palette.gain = high > low ? 1 / (high - low) : 1;
    } else if (mode == BP_COLOUR_COLLISION) {
        palette.gain = (float)(1 / (BP_COLOUR_GLOW_STEPS * fmax(scales->substeps_per_step, 1)));
    }
    for (uint32_t type = 0; type < BP_PALETTE_TYPES; type++)
        palette.type_colours[type] = bp_colour_of_type(type);
    for (int srgb = 0; srgb < 256; srgb++)
        palette.light[srgb] = (uint32_t)lround(BP_PALETTE_FULL * bp_colour_to_linear(srgb / 255.0));
    return palette;
}
