#include "analysis/compare/findings.h"

#include "report/scale.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

// Equilibrium is judged only among this many balls, and only if they had collided this often before the settled half.
static const double FEWEST_BALLS = 100, RELAXING_COLLISIONS = 15;

// The measures that can be right or wrong, each with its subject in a sentence.
static const struct {
    bp_figure_id measure;
    const char *subject;
} LAWS[] = {
    {BP_FIGURE_ENERGY_DRIFT, "energy"},
    {BP_FIGURE_MOMENTUM_ERROR, "momentum"},
    {BP_FIGURE_ANGULAR_ERROR, "angular momentum"},
    {BP_FIGURE_MOMENT_RATIO, "the spread of speeds"},
    {BP_FIGURE_TEMPERATURE_RATIO, "the sharing of heat"},
    {BP_FIGURE_PRESSURE, "pressure"},
    {BP_FIGURE_COLLISION_RATE, "the collision rate"},
};
enum { LAW_COUNT = sizeof LAWS / sizeof *LAWS };

static bool has_settled(const bp_trial *trial)
{
    double balls = (double)trial->census.balls;
    return balls >= FEWEST_BALLS &&
           2 * (double)(trial->collisions - trial->settled_collisions) >= RELAXING_COLLISIONS * balls;
}

// How far a measure may lie from theory: a margin, and four times its statistical error. NaN if it cannot be judged.
static double allowance(const bp_trial *trial, bp_figure_id measure)
{
    if (!isfinite(trial->measured.values[measure]) || isnan(trial->expected.values[measure]))
        return NAN;
    if (measure == BP_FIGURE_ENERGY_DRIFT || measure == BP_FIGURE_MOMENTUM_ERROR || measure == BP_FIGURE_ANGULAR_ERROR)
        return 1e-3;
    if (!has_settled(trial))
        return NAN;
    const bp_species *species = &trial->species;
    double balls = (double)trial->census.balls;
    if (measure == BP_FIGURE_MOMENT_RATIO)
        return 0.04 + 4 * 2 / sqrt(balls);
    if (measure == BP_FIGURE_TEMPERATURE_RATIO)
        return 0.02 + 4 * sqrt(1 / (double)species->balls[0] + 1 / (double)species->balls[species->count - 1]);
    if (measure == BP_FIGURE_PRESSURE || measure == BP_FIGURE_COLLISION_RATE)
        return trial->expected.values[measure] * (0.01 + 4 / sqrt((double)trial->settled_collisions));
    return NAN;
}

static bool is_judged(const bp_trial *trial, bp_figure_id measure)
{
    return !isnan(allowance(trial, measure));
}

bool bp_findings_is_fault(const bp_trial *trial, bp_figure_id measure)
{
    return fabs(trial->measured.values[measure] - trial->expected.values[measure]) > allowance(trial, measure);
}

// The bit 1 << law for each law of which a test holds.
static unsigned laws_where(bool test(const bp_trial *, bp_figure_id), const bp_trial *trial)
{
    unsigned laws = 0;
    for (size_t law = 0; law < LAW_COUNT; law++)
        laws |= (unsigned)test(trial, LAWS[law].measure) << law;
    return laws;
}

// ---- Sentences ------------------------------------------------------------------------------------------------------

__attribute__((format(printf, 2, 3))) static void say(char *text, const char *format, ...)
{
    size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + length, BP_FINDING_SIZE - length, format, arguments);
    va_end(arguments);
    text[0] = (char)toupper((unsigned char)text[0]);
}

static void say_evidence(char *text, const bp_trial *trial, bp_figure_id measure)
{
    double value = trial->measured.values[measure], excess = value / trial->expected.values[measure] - 1;
    if (measure == BP_FIGURE_ENERGY_DRIFT)
        say(text, " (it %s by %.1f%%)", value > 0 ? "grows" : "falls", 100 * fabs(value));
    else if (measure == BP_FIGURE_MOMENTUM_ERROR)
        say(text, " (collisions change it by %.1f%% of their impulse)", 100 * value);
    else if (measure == BP_FIGURE_ANGULAR_ERROR)
        say(text, " (collisions change it by %.1f%% of their moment)", 100 * value);
    else if (measure == BP_FIGURE_MOMENT_RATIO)
        say(text, " (the moment ratio is %.2f, not Maxwell's 2)", value);
    else if (measure == BP_FIGURE_TEMPERATURE_RATIO)
        say(text, " (the heaviest balls end %.2f times as hot as the lightest)", value);
    else
        say(text, " (%.1f%% too %s)", 100 * fabs(excess), excess > 0 ? "high" : "low");
}

