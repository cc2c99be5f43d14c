// Judges each collision rule's measurements against theory, and writes the sentences that `ballpit compare` prints. A
// rule is a way to resolve collisions, a start is an initial state, and a figure is a named quantity that is measured.
// A law is a figure that theory predicts, such as the energy drift. A set of laws is a mask with bit i for LAWS[i].
#include "analysis/compare/findings.h"

#include "report/scale.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

// The laws of equilibrium are judged only if there are at least this many balls, and if the balls had on average this
// many collisions each during equilibration, the first half of the run.
static const double MIN_BALLS = 100, MIN_COLLISIONS_PER_BALL = 15;

static const struct {
    bp_figure_id figure;
    const char *name; // as it appears in a sentence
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

static bool is_equilibrated(const bp_rule_result *result)
{
    double balls = (double)result->census.balls;
    return balls >= MIN_BALLS &&
           2 * (double)(result->collisions - result->production_collisions) >= MIN_COLLISIONS_PER_BALL * balls;
}

// Returns how far a figure may differ from theory, or NaN if the figure cannot be judged. A conservation law has a
// fixed tolerance. A law of equilibrium has a fixed margin plus four standard errors.
static double tolerance(const bp_rule_result *result, bp_figure_id figure)
{
    if (!isfinite(result->measured.values[figure]) || isnan(result->expected.values[figure]))
        return NAN;
    if (figure == BP_FIGURE_ENERGY_DRIFT || figure == BP_FIGURE_MOMENTUM_ERROR || figure == BP_FIGURE_ANGULAR_ERROR)
        return 1e-3;
    if (!is_equilibrated(result))
        return NAN;
    const bp_species *species = &result->species;
    double balls = (double)result->census.balls;
    if (figure == BP_FIGURE_MOMENT_RATIO)
        return 0.04 + 4 * 2 / sqrt(balls);
    if (figure == BP_FIGURE_TEMPERATURE_RATIO)
        return 0.02 + 4 * sqrt(1 / (double)species->balls[0] + 1 / (double)species->balls[species->count - 1]);
    if (figure == BP_FIGURE_PRESSURE || figure == BP_FIGURE_COLLISION_RATE)
        return result->expected.values[figure] * (0.01 + 4 / sqrt((double)result->production_collisions));
    return NAN;
}

static bool is_judged(const bp_rule_result *result, bp_figure_id figure)
{
    return !isnan(tolerance(result, figure));
}

bool bp_findings_is_fault(const bp_rule_result *result, bp_figure_id figure)
{
    // The comparison is false if the tolerance is NaN, so a figure that cannot be judged is no fault.
    return fabs(result->measured.values[figure] - result->expected.values[figure]) > tolerance(result, figure);
}

// Returns the set of laws for which `test` is true.
static unsigned laws_where(bool test(const bp_rule_result *, bp_figure_id), const bp_rule_result *result)
{
    unsigned laws = 0;
    for (size_t law = 0; law < LAW_COUNT; law++)
        laws |= (unsigned)test(result, LAWS[law].figure) << law;
    return laws;
}

// ---- Sentences ------------------------------------------------------------------------------------------------------

// Appends formatted text to a buffer of BP_FINDING_SIZE bytes, and capitalises the first letter of the buffer.
__attribute__((format(printf, 2, 3))) static void append(char *text, const char *format, ...)
{
    size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + length, BP_FINDING_SIZE - length, format, arguments);
    va_end(arguments);
    text[0] = (char)toupper((unsigned char)text[0]);
}

// Appends, in parentheses, by how much a law is broken.
static void append_evidence(char *text, const bp_rule_result *result, bp_figure_id figure)
{
    double value = result->measured.values[figure], excess = value / result->expected.values[figure] - 1;
    if (figure == BP_FIGURE_ENERGY_DRIFT)
        append(text, " (it %s by %.1f%%)", value > 0 ? "grows" : "falls", 100 * fabs(value));
    else if (figure == BP_FIGURE_MOMENTUM_ERROR)
        append(text, " (collisions change it by %.1f%% of their impulse)", 100 * value);
    else if (figure == BP_FIGURE_ANGULAR_ERROR)
        append(text, " (collisions change it by %.1f%% of their moment)", 100 * value);
    else if (figure == BP_FIGURE_MOMENT_RATIO)
        append(text, " (the moment ratio is %.2f, not Maxwell's 2)", value);
    else if (figure == BP_FIGURE_TEMPERATURE_RATIO)
        append(text, " (the heaviest balls end %.2f times as hot as the lightest)", value);
    else
        append(text, " (%.1f%% too %s)", 100 * fabs(excess), excess > 0 ? "high" : "low");
}

