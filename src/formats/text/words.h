// The words of one line, changed in place.
#ifndef BP_FORMATS_TEXT_WORDS_H
#define BP_FORMATS_TEXT_WORDS_H

#include <stddef.h>

// Cuts a line into words at spaces and tabs. Returns their number, which may be more than were stored.
size_t bp_words_split(char *line, char **words, size_t capacity);

// Cuts the blanks, no-break spaces included, off both ends.
char *bp_words_trim(char *words);

// Readies a file's words for a message: hides control characters, and what is not, or no longer, a whole character.
void bp_words_make_printable(char *words);

#endif
