#include "engine/rules/spring_control.h"

#include "engine/rules/spring.h"
#include "engine/rules/terms.h"

static const double FOR_WEIGHT = 800, FOR_MOTION = 100; // stiffness for each kind of energy
static const double SOFTEST = 1.0 / 64;                 // times dt^2: even balls at rest must part
static const double STIFFENING = 1.001;                 // in a substep, while springs are loaded
static const double DEEPENING = 1.25;                   // that the substeps must leave room for
static const double MOST_EASE = 0.9;
static const uint64_t ALERT = 10000, REVIEW_AGE = 16; // substeps

bool bp_springs_are_due(const bp_springs *springs)
{
    return springs->alert && (springs->wanted == 0 || springs->age >= REVIEW_AGE);
}

void bp_springs_review(bp_springs *springs, const double *sums, double balls, double dt)
{
    double energy = FOR_WEIGHT * sums[BP_BURDEN_POTENTIAL] + FOR_MOTION * sums[BP_BURDEN_KINETIC];
    double wanted = energy * sums[BP_BURDEN_INVERSE_MASS] / (balls * sums[BP_BURDEN_RADIUS_SQUARED]);
    bool first = springs->wanted == 0;
    springs->wanted = fmax(wanted, SOFTEST / (dt * dt));
    springs->stiffness = first ? springs->wanted : fmin(springs->stiffness, springs->wanted);
    springs->mass = sums[BP_BURDEN_MASS];
    springs->age = 0;
}

double bp_springs_demand(const bp_springs *springs, double dt)
{
    return springs->stiffness * dt * dt * bp_spring_hardening(DEEPENING * springs->depth);
}

void bp_springs_advance(bp_springs *springs, const bp_outcome *outcome, double shortest)
{
    bool loaded = outcome->counts[BP_COUNT_SPRINGS];
    if (!loaded && springs->alert <= 1) {
        *springs = (bp_springs){0};
        return;
    }
    springs->alert = loaded ? ALERT : springs->alert - 1;
    springs->age++;
    springs->depth = outcome->tops[BP_TOP_SPRING_DEPTH];
    springs->ease = 0;
    double most = fmin(springs->wanted, 1 / (shortest * shortest));
    springs->stiffness = loaded ? fmin(springs->stiffness * STIFFENING, most) : most;
}

// A pile that springs back as a whole is too long for the dampers between its balls, so then all its springs give less.
void bp_springs_ease(bp_springs *springs, double power, double energy, double drop)
{
    if (power > 0 && drop > 0)
        springs->ease = fmin(MOST_EASE, power / (drop * sqrt(springs->mass * energy)));
}
