// Writes the HTML page of `ballpit bench --report`. A figure here is a measured quantity, not a plot, and plan.h
// defines variants and sweeps. Each of the main figures is plotted as curves against every sweep whose values are
// numbers. A figure that gets no curve is shown as a bar for each variant instead.
#include "bench/html_report.h"

#include "base/atomic_file.h"
#include "bench/summary.h"
#include "options/parse.h"
#include "report/page.h"

#include <math.h>

enum {
    MAX_LINEAR_RANGE = 20, // an axis is logarithmic if its largest value is over this many times its smallest
    CURVES_PER_PLOT = 6,
    PHASES = BP_FIGURE_SERIAL - BP_FIGURE_FLY + 1
};

static const struct plotted_figure {
    bp_figure_id id;
    const char *title, *label;
    double scale; // converts the figure to the unit of the label
} plotted[] = {
    {BP_FIGURE_NS_PER_BALL_STEP, "Cost (lower is better)", "ns per ball-step", 1},
    {BP_FIGURE_SPEEDUP, "Speed-up over one thread", "times as fast", 1},
    {BP_FIGURE_EFFICIENCY, "Efficiency against separate runs", "%", 100},
    {BP_FIGURE_BYTES_PER_BALL, "Memory at the peak", "bytes per ball", 1},
    {BP_FIGURE_COST, "Cost against the gas", "per ball and substep", 1},
    {BP_FIGURE_STEP_COST, "Cost of a step against the gas", "per ball and step", 1},
    {BP_FIGURE_FRAME, "Drawing", "ms per frame", 1},
};

// The storage behind one curve or one set of bars.
typedef struct points {
    double y[BP_MAX_VARIANTS], low[BP_MAX_VARIANTS], high[BP_MAX_VARIANTS];
} points;

// Sets a point to a variant's figure, with an error bar from its lowest repeat to its highest. Returns false if the
// variant lacks the figure.
static bool set_point(points *data, size_t index, const bp_variant *variant, const struct plotted_figure *figure)
{
    double y = variant->result.values[figure->id];
    bp_median_stats stats = bp_plan_stats(variant, figure->id);
    data->y[index] = figure->scale * y;
    data->low[index] = figure->scale * fmin(stats.lowest, y);
    data->high[index] = figure->scale * fmax(stats.highest, y);
    return !isnan(y);
}

static bool needs_log_axis(const bp_plan *plan, bp_figure_id id)
{
    double minimum = INFINITY, maximum = 0;
    for (size_t index = 0; index < plan->count; index++) {
        minimum = fmin(minimum, plan->variants[index].result.values[id]);
        maximum = fmax(maximum, plan->variants[index].result.values[id]);
    }
    return maximum > MAX_LINEAR_RANGE * minimum;
}

// Sorts a sweep's values into `x`, and sets order[i] to the index that x[i] has in the sweep. Returns false unless the
// values are all numbers.
static bool sort_sweep(const bp_sweep *sweep, double *x, size_t *order)
{
    for (size_t index = 0; index < sweep->count; index++) {
        uint64_t count;
        double value;
        if (bp_parse_count(sweep->values[index], &count))
            value = (double)count;
        else if (!bp_parse_real(sweep->values[index], &value))
            return false;
        size_t place = index;
        for (; place > 0 && x[place - 1] > value; place--) {
            x[place] = x[place - 1];
            order[place] = order[place - 1];
        }
        x[place] = value;
        order[place] = index;
    }
    return true;
}

