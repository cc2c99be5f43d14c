#include "render/splat.h"

#include "base/error.h"
#include "base/maths.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PIXEL_RADIUS 0.5641896F // of a disc with a pixel's area
#define RADIUS_STEP ((BP_SPLAT_MAX_RADIUS - PIXEL_RADIUS) / BP_SPLAT_RADII)

enum { BORDER = 4, SLICES = 32 }; // wide enough for a speck at the edge to need no clipping; of a disc, to measure it

typedef int32_t levels __attribute__((vector_size(16)));

// The side of the square of pixels that a stamp's disc can touch.
static int span_of(int size)
{
    return PIXEL_RADIUS + (float)(size + 1) * RADIUS_STEP <= 1 ? BP_SPLAT_SPAN - 1 : BP_SPLAT_SPAN;
}

// Cuts the disc into upright slices, and shares each among the pixels of its column.
static void make_stamp(bp_stamp_shares shares, double x, double y, double radius)
{
    double total = 0;
    for (int slice = 0; slice < SLICES; slice++) {
        double offset = ((slice + 0.5) * 2 / SLICES - 1) * radius, half = sqrt(radius * radius - offset * offset);
        for (int row = 0; row < BP_SPLAT_SPAN; row++)
            shares[row][(int)(x + offset)] += (float)fmax(fmin(y + half, row + 1) - fmax(y - half, row), 0);
        total += 2 * half;
    }
    for (int row = 0; row < BP_SPLAT_SPAN; row++)
        for (int column = 0; column < BP_SPLAT_SPAN; column++)
            shares[row][column] /= (float)total;
}

void bp_splat_open(bp_splat *splat)
{
    for (int encoded = 0; encoded < 256; encoded++)
        splat->light_of[encoded] = (float)bp_colour_to_light(encoded / 255.0);
    for (int level = 0; level < BP_SPLAT_LIGHT_LEVELS; level++)
        splat->encoding_of[level] = (uint8_t)lround(255 * bp_colour_from_light(level / (BP_SPLAT_LIGHT_LEVELS - 1.0)));
    for (int size = 0; size < BP_SPLAT_RADII; size++)
        for (int down = 0; down < BP_SPLAT_PLACES; down++)
            for (int across = 0; across < BP_SPLAT_PLACES; across++) {
                double middle = (span_of(size) - 1) / 2.0;
                make_stamp(splat->stamps[size][down][across], middle + (across + 0.5) / BP_SPLAT_PLACES,
                           middle + (down + 0.5) / BP_SPLAT_PLACES, PIXEL_RADIUS + (size + 0.5) * RADIUS_STEP);
            }
}

void bp_splat_close(bp_splat *splat)
{
    free(splat->sums);
}

bp_status bp_splat_begin(bp_splat *splat, int width, int height)
{
    splat->width = width;
    splat->height = height;
    splat->row_length = (size_t)width + BORDER + BORDER;
    size_t needed = splat->row_length * ((size_t)height + BORDER + BORDER);
    if (needed <= splat->capacity)
        return BP_OK;
    free(splat->sums);
    splat->sums = calloc(needed, sizeof *splat->sums);
    splat->capacity = splat->sums ? needed : 0;
    if (!splat->sums)
        return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory to draw small balls on %dx%d pixels", width,
                            height);
    return BP_OK;
}

static bp_light light_of(const bp_splat *splat, uint32_t colour)
{
    return (bp_light){splat->light_of[bp_colour_channel(colour, 0)], splat->light_of[bp_colour_channel(colour, 1)],
                      splat->light_of[bp_colour_channel(colour, 2)], 1};
}

// A square one pixel wide, which is shared among two pixels each way.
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

static inline void add_stamp(bp_splat *splat, float x, float y, int size, int span, bp_light light)
{
    unsigned left = (unsigned)((x - (float)(span - 1) / 2) * BP_SPLAT_PLACES);
    unsigned top = (unsigned)((y - (float)(span - 1) / 2) * BP_SPLAT_PLACES);
    bp_stamp_shares *shares = &splat->stamps[size][top % BP_SPLAT_PLACES][left % BP_SPLAT_PLACES];
    bp_light *sums = splat->sums + top / BP_SPLAT_PLACES * splat->row_length + left / BP_SPLAT_PLACES;
    for (int row = 0; row < span; row++, sums += splat->row_length)
        for (int column = 0; column < span; column++)
            sums[column] += light * (*shares)[row][column];
}

