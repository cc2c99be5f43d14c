#include "formats/text/settle.h"

#include "base/error.h"
#include "engine/build.h"
#include "engine/state/boundary.h"
#include "formats/text/decimal.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

typedef struct box {
    double corner[2], side[2];
    bp_boundary boundary;
} box;

static bool is_typed(const bp_reader *reader, bp_option_id option)
{
    return bp_options_given(reader->typed, option);
}

// Leaves a gap of one to two times the largest radius around the balls, ending on round numbers that can be typed.
static void fit_box(bp_reader *reader, box *fitted)
{
    for (int axis = 0; axis < 2; axis++) {
        double low = reader->sheet.extent.low[axis];
        double high = reader->sheet.extent.high[axis];
        // Rounded as the engine will round it, so that a file and what we save of it get the same box.
        double gap = (float)reader->sheet.extent.largest_radius;
        if (!is_typed(reader, BP_OPTION_ORIGIN))
            fitted->corner[axis] = bp_decimal_round(low - 1.5 * gap, 0.5 * gap);
        fitted->side[axis] = bp_decimal_round(fmax(high - fitted->corner[axis], 3 * gap) + 1.5 * gap, 0.5 * gap);
    }
    bp_reader_remark(reader, "assumed a box that fits the balls (--box %.15gx%.15g --origin %.15g,%.15g)",
                     fitted->side[0], fitted->side[1], fitted->corner[0], fitted->corner[1]);
}

static bp_status choose_box(bp_reader *reader, box *chosen)
{
    const bp_sheet *sheet = &reader->sheet;
    const bp_options *typed = reader->typed;
    for (int axis = 0; axis < 2; axis++) {
        chosen->corner[axis] = is_typed(reader, BP_OPTION_ORIGIN) ? typed->origin[axis] : sheet->corner[axis];
        chosen->side[axis] = is_typed(reader, BP_OPTION_BOX) ? typed->box[axis] : sheet->side[axis];
    }
    if (!sheet->boxed && is_typed(reader, BP_OPTION_BOX) && !is_typed(reader, BP_OPTION_ORIGIN))
        bp_reader_remark(reader, "assumed --origin %g,%g", chosen->corner[0], chosen->corner[1]);
    if (!sheet->boxed && !is_typed(reader, BP_OPTION_BOX)) {
        if (sheet->count == 0)
            return bp_text_fail_at(&reader->text, 0, "it holds no balls, and no box (--box gives one)");
        fit_box(reader, chosen);
    }

    chosen->boundary = is_typed(reader, BP_OPTION_BOUNDARY) ? typed->boundary : sheet->boundary;
    if (!sheet->has_boundary && !is_typed(reader, BP_OPTION_BOUNDARY))
        bp_reader_remark(reader, "assumed walls (see --boundary)");
    return BP_OK;
}

// A periodic file may hold unwrapped positions, which mean the same as wrapped ones whatever box they are put in.
static void wrap_positions(bp_reader *reader, int axis)
{
    const bp_sheet *sheet = &reader->sheet;
    for (size_t i = 0; i < sheet->kept; i++) {
        double *position = axis ? &reader->balls[i].y : &reader->balls[i].x;
        *position -= floor((*position - sheet->corner[axis]) / sheet->side[axis]) * sheet->side[axis];
    }
}

// Balls that cannot fit make for a slow run that means nothing. If their radius is our own, so is the fault.
static bp_status check_packing(bp_reader *reader, const box *chosen)
{
    const bp_options *typed = reader->typed;
    double packing = reader->sheet.area / (chosen->side[0] * chosen->side[1]);
    bool colliding = typed->mode != BP_MODE_NONE && typed->steps + typed->warmup > 0;
    if (!colliding || !bp_reader_lacks_radii(reader) || packing <= BP_CLOSEST_PACKING)
        return BP_OK;
    const char *ignored = reader->sheet.columns.ignored;
    char advice[BP_REMARKS_SIZE] = "";
    if (*ignored)
        (void)snprintf(advice, sizeof advice,
                       "If the radii or diameters are among the columns that were ignored (%s), "
                       "name all the columns with --header%s%s. ",
                       ignored, *reader->sheet.guess ? ", starting " : "", reader->sheet.guess);
    return bp_text_fail_at(&reader->text, 0,
                           "%s, and %zu balls of radius 1 cannot fit in %g by %g: the packing would be %.3g, and the "
                           "limit is %g. %s%s their size with --radius",
                           *ignored ? "no column is known to hold radii" : "it gives no radii", reader->sheet.count,
                           chosen->side[0], chosen->side[1], packing, BP_CLOSEST_PACKING, advice,
                           *ignored ? "Otherwise give" : "Give");
}

