// Turns the text of a file into numbers and balls, for every format. A record is the text of one ball, and a token is
// one of its values, already split off as a string. A token that is not valid for its column is an error, and is never
// read as zero. A column's role is what it holds (schema.h).
#ifndef BP_FORMATS_TEXT_DECODE_H
#define BP_FORMATS_TEXT_DECODE_H

#include "base/maths.h"
#include "formats/text/reader.h"

// The red, green and blue that stand for no colour in a file where other balls have one. It is a light grey that is
// not a multiple of 1/255, so it cannot be mistaken for a real colour.
#define BP_NO_COLOUR_CHANNEL 0.8001

// LAMMPS gives a ball's mass as the density of a sphere, even in two dimensions.
static inline double bp_decode_sphere_volume(double radius)
{
    return 4.0 / 3.0 * BP_PI * radius * radius * radius;
}

bool bp_decode_is_number(const char *token);

// ---- These return NULL on success, or else a phrase to follow the token in a message, such as "is not a number".

// Reads an integer, which may also be written 7.0 or 7e0, as numpy does. It subtracts `shift`, and the result must be
// from 0 to `maximum`.
const char *bp_decode_integer(bp_reader *reader, const char *token, uint64_t shift, uint64_t maximum, uint64_t *value);

// Reads a type's number or name. Unless the file has declared its type names, names are numbered from 1 as they appear.
const char *bp_decode_type(bp_reader *reader, const char *token, uint32_t *type);

// Makes the token the name of type `index` + 1.
const char *bp_decode_type_name(bp_reader *reader, const char *token, uint64_t index);

// ---- These fail with a message that names the current line.

// Reads a real number that is not part of a record.
bp_status bp_decode_real(bp_reader *reader, const char *token, double *value);

// Reads the number of balls that a file says it has. Nothing is allocated for them, in case the number is wrong.
bp_status bp_decode_count(bp_reader *reader, const char *token, size_t *count);

// Sets the frame's step or time. A token that is not a number is not an error, and leaves the frame without one.
void bp_decode_clock(bp_reader *reader, bp_clock_kind clock, const char *token);

// Sets the box along one axis from its lower and upper bounds.
bp_status bp_decode_bounds(bp_reader *reader, int axis, const char *low, const char *high);
void bp_decode_set_periodic(bp_reader *reader, bool along_x, bool along_y);

// Refuse a box whose tilt is not 0, and a velocity with a significant z component.
bp_status bp_decode_check_tilt(bp_reader *reader, double tilt);
bp_status bp_decode_check_planar(bp_reader *reader, const double velocity[3]);

// Reads the real number in the column that has `role`, from a record with a token for each column of the schema.
bp_status bp_decode_column(bp_reader *reader, char *const *tokens, bp_role role, double *value);

// Decodes such a record, and adds its ball to the reader.
bp_status bp_decode_record(bp_reader *reader, char *const *tokens);

// Reads the next `count` lines that are not blank as records of words, or only skips them if they are not `wanted`.
bp_status bp_decode_lines(bp_reader *reader, size_t count, bool wanted);

#endif
