// Numbers as decimal text, whatever the locale, and several times faster than strtod and printf.
#ifndef BP_FORMATS_TEXT_DECIMAL_H
#define BP_FORMATS_TEXT_DECIMAL_H

#include <stdbool.h>
#include <stdint.h>

enum { BP_DECIMAL_SIZE = 32 }; // enough for any number that is written, and a terminator

// Reads the whole of `text` as a finite number, correctly rounded. The decimal mark may be a point or a comma: *mark
// gets the one that was met, or 0.
bool bp_decimal_read(const char *text, double *value, char *mark);

// Reads digits alone, up to 2^64 - 1.
bool bp_decimal_read_whole(const char *text, uint64_t *value);

// Writes the shortest decimal that is within `slack` of a value; a slack of 0 asks for the same double. These
// two return the end of the text, which they terminate.
char *bp_decimal_write(char *text, double value, double slack);
char *bp_decimal_write_whole(char *text, uint64_t value);

// What bp_decimal_write's text reads back as.
double bp_decimal_round(double value, double slack);

// How far a number may be from a float and still round to it.
double bp_decimal_float_slack(double value);

#endif