// Appends the names of a set of laws as "a, b and c". Unless `result` is NULL, each name is followed by the evidence.
static void append_laws(char *text, unsigned laws, const bp_rule_result *result)
{
    for (size_t law = 0; law < LAW_COUNT; law++) {
        if (!(laws >> law & 1))
            continue;
        laws &= ~(1U << law);
        append(text, "%s", LAWS[law].name);
        if (result)
            append_evidence(text, result, LAWS[law].figure);
        // `laws` now holds those still to come, and laws & (laws - 1) is nonzero if there are at least two.
        append(text, "%s", laws == 0 ? "" : laws & (laws - 1) ? ", " : " and ");
    }
}

// Appends the paragraph about one rule.
static void append_rule(char *text, const char *name, const bp_rule_result *result)
{
    unsigned wrong = laws_where(bp_findings_is_fault, result), right = laws_where(is_judged, result) & ~wrong;
    double drift = result->measured.values[BP_FIGURE_ENERGY_DRIFT];
    append(text, "%s ", name);
    if (right) {
        append(text, "is right about ");
        append_laws(text, right, NULL);
        append(text, ".");
    }
    if (wrong) {
        append(text, "%sis wrong about ", right ? " It " : "");
        append_laws(text, wrong, result);
        append(text, ".");
    }
    if (!right && !wrong)
        append(text, "did nothing that theory can judge.");
    if (isnan(result->expected.values[BP_FIGURE_ENERGY_DRIFT]) && isfinite(drift))
        append(text, " It ends with %.3g%% of the energy, which this world need not keep.", 100 * (1 + drift));
}

static bool positive_for_all_rules(const bp_comparison *comparison, bp_figure_id figure)
{
    for (size_t rule = 0; rule < comparison->count; rule++)
        if (!(comparison->results[rule].measured.values[figure] > 0))
            return false;
    return true;
}

static void append_cost_ratio(char *text, const bp_comparison *comparison, size_t rule)
{
    const bp_median_stats *ratio = &comparison->results[rule].cost_ratio;
    if (ratio->count == 0)
        append(text, "%.2f times (timed apart, for lack of memory, so only roughly)",
               comparison->results[rule].cost.median / comparison->results[0].cost.median);
    else if (isnan(ratio->interval[0]))
        append(text, "%.2f times (too few steps for an interval)", ratio->median);
    else
        append(text, "%.2f times (%.2f to %.2f)", ratio->median, ratio->interval[0], ratio->interval[1]);
}

static void append_costs(char *text, const bp_comparison *comparison)
{
    for (size_t rule = 0; rule < comparison->count; rule++) {
        const bp_rule_result *result = &comparison->results[rule];
        char cost[32], throughput[32];
        bp_scale_format(cost, sizeof cost, result->measured.values[BP_FIGURE_NS_PER_BALL_STEP], 3);
        bp_scale_format(throughput, sizeof throughput, result->measured.values[BP_FIGURE_COLLISIONS_PER_SECOND], 3);
        append(text, "%s%s costs ", rule ? "; " : "", comparison->names[rule]);
        if (rule == 0) {
            append(text, "%s ns per ball-step", cost);
        } else {
            append_cost_ratio(text, comparison, rule);
            append(text, " as much");
        }
        append(text, ", at %s collisions a second", throughput);
    }
    append(text, ".");
}

static void append_diffusion(char *text, const bp_comparison *comparison)
{
    append(text, "Balls spread");
    for (size_t rule = 1; rule < comparison->count; rule++)
        append(text, "%s %.2f times as far under %s", rule > 1 ? "," : "",
               comparison->results[rule].measured.values[BP_FIGURE_RMS_DISTANCE] /
                   comparison->results[0].measured.values[BP_FIGURE_RMS_DISTANCE],
               comparison->names[rule]);
    append(text, " as under %s.", comparison->names[0]);
}

