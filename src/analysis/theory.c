// Formulas for the hard-disk gas: the equation of state, and the laws of Enskog, Maxwell and Haff.
#include "analysis/theory.h"

#include <math.h>
#include <stddef.h>

// The fluid starts to freeze at this area fraction, and the equation of state does not hold beyond it.
static const double MAX_PACKING = 0.7069;

// Kolafa and Rottner fit Z as the sum of coefficient * x^power, where x = packing / (1 - packing).
static const struct {
    int power;
    double coefficient;
} FIT_TERMS[] = {
    {0, 1.0},
    {1, 2.0},
    {2, 1.12801775},
    {3, 0.00181895291},
    {4, -0.0526134737},
    {5, 0.0504960168},
    {6, -0.0325537792},
    {7, 0.0134578632},
    {8, 0.00140888182},
    {9, -0.00834273601},
    {10, 0.00694127367},
    {11, -0.00262254723},
    {12, 0.000355746352},
    {22, -5.24672938e-9},
    {57, 5.88054639e-23},
};

double bp_theory_compressibility(double packing)
{
    if (!(packing >= 0 && packing <= MAX_PACKING))
        return NAN;
    double sum = 0;
    for (size_t term = 0; term < sizeof FIT_TERMS / sizeof *FIT_TERMS; term++)
        sum += FIT_TERMS[term].coefficient * pow(packing / (1 - packing), FIT_TERMS[term].power);
    return sum;
}

double bp_theory_collision_rate(double packing, double temperature, double mass, double radius)
{
    return 2 * (bp_theory_compressibility(packing) - 1) * sqrt(temperature / (BP_PI * mass)) / radius;
}

// Up to a packing of 0.67, the collision rate matches Enskog's after one or two collisions per ball. Nearer to
// freezing, the starting lattice melts slowly: at 0.70 the rate is still 5% low after 200 collisions per ball, and 2%
// low after 500.
double bp_theory_melting_collisions(double packing)
{
    return packing <= 0.675 ? 2 : 2000;
}

double bp_theory_maxwell_density(double reduced_speed)
{
    return reduced_speed * exp(-reduced_speed * reduced_speed / 2);
}

double bp_theory_maxwell_cdf(double reduced_speed)
{
    return -expm1(-reduced_speed * reduced_speed / 2);
}

double bp_theory_cooling(double restitution, double collisions_per_ball)
{
    return exp(-(1 - restitution * restitution) * collisions_per_ball / 2);
}
