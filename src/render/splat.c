#include "render/splat.h"

#include "base/error.h"
#include "render/colour.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ROOT_OF_PI 1.7724539F // the side of a square with the area of a unit disc

enum { BORDER = 4 }; // wide enough for a speck at the area's edge to need no clipping

typedef int32_t levels __attribute__((vector_size(16)));

void bp_splat_open(bp_splat *splat)
{
    *splat = (bp_splat){0};
    for (int encoded = 0; encoded < 256; encoded++)
        splat->light_of[encoded] = (float)bp_colour_to_light(encoded / 255.0);
    for (int level = 0; level < BP_SPLAT_LIGHT_LEVELS; level++)
        splat->encoding_of[level] = (uint8_t)lround(255 * bp_colour_from_light(level / (BP_SPLAT_LIGHT_LEVELS - 1.0)));
}

void bp_splat_close(bp_splat *splat)
{
    free(splat->sums);
    free(splat->pixels);
}

void bp_splat_begin(bp_splat *splat, bp_rect area)
{
    splat->area = area;
    splat->row_length = (size_t)area.width + BORDER + BORDER;
}

static size_t row_count(const bp_splat *splat)
{
    return (size_t)splat->area.height + BORDER + BORDER;
}

static bp_status make_room(bp_splat *splat)
{
    size_t needed = splat->row_length * row_count(splat);
    if (needed <= splat->capacity)
        return BP_OK;
    free(splat->sums);
    free(splat->pixels);
    splat->sums = calloc(needed, sizeof *splat->sums);
    splat->pixels = malloc(needed * sizeof *splat->pixels);
    splat->capacity = splat->sums && splat->pixels ? needed : 0;
    if (splat->capacity == 0)
        return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory to draw small balls on %dx%d pixels",
                            splat->area.width, splat->area.height);
    return BP_OK;
}

static bp_light light_of(const bp_splat *splat, uint32_t colour)
{
    return (bp_light){splat->light_of[bp_colour_channel(colour, 0)], splat->light_of[bp_colour_channel(colour, 1)],
                      splat->light_of[bp_colour_channel(colour, 2)], 1};
}

// A square one pixel wide, which is shared among two pixels each way. Nearly all of a large crowd comes this way.
static void add_pixel(bp_splat *splat, float left, float top, bp_light light)
{
    int column = (int)left, row = (int)top;
    float right_share = left - (float)column;
    bp_light lower = light * (top - (float)row), upper = light - lower;
    bp_light *sums = splat->sums + (size_t)row * splat->row_length + column;
    sums[0] += upper - upper * right_share;
    sums[1] += upper * right_share;
    sums[splat->row_length] += lower - lower * right_share;
    sums[splat->row_length + 1] += lower * right_share;
}

// How much of each pixel lies under a side that starts `offset` into the first, and is from 1 to span - 1 long.
static inline void cover(float offset, float side, int span, float *shares)
{
    shares[0] = 1 - offset;
    for (int pixel = 1; pixel < span; pixel++) {
        float share = offset + side - (float)pixel;
        share = share < 1 ? share : 1;
        shares[pixel] = (share + fabsf(share)) / 2; // its positive part, with no branch to guess wrong
    }
}

static inline void add_square(bp_splat *splat, float left, float top, float side, int span, bp_light light)
{
    int column = (int)left, row = (int)top;
    float across[4], down[4];
    cover(left - (float)column, side, span, across);
    cover(top - (float)row, side, span, down);
    bp_light *sums = splat->sums + (size_t)row * splat->row_length + column;
    for (int y = 0; y < span; y++, sums += splat->row_length)
        for (int x = 0; x < span; x++)
            sums[x] += light * down[y] * across[x];
}

bp_status bp_splat_add(bp_splat *splat, const bp_speck *specks, size_t count, float weight)
{
    bp_status status = count ? make_room(splat) : BP_OK;
    if (count == 0 || status != BP_OK)
        return status;
    splat->used = true;
    for (const bp_speck *speck = specks; speck < specks + count; speck++) {
        float side = speck->radius * ROOT_OF_PI, x = speck->x + BORDER, y = speck->y + BORDER;
        bp_light light = light_of(splat, speck->colour) * weight;
        if (side <= 1)
            add_pixel(splat, x - 0.5F, y - 0.5F, light * (side * side));
        else if (side <= 2)
            add_square(splat, x - side / 2, y - side / 2, side, 3, light);
        else
            add_square(splat, x - side / 2, y - side / 2, side, 4, light);
    }
    return BP_OK;
}

// Where balls cover more than the whole pixel, they share it.
static uint32_t develop(const bp_splat *splat, bp_light sum, bp_light background)
{
    float covered = sum[3] > 1 ? sum[3] : 1;
    bp_light light = (sum + background * (covered - sum[3])) * ((BP_SPLAT_LIGHT_LEVELS - 1) / covered);
    levels level = __builtin_convertvector(light + 0.5F, levels);
    return 0xff000000 | (uint32_t)splat->encoding_of[level[0]] << 16 | (uint32_t)splat->encoding_of[level[1]] << 8 |
           splat->encoding_of[level[2]];
}

void bp_splat_finish(bp_splat *splat, const bp_target *target, uint32_t background)
{
    if (!splat->used)
        return;
    splat->used = false;
    bp_rect area = splat->area;
    bp_light behind = light_of(splat, background);
    uint32_t *pixel = splat->pixels;
    for (size_t row = 0; row < row_count(splat); row++) {
        bp_light *sums = splat->sums + row * splat->row_length;
        if (row >= BORDER && row < row_count(splat) - BORDER)
            for (int column = 0; column < area.width; column++)
                *pixel++ = develop(splat, sums[BORDER + column], behind);
        memset(sums, 0, splat->row_length * sizeof *sums);
    }
    bp_target_write(target, area, splat->pixels);
}