// Returns a sentence on what this start cannot show, or NULL. Without it a reader might think that a law had passed
// when it was not judged.
static const char *caveat(const bp_rule_result *result)
{
    if (result->collisions == 0)
        return "No balls collided, so this run cannot tell the rules apart.";
    if (isnan(result->expected.values[BP_FIGURE_MOMENT_RATIO]))
        return "With gravity, losses, obstacles or hot walls there is no theory here for the speeds, the temperatures "
               "or the pressure.";
    if ((double)result->census.balls < MIN_BALLS)
        return "So few balls are no gas: their speeds, temperatures and pressure are not judged.";
    if (!is_equilibrated(result))
        return "The balls collided too seldom to settle, so their speeds, temperatures and pressure are not judged. "
               "Give more --steps.";
    // The moment ratio is 2 for Maxwell's distribution, and sample 0 is the start.
    if (result->species.count == 1 && fabs(result->history[BP_OBSERVABLE_MOMENT_RATIO][0] - 2) < 0.3)
        return "Equal masses that start with Maxwell's speeds hide most faults: try --speeds equal or --mass 1+4.";
    if (isnan(result->expected.values[BP_FIGURE_COMPRESSIBILITY]))
        return "Pressure and collision rate have a theory only for a fluid of equal radii, with --boundary periodic.";
    return NULL;
}

bp_findings bp_findings_of_start(const bp_comparison *comparison)
{
    bp_findings findings = {0};
    const bp_rule_result *first = comparison->results;
    for (size_t rule = 0; rule < comparison->count; rule++)
        append_rule(findings.texts[findings.count++], comparison->names[rule], &comparison->results[rule]);
    if (positive_for_all_rules(comparison, BP_FIGURE_NS_PER_BALL_STEP))
        append_costs(findings.texts[findings.count++], comparison);
    if (first->collisions > 0 && (double)first->census.balls >= MIN_BALLS &&
        positive_for_all_rules(comparison, BP_FIGURE_RMS_DISTANCE))
        append_diffusion(findings.texts[findings.count++], comparison);
    if (caveat(first))
        append(findings.texts[findings.count++], "%s", caveat(first));
    return findings;
}

// ---- The verdict ----------------------------------------------------------------------------------------------------

// Returns the set of laws for which `test` is true of one rule in at least one start.
static unsigned laws_in_any_start(bool test(const bp_rule_result *, bp_figure_id), const bp_comparison *comparisons,
                                  size_t count, size_t rule)
{
    unsigned laws = 0;
    for (size_t start = 0; start < count; start++)
        laws |= laws_where(test, &comparisons[start].results[rule]);
    return laws;
}

// Writes one sentence about the rules that had no fault in any start, and one about the other rules.
static void summarise_laws(const bp_comparison *comparisons, size_t count, char *right, char *wrong)
{
    unsigned judged_anywhere = 0;
    for (size_t rule = 0; rule < comparisons->count; rule++) {
        unsigned faults = laws_in_any_start(bp_findings_is_fault, comparisons, count, rule);
        unsigned judged = laws_in_any_start(is_judged, comparisons, count, rule);
        judged_anywhere |= judged;
        if (!judged)
            continue;
        char *text = faults ? wrong : right;
        append(text, "%s%s is %s about ", *text ? "; " : "", comparisons->names[rule], faults ? "wrong" : "right");
        append_laws(text, faults ? faults : judged, NULL);
    }
    append(right, *right            ? "."
                  : judged_anywhere ? "No rule is right about all that theory can judge here."
                                    : "Nothing happened that theory can judge.");
    append(wrong, *wrong ? "." : "No rule was caught in a fault.");
}

static void summarise_costs(const bp_comparison *comparisons, size_t count, char *text)
{
    for (const bp_comparison *start = comparisons; start < comparisons + count; start++) {
        if (!positive_for_all_rules(start, BP_FIGURE_NS_PER_BALL_STEP))
            continue;
        append(text, "%s", *text ? "; " : "");
        if (count > 1)
            append(text, "from the start \"%s\", ", start->title);
        for (size_t rule = 1; rule < start->count; rule++) {
            append(text, "%s%s costs ", rule == 1 ? "" : rule + 1 < start->count ? ", " : " and ", start->names[rule]);
            append_cost_ratio(text, start, rule);
        }
        append(text, " as much as %s", start->names[0]);
    }
    append(text, *text ? "." : "No steps were timed, so the costs are unknown.");
}

bp_findings bp_findings_verdict(const bp_comparison *comparisons, size_t count)
{
    bp_findings verdict = {.count = 3};
    summarise_laws(comparisons, count, verdict.texts[0], verdict.texts[1]);
    summarise_costs(comparisons, count, verdict.texts[2]);
    return verdict;
}
