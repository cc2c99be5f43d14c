#include "formats/text/print.h"

#include "formats/text/elements.h"
#include "formats/text/row.h"

#include <math.h>
#include <string.h>

enum { CHUNK = 512, BUFFER_SIZE = 1 << 16, LONGEST_ROW = 1 << 13 };

static char *print_float(char *text, double value)
{
    return bp_decimal_write(text, value, bp_decimal_float_slack(value));
}

static double as_read_back(double value)
{
    return bp_decimal_round(value, bp_decimal_float_slack(value));
}

// A float times a factor that the reader will take out again.
static char *print_product(char *text, double value, double factor)
{
    return bp_decimal_write(text, value * factor, bp_decimal_float_slack(value) * factor);
}

// An unwrapped position is a whole number of units from the corner, and of sides. Half a unit parts the last of those
// units from the next side.
static double wrapped(double value, int axis, const bp_frame *frame)
{
    double offset = value - frame->corner[axis];
    double laps = frame->periodic[axis] ? floor((offset + frame->unit / 4) / frame->side[axis]) : 0;
    if (laps == 0)
        return value;
    return frame->corner[axis] + rint((offset - laps * frame->side[axis]) / frame->unit) * frame->unit;
}

// Anything within half a unit reads back the same, so a centre on a wall can be written on the wall's inner side.
static char *print_position(char *text, double value, int axis, const bp_frame *frame, const bp_pattern *pattern)
{
    double slack = frame->unit * (0.5 - 0x1p-18); // the reader rounds as it subtracts the corner
    double top = frame->corner[axis] + frame->side[axis];
    if (pattern->within_bounds && (value - slack < frame->corner[axis] || value + slack >= top)) {
        double rounded = bp_decimal_round(value, slack);
        double low = fmax(value - slack, frame->corner[axis]);
        double high = fmin(value + slack, top);
        if ((rounded < frame->corner[axis] || rounded >= top) && low < high)
            return bp_decimal_write(text, (low + high) / 2, (high - low) / 4);
    }
    return bp_decimal_write(text, value, slack);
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

static char *print_channel(char *text, uint32_t colour, int shift)
{
    return colour ? bp_decimal_write(text, (colour >> shift & 0xff) / 255.0, 0.4 / 255)
                  : bp_decimal_write(text, BP_ROW_NO_CHANNEL, 1e-6);
}

static char *print_field(char *text, char letter, const bp_ball *ball, const bp_pattern *pattern, const bp_frame *frame)
{
    switch (letter) {
    case 'i':
        return bp_decimal_write_whole(text, ball->id + pattern->id_shift);
    case 't':
        return bp_decimal_write_whole(text, ball->type);
    case 'T':
        return bp_decimal_write_whole(text, ball->type + pattern->type_shift);
    case 's':
        return stpcpy(text, bp_elements[ball->type < BP_ELEMENT_COUNT ? ball->type : 0].symbol);
    case 'x':
    case 'y':
        return print_position(text, wrapped(letter == 'x' ? ball->x : ball->y, letter == 'y', frame), letter == 'y',
                              frame, pattern);
    case 'X':
    case 'Y':
        return bp_decimal_write(text, letter == 'X' ? ball->x : ball->y, frame->unit / 2);
    case 'u':
    case 'v':
        return print_float(text, letter == 'u' ? ball->vx : ball->vy);
    case 'p':
    case 'q':
        return print_product(text, letter == 'p' ? ball->vx : ball->vy, as_read_back(ball->mass));
    case 'r':
        return print_float(text, ball->radius);
    case 'd':
        return print_float(text, 2 * ball->radius);
    case 'm':
        return print_float(text, ball->mass);
    case 'D':
        return print_product(text, ball->mass, 1 / bp_row_sphere_volume(as_read_back(2 * ball->radius) / 2));
    case 'c':
        return print_colour(text, ball->colour);
    case 'C':
        return bp_decimal_write_whole(text, ball->colour & 0xffffff);
    case 'R':
    case 'G':
    case 'B':
        return print_channel(text, ball->colour, letter == 'R' ? 16 : letter == 'G' ? 8 : 0);
    default:
        *text = letter;
        return text + 1;
    }
}

void bp_print_add_columns(FILE *file, bp_pattern *pattern, const char *names, const char *letters)
{
    size_t used = strlen(pattern->letters);
    (void)snprintf(pattern->letters + used, sizeof pattern->letters - used, "%s", letters);
    (void)fputs(names, file);
}

bp_status bp_print_rows(FILE *file, const bp_frame *frame, const bp_pattern *pattern)
{
    char buffer[BUFFER_SIZE + LONGEST_ROW];
    char *text = buffer;
    for (size_t first = 0; first < frame->count && !ferror(file); first += CHUNK) {
        bp_ball balls[CHUNK];
        size_t count = frame->count - first < CHUNK ? frame->count - first : CHUNK;
        bp_status status = frame->read(frame->source, first, count, balls);
        if (status != BP_OK)
            return status;
        for (size_t i = 0; i < count; i++) {
            for (const char *letter = pattern->letters; *letter; letter++)
                text = print_field(text, *letter, &balls[i], pattern, frame);
            text = pattern->tail ? stpcpy(text, pattern->tail) : text;
            *text++ = '\n';
            if (text - buffer >= BUFFER_SIZE || first + i + 1 == frame->count) {
                (void)fwrite(buffer, 1, (size_t)(text - buffer), file);
                text = buffer;
            }
        }
    }
    return BP_OK;
}

bp_numeral bp_print_exact(double value)
{
    bp_numeral numeral;
    bp_decimal_write(numeral.text, value, 0);
    return numeral;
}

bp_numeral bp_print_time(const bp_frame *frame)
{
    return bp_print_exact(bp_decimal_round(frame->time, frame->time * 0x1p-50));
}
