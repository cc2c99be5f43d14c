// Numbers as people type them. A point is the decimal mark whatever the locale, the whole text must be the number, and
// NaN, infinity and hexadecimal are not numbers. Nothing here sets an error message.
#ifndef BP_OPTIONS_PARSE_H
#define BP_OPTIONS_PARSE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool bp_parse_real(const char *text, double *value);

// A whole number from 0 to 2^64 - 1: 1500, 1.5k, 2M, 1G or 1e6.
bool bp_parse_count(const char *text, uint64_t *value);

// Up to `capacity` reals, parted by any one of `separators`; a space among those lets spaces alone part them. Returns
// how many there were, or 0 if the text is no such list.
size_t bp_parse_list(const char *text, const char *separators, double *values, size_t capacity);

// 16ms, 2s, 500us, 3min, or plain seconds.
bool bp_parse_duration(const char *text, double *seconds);

// #rrggbb, rrggbb, #rgb or a common name. Black comes back as 0x000001, since 0 means no colour.
bool bp_parse_colour(const char *text, uint32_t *colour);

#endif
