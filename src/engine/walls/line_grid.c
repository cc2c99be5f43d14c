#include "engine/walls/line_grid.h"

#include <string.h>

static const double CELLS_PER_LINE = 8, BALLS_PER_CELL = 32, MOST_CELLS = 1 << 22;
static const double CACHED_CELLS = 4096; // so many cost nothing, and give a small world cells of about a ball
static const size_t LISTINGS_PER_LINE = 32,
                    SPARE_LISTINGS = 1 << 20; // more mean that the cells are too small for the lines

static void size_cells(const bp_box *box, double cells, bp_lines *grid)
{
    double side = sqrt((double)box->size[0] * box->size[1] / cells);
    for (int axis = 0; axis < 2; axis++) {
        grid->cells[axis] = (int32_t)fmax(fmin(box->size[axis] / side, cells), 1);
        grid->cells_per_unit[axis] = (double)grid->cells[axis] / box->size[axis];
    }
}

static bool is_beyond(const bp_box *box, int axis, double low, double high)
{
    return !box->period[axis] && (high < 0 || low > box->size[axis]);
}

// The least and the greatest x of the part of a segment that lies between two heights.
static bp_vector extent_between(bp_vector from, bp_vector along, double low, double high)
{
    double one = along.y == 0 ? 0 : fmin(fmax((low - from.y) / along.y, 0), 1);
    double other = along.y == 0 ? 1 : fmin(fmax((high - from.y) / along.y, 0), 1);
    return (bp_vector){from.x + fmin(one * along.x, other * along.x), from.x + fmax(one * along.x, other * along.x)};
}

// Counts a segment in each cell that it may reach or, given `listings`, enters it there. Returns how many that are.
static size_t visit_cells(const bp_world *world, uint32_t number, bp_listing *listings)
{
    const bp_wall_set *set = &world->walls;
    const bp_lines *grid = &set->view;
    const bp_box *box = &world->box;
    const bp_segment *segment = &set->segments.items[number];
    const bp_surface *surface = &set->surfaces.items[segment->surface];
    bp_vector from = bp_plus(segment->from, surface->offset);
    bool moving = set->walls.items[segment->surface].moving;
    double reach = surface->half_thickness + (moving ? set->margin : 0) + grid->padding + 2;
    double low = from.y + fmin(segment->along.y, 0) - reach;
    double high = from.y + fmax(segment->along.y, 0) + reach;
    size_t count = 0;
    int32_t last_row = is_beyond(box, 1, low, high) ? INT32_MIN : bp_lines_cell(grid, box, 1, high);
    for (int32_t row = bp_lines_cell(grid, box, 1, low); row <= last_row; row++) {
        bp_vector extent = extent_between(from, segment->along, row / grid->cells_per_unit[1] - reach,
                                          (row + 1) / grid->cells_per_unit[1] + reach);
        if (is_beyond(box, 0, extent.x - reach, extent.y + reach))
            continue;
        int32_t last_column = bp_lines_cell(grid, box, 0, extent.y + reach);
        for (int32_t column = bp_lines_cell(grid, box, 0, extent.x - reach); column <= last_column; column++, count++) {
            bp_listing listing = {number,
                                  {bp_lines_image(column, grid->cells[0]), bp_lines_image(row, grid->cells[1])}};
            int32_t cell = (row - listing.image[1] * grid->cells[1]) * grid->cells[0] +
                           (column - listing.image[0] * grid->cells[0]);
            if (listings)
                listings[--set->starts.items[cell]] = listing;
            else
                set->starts.items[cell]++;
        }
    }
    return count;
}

bool bp_line_grid_make(bp_world *world)
{
    bp_wall_set *set = &world->walls;
    size_t lines = set->segments.count;
    set->view.cells[0] = set->view.cells[1] = 0;
    set->starts.count = set->listings.count = 0;
    if (lines == 0)
        return true;

    double balls = (double)world->store.count;
    double wanted =
        fmin(CELLS_PER_LINE * (double)lines + fmax(balls / BALLS_PER_CELL, fmin(4 * balls, CACHED_CELLS)), MOST_CELLS);
    size_t most = LISTINGS_PER_LINE * lines + SPARE_LISTINGS;
    size_t cells = 0;
    size_t total = 0;
    do {
        size_cells(&world->box, wanted, &set->view);
        wanted = fmax(wanted / 16, 1);
        cells = (size_t)set->view.cells[0] * (size_t)set->view.cells[1];
        if (!BP_LIST_RESET(&world->memory, set->starts, cells + 1))
            return false;
        memset(set->starts.items, 0, (cells + 1) * sizeof *set->starts.items);
        total = 0;
        for (uint32_t number = 0; number < lines && total <= most; number++)
            total += visit_cells(world, number, NULL);
    } while (total > most && cells > 1);
    if (total > most || !BP_LIST_RESET(&world->memory, set->listings, total + 1))
        return false;

    for (size_t cell = 1; cell <= cells; cell++)
        set->starts.items[cell] += set->starts.items[cell - 1];
    for (uint32_t number = 0; number < lines; number++)
        visit_cells(world, number, set->listings.items);
    set->starts.count = cells + 1;
    set->listings.count = total;
    set->view.starts = set->starts.items;
    set->view.listings = set->listings.items;
    return true;
}
