// Builds the grid that lists the obstacle lines near each cell, by a counting sort: one pass counts the entries of each
// cell, and a second stores them. Lengths are in position units.
#include "engine/walls/line_grid.h"

#include <string.h>

// A grid may have ENTRIES_PER_LINE entries for each line, plus EXTRA_ENTRIES. If it needs more, its cells are too small
// for its lines, and it is made coarser.
static const size_t ENTRIES_PER_LINE = 32, EXTRA_ENTRIES = 1 << 20;

// Divides the box into about `cells` cells that are nearly square.
static void size_cells(const bp_box *box, double cells, bp_lines *grid)
{
    double side = sqrt((double)box->size[0] * box->size[1] / cells);
    for (int axis = 0; axis < 2; axis++) {
        grid->cells[axis] = (int32_t)fmax(fmin(box->size[axis] / side, cells), 1);
        grid->cells_per_unit[axis] = (double)grid->cells[axis] / box->size[axis];
    }
}

// Returns whether an interval along an axis lies wholly outside a box that is not periodic there.
static bool is_outside(const bp_box *box, int axis, double low, double high)
{
    return !box->period[axis] && (high < 0 || low > box->size[axis]);
}

// Returns the lowest x (in .x) and the highest x (in .y) of the part of a segment that lies between two heights.
static bp_vector extent_between(bp_vector from, bp_vector along, double low, double high)
{
    double one = along.y == 0 ? 0 : fmin(fmax((low - from.y) / along.y, 0), 1);
    double other = along.y == 0 ? 1 : fmin(fmax((high - from.y) / along.y, 0), 1);
    return (bp_vector){from.x + fmin(one * along.x, other * along.x), from.x + fmax(one * along.x, other * along.x)};
}

// Visits, row by row, the cells that a line may reach, and returns their number. If `entries` is NULL, it counts the
// line in each cell's `starts`. Otherwise `starts` must hold the end of each cell's entries. The entries are filled
// backwards, so that the ends have become the starts when all lines are done.
static size_t visit_cells(const bp_line_grid_input *input, const bp_lines *grid, uint32_t number, uint32_t *starts,
                          bp_cell_entry *entries)
{
    const bp_box *box = input->box;
    bp_capsule line = input->get_line(input->context, number);
    double reach = line.radius + grid->padding + 2; // the 2 position units allow for rounding
    double low = line.from.y + fmin(line.along.y, 0) - reach;
    double high = line.from.y + fmax(line.along.y, 0) + reach;
    size_t count = 0;
    int32_t last_row = is_outside(box, 1, low, high) ? INT32_MIN : bp_lines_cell(grid, box, 1, high);
    for (int32_t row = bp_lines_cell(grid, box, 1, low); row <= last_row; row++) {
        bp_vector extent = extent_between(line.from, line.along, row / grid->cells_per_unit[1] - reach,
                                          (row + 1) / grid->cells_per_unit[1] + reach);
        if (is_outside(box, 0, extent.x - reach, extent.y + reach))
            continue;
        int32_t last_column = bp_lines_cell(grid, box, 0, extent.y + reach);
        for (int32_t column = bp_lines_cell(grid, box, 0, extent.x - reach); column <= last_column; column++, count++) {
            bp_cell_entry entry = {number,
                                   {bp_lines_image(column, grid->cells[0]), bp_lines_image(row, grid->cells[1])}};
            int32_t cell =
                (row - entry.image[1] * grid->cells[1]) * grid->cells[0] + (column - entry.image[0] * grid->cells[0]);
            if (entries)
                entries[--starts[cell]] = entry;
            else
                starts[cell]++;
        }
    }
    return count;
}

bool bp_line_grid_make(bp_line_grid *grid, bp_memory *memory, const bp_line_grid_input *input, bp_lines *view)
{
    view->cells[0] = view->cells[1] = 0;
    grid->starts.count = grid->entries.count = 0;
    if (input->lines == 0)
        return true;

    double wanted = input->cells;
    size_t max_entries = ENTRIES_PER_LINE * input->lines + EXTRA_ENTRIES;
    size_t cells = 0;
    size_t total = 0;
    do {
        size_cells(input->box, wanted, view);
        wanted = fmax(wanted / 16, 1);
        cells = (size_t)view->cells[0] * (size_t)view->cells[1];
        if (!BP_LIST_RESET(memory, grid->starts, cells + 1))
            return false;
        memset(grid->starts.items, 0, (cells + 1) * sizeof *grid->starts.items);
        total = 0;
        for (uint32_t number = 0; number < input->lines && total <= max_entries; number++)
            total += visit_cells(input, view, number, grid->starts.items, NULL);
    } while (total > max_entries && cells > 1);
    if (total > max_entries || !BP_LIST_RESET(memory, grid->entries, total + 1))
        return false;

    for (size_t cell = 1; cell <= cells; cell++)
        grid->starts.items[cell] += grid->starts.items[cell - 1];
    for (uint32_t number = 0; number < input->lines; number++)
        visit_cells(input, view, number, grid->starts.items, grid->entries.items);
    grid->starts.count = cells + 1;
    grid->entries.count = total;
    view->starts = grid->starts.items;
    view->entries = grid->entries.items;
    return true;
}
