// Rasterises small balls and fields on the CPU.
//
// A small ball is splatted: its exact area, in its colour, is added to the few pixels under it, in an accumulation
// buffer of linear light. A ball that is smaller than a pixel is split bilinearly among four pixels. A larger one uses
// a stamp, which is a precomputed table of the fraction of a disc that falls on each pixel.
//
// A field (a quantity such as density, on a coarse grid of cells) is scaled up from cells to pixels with a cubic
// B-spline, first along x and then along y. The value is interpolated and not the colour, so every colour in the image
// is on the legend, except where the field fades out because there are few balls.
#include "render/raster.h"

#include "base/error.h"
#include "base/maths.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    STAMP_RADII = 16,     // stamps are made for this many radii, from PIXEL_RADIUS to BP_RASTER_MAX_RADIUS
    STAMP_OFFSETS = 8,    // each radius has stamps for this many positions along each side of a pixel
    STAMP_SIDE = 4,       // pixels
    BORDER = 4,           // pixels round the accumulation buffer, so that no splat needs clipping
    LINEAR_VALUES = 4096, // entries in the table that converts linear light to sRGB
    OPACITIES = 64,       // steps in which a field fades into the background
    TAPS = 4              // cells along one axis that a cubic spline reads
};

#define PIXEL_RADIUS 0.5641896F // 1 / sqrt(pi): a disc of this radius has the area of one pixel
#define RADIUS_STEP ((BP_RASTER_MAX_RADIUS - PIXEL_RADIUS) / STAMP_RADII)

// Linear red, green and blue, premultiplied by the fourth element, which is the coverage of the pixel.
typedef float rgba __attribute__((vector_size(16)));
typedef int32_t int4 __attribute__((vector_size(16)));

typedef float stamp[STAMP_SIDE][STAMP_SIDE];

// The columns (or rows) of field cells that one column (or row) of pixels reads, and their weights.
typedef struct taps {
    int cells[TAPS];
    float weights[TAPS];
} taps;

struct bp_raster {
    const bp_snapshot *snapshot;
    int width, height;
    bp_point corner; // the pixel at the box's lower left corner
    double scale;    // pixels per unit of length
    uint32_t *pixels;
    rgba *sums;              // the accumulation buffer, with its border; all zero between images
    size_t stride, capacity; // the length of a row of `sums`, and the items allocated in `sums` and in `pixels`
    bool has_balls;          // something has been added to `sums`
    float to_linear[256];
    uint8_t to_srgb[LINEAR_VALUES];
    stamp stamps[STAMP_RADII][STAMP_OFFSETS][STAMP_OFFSETS];

    BP_LIST(taps) column_taps;
    BP_LIST(float) field_rows; // see upscale_rows
    uint32_t field_colours[OPACITIES][BP_COLOUR_MAP_SIZE];
    bp_colour_mode field_mode; // the mode and the background that field_colours was computed for
    uint32_t field_background;
};

// Returns how many pixels wide and high a stamp needs to be. A size class is the index of one of the STAMP_RADII radii.
static int stamp_width(int size_class)
{
    return PIXEL_RADIUS + (float)(size_class + 1) * RADIUS_STEP <= 1 ? STAMP_SIDE - 1 : STAMP_SIDE;
}

// Integrates a disc over each pixel, by cutting it into vertical slices.
static void make_stamp(stamp fractions, double x, double y, double radius)
{
    enum { SLICES = 32 };
    double total = 0;
    for (int slice = 0; slice < SLICES; slice++) {
        double offset = ((slice + 0.5) * 2 / SLICES - 1) * radius, half = sqrt(radius * radius - offset * offset);
        for (int row = 0; row < STAMP_SIDE; row++)
            fractions[row][(int)(x + offset)] += (float)fmax(fmin(y + half, row + 1) - fmax(y - half, row), 0);
        total += 2 * half;
    }
    for (int row = 0; row < STAMP_SIDE; row++)
        for (int column = 0; column < STAMP_SIDE; column++)
            fractions[row][column] /= (float)total;
}

bp_raster *bp_raster_create(void)
{
    bp_raster *raster = calloc(1, sizeof *raster);
    if (!raster)
        return NULL;
    for (int srgb = 0; srgb < 256; srgb++)
        raster->to_linear[srgb] = (float)bp_colour_to_linear(srgb / 255.0);
    for (int linear = 0; linear < LINEAR_VALUES; linear++)
        raster->to_srgb[linear] = (uint8_t)lround(255 * bp_colour_to_srgb(linear / (LINEAR_VALUES - 1.0)));
    for (int size_class = 0; size_class < STAMP_RADII; size_class++)
        for (int y = 0; y < STAMP_OFFSETS; y++)
            for (int x = 0; x < STAMP_OFFSETS; x++) {
                double centre = (stamp_width(size_class) - 1) / 2.0;
                make_stamp(raster->stamps[size_class][y][x], centre + (x + 0.5) / STAMP_OFFSETS,
                           centre + (y + 0.5) / STAMP_OFFSETS, PIXEL_RADIUS + (size_class + 0.5) * RADIUS_STEP);
            }
    return raster;
}