void bp_splat_add(bp_splat *splat, float x, float y, float radius, uint32_t colour)
{
    splat->used = true;
    bp_light light = light_of(splat, colour) * ((float)BP_PI * radius * radius);
    int size = (int)((radius - PIXEL_RADIUS) / RADIUS_STEP);
    size = size < BP_SPLAT_RADII ? size : BP_SPLAT_RADII - 1;
    if (radius <= PIXEL_RADIUS)
        add_pixel(splat, x + (BORDER - 0.5F), y + (BORDER - 0.5F), light);
    else if (span_of(size) < BP_SPLAT_SPAN)
        add_stamp(splat, x + BORDER, y + BORDER, size, BP_SPLAT_SPAN - 1, light);
    else
        add_stamp(splat, x + BORDER, y + BORDER, size, BP_SPLAT_SPAN, light);
}

// Each pixel takes the cell under its middle. A cell's quantity is averaged first, and only then given a colour.
void bp_splat_add_paint(bp_splat *splat, const bp_snapshot *snapshot, bp_point corner, double scale, float gain)
{
    const bp_paint *paint = &snapshot->paint;
    bp_light map[BP_COLOUR_LEVELS];
    for (int level = 0; level < BP_COLOUR_LEVELS; level++)
        map[level] = light_of(splat, snapshot->map[level]);
    gain /= BP_PAINT_CELL;
    const bp_light own_gain = {gain / BP_PALETTE_FULL, gain / BP_PALETTE_FULL, gain / BP_PALETTE_FULL, gain};
    const bool own = snapshot->shade == BP_SHADE_OWN;

    double step = 1 / (scale * paint->side), first = ((0.5 - corner.x) / scale - paint->corner.x) / paint->side;
    int left = (int)bp_maths_clamp(ceil(-first / step), 0, splat->width);
    int right = (int)bp_maths_clamp(ceil((paint->columns - 0.01 - first) / step), 0, splat->width);
    for (int y = 0; y < splat->height; y++) {
        double row = floor(((corner.y - y - 0.5) / scale - paint->corner.y) / paint->side);
        if (row < 0 || row >= paint->rows)
            continue;
        const uint32_t *cells = paint->sums + (size_t)row * (size_t)paint->columns * BP_PAINT_TERMS;
        bp_light *sums = splat->sums + (size_t)(y + BORDER) * splat->row_length + BORDER;
        for (int x = left; x < right; x++) {
            levels whole;
            memcpy(&whole, cells + (size_t)(int)(first + x * step) * BP_PAINT_TERMS, sizeof whole);
            bp_light cell = __builtin_convertvector(whole & INT32_MAX, bp_light);
            float level = cell[0] / (cell[3] + 1e-3F) * ((BP_COLOUR_LEVELS - 1.0F) / BP_PALETTE_FULL) + 0.5F;
            sums[x] += own ? cell * own_gain
                           : map[(int)(level < BP_COLOUR_LEVELS - 1 ? level : BP_COLOUR_LEVELS - 1)] * (cell[3] * gain);
        }
    }
    splat->used = true;
}

// Where balls cover more than the whole pixel, they share it.
static uint32_t develop(const bp_splat *splat, bp_light sum, bp_light behind)
{
    float covered = sum[3] > 1 ? sum[3] : 1;
    bp_light light = (sum + behind * (covered - sum[3])) * ((BP_SPLAT_LIGHT_LEVELS - 1) / covered);
    levels level = __builtin_convertvector(light + 0.5F, levels) & (BP_SPLAT_LIGHT_LEVELS - 1);
    return 0xff000000 | (uint32_t)splat->encoding_of[level[0]] << 16 | (uint32_t)splat->encoding_of[level[1]] << 8 |
           splat->encoding_of[level[2]];
}

void bp_splat_finish(bp_splat *splat, uint32_t *pixels, float exposure)
{
    if (!splat->used)
        return;
    splat->used = false;
    uint32_t under = *pixels;
    bp_light behind = light_of(splat, under);
    for (int row = -BORDER; row < splat->height + BORDER; row++) {
        bp_light *sums = splat->sums + (size_t)(row + BORDER) * splat->row_length;
        for (int column = 0, width = row >= 0 && row < splat->height ? splat->width : 0; column < width; column++) {
            if (*pixels != under)
                behind = light_of(splat, under = *pixels);
            *pixels++ = develop(splat, sums[BORDER + column] * exposure, behind);
        }
        memset(sums, 0, splat->row_length * sizeof *sums);
    }
}
