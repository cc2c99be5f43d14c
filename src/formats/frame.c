// Makes frames from worlds, and writes their balls as lines of text. The engine keeps positions in fixed point, as
// whole numbers of position units, each of length frame->unit.
#include "formats/frame.h"

#include "base/error.h"
#include "engine/inspect.h"
#include "engine/measure/gather.h"
#include "engine/state/boundary.h"
#include "engine/state/columns.h"
#include "formats/text/decode.h"
#include "formats/text/elements.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BALLS = 512, BUFFER_SIZE = 1 << 16, MAX_LINE_SIZE = 1 << 13 };

// The source of a frame that is made from a world.
typedef struct world_source {
    bp_world *world;
    uint64_t ids[]; // in rising order
} world_source;

static bp_status read_from_world(void *source, size_t first, size_t count, bp_ball *balls)
{
    world_source *sorted = source;
    return bp_gather_by_id(sorted->world, sorted->ids + first, count, bp_world_get_unwrapping(sorted->world), balls);
}

static bp_frame_extras find_extras(const world_source *sorted, size_t count)
{
    if (count == 0)
        return (bp_frame_extras){0};
    bp_frame_extras extras = {.lowest_id = sorted->ids[0], .lowest_type = UINT32_MAX};
    const bp_column *columns = bp_inspect_columns(sorted->world);
    for (size_t slot = 0; slot < count; slot++) {
        uint32_t type = bp_column_get(&columns[BP_COLUMN_TYPE], slot).bits;
        extras.lowest_type = type < extras.lowest_type ? type : extras.lowest_type;
        extras.highest_type = type > extras.highest_type ? type : extras.highest_type;
        extras.coloured |= bp_column_get(&columns[BP_COLUMN_COLOUR], slot).bits != 0;
    }
    return extras;
}

bp_status bp_frame_from_world(bp_frame *frame, bp_world *world)
{
    size_t count = bp_inspect_local_count(world);
    world_source *sorted = malloc(sizeof *sorted + count * sizeof *sorted->ids);
    bp_boundary boundary = bp_world_get_boundary(world);
    *frame = (bp_frame){.periodic = {bp_boundary_is_periodic(boundary, 0), bp_boundary_is_periodic(boundary, 1)},
                        .unit = bp_inspect_unit(world),
                        .step = bp_world_total(world, BP_TOTAL_STEPS),
                        .time = bp_world_measure(world, BP_QUANTITY_TIME),
                        .count = count,
                        .read = read_from_world,
                        .source = sorted};
    if (!sorted)
        return bp_error_set(BP_ERROR_MEMORY, "out of memory putting %zu balls in order", count);
    bp_world_get_box(world, &frame->corner[0], &frame->corner[1], &frame->side[0], &frame->side[1]);
    sorted->world = world;
    bp_status status = bp_world_list_ids(world, sorted->ids, count);
    if (status == BP_OK)
        frame->extras = find_extras(sorted, count);
    frame->extras.unwrapped = bp_world_get_unwrapping(world) != 0;
    return status;
}

void bp_frame_release(bp_frame *frame)
{
    free(frame->source);
    frame->source = NULL;
}

// ---- Writing --------------------------------------------------------------------------------------------------------

// Each print_ function writes at `text`, and returns the end of what it wrote.

static char *print_float(char *text, double value)
{
    return bp_decimal_write(text, value, bp_decimal_float_tolerance(value));
}

// Returns the double that a reader will get from the text of print_float.
static double as_read_back(double value)
{
    return bp_decimal_round(value, bp_decimal_float_tolerance(value));
}

// Prints a float times a factor, with enough digits that a reader that divides by the factor gets the same float.
static char *print_product(char *text, double value, double factor)
{
    return bp_decimal_write(text, value * factor, bp_decimal_float_tolerance(value) * factor);
}

// Wraps a position that may be unwrapped back into the box. Its distance from the box's lower left corner is a whole
// number of position units plus a whole number of box lengths (laps). The last position in the box is at least half a
// position unit short of the far side, so adding a quarter of one makes the count of laps safe from rounding.
static double wrap(double value, int axis, const bp_frame *frame)
{
    double offset = value - frame->corner[axis];
    double laps = frame->periodic[axis] ? floor((offset + frame->unit / 4) / frame->side[axis]) : 0;
    if (laps == 0)
        return value;
    return frame->corner[axis] + rint((offset - laps * frame->side[axis]) / frame->unit) * frame->unit;
}

