// Lays out the results of `ballpit compare`. A rule is a way to resolve collisions, and a start is an initial state.
// The file has four parts: the table of figures (the measured quantities), the plots, a diagram that explains the
// elastic and swap rules, and the text and the page that are assembled from these.
#include "analysis/compare/compare_report.h"

#include "analysis/compare/findings.h"
#include "analysis/theory.h"
#include "options/options.h"
#include "report/page.h"

#include <math.h>
#include <string.h>

// ---- The table ------------------------------------------------------------------------------------------------------

// Adds a row for the temperature of each species (the balls of one mass, or of one range of masses).
static void add_species_rows(const bp_comparison *comparison, bp_table *table)
{
    const bp_species *species = &comparison->results[0].species;
    for (size_t index = 0; index < species->count; index++) {
        if (species->lightest[index] == species->heaviest[index])
            bp_table_add_formatted(table, "kT of mass %g", species->lightest[index]);
        else
            bp_table_add_formatted(table, "kT of masses %.3g to %.3g", species->lightest[index],
                                   species->heaviest[index]);
        for (size_t rule = 0; rule < comparison->count; rule++) {
            const bp_species *of_rule = &comparison->results[rule].species;
            bp_figures_add_cell(table, BP_FIGURE_TEMPERATURE,
                                of_rule->count == species->count ? of_rule->temperature[index] : NAN);
        }
        bp_figures_add_cell(table, BP_FIGURE_TEMPERATURE,
                            comparison->results[0].expected.values[BP_FIGURE_TEMPERATURE]);
    }
}

// Writes a table with a row for each figure, and with a column for each rule and one for theory.
static bp_status write_table(const bp_comparison *comparison, FILE *file, bp_table_format style)
{
    bp_table table = {.columns = comparison->count + 2};
    bp_table_add(&table, "measure");
    for (size_t rule = 0; rule < comparison->count; rule++)
        bp_table_add(&table, comparison->names[rule]);
    bp_table_add(&table, "theory");

    for (const bp_figure_id *id = bp_comparison_figures; *id != BP_FIGURE_COUNT; id++) {
        if (*id == BP_FIGURE_TEMPERATURE_RATIO) {
            if (comparison->results[0].species.count < 2)
                continue;
            add_species_rows(comparison, &table);
        }
        bp_figures_add_heading(&table, *id);
        for (size_t rule = 0; rule < comparison->count; rule++)
            bp_figures_add_cell(&table, *id, comparison->results[rule].measured.values[*id]);
        bp_figures_add_cell(&table, *id, comparison->results[0].expected.values[*id]);
    }
    return bp_table_finish(&table, file, style, NULL);
}

// ---- Plots ----------------------------------------------------------------------------------------------------------

typedef enum plot_kind { SPEEDS, RELAXATION, ENERGY, TEMPERATURES, DIFFUSION, PLOT_KINDS } plot_kind;

static const struct {
    const char *title, *x, *y;
    bp_observable observable; // the quantity that is plotted against time; SPEEDS has none
} PLOTS[PLOT_KINDS] = {
    [SPEEDS] = {"Speeds, once settled", "speed / √(kT/m)", "probability density", BP_OBSERVABLE_COUNT},
    [RELAXATION] = {"Relaxation of the speeds", "time", "⟨v⁴⟩ / ⟨v²⟩²", BP_OBSERVABLE_MOMENT_RATIO},
    [ENERGY] = {"Energy", "time", "energy / energy at the start", BP_OBSERVABLE_ENERGY},
    [TEMPERATURES] = {"Temperatures", "time", "kT", BP_OBSERVABLE_HEAVY_TEMPERATURE},
    [DIFFUSION] = {"Diffusion", "time", "mean square distance", BP_OBSERVABLE_MSD},
};

// The histogram is clipped here, because balls that all have one speed make a spike that would flatten Maxwell's curve.
static const double MAX_DENSITY = 1;

// The arrays and strings to which one bp_plot points.
typedef struct plot_data {
    bp_series series[2 * BP_MAX_RULES + 1];
    size_t count;
    char title[96], names[2 * BP_MAX_RULES][BP_RULE_NAME_SIZE + 32];
    double x[BP_SPEEDS_BINS], theory[BP_SPEEDS_BINS], densities[BP_MAX_RULES][BP_SPEEDS_BINS];
} plot_data;

static void add_series(plot_data *data, const char *name, bp_series_style style, size_t count, const double *x,
                       const double *y)
{
    data->series[data->count++] = (bp_series){.name = name, .style = style, .count = count, .x = x, .y = y};
}

