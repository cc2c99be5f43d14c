// Text on its way into HTML or SVG.
#ifndef BP_REPORT_MARKUP_H
#define BP_REPORT_MARKUP_H

#include <stddef.h>
#include <stdio.h>

// Writes text so that it stays text, in an element or a quoted attribute. A file name may hold any bytes, and XML
// refuses a whole picture for one bad one, so control characters and broken UTF-8 become U+FFFD. NULL writes nothing.
void bp_markup_write(FILE *file, const char *text);

// The number of characters in UTF-8 text.
size_t bp_markup_length(const char *text);

#endif
