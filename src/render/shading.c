#include "render/shading.h"

#include <math.h>

// A scale of speeds starts at the first of these times the typical speed, and grows to stay above the second.
#define FIRST_REACH 2.1
#define LEAST_REACH 1.3

const char *const bp_shade_words[BP_SHADE_COUNT + 1] = {"own",         "speed", "mass",      "collision", "density",
                                                        "temperature", "flow",  "vorticity", NULL};

double bp_shading_round_up(double value, int digits)
{
    double step = 2 * pow(10, floor(log10(value)) + 1 - digits);
    return ceil(value / step - 1e-9) * step;
}

void bp_shading_reach(bp_scales *scales, bp_shade shade, double first, double needed)
{
    double *top = &scales->tops[shade];
    needed = *top > 0 ? needed : fmax(first, needed);
    if (!scales->fixed[shade] && needed > *top)
        *top = bp_shading_round_up(needed, 2);
}

void bp_shading_fit(bp_scales *scales, const bp_world *world, const bp_population *population)
{
    // Balls that are about to fall will be fast, and a pile that lies still should not look it.
    bp_shading_reach(scales, BP_SHADE_SPEED, fmax(FIRST_REACH * population->speed, population->falling_speed),
                     LEAST_REACH * population->speed);
    scales->lightest = population->lightest;
    scales->tops[BP_SHADE_MASS] = population->heaviest;

    uint64_t steps = bp_world_total(world, BP_TOTAL_STEPS), substeps = bp_world_total(world, BP_TOTAL_SUBSTEPS);
    if (steps > scales->steps && substeps > scales->substeps)
        scales->substeps_per_step = (double)(substeps - scales->substeps) / (double)(steps - scales->steps);
    scales->steps = steps;
    scales->substeps = substeps;
}

void bp_shading_fix(bp_scales *scales, bp_shade shade, double top)
{
    scales->tops[shade] = top;
    scales->fixed[shade] = true;
}

void bp_shading_forget(bp_scales *scales)
{
    *scales = (bp_scales){0};
}

static double top_of(const bp_scales *scales, bp_shade shade)
{
    return scales->tops[shade] > 0 ? scales->tops[shade] : 1;
}

// Temperature goes by its root, as speed does, so that a shock does not leave all else black.
double bp_shading_share(const bp_scales *scales, bp_shade shade, double value)
{
    double share = value / top_of(scales, shade);
    return shade == BP_SHADE_TEMPERATURE ? sqrt(share) : shade == BP_SHADE_VORTICITY ? (1 + share) / 2 : share;
}

double bp_shading_value(const bp_scales *scales, bp_shade shade, double share)
{
    share = shade == BP_SHADE_TEMPERATURE ? share * share : shade == BP_SHADE_VORTICITY ? 2 * share - 1 : share;
    return share * top_of(scales, shade);
}

bp_palette bp_shading_palette(const bp_scales *scales, bp_shade shade)
{
    bp_palette palette = {.trait = (int32_t)shade, .now = (uint32_t)scales->substeps};
    if (shade == BP_SHADE_SPEED) {
        palette.gain = (float)(1 / top_of(scales, shade));
    } else if (shade == BP_SHADE_MASS) {
        float low = bp_palette_log2((float)scales->lightest), high = bp_palette_log2((float)top_of(scales, shade));
        palette.zero = high > low ? low : low - 0.5F;
        palette.gain = high > low ? 1 / (high - low) : 1;
    } else if (shade == BP_SHADE_COLLISION) {
        palette.gain = (float)(1 / (BP_SHADING_GLOW_STEPS * fmax(scales->substeps_per_step, 1)));
    }
    for (uint32_t type = 0; type < BP_PALETTE_TYPES; type++)
        palette.type_colours[type] = bp_colour_of_type(type);
    for (int encoded = 0; encoded < 256; encoded++)
        palette.light[encoded] = (uint32_t)lround(BP_PALETTE_FULL * bp_colour_to_light(encoded / 255.0));
    return palette;
}