// Adds each rule's histogram of the speeds in units of sqrt(kT / m), and Maxwell's curve.
static void add_speeds(plot_data *data, const bp_comparison *comparison)
{
    for (int bin = 0; bin < BP_SPEEDS_BINS; bin++) {
        data->x[bin] = (bin + 0.5) * BP_SPEEDS_BIN_WIDTH;
        data->theory[bin] = bp_theory_maxwell_density(data->x[bin]);
    }
    for (size_t rule = 0; rule < comparison->count; rule++) {
        const double *density = comparison->results[rule].density;
        double peak = 0;
        for (int bin = 0; bin < BP_SPEEDS_BINS; bin++) {
            peak = fmax(peak, density[bin]);
            data->densities[rule][bin] = fmin(density[bin], MAX_DENSITY);
        }
        char *name = data->names[rule];
        if (peak > MAX_DENSITY)
            snprintf(name, sizeof *data->names, "%s (peaks at %.2g)", comparison->names[rule], peak);
        add_series(data, *name ? name : comparison->names[rule], BP_SERIES_HISTOGRAM, BP_SPEEDS_BINS, data->x,
                   data->densities[rule]);
    }
    add_series(data, "Maxwell", BP_SERIES_REFERENCE, BP_SPEEDS_BINS, data->x, data->theory);
}

// Adds one curve for each rule, of an observable against time. `suffix` follows the rule's name in the legend.
static void add_time_series(plot_data *data, const bp_comparison *comparison, bp_observable observable,
                            const char *suffix)
{
    for (size_t rule = 0; rule < comparison->count; rule++) {
        const bp_rule_result *result = &comparison->results[rule];
        char *name = data->names[data->count];
        snprintf(name, sizeof *data->names, "%s%s", comparison->names[rule], suffix);
        add_series(data, name, BP_SERIES_LINE, result->sample_count, result->history[BP_OBSERVABLE_TIME],
                   result->history[observable]);
    }
}

// Adds a horizontal line at the value that theory predicts, unless that is NaN.
static void add_theory_line(plot_data *data, const bp_rule_result *result, double value)
{
    if (isnan(value))
        return;
    data->x[1] = result->history[BP_OBSERVABLE_TIME][result->sample_count - 1];
    data->theory[0] = data->theory[1] = value;
    add_series(data, "theory", BP_SERIES_REFERENCE, 2, data->x, data->theory);
}

// Returns one plot, which points into *data. With `name_the_start`, the title begins with the name of the start.
static bp_plot make_plot(plot_data *data, const bp_comparison *comparison, plot_kind kind, bool name_the_start)
{
    const bp_rule_result *first = comparison->results;
    bool two_temperatures = kind == TEMPERATURES && first->species.count > 1;
    *data = (plot_data){0};
    snprintf(data->title, sizeof data->title, "%.40s%s%s", name_the_start ? comparison->title : "",
             name_the_start ? " · " : "", PLOTS[kind].title);
    if (kind == SPEEDS)
        add_speeds(data, comparison);
    else
        add_time_series(data, comparison, PLOTS[kind].observable, two_temperatures ? ", heaviest" : "");
    if (two_temperatures)
        add_time_series(data, comparison, BP_OBSERVABLE_LIGHT_TEMPERATURE, ", lightest");
    if (kind == RELAXATION)
        add_theory_line(data, first, first->expected.values[BP_FIGURE_MOMENT_RATIO]);
    else if (kind == ENERGY)
        add_theory_line(data, first, 1 + first->expected.values[BP_FIGURE_ENERGY_DRIFT]);
    else if (kind == TEMPERATURES)
        add_theory_line(data, first, first->expected.values[BP_FIGURE_TEMPERATURE]);
    return (bp_plot){.title = data->title,
                     .x = {.label = PLOTS[kind].x},
                     .y = {.label = PLOTS[kind].y, .from_zero = kind != RELAXATION},
                     .series = data->series,
                     .series_count = data->count};
}

// Adds every kind of plot to a page, and then a bar chart of the costs.
static void write_all_plots(const bp_comparison *comparison, FILE *file)
{
    plot_data data[PLOT_KINDS];
    bp_plot plots[PLOT_KINDS + 1];
    for (plot_kind kind = 0; kind < PLOT_KINDS; kind++)
        plots[kind] = make_plot(&data[kind], comparison, kind, false);
    bp_series costs[BP_MAX_RULES];
    for (size_t rule = 0; rule < comparison->count; rule++)
        costs[rule] = (bp_series){.name = comparison->names[rule],
                                  .count = 1,
                                  .y = &comparison->results[rule].measured.values[BP_FIGURE_NS_PER_BALL_STEP],
                                  .low = &comparison->results[rule].cost.interval[0],
                                  .high = &comparison->results[rule].cost.interval[1]};
    plots[PLOT_KINDS] = (bp_plot){.title = "Cost",
                                  .y = {.label = bp_figures_table[BP_FIGURE_NS_PER_BALL_STEP].label},
                                  .series = costs,
                                  .series_count = comparison->count,
                                  .categories = (const char *const[]){"median, with its 95% interval"},
                                  .category_count = 1};
    bp_page_plots(file, plots, PLOT_KINDS + 1);
}

