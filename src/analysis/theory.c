#include "analysis/theory.h"

#include <math.h>
#include <stddef.h>

// Z is a sum of powers of packing / (1 - packing).
static const struct {
    int power;
    double coefficient;
} STATE_TERMS[] = {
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
    if (!(packing >= 0 && packing <= BP_THEORY_MAX_PACKING))
        return NAN;
    double sum = 0;
    for (size_t term = 0; term < sizeof STATE_TERMS / sizeof *STATE_TERMS; term++)
        sum += STATE_TERMS[term].coefficient * pow(packing / (1 - packing), STATE_TERMS[term].power);
    return sum;
}

double bp_theory_collision_rate(double packing, double temperature, double mass, double radius)
{
    return 2 * (bp_theory_compressibility(packing) - 1) * sqrt(temperature / (BP_PI * mass)) / radius;
}

// Up to a packing of 0.67 the rate is right after the first collision or two. Nearer to freezing, the rows of the
// lattice last: at 0.70 the rate is still 5% low after 200 collisions, and 2% after 500.
double bp_theory_melting_collisions(double packing)
{
    return packing <= 0.675 ? 2 : 2000;
}

double bp_theory_maxwell_density(double reduced_speed)
{
    return reduced_speed * exp(-reduced_speed * reduced_speed / 2);
}

double bp_theory_maxwell_share(double reduced_speed)
{
    return -expm1(-reduced_speed * reduced_speed / 2);
}

double bp_theory_cooling(double restitution, double collisions_per_ball)
{
    return exp(-(1 - restitution * restitution) * collisions_per_ball / 2);
}
