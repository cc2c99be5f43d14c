// Converts between numbers and decimal text, with the same results in every locale.
//
// The C library is too slow for this. For a CSV file of a million balls, loading takes 1.6 times as long with a
// locale-independent use of strtod, and just over 1.5 times as long with bare strtod. Saving takes 2.6 times as long
// with printf's %.9g, which does not give the shortest text either.
#ifndef BP_BASE_DECIMAL_H
#define BP_BASE_DECIMAL_H

#include <stdbool.h>
#include <stdint.h>

enum { BP_DECIMAL_SIZE = 32 }; // bytes that hold any number written here, with its terminator

// Parses all of `text` as a finite number, correctly rounded, or returns false. The decimal mark may be a point or a
// comma, and *mark gets the one that was found, or 0.
bool bp_decimal_read(const char *text, double *value, char *mark);

// Parses all of `text` as a number, and multiplies it by 10^power with no rounding. Returns false unless the product is
// an integer from 0 to 2^64 - 1.
bool bp_decimal_read_scaled(const char *text, int power, uint64_t *value);

// Parses text that has only digits, up to 2^64 - 1, or returns false.
bool bp_decimal_read_integer(const char *text, uint64_t *value);

// Writes the shortest decimal that is within `tolerance` of `value`, or "nan" if the value is not finite. With a
// tolerance of 0 the text reads back as the same double. Both functions return the address of the terminator.
char *bp_decimal_write(char *text, double value, double tolerance);
char *bp_decimal_write_integer(char *text, uint64_t value);

// Returns the number with the fewest digits that is within `tolerance` of `value`.
double bp_decimal_round(double value, double tolerance);

// Returns how far a number may be from the float `value` and still round to that float.
double bp_decimal_float_tolerance(double value);

// Returns the shortest text that reads back as the same double, in a struct so that it can be an argument of printf.
typedef struct bp_decimal_string {
    char text[BP_DECIMAL_SIZE];
} bp_decimal_string;

bp_decimal_string bp_decimal_exact(double value);

#endif