void bp_raster_destroy(bp_raster *raster)
{
    if (!raster)
        return;
    free(raster->pixels);
    free(raster->sums);
    free(raster->column_taps.items);
    free(raster->field_rows.items);
    free(raster);
}

bp_status bp_raster_begin(bp_raster *raster, const bp_snapshot *snapshot, bp_rect area, bp_point corner, double scale)
{
    raster->snapshot = snapshot;
    raster->width = area.width;
    raster->height = area.height;
    raster->corner = corner;
    raster->scale = scale;
    raster->stride = (size_t)area.width + BORDER + BORDER;
    size_t width = (size_t)area.width, count = raster->stride * ((size_t)area.height + BORDER + BORDER);
    if (count > raster->capacity) {
        free(raster->pixels);
        free(raster->sums);
        raster->pixels = malloc(count * sizeof *raster->pixels);
        raster->sums = calloc(count, sizeof *raster->sums);
        raster->capacity = raster->pixels && raster->sums ? count : 0;
    }
    const int *cells = snapshot->field.grid.cells;
    size_t floats = snapshot->field_opacity > 0 ? 2 * (width * (size_t)cells[1] + (size_t)cells[0]) : 0;
    if (count > raster->capacity || !BP_LIST_RESERVE(NULL, raster->column_taps, width) ||
        !BP_LIST_RESERVE(NULL, raster->field_rows, floats))
        return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory to draw on %dx%d pixels", area.width,
                            area.height);
    return BP_OK;
}

// ---- Small balls

static rgba linear_of(const bp_raster *raster, uint32_t colour)
{
    return (rgba){raster->to_linear[bp_colour_channel(colour, 0)], raster->to_linear[bp_colour_channel(colour, 1)],
                  raster->to_linear[bp_colour_channel(colour, 2)], 1};
}

// Splits `light` among the four pixels under a square that is one pixel wide.
static void add_bilinear(bp_raster *raster, float left, float top, rgba light)
{
    int column = (int)left, row = (int)top;
    float right_fraction = left - (float)column;
    rgba lower = light * (top - (float)row), upper = light - lower;
    rgba *sums = raster->sums + (size_t)row * raster->stride + column;
    sums[0] += upper - upper * right_fraction;
    sums[1] += upper * right_fraction;
    sums[raster->stride] += lower - lower * right_fraction;
    sums[raster->stride + 1] += lower * right_fraction;
}

// Each caller passes a constant `width`, so that the compiler can unroll the loops.
static inline void add_stamp(bp_raster *raster, float x, float y, int size_class, int width, rgba light)
{
    // The stamp's corner is in units of 1 / STAMP_OFFSETS pixel. The quotient is the pixel, and the remainder picks the
    // stamp.
    unsigned left = (unsigned)((x - (float)(width - 1) / 2) * STAMP_OFFSETS);
    unsigned top = (unsigned)((y - (float)(width - 1) / 2) * STAMP_OFFSETS);
    stamp *fractions = &raster->stamps[size_class][top % STAMP_OFFSETS][left % STAMP_OFFSETS];
    rgba *sums = raster->sums + top / STAMP_OFFSETS * raster->stride + left / STAMP_OFFSETS;
    for (int row = 0; row < width; row++, sums += raster->stride)
        for (int column = 0; column < width; column++)
            sums[column] += light * (*fractions)[row][column];
}

void bp_raster_splat(bp_raster *raster, float x, float y, float radius, uint32_t colour)
{
    raster->has_balls = true;
    rgba light = linear_of(raster, colour) * ((float)BP_PI * radius * radius);
    int size_class = (int)((radius - PIXEL_RADIUS) / RADIUS_STEP);
    size_class = size_class < STAMP_RADII ? size_class : STAMP_RADII - 1;
    if (radius <= PIXEL_RADIUS)
        add_bilinear(raster, x + (BORDER - 0.5F), y + (BORDER - 0.5F), light);
    else if (stamp_width(size_class) < STAMP_SIDE)
        add_stamp(raster, x + BORDER, y + BORDER, size_class, STAMP_SIDE - 1, light);
    else
        add_stamp(raster, x + BORDER, y + BORDER, size_class, STAMP_SIDE, light);
}

