// Binary files that people give where text is wanted, so that a refusal can name the format and say what to do.
#ifndef BP_FORMATS_TEXT_BINARY_H
#define BP_FORMATS_TEXT_BINARY_H

#include <stddef.h>

typedef struct bp_binary_format {
    const char *magic; // bytes at a fixed offset
    size_t length, offset;
    const char *name, *advice;
} bp_binary_format;

// The format of a file that starts with these bytes, or NULL.
const bp_binary_format *bp_binary_recognise(const char *bytes, size_t size);

#endif