// Any number within half a position unit reads back as the same position, so a centre that is on a wall can be printed
// just inside the box if the format needs that.
static char *print_position(char *text, double value, int axis, const bp_frame *frame, const bp_line_format *line)
{
    // The 2^-18 is a margin for the rounding when a reader subtracts the box's origin.
    double tolerance = frame->unit * (0.5 - 0x1p-18);
    double end = frame->corner[axis] + frame->side[axis];
    if (line->inside_box && (value - tolerance < frame->corner[axis] || value + tolerance >= end)) {
        double rounded = bp_decimal_round(value, tolerance);
        double low = fmax(value - tolerance, frame->corner[axis]);
        double high = fmin(value + tolerance, end);
        if ((rounded < frame->corner[axis] || rounded >= end) && low < high)
            return bp_decimal_write(text, (low + high) / 2, (high - low) / 4);
    }
    return bp_decimal_write(text, value, tolerance);
}

static char *print_colour(char *text, uint32_t colour)
{
    if (colour == 0)
        return text;
    *text++ = '#';
    for (int shift = 20; shift >= 0; shift -= 4)
        *text++ = "0123456789abcdef"[colour >> shift & 0xf];
    return text;
}

// Prints one channel from 0 to 1, with enough digits that it rounds back to the same byte.
static char *print_channel(char *text, uint32_t colour, int shift)
{
    return colour ? bp_decimal_write(text, (colour >> shift & 0xff) / 255.0, 0.4 / 255)
                  : bp_decimal_write(text, BP_NO_COLOUR_CHANNEL, 1e-6);
}

// The codes are listed at bp_line_format in frame.h.
static char *print_code(char *text, char code, const bp_ball *ball, const bp_line_format *line, const bp_frame *frame)
{
    switch (code) {
    case 'i':
        return bp_decimal_write_integer(text, ball->id + line->id_shift);
    case 't':
        return bp_decimal_write_integer(text, ball->type);
    case 'T':
        return bp_decimal_write_integer(text, ball->type + line->type_shift);
    case 's':
        return stpcpy(text, bp_elements[ball->type < BP_ELEMENT_COUNT ? ball->type : 0].symbol);
    case 'x':
        return print_position(text, wrap(ball->x, 0, frame), 0, frame, line);
    case 'y':
        return print_position(text, wrap(ball->y, 1, frame), 1, frame, line);
    case 'X':
    case 'Y':
        return bp_decimal_write(text, code == 'X' ? ball->x : ball->y, frame->unit / 2);
    case 'u':
    case 'v':
        return print_float(text, code == 'u' ? ball->vx : ball->vy);
    case 'p':
    case 'q':
        return print_product(text, code == 'p' ? ball->vx : ball->vy, as_read_back(ball->mass));
    case 'r':
        return print_float(text, ball->radius);
    case 'd':
        return print_float(text, 2 * ball->radius);
    case 'm':
        return print_float(text, ball->mass);
    case 'D':
        return print_product(text, ball->mass, 1 / bp_decode_sphere_volume(as_read_back(2 * ball->radius) / 2));
    case 'c':
        return print_colour(text, ball->colour);
    case 'C':
        return bp_decimal_write_integer(text, ball->colour & 0xffffff);
    case 'R':
    case 'G':
    case 'B':
        return print_channel(text, ball->colour, code == 'R' ? 16 : code == 'G' ? 8 : 0);
    default:
        *text = code;
        return text + 1;
    }
}

void bp_frame_add_columns(FILE *file, bp_line_format *line, const char *names, const char *codes)
{
    size_t used = strlen(line->codes);
    (void)snprintf(line->codes + used, sizeof line->codes - used, "%s", codes);
    (void)fputs(names, file);
}

bp_status bp_frame_write_balls(FILE *file, const bp_frame *frame, const bp_line_format *line)
{
    char buffer[BUFFER_SIZE + MAX_LINE_SIZE];
    char *text = buffer;
    for (size_t first = 0; first < frame->count && !ferror(file); first += CHUNK_BALLS) {
        bp_ball balls[CHUNK_BALLS];
        size_t count = frame->count - first < CHUNK_BALLS ? frame->count - first : CHUNK_BALLS;
        bp_status status = frame->read(frame->source, first, count, balls);
        if (status != BP_OK)
            return status;
        for (size_t i = 0; i < count; i++) {
            for (const char *code = line->codes; *code; code++)
                text = print_code(text, *code, &balls[i], line, frame);
            text = line->suffix ? stpcpy(text, line->suffix) : text;
            *text++ = '\n';
            if (text - buffer >= BUFFER_SIZE || first + i + 1 == frame->count) {
                (void)fwrite(buffer, 1, (size_t)(text - buffer), file);
                text = buffer;
            }
        }
    }
    return BP_OK;
}

bp_decimal_string bp_frame_time_string(const bp_frame *frame)
{
    return bp_decimal_exact(bp_decimal_round(frame->time, frame->time * 0x1p-50));
}