// The camera may have moved since the snapshot, so each pixel reads the cell under its centre. A cell's last sum is the
// balls' area. If the balls have their own colours, the other three are area times red, green and blue. Otherwise the
// first is area times the fraction of the colour map, and the mean fraction is looked up in the map.
void bp_raster_add_pixel_sums(bp_raster *raster, float gain)
{
    const bp_pixel_sums *grid = &raster->snapshot->pixel_sums;
    rgba map[BP_COLOUR_MAP_SIZE];
    for (int index = 0; index < BP_COLOUR_MAP_SIZE; index++)
        map[index] = linear_of(raster, raster->snapshot->colour_map[index]);
    gain /= BP_COLOUR_CELL_AREA;
    const rgba own_gain = {gain / BP_PALETTE_FULL, gain / BP_PALETTE_FULL, gain / BP_PALETTE_FULL, gain};
    const bool own_colours = raster->snapshot->colour_mode == BP_COLOUR_OWN;

    // Pixel x reads the column `first + x * step`, which exists for x from `left` up to `right`.
    double step = 1 / (raster->scale * grid->side);
    double first = ((0.5 - raster->corner.x) / raster->scale - grid->corner.x) / grid->side;
    int left = (int)bp_maths_clamp(ceil(-first / step), 0, raster->width);
    int right = (int)bp_maths_clamp(ceil((grid->columns - 0.01 - first) / step), 0, raster->width);
    for (int y = 0; y < raster->height; y++) {
        double row = floor(((raster->corner.y - y - 0.5) / raster->scale - grid->corner.y) / grid->side);
        if (row < 0 || row >= grid->rows)
            continue;
        const uint32_t *cells = grid->sums + (size_t)row * (size_t)grid->columns * BP_COLOUR_CELL_TERMS;
        rgba *sums = raster->sums + (size_t)(y + BORDER) * raster->stride + BORDER;
        for (int x = left; x < right; x++) {
            int4 terms;
            memcpy(&terms, cells + (size_t)(int)(first + x * step) * BP_COLOUR_CELL_TERMS, sizeof terms);
            rgba cell =
                __builtin_convertvector(terms & INT32_MAX, rgba); // the mask keeps a huge sum from turning negative
            const float last = BP_COLOUR_MAP_SIZE - 1;
            float index = cell[0] / (cell[3] + 1e-3F) * (last / BP_PALETTE_FULL) + 0.5F;
            sums[x] += own_colours ? cell * own_gain : map[(int)(index < last ? index : last)] * (cell[3] * gain);
        }
    }
    raster->has_balls = true;
}

// Returns the sRGB pixel for balls over a background. If their coverage exceeds 1, it is their mean colour.
static uint32_t blend(const bp_raster *raster, rgba balls, rgba behind)
{
    float total = balls[3] > 1 ? balls[3] : 1;
    rgba light = (balls + behind * (total - balls[3])) * ((LINEAR_VALUES - 1) / total);
    // The mask keeps the indices inside the table, whatever the sums hold.
    int4 linear = __builtin_convertvector(light + 0.5F, int4) & (LINEAR_VALUES - 1);
    return 0xff000000 | (uint32_t)raster->to_srgb[linear[0]] << 16 | (uint32_t)raster->to_srgb[linear[1]] << 8 |
           raster->to_srgb[linear[2]];
}

// Blends the accumulation buffer over the pixels, and clears it for the next image.
static void blend_balls(bp_raster *raster, float exposure)
{
    uint32_t *pixel = raster->pixels, converted = *pixel; // `behind` is converted again only when the colour changes
    rgba behind = linear_of(raster, converted);
    for (int row = -BORDER; row < raster->height + BORDER; row++) {
        rgba *sums = raster->sums + (size_t)(row + BORDER) * raster->stride;
        for (int column = 0, width = row >= 0 && row < raster->height ? raster->width : 0; column < width; column++) {
            if (*pixel != converted)
                behind = linear_of(raster, converted = *pixel);
            *pixel++ = blend(raster, sums[BORDER + column] * exposure, behind);
        }
        memset(sums, 0, raster->stride * sizeof *sums);
    }
    raster->has_balls = false;
}

// ---- Fields

// Returns the cubic B-spline's taps at a coordinate. No weight is negative, so the result never overshoots the cells'
// values. Well outside the grid, all weights are 0.
static taps taps_at(const bp_smooth_grid *grid, int axis, double coordinate)
{
    double position = (coordinate - grid->corner[axis]) / grid->side[axis] - 0.5;
    if (position < -2 || position > grid->cells[axis] + 1)
        return (taps){0};
    float t = (float)(position - floor(position)), s = 1 - t;
    taps found = {
        .weights = {s * s * s / 6, 2.0F / 3 - t * t * (1 - t / 2), 2.0F / 3 - s * s * (1 - s / 2), t * t * t / 6}};
    for (int tap = 0; tap < TAPS; tap++)
        found.cells[tap] = bp_smooth_field_index(grid, axis, (int)floor(position) + tap - 1);
    return found;
}

