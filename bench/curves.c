#include "bench/curves.h"

#include "base/atomic_file.h"
#include "base/error.h"
#include "bench/summary.h"
#include "report/page.h"

#include <math.h>
#include <stdlib.h>

enum { WIDE = 20, CURVES_PER_PLOT = 6, BAR_SERIES = BP_FIGURE_SERIAL - BP_FIGURE_FLY + 1 };

// Each is drawn if some variant has it.
static const struct topic {
    bp_figure_id id;
    const char *title, *label;
    double scale;
} topics[] = {
    {BP_FIGURE_NS_PER_BALL_STEP, "Cost (lower is better)", "ns per ball-step", 1},
    {BP_FIGURE_SPEEDUP, "Speed-up over one thread", "times as fast", 1},
    {BP_FIGURE_EFFICIENCY, "Efficiency against separate runs", "%", 100},
    {BP_FIGURE_BYTES_PER_BALL, "Memory at the peak", "bytes per ball", 1},
    {BP_FIGURE_COST, "Cost against the gas", "per ball and substep", 1},
    {BP_FIGURE_STEP_COST, "Cost of a step against the gas", "per ball and step", 1},
    {BP_FIGURE_FRAME, "Drawing", "ms per frame", 1},
};

typedef struct point {
    double y, low, high;
} point;

// A figure that each round measures gets an error bar from its lowest to its highest.
static point point_of(const bp_variant *variant, bp_figure_id id, double scale)
{
    double y = variant->result.figures.values[id];
    bp_median_stats samples = bp_plan_samples(variant, id);
    return (point){scale * y, scale * fmin(samples.lowest, y), scale * fmax(samples.highest, y)};
}

typedef struct curve {
    char name[BP_LABEL_SIZE];
    double y[BP_MAX_SWEEP_VALUES], low[BP_MAX_SWEEP_VALUES], high[BP_MAX_SWEEP_VALUES];
} curve;

typedef struct abscissa {
    size_t sweep, count;
    double x[BP_MAX_SWEEP_VALUES];     // ascending
    size_t order[BP_MAX_SWEEP_VALUES]; // which of the sweep's values each is
} abscissa;

static bool sort_sweep(const bp_sweep *sweep, abscissa *along)
{
    for (along->count = 0; along->count < sweep->count; along->count++) {
        double x = bp_sweep_number(sweep, along->count);
        if (isnan(x))
            return false;
        size_t place = along->count;
        for (; place > 0 && along->x[place - 1] > x; place--) {
            along->x[place] = along->x[place - 1];
            along->order[place] = along->order[place - 1];
        }
        along->x[place] = x;
        along->order[place] = along->count;
    }
    return along->count > 1;
}

// The curve through the variants that differ from `first` only along the sweep. False if it has under two points.
static bool trace(const bp_plan *plan, size_t first, const abscissa *along, const struct topic *topic, curve *line)
{
    size_t known = 0;
    for (size_t place = 0; place < along->count; place++) {
        size_t variant = first + along->order[place] * bp_plan_stride(plan, along->sweep);
        point at = point_of(&plan->variants[variant], topic->id, topic->scale);
        line->y[place] = at.y;
        line->low[place] = at.low;
        line->high[place] = at.high;
        known += isnan(at.y) ? 0 : 1;
    }
    bp_plan_name(plan, first, along->sweep, line->name);
    return known > 1;
}

// Whether a figure's values lie so far apart that a linear axis would flatten the small ones.
static bool is_wide(const bp_plan *plan, bp_figure_id id)
{
    double least = INFINITY, most = 0;
    for (size_t index = 0; index < plan->count; index++) {
        least = fmin(least, plan->variants[index].result.figures.values[id]);
        most = fmax(most, plan->variants[index].result.figures.values[id]);
    }
    return most > WIDE * least;
}

// False if there was nothing to draw.
static bool draw_curves(FILE *file, const bp_plan *plan, const abscissa *along, const struct topic *topic)
{
    curve curves[CURVES_PER_PLOT];
    bp_series series[CURVES_PER_PLOT];
    bool wide = along->x[0] > 0 && along->x[along->count - 1] > WIDE * along->x[0], drawn = false;
    bp_plot plot = {.title = topic->title,
                    .x = {.label = plan->sweeps[along->sweep].name, .logarithmic = wide},
                    .y = {.label = topic->label, .logarithmic = is_wide(plan, topic->id), .from_zero = true},
                    .series = series};
    for (size_t first = 0; first < plan->count; first++) {
        curve *line = &curves[plot.series_count];
        if (bp_plan_choice(plan, first, along->sweep) == 0 && trace(plan, first, along, topic, line))
            series[plot.series_count++] =
                (bp_series){line->name, BP_SERIES_MARKERS, along->count, along->x, line->y, line->low, line->high};
        if (plot.series_count == CURVES_PER_PLOT || (plot.series_count > 0 && first + 1 == plan->count)) {
            bp_plot_write(file, &plot, 1, 1);
            plot.series_count = 0;
            drawn = true;
        }
    }
    return drawn;
}

