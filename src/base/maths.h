// The C library's log and exp round differently from one machine to the next. These use only operations that IEEE 754
// defines exactly, so scenes have the same bits everywhere. Both are good to about 1e-15.
#ifndef BP_BASE_MATHS_H
#define BP_BASE_MATHS_H

#define BP_PI 3.14159265358979323846

// For a positive, normal x.
double bp_maths_log(double x);

// For x between -700 and 700.
double bp_maths_exp(double x);

// Plain comparisons, which unlike fmin and fmax are compiled in line.
static inline double bp_maths_min(double a, double b)
{
    return a < b ? a : b;
}

static inline double bp_maths_max(double a, double b)
{
    return a > b ? a : b;
}

static inline double bp_maths_clamp(double value, double low, double high)
{
    return bp_maths_min(bp_maths_max(value, low), high);
}

#endif
