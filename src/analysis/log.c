#include "analysis/log.h"

#include "analysis/species.h"
#include "analysis/speeds.h"
#include "base/error.h"

#include <errno.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

typedef struct cell {
    const char *column;
    double value;
    bool whole;
} cell;

// A real always has a point or an exponent, so that a reader gives its column one type whatever the run.
static void write_value(FILE *file, const cell *figure)
{
    if (!isfinite(figure->value))
        return;
    char text[32];
    snprintf(text, sizeof text, figure->whole ? "%.0f" : "%.12g", figure->value);
    fprintf(file, "%s%s", text, figure->whole || strpbrk(text, ".e") ? "" : ".0");
}

static bp_status write_row(bp_log *log, bp_world *world, const bp_mark *now, bool with_names)
{
    double mean_overlap, deepest_overlap;
    uint64_t overlaps;
    bp_status status = bp_world_measure_overlap(world, 0, &overlaps, &mean_overlap, &deepest_overlap);
    if (status != BP_OK)
        return status;
    bp_speeds speeds = bp_speeds_measure(world, &now->census);
    bp_species species = bp_species_measure(world, &now->census);
    bool mixed = species.count > 1;
    double kinetic = bp_world_measure(world, BP_QUANTITY_KINETIC_ENERGY);
    double potential = bp_world_measure(world, BP_QUANTITY_POTENTIAL_ENERGY);
    const cell cells[] = {
        {"step", (double)(now->steps - log->first.steps), true},
        {"time", now->time - log->first.time, false},
        {"balls", (double)now->census.balls, true},
        {"substeps", (double)(now->substeps - log->first.substeps), true},
        {"collisions", (double)(now->collisions - log->first.collisions), true},
        {"wall_collisions", (double)(now->wall_collisions - log->first.wall_collisions), true},
        {"energy", kinetic + potential, false},
        {"kinetic_energy", kinetic, false},
        {"potential_energy", potential, false},
        {"momentum_x", bp_world_measure(world, BP_QUANTITY_MOMENTUM_X), false},
        {"momentum_y", bp_world_measure(world, BP_QUANTITY_MOMENTUM_Y), false},
        {"temperature", now->census.temperature, false},
        {"light_temperature", mixed ? species.temperature[0] : NAN, false},
        {"heavy_temperature", mixed ? species.temperature[species.count - 1] : NAN, false},
        {"compressibility", bp_mark_compressibility(&log->previous, now), false},
        {"collision_rate", bp_mark_collision_rate(&log->previous, now), false},
        {"moment_ratio", speeds.moment_ratio, false},
        {"maxwell_distance", speeds.maxwell_distance, false},
        {"overlaps", (double)overlaps, true},
        {"mean_overlap", mean_overlap, false},
        {"max_overlap", deepest_overlap, false},
    };
    size_t count = sizeof cells / sizeof *cells;
    for (size_t index = 0; with_names && index < count; index++)
        fprintf(log->file, "%s%c", cells[index].column, index + 1 < count ? ',' : '\n');
    for (size_t index = 0; index < count; index++) {
        write_value(log->file, &cells[index]);
        fputc(index + 1 < count ? ',' : '\n', log->file);
    }
    log->previous = *now;
    if (fflush(log->file) != 0 || ferror(log->file))
        return bp_error_set(BP_ERROR_IO, "%s", strerror(errno));
    return BP_OK;
}

bp_status bp_log_start(bp_log *log, FILE *file, bp_world *world)
{
    bp_mark now = bp_mark_take(world);
    *log = (bp_log){.file = file, .first = now, .previous = now};
    return write_row(log, world, &now, true);
}

bp_status bp_log_write(bp_log *log, bp_world *world)
{
    if (bp_world_total(world, BP_TOTAL_STEPS) == log->previous.steps)
        return BP_OK;
    bp_mark now = bp_mark_take(world);
    return write_row(log, world, &now, false);
}
