// Escapes and measures UTF-8 text for HTML and SVG.
#ifndef BP_REPORT_MARKUP_H
#define BP_REPORT_MARKUP_H

#include <stddef.h>
#include <stdio.h>

// Writes text, escaped for use inside an element or a quoted attribute. NULL writes nothing. A file name may hold any
// bytes, and one bad byte makes an XML parser reject the whole file, so control characters and invalid UTF-8 are
// replaced with U+FFFD.
void bp_markup_write(FILE *file, const char *text);

// Writes <tag>text</tag> and a newline, with the text escaped.
void bp_markup_write_element(FILE *file, const char *tag, const char *text);

// Returns the number of characters in UTF-8 text, or 0 for NULL.
size_t bp_markup_length(const char *text);

#endif
