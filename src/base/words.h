// String functions for one line of a text file. A word is a run of characters between blanks, and a blank is a space
// or a tab. Unlike <ctype.h> and strcasecmp, these do not depend on the locale, which a Python process may have set.
#ifndef BP_BASE_WORDS_H
#define BP_BASE_WORDS_H

#include <stdbool.h>
#include <stddef.h>

// Splits a line in place, and stores pointers to its first `capacity` words. Returns the number of all its words.
size_t bp_words_split(char *line, char **words, size_t capacity);

// Removes blanks and no-break spaces from both ends of a string, in place. Returns its new start.
char *bp_words_trim(char *text);

// Makes text from a file safe to print: tabs become spaces, and other control characters and broken UTF-8 become '?'.
void bp_words_make_printable(char *text);

// Returns whether two strings are equal, ignoring the case of ASCII letters.
bool bp_words_match(const char *first, const char *second);

static inline char bp_words_lower(char character)
{
    return (char)(character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character);
}

#endif