void bp_compare_report_write_svg(const bp_comparison *comparisons, size_t count, FILE *file)
{
    plot_data data[2 * BP_MAX_STARTS];
    bp_plot plots[2 * BP_MAX_STARTS] = {0};
    for (size_t index = 0; index < 2 * count; index++) {
        const bp_comparison *comparison = &comparisons[index / 2];
        // Each start gets two kinds that are adjacent in plot_kind: ENERGY and TEMPERATURES, or SPEEDS and RELAXATION.
        size_t first = comparison->results[0].species.count > 1 ? ENERGY : SPEEDS;
        plots[index] = make_plot(&data[index], comparison, (plot_kind)(first + index % 2), true);
    }
    bp_plot_write(file, plots, 2 * count, 2);
}

// ---- The diagram of the rules ---------------------------------------------------------------------------------------

enum { PANEL_WIDTH = 260, PANEL_HEIGHT = 214, BALL_RADIUS = 24, ARROW_LENGTH = 76 };

// A position or a velocity in the diagram, in SVG units with y pointing down.
typedef struct vector {
    double x, y;
} vector;

static const vector NORMAL = {0.766, -0.643}; // the unit vector from the moving ball to the ball at rest

// Draws a ball, with an arrow for its velocity.
static void draw_ball(FILE *file, vector centre, vector velocity, const char *colour)
{
    fprintf(file, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%d\" fill=\"%s\"/>\n", centre.x, centre.y, BALL_RADIUS, colour);
    double speed = hypot(velocity.x, velocity.y);
    if (speed == 0)
        return;
    fprintf(file,
            "<path transform=\"translate(%.1f %.1f) rotate(%.1f)\" d=\"M0 0H%.1fl-9 -6m9 6l-9 6\" fill=\"none\" "
            "stroke=\"#222\" stroke-width=\"2.5\" stroke-linecap=\"round\" stroke-linejoin=\"round\"/>\n",
            centre.x, centre.y, atan2(velocity.y, velocity.x) / atan(1) * 45, speed); // the angle is in degrees
}

// Draws two touching balls with the given velocities, and the dashed line through their centres.
static void draw_panel(FILE *file, int panel, const char *title, const char *caption, vector first_velocity,
                       vector second_velocity)
{
    fprintf(file,
            "<g transform=\"translate(%d)\">\n<rect x=\"4\" width=\"%d\" height=\"%d\" rx=\"10\" fill=\"#f3f5f7\"/>\n"
            "<text x=\"18\" y=\"28\" font-size=\"16\" font-weight=\"bold\">%s</text>\n"
            "<text x=\"18\" y=\"%d\" font-size=\"13\" fill=\"#555\">%s</text>\n",
            panel * PANEL_WIDTH, PANEL_WIDTH - 8, PANEL_HEIGHT, title, PANEL_HEIGHT - 14, caption);
    vector first = {100, 124}, second = {first.x + 2 * BALL_RADIUS * NORMAL.x, first.y + 2 * BALL_RADIUS * NORMAL.y};
    fprintf(file, "<path d=\"M%.1f %.1fl%.1f %.1f\" stroke=\"#888\" stroke-dasharray=\"4 4\"/>\n",
            first.x - 56 * NORMAL.x, first.y - 56 * NORMAL.y, 190 * NORMAL.x, 190 * NORMAL.y);
    draw_ball(file, second, second_velocity, "#e69f00");
    draw_ball(file, first, first_velocity, "#0072b2");
    fputs("</g>\n", file);
}

// Adds to a page a paragraph about the two rules, and three panels that show one glancing collision under each.
static void write_rules_diagram(FILE *file)
{
    bp_page_paragraph(file, "Under the elastic rule, two balls push each other only along the line between their "
                            "centres, as real smooth balls do, and the lighter one is turned the more. Under the swap "
                            "rule, they trade their whole velocities, whatever their masses and wherever they touch.");
    fprintf(file,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %d\" role=\"img\" fill=\"#222\" "
            "style=\"width: 100%%; max-width: 48rem; margin-top: .7rem\">\n"
            "<title>One glancing blow between equal balls, under each rule</title>\n",
            3 * PANEL_WIDTH, PANEL_HEIGHT);
    vector moving = {ARROW_LENGTH, 0}, still = {0, 0};
    vector transferred = {ARROW_LENGTH * NORMAL.x * NORMAL.x, ARROW_LENGTH * NORMAL.x * NORMAL.y};
    draw_panel(file, 0, "Before", "A glancing blow on a ball at rest", moving, still);
    draw_panel(file, 1, "After: elastic", "Both move off, at a right angle",
               (vector){moving.x - transferred.x, moving.y - transferred.y}, transferred);
    draw_panel(file, 2, "After: swap", "One stops, and the other goes on", still, moving);
    fputs("</svg>\n", file);
}

