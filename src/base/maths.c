// The exponential and the sine of maths.h. Each reduces its argument to a small range, and then sums a Taylor series.
#include "base/maths.h"

double bp_maths_exp(double x)
{
    int64_t exponent = (int64_t)(x / BP_LN_2 + (x < 0 ? -0.5 : 0.5));
    double rest = x - (double)exponent * BP_LN_2;
    double series = 1;
    for (int term = 14; term > 0; term--)
        series = 1 + series * (rest / term);
    return series * bp_double_from_bits((uint64_t)(exponent + BP_DOUBLE_BIAS) << BP_DOUBLE_FRACTION_BITS);
}

double bp_maths_sine(double turns)
{
    double rest = turns - rint(turns);
    rest = rest > 0.25 ? 0.5 - rest : rest < -0.25 ? -0.5 - rest : rest; // within a quarter turn of zero
    double angle = 2 * BP_PI * rest;
    double series = 1;
    for (int power = 21; power > 1; power -= 2)
        series = 1 - series * (angle * angle) / (power * (power - 1));
    return angle * series;
}
