#include "formats/text/words.h"

#include <stdbool.h>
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

char *bp_words_trim(char *words)
{
    while (is_blank(*words) || is_no_break_space(words))
        words += is_blank(*words) ? 1 : 2;
    size_t length = strlen(words);
    while (length > 0 && (is_blank(words[length - 1]) || (length > 1 && is_no_break_space(words + length - 2))))
        length -= is_blank(words[length - 1]) ? 1 : 2;
    words[length] = '\0';
    return words;
}

void bp_words_make_printable(char *words)
{
    while (*words) {
        unsigned char lead = (unsigned char)*words;
        size_t length = lead < 0xc2 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
        size_t found = 1;
        while (found < length && (words[found] & 0xc0) == 0x80)
            found++;
        if (lead < ' ' || found < length || (length == 1 && lead >= 0x7f))
            memset(words, lead == '\t' ? ' ' : '?', found);
        words += found;
    }
}
