// Both directions have a quick way, in plain double arithmetic, and leave to the C library the numbers for which that
// is not exact enough. The library is handed no decimal mark, and its own is skipped, so the locale has no say.
#include "formats/text/decimal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXACT_POWERS = 22, EXACT_DIGITS = 15, DOUBLE_DIGITS = 17, MAX_DIGITS = 400, MAX_EXPONENT = 100000 };

static const double powers[EXACT_POWERS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                                1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

// digits * 10^exponent
typedef struct decimal {
    uint64_t digits;
    int exponent;
} decimal;

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

// Rounds once, for powers up to EXACT_POWERS.
static double times_power(double value, int power)
{
    return power < 0 ? value / powers[-power] : value * powers[power];
}

// Returns whether it was a minus. Word processors and some spreadsheets write that as U+2212.
static bool skip_sign(const char **text)
{
    static const char typeset_minus[] = "\xe2\x88\x92";
    char sign = **text;
    if (sign == '+' || sign == '-')
        ++*text;
    else if (sign == typeset_minus[0] && strncmp(*text, typeset_minus, strlen(typeset_minus)) == 0)
        *text += strlen(typeset_minus);
    else
        return false;
    return sign != '+';
}

// Adds what follows the digits to *exponent. Fortran writes D for E.
static bool read_exponent(const char *text, int *exponent)
{
    if (*text == '\0')
        return true;
    if (!strchr("eEdD", *text++))
        return false;
    bool negative = skip_sign(&text);
    uint64_t size = 0;
    if (!bp_decimal_read_whole(text, &size) || size > MAX_EXPONENT)
        return false;
    *exponent += negative ? -(int)size : (int)size;
    return true;
}

bool bp_decimal_read(const char *text, double *value, char *mark)
{
    bool negative = skip_sign(&text);
    char digits[MAX_DIGITS + BP_DECIMAL_SIZE];
    int count = 0;
    int exponent = 0;
    uint64_t whole = 0; // wraps when there are too many digits for it to be used
    char met = 0;
    for (; count < MAX_DIGITS; text++) {
        if (is_digit(*text)) {
            digits[count++] = *text;
            whole = 10 * whole + (uint64_t)(*text - '0');
            exponent -= met != 0;
        } else if (!met && (*text == '.' || *text == ',')) {
            met = *text;
        } else {
            break;
        }
    }
    *mark = met;
    if (count == 0 || !read_exponent(text, &exponent))
        return false;
    if (count <= EXACT_DIGITS && abs(exponent) <= EXACT_POWERS) {
        *value = times_power((double)whole, exponent);
    } else {
        digits[count++] = 'e';
        digits[count++] = exponent < 0 ? '-' : '+';
        bp_decimal_write_whole(digits + count, (uint64_t)abs(exponent));
        *value = strtod(digits, NULL);
    }
    *value = negative ? -*value : *value;
    return isfinite(*value);
}

bool bp_decimal_read_whole(const char *text, uint64_t *value)
{
    uint64_t whole = 0;
    const char *at = text;
    for (; is_digit(*at); at++)
        if (__builtin_mul_overflow(whole, 10, &whole) || __builtin_add_overflow(whole, *at - '0', &whole))
            return false;
    *value = whole;
    return at > text && *at == '\0';
}

char *bp_decimal_write_whole(char *text, uint64_t value)
{
    char *end = text + 1;
    for (uint64_t rest = value; rest >= 10; rest /= 10)
        end++;
    *end = '\0';
    for (char *at = end; at > text; value /= 10)
        *--at = (char)('0' + value % 10);
    return end;
}

static char *write_zeros(char *text, int count)
{
    memset(text, '0', (size_t)count);
    return text + count;
}

// Without an exponent from 1e-5 to 1e16.
static char *spell(char *text, decimal number)
{
    char digits[BP_DECIMAL_SIZE];
    int count = (int)(bp_decimal_write_whole(digits, number.digits) - digits);
    int point = count + number.exponent; // how many digits stand before it
    bool plain = point > -5 && point <= 16;
    int before = plain ? point : 1;
    if (before <= 0) {
        *text++ = '0';
        *text++ = '.';
        text = write_zeros(text, -before);
    }
    for (int i = 0; i < count; i++) {
        if (i == before && i > 0)
            *text++ = '.';
        *text++ = digits[i];
    }
    if (before > count)
        text = write_zeros(text, before - count);
    *text = '\0';
    if (plain)
        return text;
    *text++ = 'e';
    if (point <= 0)
        *text++ = '-';
    return bp_decimal_write_whole(text, (uint64_t)abs(point - 1));
}

// Scales the interval until it holds several whole numbers, then drops digits for as long as it still holds one.
static bool shorten_quickly(double value, double slack, decimal *number)
{
    slack -= value * 0x1p-50; // the roundings here, and the reader's
    if (slack < value * 0x1p-48)
        return false;
    int power = (int)(-0.30103 * ilogb(slack) + 1000) - 999; // makes the slack at least 1
    if (abs(power) > EXACT_POWERS)
        return false;
    double scaled = times_power(value, power);
    uint64_t below = (uint64_t)times_power(value - slack, power); // the interval is (below, top]
    uint64_t top = (uint64_t)times_power(value + slack, power);
    int dropped = 0;
    for (; below / 10 < top / 10; below /= 10, top /= 10)
        dropped++;
    uint64_t nearest = (uint64_t)llrint(scaled / powers[dropped]);
    *number = (decimal){nearest <= below ? below + 1 : nearest > top ? top : nearest, dropped - power};
    return true;
}

static decimal shorten_slowly(double value, double slack)
{
    for (int count = 1;; count++) {
        char text[2 * BP_DECIMAL_SIZE];
        (void)snprintf(text, sizeof text, "%.*e", count - 1, value);
        if (count < DOUBLE_DIGITS && fabs(strtod(text, NULL) - value) > slack * (1 - 0x1p-20))
            continue;
        decimal number = {0};
        const char *at = text;
        for (; *at != 'e'; at++)
            number.digits = is_digit(*at) ? 10 * number.digits + (uint64_t)(*at - '0') : number.digits;
        number.exponent = (int)strtol(at + 1, NULL, 10) - (count - 1);
        return number;
    }
}

char *bp_decimal_write(char *text, double value, double slack)
{
    double size = fabs(value);
    if (!isfinite(value))
        return stpcpy(text, "nan");
    if (size == 0 || size < slack)
        return bp_decimal_write_whole(text, 0);
    if (value < 0)
        *text++ = '-';
    decimal number;
    if (!shorten_quickly(size, slack, &number))
        number = shorten_slowly(size, slack);
    return spell(text, number);
}

double bp_decimal_round(double value, double slack)
{
    char text[BP_DECIMAL_SIZE] = "";
    char mark = 0;
    bp_decimal_write(text, value, slack);
    return bp_decimal_read(text, &value, &mark) ? value : NAN;
}

double bp_decimal_float_slack(double value)
{
    float size = fabsf((float)value);
    return 0.5 * (size - nextafterf(size, 0)); // the gap below is never the wider one
}
