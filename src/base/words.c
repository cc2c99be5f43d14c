// Splits, trims, cleans and compares the words of a line of UTF-8 text.
#include "base/words.h"

#include <string.h>

static bool is_blank(char character)
{
    return character == ' ' || character == '\t';
}

size_t bp_words_split(char *line, char **words, size_t capacity)
{
    for (size_t count = 0;; count++) {
        while (is_blank(*line))
            line++;
        if (*line == '\0')
            return count;
        if (count < capacity)
            words[count] = line;
        while (*line && !is_blank(*line))
            line++;
        if (*line)
            *line++ = '\0';
    }
}

static bool is_no_break_space(const char *text)
{
    return text[0] == '\xc2' && text[1] == '\xa0';
}

char *bp_words_trim(char *text)
{
    while (is_blank(*text) || is_no_break_space(text))
        text += is_blank(*text) ? 1 : 2;
    size_t length = strlen(text);
    while (length > 0 && (is_blank(text[length - 1]) || (length > 1 && is_no_break_space(text + length - 2))))
        length -= is_blank(text[length - 1]) ? 1 : 2;
    text[length] = '\0';
    return text;
}

void bp_words_make_printable(char *text)
{
    while (*text) {
        // In UTF-8, a character's first byte gives its length, and each further byte has the bits 10xxxxxx.
        unsigned char lead = (unsigned char)*text;
        size_t length = lead < 0xc2 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
        size_t found = 1;
        while (found < length && (text[found] & 0xc0) == 0x80)
            found++;
        if (lead < ' ' || found < length || (length == 1 && lead >= 0x7f))
            memset(text, lead == '\t' ? ' ' : '?', found);
        text += found;
    }
}

bool bp_words_match(const char *first, const char *second)
{
    for (; bp_words_lower(*first) == bp_words_lower(*second); first++, second++)
        if (*first == '\0')
            return true;
    return false;
}
