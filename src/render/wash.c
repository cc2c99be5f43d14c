#include "render/wash.h"

#include "base/error.h"
#include "base/maths.h"

#include <math.h>
#include <stdlib.h>

enum { TAPS = 4, BLOCK = 256 };

// The cells that a line of pixels draws on, and how much.
typedef struct taps {
    int cells[TAPS];
    float weights[TAPS];
} taps;

// A cubic B-spline: it has no negative weight, so it invents no value. Beyond the grid all weights are 0.
static taps taps_at(const bp_cell_grid *grid, int axis, double place)
{
    double position = (place - grid->corner[axis]) / grid->side[axis] - 0.5;
    if (position < -2 || position > grid->cells[axis] + 1)
        return (taps){0};
    float t = (float)(position - floor(position)), s = 1 - t;
    taps found = {
        .weights = {s * s * s / 6, 2.0F / 3 - t * t * (1 - t / 2), 2.0F / 3 - s * s * (1 - s / 2), t * t * t / 6}};
    for (int tap = 0; tap < TAPS; tap++)
        found.cells[tap] = bp_field_index(grid, axis, (int)floor(position) + tap - 1);
    return found;
}

static void mix_colours(bp_wash *wash, bp_shade shade, uint32_t background)
{
    if (wash->shade == shade && wash->background == background)
        return;
    wash->shade = shade;
    wash->background = background;
    for (int level = 0; level < BP_COLOUR_LEVELS; level++) {
        uint32_t colour = bp_colour_map(shade, level / (BP_COLOUR_LEVELS - 1.0));
        for (int fade = 0; fade < BP_WASH_FADES; fade++)
            wash->colours[fade][level] = 0xff000000 | bp_colour_mix(background, colour, fade / (BP_WASH_FADES - 1.0));
    }
}

// Each row of cells becomes `width` levels and then `width` fades. Levels are weighted by their fades, so that empty
// cells lend no value to their neighbours.
static void draw_out_rows(float *rows, const taps *columns, size_t width, const bp_snapshot *snapshot,
                          const bp_scales *scales)
{
    const bp_field_map *map = &snapshot->field;
    size_t count = (size_t)map->grid.cells[0];
    float *levels = rows + 2 * width * (size_t)map->grid.cells[1], *fades = levels + count;
    for (size_t row = 0; row < (size_t)map->grid.cells[1]; row++, rows += 2 * width) {
        for (size_t column = 0; column < count; column++) {
            const bp_field_cell *cell = &map->cells[row * count + column];
            fades[column] = cell->presence * (float)snapshot->field_opacity * (BP_WASH_FADES - 1);
            levels[column] = fades[column] * (BP_COLOUR_LEVELS - 1) *
                             (float)bp_maths_clamp(bp_shading_share(scales, map->shade, cell->value), 0, 1);
        }
        for (size_t x = 0; x < width; x++) {
            float level = 0, fade = 0;
            for (int tap = 0; tap < TAPS; tap++) {
                level += columns[x].weights[tap] * levels[columns[x].cells[tap]];
                fade += columns[x].weights[tap] * fades[columns[x].cells[tap]];
            }
            rows[x] = level;
            rows[width + x] = fade;
        }
    }
}

// In blocks, whose arithmetic the compiler can vectorise.
static void paint_line(const bp_wash *wash, uint32_t *pixels, size_t width, taps line)
{
    for (size_t first = 0; first < width; first += BLOCK) {
        size_t count = width - first < BLOCK ? width - first : BLOCK;
        int levels[BLOCK], fades[BLOCK];
        for (size_t x = 0; x < count; x++) {
            float level = 0, fade = 0;
            for (int tap = 0; tap < TAPS; tap++) {
                const float *row = wash->rows + 2 * width * (size_t)line.cells[tap] + first;
                level += line.weights[tap] * row[x];
                fade += line.weights[tap] * row[width + x];
            }
            levels[x] = (int)(level / (fade + 1e-6F) + 0.5F);
            fades[x] = (int)(fade + 0.5F);
        }
        for (size_t x = 0; x < count; x++)
            pixels[first + x] = wash->colours[fades[x]][levels[x]];
    }
}

bp_status bp_wash_paint(bp_wash *wash, uint32_t *pixels, bp_rect area, bp_point corner, double scale,
                        const bp_snapshot *snapshot, const bp_scales *scales, uint32_t background)
{
    const bp_cell_grid *grid = &snapshot->field.grid;
    size_t width = (size_t)area.width, needed = 2 * (width * (size_t)grid->cells[1] + (size_t)grid->cells[0]);
    if (needed > wash->capacity) {
        free(wash->rows);
        wash->rows = malloc(needed * sizeof *wash->rows);
        wash->capacity = wash->rows ? needed : 0;
    }
    taps *columns = wash->rows ? malloc(width * sizeof *columns) : NULL;
    if (!columns)
        return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory to draw a field on %dx%d pixels", area.width,
                            area.height);
    for (size_t x = 0; x < width; x++)
        columns[x] = taps_at(grid, 0, ((double)x + 0.5 - corner.x) / scale);
    draw_out_rows(wash->rows, columns, width, snapshot, scales);
    free(columns);

    mix_colours(wash, snapshot->field.shade, background);
    for (int y = 0; y < area.height; y++)
        paint_line(wash, pixels + (size_t)y * width, width, taps_at(grid, 1, (corner.y - y - 0.5) / scale));
    return BP_OK;
}

void bp_wash_close(bp_wash *wash)
{
    free(wash->rows);
}