typedef struct bars {
    const char *names[BP_MAX_VARIANTS];
    double y[BAR_SERIES][BP_MAX_VARIANTS], low[BP_MAX_VARIANTS], high[BP_MAX_VARIANTS];
} bars;

static void draw_bars(FILE *file, const bp_plan *plan, const struct topic *topic, bars *chart)
{
    size_t count = 0;
    for (size_t index = 0; index < plan->count; index++) {
        point at = point_of(&plan->variants[index], topic->id, topic->scale);
        if (isnan(at.y))
            continue;
        chart->names[count] = plan->variants[index].result.name;
        chart->y[0][count] = at.y;
        chart->low[count] = at.low;
        chart->high[count++] = at.high;
    }
    bp_series series = {.count = count, .y = chart->y[0], .low = chart->low, .high = chart->high};
    bp_axis values = {.label = topic->label, .logarithmic = is_wide(plan, topic->id)};
    if (count > 1)
        bp_plot_write(file, &(bp_plot){topic->title, {0}, values, &series, 1, chart->names, count}, 1, 1);
}

static void draw_phases(FILE *file, const bp_plan *plan, bars *chart)
{
    static const char *const phases[BAR_SERIES] = {"fly", "sort", "find", "resolve", "serial"};
    bp_series series[BAR_SERIES];
    for (size_t phase = 0; phase < BAR_SERIES; phase++)
        series[phase] = (bp_series){.name = phases[phase], .count = plan->count, .y = chart->y[phase]};
    for (size_t index = 0; index < plan->count; index++) {
        const bp_result *result = &plan->variants[index].result;
        const double *ns = &result->figures.values[BP_FIGURE_FLY];
        double total = 0;
        for (size_t phase = 0; phase < BAR_SERIES; phase++)
            total += ns[phase];
        for (size_t phase = 0; phase < BAR_SERIES; phase++)
            chart->y[phase][index] = bp_figures_ratio(100 * ns[phase], total);
        chart->names[index] = result->name;
    }
    bp_axis shares = {.label = "% of a step"};
    bp_plot_write(file, &(bp_plot){"Phases", {0}, shares, series, BAR_SERIES, chart->names, plan->count}, 1, 1);
}

static bp_status draw_plots(FILE *file, const bp_plan *plan)
{
    bars *chart = malloc(sizeof *chart);
    if (!chart)
        return bp_error_set(BP_ERROR_MEMORY, "there is no memory for the plots");
    fputs("<div class=\"plots\">\n", file);
    for (size_t topic = 0; topic < sizeof topics / sizeof *topics; topic++) {
        bool drawn = false;
        for (size_t sweep = 0; sweep < plan->sweep_count; sweep++) {
            abscissa along = {.sweep = sweep};
            drawn |= sort_sweep(&plan->sweeps[sweep], &along) && draw_curves(file, plan, &along, &topics[topic]);
        }
        if (!drawn)
            draw_bars(file, plan, &topics[topic], chart);
    }
    draw_phases(file, plan, chart);
    fputs("</div>\n", file);
    free(chart);
    return BP_OK;
}

bp_status bp_curves_save_page(const char *path, const bp_plan *plan, const bp_stamp *stamp)
{
    bp_atomic_file output;
    bp_status status = bp_atomic_file_open(&output, path);
    if (status != BP_OK)
        return status;
    bp_page_begin(output.file, "ballpit benchmark");
    bp_summary_write_stamp(output.file, BP_TABLE_HTML, plan, stamp);
    bp_page_paragraph(output.file, "Error bars run from the lowest repeat to the highest.");
    status = draw_plots(output.file, plan);
    if (status == BP_OK)
        status = bp_summary_write_tables(output.file, BP_TABLE_HTML, plan, &(bp_selection){0});
    bp_page_end(output.file);
    return bp_atomic_file_finish(&output, status);
}
