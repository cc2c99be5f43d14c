#include "analysis/compare/comparison.h"

#include "analysis/theory.h"
#include "options/options.h"
#include "report/page.h"

#include <math.h>

void bp_comparison_describe(const bp_comparison *comparison, char text[BP_DESCRIPTION_SIZE])
{
    const bp_trial *trial = comparison->trials;
    snprintf(text, BP_DESCRIPTION_SIZE, "%zu balls at area fraction %.3g in a %s box, for %llu steps.",
             trial->census.balls, trial->census.packing,
             trial->boundary == BP_BOUNDARY_WALLS ? "walled"
                                                  : bp_options_word(BP_OPTION_BOUNDARY, (int)trial->boundary),
             (unsigned long long)trial->steps);
}

static void tabulate_species(const bp_comparison *comparison, bp_table *table)
{
    const bp_species *species = &comparison->trials[0].species;
    for (size_t kind = 0; kind < species->count; kind++) {
        if (species->lightest[kind] == species->heaviest[kind])
            bp_table_add_formatted(table, "kT of mass %g", species->lightest[kind]);
        else
            bp_table_add_formatted(table, "kT of masses %.3g to %.3g", species->lightest[kind],
                                   species->heaviest[kind]);
        for (size_t rule = 0; rule < comparison->count; rule++) {
            const bp_species *own = &comparison->trials[rule].species;
            bp_figures_add_cell(table, BP_FIGURE_TEMPERATURE,
                                own->count == species->count ? own->temperature[kind] : NAN);
        }
        bp_figures_add_cell(table, BP_FIGURE_TEMPERATURE, comparison->trials[0].expected.values[BP_FIGURE_TEMPERATURE]);
    }
}

void bp_comparison_tabulate(const bp_comparison *comparison, bp_table *table)
{
    *table = (bp_table){.columns = comparison->count + 2};
    bp_table_add(table, "measure");
    for (size_t rule = 0; rule < comparison->count; rule++)
        bp_table_add(table, comparison->names[rule]);
    bp_table_add(table, "theory");

    for (const bp_figure_id *id = bp_trial_figures; *id != BP_FIGURE_COUNT; id++) {
        if (*id == BP_FIGURE_TEMPERATURE_RATIO) {
            if (comparison->trials[0].species.count < 2)
                continue;
            tabulate_species(comparison, table);
        }
        bp_figures_add_heading(table, *id);
        for (size_t rule = 0; rule < comparison->count; rule++)
            bp_figures_add_cell(table, *id, comparison->trials[rule].measured.values[*id]);
        bp_figures_add_cell(table, *id, comparison->trials[0].expected.values[*id]);
    }
}

// ---- Plots ----------------------------------------------------------------------------------------------------------

typedef enum view { SPEEDS, RELAXATION, ENERGY, TEMPERATURES, DIFFUSION, VIEW_COUNT } view;

static const struct {
    const char *title, *x, *y;
    bp_track history;
} VIEWS[VIEW_COUNT] = {
    [SPEEDS] = {"Speeds, once settled", "speed / √(kT/m)", "probability density", BP_TRACK_COUNT},
    [RELAXATION] = {"Relaxation of the speeds", "time", "⟨v⁴⟩ / ⟨v²⟩²", BP_TRACK_MOMENT_RATIO},
    [ENERGY] = {"Energy", "time", "energy / energy at the start", BP_TRACK_ENERGY},
    [TEMPERATURES] = {"Temperatures", "time", "kT", BP_TRACK_HEAVY_TEMPERATURE},
    [DIFFUSION] = {"Diffusion", "time", "mean square distance", BP_TRACK_SQUARE_DISTANCE},
};

static const double DENSITY_CEILING = 1; // balls at one speed make a spike that would flatten Maxwell's curve

// The storage behind one plot.
typedef struct drawing {
    bp_series series[2 * BP_MAX_RULES + 1];
    size_t count;
    char title[96], names[2 * BP_MAX_RULES][BP_RULE_NAME_SIZE + 32];
    double x[BP_SPEEDS_BINS], theory[BP_SPEEDS_BINS], densities[BP_MAX_RULES][BP_SPEEDS_BINS];
} drawing;

static void add_speeds(drawing *plot, const bp_comparison *comparison)
{
    for (int bin = 0; bin < BP_SPEEDS_BINS; bin++) {
        plot->x[bin] = (bin + 0.5) * BP_SPEEDS_BIN_WIDTH;
        plot->theory[bin] = bp_theory_maxwell_density(plot->x[bin]);
    }
    for (size_t rule = 0; rule < comparison->count; rule++) {
        const double *density = comparison->trials[rule].density;
        double peak = 0;
        for (int bin = 0; bin < BP_SPEEDS_BINS; bin++) {
            peak = fmax(peak, density[bin]);
            plot->densities[rule][bin] = fmin(density[bin], DENSITY_CEILING);
        }
        char *name = plot->names[rule];
        if (peak > DENSITY_CEILING)
            snprintf(name, sizeof *plot->names, "%s (peaks at %.2g)", comparison->names[rule], peak);
        plot->series[plot->count++] = (bp_series){.name = *name ? name : comparison->names[rule],
                                                  .style = BP_SERIES_HISTOGRAM,
                                                  .count = BP_SPEEDS_BINS,
                                                  .x = plot->x,
                                                  .y = plot->densities[rule]};
    }
    plot->series[plot->count++] = (bp_series){
        .name = "Maxwell", .style = BP_SERIES_REFERENCE, .count = BP_SPEEDS_BINS, .x = plot->x, .y = plot->theory};
}