// ---- Text and HTML --------------------------------------------------------------------------------------------------

enum { LINE_WIDTH = 80, DESCRIPTION_SIZE = 256 };

static const char *const METHOD_NOTES[] = {
    "Every rule runs from the same start. Rewind takes an overlapping pair back to the moment of touch; classic shares "
    "the overlap out by speed.",
    "Energy drift and the distance diffused cover the whole run. The errors in momentum and angular momentum are "
    "summed over collisions, as fractions of their impulse and of its moment. All else is from the second half of the "
    "run, once the gas has settled.",
    "The rules take turns of a few steps. A ratio of costs is the median over blocks of steps, and the range beside it "
    "is that median's 95% confidence interval.",
    "Speeds are scaled by the root of kT / m, so that every mass should follow one curve. The distance from Maxwell is "
    "the widest gap between the cumulative fractions; chance alone leaves about 0.7 over the root of the number of "
    "balls.",
    "Z is pressure times area over N kT. Its theory is Kolafa and Rottner's equation of state, and that of the "
    "collision rate is Enskog's. A dash marks a figure that is undefined, or of which theory says nothing.",
};

// Writes a paragraph of plain text, broken at spaces into lines of at most LINE_WIDTH bytes.
static void write_wrapped(FILE *file, const char *text)
{
    for (size_t column = 0; *text; text += strspn(text, " ")) {
        size_t word = strcspn(text, " ");
        if (column > 0) {
            bool fits = column + 1 + word <= LINE_WIDTH;
            fputc(fits ? ' ' : '\n', file);
            column = fits ? column + 1 : 0;
        }
        fwrite(text, 1, word, file);
        column += word;
        text += word;
    }
    fputc('\n', file);
}

static void write_verdict(const bp_comparison *comparisons, size_t count, FILE *file,
                          void write_paragraph(FILE *, const char *))
{
    bp_findings verdict = bp_findings_verdict(comparisons, count);
    char text[3 * BP_FINDING_SIZE];
    snprintf(text, sizeof text, "%s %s %s", verdict.texts[0], verdict.texts[1], verdict.texts[2]);
    write_paragraph(file, text);
}

// Writes a sentence about the balls, the box and the length of the run.
static void describe_run(const bp_rule_result *result, char text[DESCRIPTION_SIZE])
{
    snprintf(text, DESCRIPTION_SIZE, "%zu balls at area fraction %.3g in a %s box, for %llu steps.",
             result->census.balls, result->census.packing,
             result->boundary == BP_BOUNDARY_WALLS ? "walled"
                                                   : bp_options_choice_name(BP_OPTION_BOUNDARY, (int)result->boundary),
             (unsigned long long)result->steps);
}

bp_status bp_compare_report_write_text(const bp_comparison *comparisons, size_t count, FILE *file)
{
    write_verdict(comparisons, count, file, write_wrapped);
    for (const bp_comparison *comparison = comparisons; comparison < comparisons + count; comparison++) {
        char description[DESCRIPTION_SIZE];
        describe_run(comparison->results, description);
        fprintf(file, "\n== %s ==\n%s\n\n", comparison->title, description);
        if (write_table(comparison, file, BP_TABLE_TEXT) != BP_OK)
            return BP_ERROR_MEMORY;
        bp_findings findings = bp_findings_of_start(comparison);
        for (size_t index = 0; index < findings.count; index++) {
            fputs(index ? "\n" : "", file);
            write_wrapped(file, findings.texts[index]);
        }
    }
    return BP_OK;
}

bp_status bp_compare_report_write_html(const bp_comparison *comparisons, size_t count, const char *title, FILE *file)
{
    bp_page_begin(file, title);
    write_verdict(comparisons, count, file, bp_page_paragraph);
    write_rules_diagram(file);
    for (const bp_comparison *comparison = comparisons; comparison < comparisons + count; comparison++) {
        char description[DESCRIPTION_SIZE];
        describe_run(comparison->results, description);
        bp_page_heading(file, comparison->title);
        bp_page_paragraph(file, description);
        bp_findings findings = bp_findings_of_start(comparison);
        for (size_t index = 0; index < findings.count; index++)
            bp_page_paragraph(file, findings.texts[index]);
        write_all_plots(comparison, file);
        if (write_table(comparison, file, BP_TABLE_HTML) != BP_OK)
            return BP_ERROR_MEMORY;
    }
    bp_page_heading(file, "How to read this");
    for (size_t index = 0; index < sizeof METHOD_NOTES / sizeof *METHOD_NOTES; index++)
        bp_page_paragraph(file, METHOD_NOTES[index]);
    bp_page_end(file);
    return BP_OK;
}
