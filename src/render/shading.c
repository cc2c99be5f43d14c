#include "render/shading.h"

#include "render/colour.h"

#include <math.h>

#define DEEPEST_COOLING 10 // the range shrinks only this many times, or the tremor of a pile at rest would look hot

enum { SPEED_SAMPLE = 4096, TOP_LEVEL = BP_SHADING_LEVELS - 1 };

const char *const bp_shade_words[BP_SHADE_COUNT + 1] = {"own", "speed", "mass", "collision", NULL};

bp_shading bp_shading_make(bp_shade shade)
{
    bp_shading shading = {.shade = shade, .top_speed = 1, .lightest = 1, .heaviest = 1, .substeps_per_step = 1};
    for (int level = 0; level < BP_SHADING_LEVELS; level++)
        shading.map[level] = bp_colour_map((double)level / TOP_LEVEL);
    return shading;
}

bool bp_shading_has_own(const bp_snapshot *snapshot)
{
    for (size_t slot = 0; slot < snapshot->count; slot++)
        if (bp_snapshot_get(snapshot, BP_FIELD_COLOUR, slot).bits != 0 ||
            bp_snapshot_get(snapshot, BP_FIELD_TYPE, slot).bits != bp_snapshot_get(snapshot, BP_FIELD_TYPE, 0).bits)
            return true;
    return false;
}

static double round_up(double value)
{
    static const double round_values[] = {1, 1.5, 2, 3, 4, 6, 8};
    double decade = pow(10, floor(log10(value)));
    for (size_t index = 0; index < sizeof round_values / sizeof *round_values; index++)
        if (value <= round_values[index] * decade)
            return round_values[index] * decade;
    return 10 * decade;
}

static void fit_speeds(bp_shading *shading, const bp_snapshot *snapshot)
{
    double squares = 0, sampled = 0;
    for (size_t slot = 0; slot < snapshot->count; slot += snapshot->count / SPEED_SAMPLE + 1) {
        bp_ball ball = bp_snapshot_ball(snapshot, slot);
        squares += ball.vx * ball.vx + ball.vy * ball.vy;
        sampled++;
    }
    if (squares == 0)
        return;
    double typical = sqrt(squares / sampled);
    if (typical > 0.75 * shading->top_speed || typical < 0.2 * shading->top_speed)
        shading->top_speed = round_up(fmax(1.9 * typical, shading->peak_speed / DEEPEST_COOLING));
    shading->peak_speed = fmax(shading->peak_speed, shading->top_speed);
}

static void fit_masses(bp_shading *shading, const bp_snapshot *snapshot)
{
    float lightest = bp_snapshot_get(snapshot, BP_FIELD_MASS, 0).real, heaviest = lightest;
    for (size_t slot = 1; slot < snapshot->count && snapshot->columns[BP_FIELD_MASS].mask; slot++) {
        float mass = bp_snapshot_get(snapshot, BP_FIELD_MASS, slot).real;
        lightest = mass < lightest ? mass : lightest;
        heaviest = mass > heaviest ? mass : heaviest;
    }
    shading->lightest = lightest;
    shading->heaviest = heaviest;
}

void bp_shading_fit(bp_shading *shading, const bp_snapshot *snapshot)
{
    if (snapshot->steps > shading->steps && snapshot->substeps > shading->substeps)
        shading->substeps_per_step =
            (double)(snapshot->substeps - shading->substeps) / (double)(snapshot->steps - shading->steps);
    if (snapshot->steps < shading->steps) // a restart
        shading->peak_speed = 0;
    shading->steps = snapshot->steps;
    shading->substeps = snapshot->substeps;
    if (snapshot->count > 0 && shading->shade == BP_SHADE_SPEED && !shading->speed_fixed)
        fit_speeds(shading, snapshot);
    if (snapshot->count > 0 && shading->shade == BP_SHADE_MASS)
        fit_masses(shading, snapshot);
}

static uint32_t look_up(const bp_shading *shading, float level)
{
    return shading->map[level < TOP_LEVEL ? (level > 0 ? (int)level : 0) : TOP_LEVEL];
}

static uint32_t by_own(const bp_snapshot *snapshot, size_t slot)
{
    uint32_t colour = bp_snapshot_get(snapshot, BP_FIELD_COLOUR, slot).bits;
    return colour ? colour : bp_colour_of_type(bp_snapshot_get(snapshot, BP_FIELD_TYPE, slot).bits);
}

static float level_of_speed(const bp_snapshot *snapshot, size_t slot, float levels_per_speed)
{
    float x = snapshot->columns[BP_FIELD_VX].values[slot].real * levels_per_speed;
    float y = snapshot->columns[BP_FIELD_VY].values[slot].real * levels_per_speed;
    return sqrtf(x * x + y * y);
}

static float level_of_touch(const bp_snapshot *snapshot, size_t slot, float levels_per_substep)
{
    uint32_t touched = bp_snapshot_get(snapshot, BP_FIELD_TOUCHED, slot).bits;
    uint32_t age = bp_touch_idle((uint32_t)snapshot->substeps, touched);
    return touched ? TOP_LEVEL - (float)age * levels_per_substep : 0;
}

void bp_shading_apply(const bp_shading *shading, const bp_snapshot *snapshot, size_t first, size_t count, size_t stride,
                      uint32_t *colours)
{
    if (shading->shade == BP_SHADE_SPEED) {
        float levels_per_speed = (float)(BP_SHADING_LEVELS / shading->top_speed);
        for (size_t index = 0; index < count; index++)
            colours[index] = look_up(shading, level_of_speed(snapshot, first + index * stride, levels_per_speed));
    } else if (shading->shade == BP_SHADE_MASS) {
        float bottom = logf((float)shading->lightest), span = logf((float)shading->heaviest) - bottom;
        for (size_t index = 0; index < count; index++) {
            float mass = bp_snapshot_get(snapshot, BP_FIELD_MASS, first + index * stride).real;
            colours[index] = look_up(shading, BP_SHADING_LEVELS * (span > 0 ? (logf(mass) - bottom) / span : 0.5F));
        }
    } else if (shading->shade == BP_SHADE_COLLISION) {
        float levels_per_substep = (float)(TOP_LEVEL / (BP_SHADING_GLOW_STEPS * shading->substeps_per_step));
        for (size_t index = 0; index < count; index++)
            colours[index] = look_up(shading, level_of_touch(snapshot, first + index * stride, levels_per_substep));
    } else {
        for (size_t index = 0; index < count; index++)
            colours[index] = by_own(snapshot, first + index * stride);
    }
}