static void remark_on_columns(bp_reader *reader)
{
    const bp_columns *columns = &reader->sheet.columns;
    bool momenta = bp_columns_have(columns, BP_MEANS_MOMENTUM_X);
    const bp_options *typed = reader->typed;
    bool has_velocities = !bp_reader_lacks_velocities(reader);
    if (!has_velocities && !is_typed(reader, BP_OPTION_SPEEDS) && !is_typed(reader, BP_OPTION_TEMPERATURE))
        bp_reader_remark(reader, "assumed velocity 0");
    else if (!has_velocities && typed->speeds != BP_SPEEDS_REST)
        bp_reader_remark(reader, "velocities were drawn at temperature %g", typed->temperature);
    if (bp_reader_lacks_radii(reader))
        bp_reader_remark(reader, "assumed radius 1");
    else if (columns->by_area && !is_typed(reader, BP_OPTION_RADIUS))
        bp_reader_remark(reader, "took the radii of discs from the column %s", columns->places[BP_MEANS_RADIUS].name);
    if (bp_reader_lacks_masses(reader))
        bp_reader_remark(reader, "assumed %s", momenta ? "the masses of the elements" : "mass 1");
    if (columns->ignored[0])
        bp_reader_remark(reader, "ignored columns: %s", columns->ignored);
}

static void remark_on_rows(bp_reader *reader)
{
    if (reader->sheet.count > 0)
        remark_on_columns(reader);
    if (reader->text.unended)
        bp_reader_remark(reader, "assumed that the last line is whole, though it has no line end");
}

static bp_status check_frame(bp_reader *reader)
{
    uint64_t frames = reader->frames ? reader->frames : 1;
    uint64_t wanted = reader->typed->frame;
    if (wanted > frames)
        return bp_error_set(BP_ERROR_ARGUMENT, "--frame %" PRIu64 ": %s has only %" PRIu64 " frame%s", wanted,
                            reader->text.path, frames, frames == 1 ? "" : "s");
    if (wanted == 0 && frames > 1)
        bp_reader_remark(reader, "took the last of %" PRIu64 " frames (see --frame)", frames);
    return BP_OK;
}

// What was assumed may be the cause of a fault.
static bp_status add_remarks(bp_reader *reader)
{
    const char *remarks = reader->sheet.remarks;
    return bp_error_set(reader->text.status, "%s%s%s", bp_error_message(), *remarks ? "; " : "", remarks);
}

static bp_status check_ids(bp_reader *reader)
{
    for (size_t i = 1; i < reader->sheet.kept; i++)
        if (reader->balls[i].id <= reader->balls[i - 1].id)
            return bp_reader_index(reader) == BP_OK ? BP_OK : add_remarks(reader);
    return BP_OK;
}

static bp_status fill(bp_reader *reader, bp_world *world)
{
    size_t count = reader->sheet.kept;
    bp_status status = bp_build_reserve(world, count);
    if (status != BP_OK || (status = bp_build_add_distinct(world, reader->balls, count)) == BP_OK)
        return status;
    for (size_t i = 0; i < count; i++) {
        if (bp_build_check_ball(world, &reader->balls[i]) != BP_OK) {
            bp_text_fail_at(&reader->text, reader->lines[i], "%s", bp_error_message());
            return add_remarks(reader);
        }
    }
    return status;
}

bp_status bp_settle_balls(bp_reader *reader)
{
    bp_status status = check_frame(reader);
    if (status != BP_OK || (status = check_ids(reader)) != BP_OK)
        return status;
    remark_on_rows(reader);
    for (int axis = 0; axis < 2; axis++)
        if (reader->sheet.boxed && bp_boundary_is_periodic(reader->sheet.boundary, axis))
            wrap_positions(reader, axis);
    return BP_OK;
}

bp_status bp_settle_world(bp_reader *reader, bp_world **world)
{
    const bp_sheet *sheet = &reader->sheet;
    box chosen = {0};
    *world = NULL;
    bp_status status = check_frame(reader);
    if (status != BP_OK || (status = check_ids(reader)) != BP_OK || (status = choose_box(reader, &chosen)) != BP_OK ||
        (status = check_packing(reader, &chosen)) != BP_OK)
        return status;
    remark_on_rows(reader);
    for (int axis = 0; axis < 2; axis++) {
        bool overridden = !bp_boundary_is_periodic(chosen.boundary, axis) || is_typed(reader, BP_OPTION_BOX);
        if (sheet->boxed && bp_boundary_is_periodic(sheet->boundary, axis) && overridden)
            wrap_positions(reader, axis);
    }

    status =
        bp_world_create(world, chosen.corner[0], chosen.corner[1], chosen.side[0], chosen.side[1], chosen.boundary);
    if (status != BP_OK && status != BP_ERROR_MEMORY)
        return bp_text_fail_at(&reader->text, 0, "%s", bp_error_message());
    if (status == BP_OK && (status = fill(reader, *world)) != BP_OK) {
        bp_world_destroy(*world);
        *world = NULL;
    }
    return status;
}
