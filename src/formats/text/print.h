// Writes a frame's balls as rows of text. Each number is the shortest that reads back as what the engine holds, so a
// radius of 0.1 stays 0.1 although it is kept as a float.
#ifndef BP_FORMATS_TEXT_PRINT_H
#define BP_FORMATS_TEXT_PRINT_H

#include "formats/frame.h"
#include "formats/text/decimal.h"

#include <stdio.h>

// A row's pattern is text in which these letters stand for a ball's fields:
//   i id        t type       T type + type_shift   s species
//   x y         u v velocity p q momentum
//   r radius    d diameter   m mass                D density of a sphere
//   X Y the position, unwrapped
//   c #rrggbb, or nothing    C the colour as a number       R G B its channels, from 0 to 1
typedef struct bp_pattern {
    char letters[128];
    uint64_t id_shift, type_shift;
    const char *tail;   // copied to the end of each row as it is; may be NULL
    bool within_bounds; // LAMMPS drops a centre that is below the lower bound, or is not below the upper
} bp_pattern;

// Adds to a pattern, and writes the names of the new columns to the file.
void bp_print_add_columns(FILE *file, bp_pattern *pattern, const char *names, const char *letters);

// It stops early once the file has failed, and leaves that for whoever flushes the file to report.
bp_status bp_print_rows(FILE *file, const bp_frame *frame, const bp_pattern *pattern);

typedef struct bp_numeral {
    char text[BP_DECIMAL_SIZE];
} bp_numeral;

// For headers: a double exactly, and the frame's time without the noise of its last bits.
bp_numeral bp_print_exact(double value);
bp_numeral bp_print_time(const bp_frame *frame);

#endif
