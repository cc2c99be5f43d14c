// Reading and writing each have a fast path in plain double arithmetic, and fall back on the C library where that is
// not exact enough. The library's decimal mark depends on the locale. So strtod is given a file's number without its
// mark, as in 125e-2, and only the digits and the exponent are taken from printf's output.
#include "base/decimal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXACT_POWERS = 22,  // a double holds the powers of ten up to 10^22 exactly
    EXACT_DIGITS = 15,  // a double holds every integer of 15 digits exactly
    DOUBLE_DIGITS = 17, // enough to tell any two doubles apart
    MAX_DIGITS = 400,   // a number with more digits, or a larger exponent, is refused
    MAX_EXPONENT = 100000
};

static const double powers[EXACT_POWERS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                                1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

// The number digits * 10^exponent.
typedef struct decimal {
    uint64_t digits;
    int exponent;
} decimal;

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

// Returns value * 10^power, with a single rounding. The power must be within EXACT_POWERS of 0.
static double scale(double value, int power)
{
    return power < 0 ? value / powers[-power] : value * powers[power];
}

// Skips any sign, and returns whether it was a minus. Word processors and some spreadsheets write a minus as U+2212.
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

// Parses the rest of a number, which must be empty or such as "e-5", and adds it to *exponent. Fortran writes D for E.
static bool read_exponent(const char *text, int *exponent)
{
    if (*text == '\0')
        return true;
    if (!strchr("eEdD", *text++))
        return false;
    bool negative = skip_sign(&text);
    uint64_t magnitude = 0;
    if (!bp_decimal_read_integer(text, &magnitude) || magnitude > MAX_EXPONENT)
        return false;
    *exponent += negative ? -(int)magnitude : (int)magnitude;
    return true;
}

// A number as it was written: `count` digits without the decimal mark, times 10^exponent.
typedef struct scanned {
    bool negative;
    int count, exponent;
    uint64_t integer; // the digits' value, which wraps if there are more than 19
    char mark;        // the decimal mark, or 0 if there was none
    char digits[MAX_DIGITS + BP_DECIMAL_SIZE];
} scanned;

// Returns false unless all of `text` is a number.
static inline bool scan(const char *text, scanned *number)
{
    number->negative = skip_sign(&text);
    int count = 0;
    int exponent = 0;
    uint64_t integer = 0;
    char found_mark = 0;
    for (; count < MAX_DIGITS; text++) {
        if (is_digit(*text)) {
            number->digits[count++] = *text;
            integer = 10 * integer + (uint64_t)(*text - '0');
            exponent -= found_mark != 0; // each digit after the mark lowers the exponent by one
        } else if (!found_mark && (*text == '.' || *text == ',')) {
            found_mark = *text;
        } else {
            break;
        }
    }
    number->count = count;
    number->exponent = exponent;
    number->integer = integer;
    number->mark = found_mark;
    return count > 0 && read_exponent(text, &number->exponent);
}

bool bp_decimal_read(const char *text, double *value, char *mark)
{
    scanned number;
    bool is_number = scan(text, &number);
    *mark = number.mark;
    if (!is_number)
        return false;
    if (number.count <= EXACT_DIGITS && abs(number.exponent) <= EXACT_POWERS) {
        *value = scale((double)number.integer, number.exponent);
    } else {
        char *end = number.digits + number.count;
        *end++ = 'e';
        *end++ = number.exponent < 0 ? '-' : '+';
        bp_decimal_write_integer(end, (uint64_t)abs(number.exponent));
        *value = strtod(number.digits, NULL);
    }
    *value = number.negative ? -*value : *value;
    return isfinite(*value);
}

bool bp_decimal_read_scaled(const char *text, int power, uint64_t *value)
{
    scanned number;
    if (!scan(text, &number) || number.negative)
        return false;
    // Once the number is scaled, its integer digits must not overflow, and any digits after them must be 0.
    int integer_digits = number.count + number.exponent + power;
    *value = 0;
    for (int place = 0; place < integer_digits || place < number.count; place++) {
        uint64_t digit = place < number.count ? (uint64_t)(number.digits[place] - '0') : 0;
        if (place >= integer_digits ? digit != 0 : *value > (UINT64_MAX - digit) / 10)
            return false;
        if (place < integer_digits)
            *value = 10 * *value + digit;
    }
    return true;
}

bool bp_decimal_read_integer(const char *text, uint64_t *value)
{
    uint64_t integer = 0;
    const char *at = text;
    for (; is_digit(*at); at++)
        if (__builtin_mul_overflow(integer, 10, &integer) || __builtin_add_overflow(integer, *at - '0', &integer))
            return false;
    *value = integer;
    return at > text && *at == '\0';
}

char *bp_decimal_write_integer(char *text, uint64_t value)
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

// Writes a positive number, with an exponent only if it is below 1e-5 or at least 1e16.
static char *write_decimal(char *text, decimal number)
{
    char digits[BP_DECIMAL_SIZE];
    int count = (int)(bp_decimal_write_integer(digits, number.digits) - digits);
    int point = count + number.exponent; // how many digits come before the decimal point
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
    return bp_decimal_write_integer(text, (uint64_t)abs(point - 1));
}

// Finds the shortest decimal in the interval value +- tolerance, or returns false if doubles are too coarse for that.
// It scales the interval by a power of ten until it holds several integers, and then drops their last digit for as long
// as the interval still holds an integer.
static bool shorten_with_doubles(double value, double tolerance, decimal *number)
{
    tolerance -= value * 0x1p-50; // allows for rounding, here and when the text is read back
    if (tolerance < value * 0x1p-48)
        return false;
    // This power scales the tolerance to 1 or more. 0.30103 is log10(2), and adding 1000 makes the cast round down.
    int power = (int)(-0.30103 * ilogb(tolerance) + 1000) - 999;
    if (abs(power) > EXACT_POWERS)
        return false;
    double scaled = scale(value, power);
    uint64_t below = (uint64_t)scale(value - tolerance, power); // any integer in (below, last] is near enough
    uint64_t last = (uint64_t)scale(value + tolerance, power);
    int dropped = 0;
    for (; below / 10 < last / 10; below /= 10, last /= 10)
        dropped++;
    uint64_t nearest = (uint64_t)llrint(scaled / powers[dropped]);
    *number = (decimal){nearest <= below ? below + 1 : nearest > last ? last : nearest, dropped - power};
    return true;
}

// Finds the shortest decimal within the tolerance by having printf try 1, 2, 3... digits.
static decimal shorten_with_printf(double value, double tolerance)
{
    for (int count = 1;; count++) {
        char text[2 * BP_DECIMAL_SIZE];
        (void)snprintf(text, sizeof text, "%.*e", count - 1, value);
        if (count < DOUBLE_DIGITS && fabs(strtod(text, NULL) - value) > tolerance * (1 - 0x1p-20))
            continue;
        decimal number = {0};
        const char *at = text;
        for (; *at != 'e'; at++)
            number.digits = is_digit(*at) ? 10 * number.digits + (uint64_t)(*at - '0') : number.digits;
        number.exponent = (int)strtol(at + 1, NULL, 10) - (count - 1);
        return number;
    }
}

char *bp_decimal_write(char *text, double value, double tolerance)
{
    double magnitude = fabs(value);
    if (!isfinite(value))
        return text + snprintf(text, BP_DECIMAL_SIZE, "nan");
    if (magnitude == 0 || magnitude < tolerance)
        return bp_decimal_write_integer(text, 0);
    if (value < 0)
        *text++ = '-';
    decimal number;
    if (!shorten_with_doubles(magnitude, tolerance, &number))
        number = shorten_with_printf(magnitude, tolerance);
    return write_decimal(text, number);
}

double bp_decimal_round(double value, double tolerance)
{
    char text[BP_DECIMAL_SIZE] = "";
    char mark = 0;
    bp_decimal_write(text, value, tolerance);
    return bp_decimal_read(text, &value, &mark) ? value : NAN;
}

double bp_decimal_float_tolerance(double value)
{
    float magnitude = fabsf((float)value);
    return 0.5 * (magnitude - nextafterf(magnitude, 0)); // the gap to the float below is never wider than the gap above
}

bp_decimal_string bp_decimal_exact(double value)
{
    bp_decimal_string string;
    bp_decimal_write(string.text, value, 0);
    return string;
}