// Lists the subjects of a set of laws, with the evidence from a trial if one is given.
static void say_subjects(char *text, unsigned laws, const bp_trial *trial)
{
    for (size_t law = 0; law < LAW_COUNT; law++) {
        if (!(laws >> law & 1))
            continue;
        laws &= ~(1U << law);
        say(text, "%s", LAWS[law].subject);
        if (trial)
            say_evidence(text, trial, LAWS[law].measure);
        say(text, "%s", laws == 0 ? "" : laws & (laws - 1) ? ", " : " and ");
    }
}

static void say_faults(char *text, const char *name, const bp_trial *trial)
{
    unsigned wrong = laws_where(bp_findings_is_fault, trial), right = laws_where(is_judged, trial) & ~wrong;
    double drift = trial->measured.values[BP_FIGURE_ENERGY_DRIFT];
    say(text, "%s ", name);
    if (right) {
        say(text, "is right about ");
        say_subjects(text, right, NULL);
        say(text, ".");
    }
    if (wrong) {
        say(text, "%sis wrong about ", right ? " It " : "");
        say_subjects(text, wrong, trial);
        say(text, ".");
    }
    if (!right && !wrong)
        say(text, "did nothing that theory can judge.");
    if (isnan(trial->expected.values[BP_FIGURE_ENERGY_DRIFT]) && isfinite(drift))
        say(text, " It ends with %.3g%% of the energy, which this world need not keep.", 100 * (1 + drift));
}

static bool all_positive(const bp_comparison *comparison, bp_figure_id measure)
{
    for (size_t rule = 0; rule < comparison->count; rule++)
        if (!(comparison->trials[rule].measured.values[measure] > 0))
            return false;
    return true;
}

static void say_ratio(char *text, const bp_comparison *comparison, size_t rule)
{
    const bp_samples *ratio = &comparison->trials[rule].cost_ratio;
    if (ratio->count == 0)
        say(text, "%.2f times (timed apart, for lack of memory, so only roughly)",
            comparison->trials[rule].cost.median / comparison->trials[0].cost.median);
    else if (isnan(ratio->interval[0]))
        say(text, "%.2f times (too few steps for an interval)", ratio->median);
    else
        say(text, "%.2f times (%.2f to %.2f)", ratio->median, ratio->interval[0], ratio->interval[1]);
}

static void say_cost(char *text, const bp_comparison *comparison)
{
    for (size_t rule = 0; rule < comparison->count; rule++) {
        const bp_trial *trial = &comparison->trials[rule];
        char cost[32], throughput[32];
        bp_scale_format(cost, sizeof cost, trial->measured.values[BP_FIGURE_NS], 3);
        bp_scale_format(throughput, sizeof throughput, trial->measured.values[BP_FIGURE_COLLISION_SPEED], 3);
        say(text, "%s%s costs ", rule ? "; " : "", comparison->names[rule]);
        if (rule == 0) {
            say(text, "%s ns per ball-step", cost);
        } else {
            say_ratio(text, comparison, rule);
            say(text, " as much");
        }
        say(text, ", at %s collisions a second", throughput);
    }
    say(text, ".");
}

static void say_diffusion(char *text, const bp_comparison *comparison)
{
    say(text, "Balls spread");
    for (size_t rule = 1; rule < comparison->count; rule++)
        say(text, "%s %.2f times as far under %s", rule > 1 ? "," : "",
            comparison->trials[rule].measured.values[BP_FIGURE_DISTANCE] /
                comparison->trials[0].measured.values[BP_FIGURE_DISTANCE],
            comparison->names[rule]);
    say(text, " as under %s.", comparison->names[0]);
}

