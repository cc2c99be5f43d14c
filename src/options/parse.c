// Parses the values of options (see parse.h). This file finds where each number ends, and base/decimal.h converts it.
#include "options/parse.h"

#include "base/decimal.h"
#include "base/words.h"

#include <stdlib.h>
#include <string.h>

enum { NUMBER_SIZE = 160 }; // a longer number is refused

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

static const char *skip_sign(const char *text)
{
    return text + (*text == '-' || *text == '+');
}

// Copies the characters that may form a number from the start of `text`. Returns the text after them and any blanks, or
// NULL if they do not fit.
static const char *copy_number(const char *text, char number[NUMBER_SIZE])
{
    text = skip_blanks(text);
    const char *end = skip_sign(text);
    end += strspn(end, "0123456789.");
    if (*end == 'e' || *end == 'E') {
        end = skip_sign(end + 1);
        end += strspn(end, "0123456789");
    }
    size_t length = (size_t)(end - text);
    if (length >= NUMBER_SIZE)
        return NULL;
    memcpy(number, text, length);
    number[length] = '\0';
    return skip_blanks(end);
}

// Parses the number at the start of `text`. Returns the text after it and any blanks, or NULL if there is no number.
static const char *scan_real(const char *text, double *value)
{
    char number[NUMBER_SIZE];
    char mark;
    const char *rest = copy_number(text, number);
    return rest && bp_decimal_read(number, value, &mark) ? rest : NULL;
}

bool bp_parse_real(const char *text, double *value)
{
    const char *rest = scan_real(text, value);
    return rest && !*rest;
}

bool bp_parse_count(const char *text, uint64_t *value)
{
    char number[NUMBER_SIZE];
    const char *rest = copy_number(text, number);
    if (!rest)
        return false;
    static const char suffixes[] = "kmg";
    // The suffixes k, m and g multiply by 10^3, 10^6 and 10^9.
    const char *suffix = *rest ? strchr(suffixes, bp_words_lower(*rest)) : NULL;
    int power = suffix ? 3 * (int)(suffix - suffixes + 1) : 0;
    return bp_decimal_read_scaled(number, power, value) && !*skip_blanks(suffix ? rest + 1 : rest);
}

size_t bp_parse_list(const char *text, const char *separators, double *values, size_t capacity)
{
    for (size_t count = 0; count < capacity; count++) {
        text = scan_real(text, &values[count]);
        if (!text)
            return 0;
        if (!*text)
            return count + 1;
        if (strchr(separators, *text))
            text++;
        else if (!strchr(separators, ' ') || (text[-1] != ' ' && text[-1] != '\t'))
            return 0;
    }
    return 0;
}

bool bp_parse_duration(const char *text, double *seconds)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"", 1}, {"s", 1}, {"ms", 1e-3}, {"us", 1e-6}, {"min", 60}};
    const char *rest = scan_real(text, seconds);
    for (size_t unit = 0; rest && unit < sizeof units / sizeof *units; unit++) {
        if (strcmp(rest, units[unit].name) == 0) {
            *seconds *= units[unit].seconds;
            return true;
        }
    }
    return false;
}

bool bp_parse_colour(const char *text, uint32_t *colour)
{
    static const struct {
        const char *name, *digits;
    } names[] = {{"black", "000000"},  {"white", "ffffff"}, {"grey", "808080"},  {"gray", "808080"},
                 {"red", "ff0000"},    {"green", "008000"}, {"blue", "0000ff"},  {"yellow", "ffff00"},
                 {"orange", "ffa500"}, {"cyan", "00ffff"},  {"brown", "a52a2a"}, {"magenta", "ff00ff"},
                 {"purple", "800080"}, {"pink", "ffc0cb"},  {"gold", "ffd700"},  {"teal", "008080"}};
    for (size_t row = 0; row < sizeof names / sizeof *names; row++)
        if (bp_words_match(text, names[row].name))
            text = names[row].digits;
    bool hashed = *text == '#';
    text += hashed ? 1 : text[0] == '0' && bp_words_lower(text[1]) == 'x' ? 2 : 0;
    size_t length = strspn(text, "0123456789abcdefABCDEF");
    if (text[length] || !(length == 6 || (length == 3 && hashed)))
        return false;
    uint32_t value = (uint32_t)strtoul(text, NULL, 16);
    // #rgb means #rrggbb. The shifts put each digit in its own byte, and multiplying by 0x11 repeats it there.
    if (length == 3)
        value = 0x11 * ((value & 0xf00) << 8 | (value & 0xf0) << 4 | (value & 0xf));
    *colour = value ? value : 1;
    return true;
}
