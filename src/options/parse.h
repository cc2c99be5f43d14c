// Parses numbers and colours as people type them. The decimal mark is a point in every locale, the whole text must be
// the value, and NaN, infinity and hexadecimal are refused. The functions return false for a bad text, and set no error
// message.
#ifndef BP_OPTIONS_PARSE_H
#define BP_OPTIONS_PARSE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool bp_parse_real(const char *text, double *value);

// Parses a whole number from 0 to 2^64 - 1, exactly. It may be written as 1500, 1.5k, 2M, 1G or 1e6.
bool bp_parse_count(const char *text, uint64_t *value);

// Parses up to `capacity` reals, with one character of `separators` between each two. Blanks around a number are
// ignored, and count as a separator only if `separators` includes a space. Returns how many there were, or 0 if the
// text is not such a list.
size_t bp_parse_list(const char *text, const char *separators, double *values, size_t capacity);

// Parses a time such as 16ms, 2s, 500us or 3min. A plain number is in seconds.
bool bp_parse_duration(const char *text, double *seconds);

// Parses #rrggbb, rrggbb, 0xrrggbb, #rgb or a common name. Black becomes 0x000001, because 0 means no colour.
bool bp_parse_colour(const char *text, uint32_t *colour);

#endif