// What this start cannot show, so that silence is not taken for a pass.
static const char *caveat(const bp_trial *trial)
{
    if (trial->collisions == 0)
        return "No balls collided, so this run cannot tell the rules apart.";
    if (isnan(trial->expected.values[BP_FIGURE_MOMENT_RATIO]))
        return "With gravity, losses, obstacles or hot walls there is no theory here for the speeds, the temperatures "
               "or the pressure.";
    if ((double)trial->census.balls < FEWEST_BALLS)
        return "So few balls are no gas: their speeds, temperatures and pressure are not judged.";
    if (!has_settled(trial))
        return "The balls collided too seldom to settle, so their speeds, temperatures and pressure are not judged. "
               "Give more --steps.";
    if (trial->species.count == 1 && fabs(trial->history[BP_TRACK_MOMENT_RATIO][0] - 2) < 0.3)
        return "Equal masses that start with Maxwell's speeds hide most faults: try --speeds equal or --mass 1+4.";
    if (isnan(trial->expected.values[BP_FIGURE_COMPRESSIBILITY]))
        return "Pressure and collision rate have a theory only for a fluid of equal radii, with --boundary periodic.";
    return NULL;
}

void bp_findings_draw(const bp_comparison *comparison, bp_findings *findings)
{
    *findings = (bp_findings){0};
    const bp_trial *first = comparison->trials;
    for (size_t rule = 0; rule < comparison->count; rule++)
        say_faults(findings->paragraphs[findings->count++], comparison->names[rule], &comparison->trials[rule]);
    if (all_positive(comparison, BP_FIGURE_NS))
        say_cost(findings->paragraphs[findings->count++], comparison);
    if (first->collisions > 0 && (double)first->census.balls >= FEWEST_BALLS &&
        all_positive(comparison, BP_FIGURE_DISTANCE))
        say_diffusion(findings->paragraphs[findings->count++], comparison);
    if (caveat(first))
        say(findings->paragraphs[findings->count++], "%s", caveat(first));
}

// ---- The overview ---------------------------------------------------------------------------------------------------

// The laws of which a test holds for one rule, in any of the starts.
static unsigned laws_anywhere(bool test(const bp_trial *, bp_figure_id), const bp_comparison *comparisons, size_t count,
                              size_t rule)
{
    unsigned laws = 0;
    for (size_t start = 0; start < count; start++)
        laws |= laws_where(test, &comparisons[start].trials[rule]);
    return laws;
}

static void sum_up_laws(const bp_comparison *comparisons, size_t count, char *right, char *wrong)
{
    unsigned judged_anywhere = 0;
    for (size_t rule = 0; rule < comparisons->count; rule++) {
        unsigned faults = laws_anywhere(bp_findings_is_fault, comparisons, count, rule);
        unsigned judged = laws_anywhere(is_judged, comparisons, count, rule);
        judged_anywhere |= judged;
        if (!judged)
            continue;
        char *text = faults ? wrong : right;
        say(text, "%s%s is %s about ", *text ? "; " : "", comparisons->names[rule], faults ? "wrong" : "right");
        say_subjects(text, faults ? faults : judged, NULL);
    }
    say(right, *right            ? "."
               : judged_anywhere ? "No rule is right about all that theory can judge here."
                                 : "Nothing happened that theory can judge.");
    say(wrong, *wrong ? "." : "No rule was caught in a fault.");
}

static void sum_up_costs(const bp_comparison *comparisons, size_t count, char *text)
{
    for (const bp_comparison *start = comparisons; start < comparisons + count; start++) {
        if (!all_positive(start, BP_FIGURE_NS))
            continue;
        say(text, "%s", *text ? "; " : "");
        if (count > 1)
            say(text, "from the start \"%s\", ", start->title);
        for (size_t rule = 1; rule < start->count; rule++) {
            say(text, "%s%s costs ", rule == 1 ? "" : rule + 1 < start->count ? ", " : " and ", start->names[rule]);
            say_ratio(text, start, rule);
        }
        say(text, " as much as %s", start->names[0]);
    }
    say(text, *text ? "." : "No steps were timed, so the costs are unknown.");
}

void bp_findings_sum_up(const bp_comparison *comparisons, size_t count, bp_overview *overview)
{
    *overview = (bp_overview){0};
    sum_up_laws(comparisons, count, overview->sentences[0], overview->sentences[1]);
    sum_up_costs(comparisons, count, overview->sentences[2]);
}