static void add_histories(drawing *plot, const bp_comparison *comparison, bp_track history, const char *suffix)
{
    for (size_t rule = 0; rule < comparison->count; rule++) {
        const bp_trial *trial = &comparison->trials[rule];
        char *name = plot->names[plot->count];
        snprintf(name, sizeof *plot->names, "%s%s", comparison->names[rule], suffix);
        plot->series[plot->count++] = (bp_series){.name = name,
                                                  .style = BP_SERIES_LINE,
                                                  .count = trial->sample_count,
                                                  .x = trial->history[BP_TRACK_TIME],
                                                  .y = trial->history[history]};
    }
}

static void add_level(drawing *plot, const bp_trial *trial, double level)
{
    if (isnan(level))
        return;
    plot->x[1] = trial->history[BP_TRACK_TIME][trial->sample_count - 1];
    plot->theory[0] = plot->theory[1] = level;
    plot->series[plot->count++] =
        (bp_series){.name = "theory", .style = BP_SERIES_REFERENCE, .count = 2, .x = plot->x, .y = plot->theory};
}

static bp_plot draw(drawing *plot, const bp_comparison *comparison, view shown, bool naming_start)
{
    const bp_trial *first = comparison->trials;
    bool two_temperatures = shown == TEMPERATURES && first->species.count > 1;
    *plot = (drawing){0};
    snprintf(plot->title, sizeof plot->title, "%.40s%s%s", naming_start ? comparison->title : "",
             naming_start ? " · " : "", VIEWS[shown].title);
    if (shown == SPEEDS)
        add_speeds(plot, comparison);
    else
        add_histories(plot, comparison, VIEWS[shown].history, two_temperatures ? ", heaviest" : "");
    if (two_temperatures)
        add_histories(plot, comparison, BP_TRACK_LIGHT_TEMPERATURE, ", lightest");
    if (shown == RELAXATION)
        add_level(plot, first, first->expected.values[BP_FIGURE_MOMENT_RATIO]);
    else if (shown == ENERGY)
        add_level(plot, first, 1 + first->expected.values[BP_FIGURE_ENERGY_DRIFT]);
    else if (shown == TEMPERATURES)
        add_level(plot, first, first->expected.values[BP_FIGURE_TEMPERATURE]);
    return (bp_plot){.title = plot->title,
                     .x = {.label = VIEWS[shown].x},
                     .y = {.label = VIEWS[shown].y, .from_zero = shown != RELAXATION},
                     .series = plot->series,
                     .series_count = plot->count};
}

void bp_comparison_report_plots(const bp_comparison *comparison, FILE *file)
{
    drawing drawings[VIEW_COUNT];
    bp_plot plots[VIEW_COUNT + 1];
    for (view shown = 0; shown < VIEW_COUNT; shown++)
        plots[shown] = draw(&drawings[shown], comparison, shown, false);
    bp_series costs[BP_MAX_RULES];
    for (size_t rule = 0; rule < comparison->count; rule++)
        costs[rule] = (bp_series){.name = comparison->names[rule],
                                  .count = 1,
                                  .y = &comparison->trials[rule].measured.values[BP_FIGURE_NS],
                                  .low = &comparison->trials[rule].cost.interval[0],
                                  .high = &comparison->trials[rule].cost.interval[1]};
    plots[VIEW_COUNT] = (bp_plot){.title = "Cost",
                                  .y = {.label = bp_figures_table[BP_FIGURE_NS].label},
                                  .series = costs,
                                  .series_count = comparison->count,
                                  .categories = (const char *const[]){"median, with its 95% interval"},
                                  .category_count = 1};
    bp_page_plots(file, plots, VIEW_COUNT + 1);
}

void bp_comparison_write_picture(const bp_comparison *comparisons, size_t count, FILE *file)
{
    drawing drawings[2 * BP_MAX_STARTS];
    bp_plot plots[2 * BP_MAX_STARTS] = {0};
    for (size_t index = 0; index < 2 * count; index++) {
        const bp_comparison *comparison = &comparisons[index / 2];
        size_t first = comparison->trials[0].species.count > 1 ? ENERGY : SPEEDS;
        plots[index] = draw(&drawings[index], comparison, (view)(first + index % 2), true);
    }
    bp_plot_write(file, plots, 2 * count, 2);
}