// Scales each row of cells up to the image's width. In field_rows, a row becomes `width` indices into the colour map
// and then `width` opacities. The indices are premultiplied by the opacities, so that empty cells do not tint their
// neighbours. The end of field_rows is scratch for one row of cells.
static void upscale_rows(bp_raster *raster, const bp_colour_scales *scales)
{
    const bp_smooth_field *field = &raster->snapshot->field;
    size_t width = (size_t)raster->width, columns = (size_t)field->grid.cells[0], rows = (size_t)field->grid.cells[1];
    taps *column_taps = raster->column_taps.items;
    for (size_t x = 0; x < width; x++)
        column_taps[x] = taps_at(&field->grid, 0, ((double)x + 0.5 - raster->corner.x) / raster->scale);

    float *output = raster->field_rows.items, *indices = output + 2 * width * rows, *opacities = indices + columns;
    for (size_t row = 0; row < rows; row++, output += 2 * width) {
        for (size_t column = 0; column < columns; column++) {
            const bp_smooth_cell *cell = &field->cells[row * columns + column];
            opacities[column] = cell->occupancy * (float)raster->snapshot->field_opacity * (OPACITIES - 1);
            indices[column] = opacities[column] * (BP_COLOUR_MAP_SIZE - 1) *
                              (float)bp_maths_clamp(bp_colour_fraction(scales, field->mode, cell->value), 0, 1);
        }
        for (size_t x = 0; x < width; x++) {
            float index = 0, opacity = 0;
            for (int tap = 0; tap < TAPS; tap++) {
                index += column_taps[x].weights[tap] * indices[column_taps[x].cells[tap]];
                opacity += column_taps[x].weights[tap] * opacities[column_taps[x].cells[tap]];
            }
            output[x] = index;
            output[width + x] = opacity;
        }
    }
}

// Interpolates one row of pixels from field_rows. The arithmetic is done in blocks, apart from the look-up of the
// colours, so that the compiler can vectorise it.
static void draw_field_row(const bp_raster *raster, uint32_t *pixels, taps row_taps)
{
    enum { BLOCK = 256 };
    for (size_t first = 0, width = (size_t)raster->width; first < width; first += BLOCK) {
        size_t count = width - first < BLOCK ? width - first : BLOCK;
        int indices[BLOCK], opacities[BLOCK];
        for (size_t x = 0; x < count; x++) {
            float index = 0, opacity = 0;
            for (int tap = 0; tap < TAPS; tap++) {
                const float *row = raster->field_rows.items + 2 * width * (size_t)row_taps.cells[tap] + first;
                index += row_taps.weights[tap] * row[x];
                opacity += row_taps.weights[tap] * row[width + x];
            }
            indices[x] = (int)(index / (opacity + 1e-6F) + 0.5F);
            opacities[x] = (int)(opacity + 0.5F);
        }
        for (size_t x = 0; x < count; x++)
            pixels[first + x] = raster->field_colours[opacities[x]][indices[x]];
    }
}

static void draw_field(bp_raster *raster, const bp_colour_scales *scales, uint32_t background)
{
    const bp_smooth_field *field = &raster->snapshot->field;
    if (raster->field_mode != field->mode || raster->field_background != background) {
        raster->field_mode = field->mode;
        raster->field_background = background;
        for (int index = 0; index < BP_COLOUR_MAP_SIZE; index++) {
            uint32_t colour = bp_colour_map(field->mode, index / (BP_COLOUR_MAP_SIZE - 1.0));
            for (int opacity = 0; opacity < OPACITIES; opacity++)
                raster->field_colours[opacity][index] =
                    0xff000000 | bp_colour_mix(background, colour, opacity / (OPACITIES - 1.0));
        }
    }
    upscale_rows(raster, scales);
    for (int y = 0; y < raster->height; y++)
        draw_field_row(raster, raster->pixels + (size_t)y * (size_t)raster->width,
                       taps_at(&field->grid, 1, (raster->corner.y - y - 0.5) / raster->scale));
}

uint32_t *bp_raster_finish(bp_raster *raster, const bp_colour_scales *scales, uint32_t background, float exposure)
{
    if (raster->snapshot->field_opacity > 0)
        draw_field(raster, scales, background);
    else if (!raster->has_balls)
        return NULL;
    else
        for (size_t index = 0, count = (size_t)raster->width * (size_t)raster->height; index < count; index++)
            raster->pixels[index] = 0xff000000 | background;
    if (raster->has_balls)
        blend_balls(raster, exposure);
    return raster->pixels;
}
