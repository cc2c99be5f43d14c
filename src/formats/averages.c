// Checks the options --field and --cells, and writes the CSV file of a field (the balls' averages over a grid of
// cells).
#include "formats/averages.h"

#include "base/atomic_file.h"
#include "base/error.h"
#include "engine/state/limits.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { DEFAULT_CELLS = 64 }; // along the longer side of the box

bp_status bp_averages_check(const char *path, const double cells[2])
{
    const char *extension = strrchr(path, '.');
    if (extension && !strchr(extension, '/') && strcasecmp(extension, ".csv") != 0)
        return bp_error_set(BP_ERROR_ARGUMENT, "--field %s: a field is written as CSV, so the name must end in .csv",
                            path);
    if (cells[0] != floor(cells[0]) || cells[1] != floor(cells[1]))
        return bp_error_set(BP_ERROR_ARGUMENT, "--cells must be whole numbers, not %gx%g", cells[0], cells[1]);
    if (cells[0] * cells[1] > BP_MAX_FIELD_CELLS)
        return bp_error_set(BP_ERROR_LIMIT, "--cells %.0fx%.0f is past the limit of %d cells", cells[0], cells[1],
                            BP_MAX_FIELD_CELLS);
    return bp_atomic_file_check(path, 0);
}

// Writes a comma and a number, or only the comma if the number is not finite. The number always has a point or an
// exponent, so that a program such as pandas gives the column the same type in every run.
static void write_real(FILE *file, double value)
{
    char text[32] = "";
    if (isfinite(value))
        snprintf(text, sizeof text, "%.15g", value);
    fprintf(file, ",%s%s", text, *text && !strpbrk(text, ".e") ? ".0" : "");
}

// The temperature is the kinetic energy relative to the cell's centre of mass, divided by the number of balls less 1.
// The 1 is subtracted because the motion of the centre of mass takes up one ball's degrees of freedom.
static void write_cell(FILE *file, const bp_cell *cell, double cell_area)
{
    double flow[2] = {cell->momentum_x / cell->mass, cell->momentum_y / cell->mass};
    double thermal_energy = cell->kinetic_energy - (cell->momentum_x * flow[0] + cell->momentum_y * flow[1]) / 2;
    const double reals[] = {cell->area,
                            cell->mass,
                            cell->momentum_x,
                            cell->momentum_y,
                            cell->kinetic_energy,
                            cell->area / cell_area,
                            flow[0],
                            flow[1],
                            cell->count > 1 ? fmax(thermal_energy, 0) / (cell->count - 1) : NAN};
    fprintf(file, ",%.0f", cell->count);
    for (size_t index = 0; index < sizeof reals / sizeof *reals; index++)
        write_real(file, reals[index]);
    fputc('\n', file);
}

bp_status bp_averages_allocate(bp_averages *averages, const double cells[2], const bp_world *world)
{
    double *side = averages->side;
    bp_world_get_box(world, &averages->corner[0], &averages->corner[1], &side[0], &side[1]);
    for (int axis = 0; axis < 2; axis++)
        averages->counts[axis] =
            (size_t)(cells[axis] > 0 ? cells[axis]
                                     : fmax(round(DEFAULT_CELLS * side[axis] / fmax(side[0], side[1])), 1));
    size_t count = averages->counts[0] * averages->counts[1];
    averages->cells = malloc(count * sizeof *averages->cells);
    if (!averages->cells)
        return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory for a field of %zu cells", count);
    return BP_OK;
}

bp_status bp_averages_save(const char *path, const bp_averages *averages)
{
    bp_atomic_file output;
    bp_status status = bp_atomic_file_open(&output, path);
    if (status != BP_OK)
        return status;
    const double *corner = averages->corner, *side = averages->side;
    const size_t *counts = averages->counts;
    size_t count = counts[0] * counts[1];
    fputs("column,row,x,y,balls,area,mass,momentum_x,momentum_y,kinetic_energy,density,flow_x,flow_y,temperature\n",
          output.file);
    for (size_t cell = 0; cell < count && !ferror(output.file); cell++) {
        size_t index[2] = {cell % counts[0], cell / counts[0]};
        fprintf(output.file, "%zu,%zu", index[0], index[1]);
        for (int axis = 0; axis < 2; axis++)
            write_real(output.file, corner[axis] + ((double)index[axis] + 0.5) * side[axis] / (double)counts[axis]);
        write_cell(output.file, &averages->cells[cell], side[0] * side[1] / (double)count);
    }
    return bp_atomic_file_finish(&output, BP_OK);
}