// Plots a figure against a sweep, with a curve through each set of variants that differ only in that sweep. A curve
// needs two points. Returns false if there was no curve to draw.
static bool draw_curves(FILE *file, const bp_plan *plan, size_t sweep, const struct plotted_figure *figure)
{
    double x[BP_MAX_SWEEP_VALUES];
    size_t order[BP_MAX_SWEEP_VALUES], count = plan->sweeps[sweep].count, stride = bp_plan_stride(plan, sweep);
    if (count < 2 || !sort_sweep(&plan->sweeps[sweep], x, order))
        return false;
    points curves[CURVES_PER_PLOT];
    char names[CURVES_PER_PLOT][BP_VARIANT_NAME_SIZE];
    bp_series series[CURVES_PER_PLOT];
    bp_plot plot = {
        .title = figure->title,
        .x = {.label = plan->sweeps[sweep].name, .logarithmic = x[0] > 0 && x[count - 1] > MAX_LINEAR_RANGE * x[0]},
        .y = {.label = figure->label, .logarithmic = needs_log_axis(plan, figure->id), .from_zero = true},
        .series = series};
    bool drawn = false;
    for (size_t first = 0; first < plan->count; first++) {
        bool starts_curve = first / stride % count == 0; // this variant has the sweep's first value
        size_t next = plot.series_count, measured = 0;
        points *data = &curves[next];
        for (size_t index = 0; index < count && starts_curve; index++)
            measured += set_point(data, index, &plan->variants[first + order[index] * stride], figure);
        if (measured > 1) {
            bp_plan_name(plan, first, sweep, names[next]);
            series[plot.series_count++] =
                (bp_series){names[next], BP_SERIES_MARKERS, count, x, data->y, data->low, data->high};
        }
        if (plot.series_count == CURVES_PER_PLOT || (plot.series_count > 0 && first + 1 == plan->count)) {
            bp_plot_write(file, &plot, 1, 1);
            plot.series_count = 0;
            drawn = true;
        }
    }
    return drawn;
}

// Draws a bar for each variant that has the figure, if at least two have it.
static void draw_bars(FILE *file, const bp_plan *plan, const struct plotted_figure *figure)
{
    points bars;
    const char *names[BP_MAX_VARIANTS];
    size_t count = 0;
    for (size_t index = 0; index < plan->count; index++)
        if (set_point(&bars, count, &plan->variants[index], figure))
            names[count++] = plan->variants[index].name;
    bp_series series = {.count = count, .y = bars.y, .low = bars.low, .high = bars.high};
    bp_axis axis = {.label = figure->label, .logarithmic = needs_log_axis(plan, figure->id)};
    if (count > 1)
        bp_plot_write(file, &(bp_plot){figure->title, {0}, axis, &series, 1, names, count}, 1, 1);
}

// Draws the percentage of a step that each phase takes in each variant.
static void draw_phases(FILE *file, const bp_plan *plan)
{
    double percentages[PHASES][BP_MAX_VARIANTS];
    const char *names[BP_MAX_VARIANTS];
    for (size_t index = 0; index < plan->count; index++) {
        const double *ns = &plan->variants[index].result.values[BP_FIGURE_FLY];
        double total = 0;
        for (size_t phase = 0; phase < PHASES; phase++)
            total += ns[phase];
        for (size_t phase = 0; phase < PHASES; phase++)
            percentages[phase][index] = bp_figures_ratio(100 * ns[phase], total);
        names[index] = plan->variants[index].name;
    }
    bp_series series[PHASES];
    for (size_t phase = 0; phase < PHASES; phase++)
        series[phase] =
            (bp_series){bp_figures_table[BP_FIGURE_FLY + phase].label, .count = plan->count, .y = percentages[phase]};
    bp_plot_write(file, &(bp_plot){"Phases", {0}, {.label = "% of a step"}, series, PHASES, names, plan->count}, 1, 1);
}

bp_status bp_html_report_save(const char *path, const bp_plan *plan, const bp_machine *machine)
{
    bp_atomic_file output;
    bp_status status = bp_atomic_file_open(&output, path);
    if (status != BP_OK)
        return status;
    FILE *file = output.file;
    bp_page_begin(file, "ballpit benchmark");
    bp_summary_write_heading(file, BP_TABLE_HTML, plan, machine);
    bp_page_paragraph(file, "Error bars run from the lowest repeat to the highest.");
    fputs("<div class=\"plots\">\n", file);
    for (size_t index = 0; index < sizeof plotted / sizeof *plotted; index++) {
        bool drawn = false;
        for (size_t sweep = 0; sweep < plan->sweep_count; sweep++)
            drawn |= draw_curves(file, plan, sweep, &plotted[index]);
        if (!drawn)
            draw_bars(file, plan, &plotted[index]);
    }
    draw_phases(file, plan);
    fputs("</div>\n", file);
    status = bp_summary_write_tables(file, BP_TABLE_HTML, plan, &(bp_summary_columns){0});
    bp_page_end(file);
    return bp_atomic_file_finish(&output, status);
}
