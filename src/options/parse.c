// Numbers are first scanned into digits and a power of ten. Counts are computed from those exactly, and reals are
// passed to strtod without a decimal point, which is the only part of a number that a locale could read differently.
#include "options/parse.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_DIGITS = 120, MAX_EXPONENT = 100000 };

// The number digits * 10^exponent.
typedef struct decimal {
    bool negative;
    char digits[MAX_DIGITS + 1];
    int length, exponent;
} decimal;

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

// Adds an exponent such as e-3 to *exponent, if the text starts with one. Returns the text that follows.
static const char *scan_exponent(const char *text, int *exponent)
{
    if (*text != 'e' && *text != 'E')
        return text;
    const char *digit = text + 1 + (text[1] == '-' || text[1] == '+');
    if (!is_digit(*digit))
        return text;
    int size = 0;
    for (; is_digit(*digit); digit++)
        size = size < MAX_EXPONENT ? 10 * size + (*digit - '0') : size;
    *exponent += text[1] == '-' ? -size : size;
    return digit;
}

// This function and the next return the text after the number and any blanks, or NULL if there is no number.
static const char *scan_decimal(const char *text, decimal *number)
{
    text = skip_blanks(text);
    *number = (decimal){.negative = *text == '-'};
    text += *text == '-' || *text == '+';
    for (bool fraction = false; is_digit(*text) || (*text == '.' && !fraction); text++) {
        if (*text == '.') {
            fraction = true;
            continue;
        }
        if (number->length == MAX_DIGITS)
            return NULL;
        number->digits[number->length++] = *text;
        number->exponent -= fraction;
    }
    return number->length ? skip_blanks(scan_exponent(text, &number->exponent)) : NULL;
}

static const char *scan_real(const char *text, double *value)
{
    decimal number;
    const char *rest = scan_decimal(text, &number);
    if (!rest)
        return NULL;
    char plain[MAX_DIGITS + 16];
    (void)snprintf(plain, sizeof plain, "%s%se%d", number.negative ? "-" : "", number.digits, number.exponent);
    *value = strtod(plain, NULL);
    return isfinite(*value) ? rest : NULL;
}

bool bp_parse_real(const char *text, double *value)
{
    const char *rest = scan_real(text, value);
    return rest && !*rest;
}

bool bp_parse_count(const char *text, uint64_t *value)
{
    decimal number;
    const char *rest = scan_decimal(text, &number);
    if (!rest || number.negative)
        return false;
    static const char suffixes[] = "kKmMgG";
    const char *suffix = *rest ? strchr(suffixes, *rest) : NULL;
    if (suffix) {
        number.exponent += 3 * (1 + (int)(suffix - suffixes) / 2);
        rest = skip_blanks(rest + 1);
    }
    // Digits before the decimal point must not overflow, and those after it must be 0.
    int whole_digits = number.length + number.exponent;
    uint64_t count = 0;
    for (int place = 0; place < whole_digits || place < number.length; place++) {
        uint64_t digit = place < number.length ? (uint64_t)(number.digits[place] - '0') : 0;
        if (place >= whole_digits ? digit != 0 : count > (UINT64_MAX - digit) / 10)
            return false;
        count = place < whole_digits ? 10 * count + digit : count;
    }
    *value = count;
    return !*rest;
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
        if (strcasecmp(text, names[row].name) == 0)
            text = names[row].digits;
    bool hashed = *text == '#';
    text += hashed ? 1 : strncasecmp(text, "0x", 2) == 0 ? 2 : 0;
    size_t length = strspn(text, "0123456789abcdefABCDEF");
    if (text[length] || !(length == 6 || (length == 3 && hashed)))
        return false;
    uint32_t value = (uint32_t)strtoul(text, NULL, 16);
    if (length == 3)
        value = 0x11 * ((value & 0xf00) << 8 | (value & 0xf0) << 4 | (value & 0xf));
    *colour = value ? value : 1;
    return true;
}
