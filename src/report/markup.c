// Escapes text for HTML and SVG, and checks that it is valid UTF-8.
#include "report/markup.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static bool is_continuation_byte(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

// Returns the number of bytes in the UTF-8 character at `text`, or 0 if the character is invalid or forbidden in XML.
static size_t character_size(const char *text)
{
    static const uint32_t MIN_CODE[] = {0, 0, 0x80, 0x800, 0x10000}; // by size; a lower code is an overlong encoding
    unsigned char lead = (unsigned char)*text;
    if (lead < 0x80)
        return lead >= ' ' || lead == '\n' || lead == '\t'; // 1 byte, or 0 for another control character
    if (lead < 0xC0 || lead >= 0xF8)
        return 0;
    size_t size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    uint32_t code = lead & (0x7Fu >> size); // the bits after the lead byte's length prefix
    for (size_t index = 1; index < size; index++) {
        if (!is_continuation_byte(text[index]))
            return 0;
        code = code << 6 | ((unsigned char)text[index] & 0x3Fu);
    }
    bool forbidden = (code >= 0xD800 && code <= 0xDFFF) || code == 0xFFFE || code == 0xFFFF || code > 0x10FFFF;
    return code < MIN_CODE[size] || forbidden ? 0 : size;
}

void bp_markup_write(FILE *file, const char *text)
{
    while (text && *text) {
        size_t size = character_size(text);
        if (size == 0)
            fputs("&#xFFFD;", file);
        else if (strchr("<>&\"'", *text))
            fprintf(file, "&#%d;", *text);
        else
            fwrite(text, 1, size, file);
        text += size ? size : 1;
    }
}

void bp_markup_write_element(FILE *file, const char *tag, const char *text)
{
    fprintf(file, "<%s>", tag);
    bp_markup_write(file, text);
    fprintf(file, "</%s>\n", tag);
}

size_t bp_markup_length(const char *text)
{
    size_t length = 0;
    for (; text && *text; text++)
        length += !is_continuation_byte(*text);
    return length;
}
