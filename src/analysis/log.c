// Writes the CSV time series of `ballpit run --log`: the columns for all balls together, then those of each type of
// ball, then those of each named wall. Each column is a figure, or named quantity (report/figures.h).
#include "analysis/log.h"

#include "analysis/distributions.h"
#include "analysis/subset.h"
#include "base/error.h"
#include "report/csv.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

static void add_types(bp_csv_line *line, const bp_log *log, const bp_world *world)
{
    for (size_t index = 0; index < log->type_count && index < BP_LOG_MAX_TYPES; index++) {
        char prefix[32];
        snprintf(prefix, sizeof prefix, "type_%" PRIu32, log->types[index]);
        bp_subset balls = line->is_header ? (bp_subset){0} : bp_subset_of_type(world, log->types[index]);
        bp_csv_add(line, (bp_figure_value){BP_FIGURE_BALLS, .number = (double)balls.balls, .prefix = prefix});
        bp_csv_add(line,
                   (bp_figure_value){BP_FIGURE_TEMPERATURE, .number = bp_subset_temperature(&balls), .prefix = prefix});
    }
}

// Writes the prefix of a wall's columns. "wall_" keeps them distinct from other columns, and walls that have the same
// name are numbered: wall_NAME, wall_NAME[2] and so on.
static void write_wall_prefix(const bp_log *log, const bp_world *world, size_t index, char *prefix, size_t size)
{
    bp_wall wall = bp_sample_wall_since(world, &log->walls[index]);
    int number = 1;
    for (size_t earlier = 0; earlier < index; earlier++) {
        bp_wall other = bp_sample_wall_since(world, &log->walls[earlier]);
        number += strcmp(other.name, wall.name) == 0;
    }
    if (number > 1)
        snprintf(prefix, size, "wall_%s[%d]", wall.name, number);
    else
        snprintf(prefix, size, "wall_%s", wall.name);
}

bp_figure_value bp_log_wall_value(const bp_wall *wall, size_t column)
{
    const bp_figure_value values[BP_LOG_WALL_COLUMNS] = {{BP_FIGURE_COLLISIONS, .number = (double)wall->collisions},
                                                         {BP_FIGURE_IMPULSE_X, .number = wall->impulse_x},
                                                         {BP_FIGURE_IMPULSE_Y, .number = wall->impulse_y},
                                                         {BP_FIGURE_WORK, .number = wall->work}};
    return values[column];
}

static void add_walls(bp_csv_line *line, const bp_log *log, const bp_world *world)
{
    for (size_t index = 0; index < log->wall_count && index < BP_LOG_MAX_WALLS; index++) {
        bp_wall wall = bp_sample_wall_since(world, &log->walls[index]);
        char prefix[sizeof wall.name + 32] = "";
        if (line->is_header)
            write_wall_prefix(log, world, index, prefix, sizeof prefix);
        for (size_t column = 0; column < BP_LOG_WALL_COLUMNS; column++) {
            bp_figure_value value = bp_log_wall_value(&wall, column);
            value.prefix = prefix;
            bp_csv_add(line, value);
        }
    }
}

// Writes the row of the sample `now`, after the line of column names if `with_header` is set. Scripts may read the
// columns by position, so add new columns at the end.
static bp_status write_row(bp_log *log, bp_world *world, const bp_sample *now, bool with_header)
{
    double mean_overlap, deepest_overlap;
    uint64_t overlaps;
    bp_status status = bp_world_measure_overlap(world, 0, &overlaps, &mean_overlap, &deepest_overlap);
    if (status != BP_OK)
        return status;
    bp_speed_distribution speeds = bp_distributions_measure_speeds(world, &now->census);
    bp_species species = bp_distributions_measure_species(world, &now->census);
    bool mixed = species.count > 1;
    double kinetic = bp_world_measure(world, BP_QUANTITY_KINETIC_ENERGY);
    double potential = bp_world_measure(world, BP_QUANTITY_POTENTIAL_ENERGY);
    const bp_figure_value values[] = {
        {BP_FIGURE_STEP, .number = (double)(now->steps - log->first.steps)},
        {BP_FIGURE_TIME, .number = now->time - log->first.time},
        {BP_FIGURE_BALLS, .number = (double)now->census.balls},
        {BP_FIGURE_SUBSTEPS, .number = (double)(now->substeps - log->first.substeps)},
        {BP_FIGURE_COLLISIONS, .number = (double)(now->collisions - log->first.collisions)},
        {BP_FIGURE_WALL_COLLISIONS, .number = (double)(now->wall_collisions - log->first.wall_collisions)},
        {BP_FIGURE_ENERGY, .number = kinetic + potential},
        {BP_FIGURE_KINETIC_ENERGY, .number = kinetic},
        {BP_FIGURE_POTENTIAL_ENERGY, .number = potential},
        {BP_FIGURE_MOMENTUM_X, .number = bp_world_measure(world, BP_QUANTITY_MOMENTUM_X)},
        {BP_FIGURE_MOMENTUM_Y, .number = bp_world_measure(world, BP_QUANTITY_MOMENTUM_Y)},
        {BP_FIGURE_TEMPERATURE, .number = now->census.temperature},
        {BP_FIGURE_LIGHT_TEMPERATURE, .number = mixed ? species.temperature[0] : NAN},
        {BP_FIGURE_HEAVY_TEMPERATURE, .number = mixed ? species.temperature[species.count - 1] : NAN},
        {BP_FIGURE_COMPRESSIBILITY, .number = bp_sample_compressibility(bp_sample_integrate(&log->previous, now))},
        {BP_FIGURE_COLLISION_RATE, .number = bp_sample_collision_rate(&log->previous, now)},
        {BP_FIGURE_MOMENT_RATIO, .number = speeds.moment_ratio},
        {BP_FIGURE_MAXWELL_DISTANCE, .number = speeds.maxwell_distance},
        {BP_FIGURE_OVERLAPS, .number = (double)overlaps},
        {BP_FIGURE_MEAN_OVERLAP, .number = mean_overlap},
        {BP_FIGURE_MAX_OVERLAP, .number = deepest_overlap},
    };
    // With a header this loop runs twice: first for the names, and then for the values.
    for (int is_header = with_header; is_header >= 0; is_header--) {
        bp_csv_line line = {.file = log->file, .is_header = is_header};
        for (size_t index = 0; index < sizeof values / sizeof *values; index++)
            bp_csv_add(&line, values[index]);
        add_types(&line, log, world);
        add_walls(&line, log, world);
        bp_csv_end(&line);
    }
    log->previous = *now;
    if (fflush(log->file) != 0 || ferror(log->file))
        return bp_error_set(BP_ERROR_IO, "%s", strerror(errno));
    return BP_OK;
}

bp_status bp_log_start(bp_log *log, FILE *file, bp_world *world)
{
    bp_sample now = bp_sample_take(world);
    *log = (bp_log){.file = file, .first = now, .previous = now};
    log->type_count = bp_subset_list_types(world, log->types, BP_LOG_MAX_TYPES + 1);
    log->wall_count = bp_sample_take_walls(world, log->walls, BP_LOG_MAX_WALLS);
    return write_row(log, world, &now, true);
}

bp_status bp_log_write(bp_log *log, bp_world *world)
{
    if (bp_world_total(world, BP_TOTAL_STEPS) == log->previous.steps)
        return BP_OK;
    bp_sample now = bp_sample_take(world);
    return write_row(log, world, &now, false);
}
