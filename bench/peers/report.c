// Formats the results of ballpit-peers: ballpit's speed relative to the best peer (the fastest other engine), a table
// for each case (one world at one size), and the chart. targets.h defines a target, and each target has one row.
#include "bench/peers/report.h"

#include "base/atomic_file.h"
#include "report/figures.h"
#include "report/plot.h"
#include "report/scale.h"

#include <math.h>
#include <string.h>

enum { LABEL_SIZE = 2 * BP_NOTE_SIZE };

static bp_median_stats times_of(const bp_target_result *row)
{
    return bp_median_summarise(row->ns, row->repeats);
}

// Returns the median time, or NaN if the row failed validation or did not run.
static double valid_time(const bp_target_result *row)
{
    return row->failure ? NAN : times_of(row).median;
}

static const char *time_unit(const bp_targets *targets)
{
    return targets->broadphases ? "ns per ball-frame" : "ns per ball-step";
}

static void name_case(const bp_case *input, char label[LABEL_SIZE])
{
    char balls[BP_NUMBER_SIZE];
    bp_scale_format(balls, sizeof balls, (double)input->balls, 3);
    snprintf(label, LABEL_SIZE, "%s, %s ball%s", input->name, balls, input->balls == 1 ? "" : "s");
}

// Returns how many targets are ballpit itself. They come first in the list.
static size_t count_ballpit_rows(const bp_targets *targets)
{
    size_t count = 0;
    while (count < targets->count && bp_targets_is_ballpit(&targets->items[count]))
        count++;
    return count;
}

// ---- The best peer --------------------------------------------------------------------------------------------------

typedef struct best_peer {
    const char *title; // NULL if no peer passed validation
    double ns, ratio;  // its time, and that divided by ballpit's
} best_peer;

// Finds the fastest valid peer to compare with ballpit's row `ours`. If that row ran on the GPU (0 cores), so must the
// peer. Otherwise the peer may use at most as many cores. The engine `floor`, which has no collisions, never counts,
// even in a gas so dilute that it passes validation.
static best_peer find_best(const bp_targets *targets, const bp_case_result *result, size_t ours)
{
    best_peer best = {NULL, INFINITY, NAN};
    int cores = targets->items[ours].cores;
    for (size_t index = count_ballpit_rows(targets); index < targets->count; index++) {
        const bp_target *peer = &targets->items[index];
        double ns = valid_time(&result->rows[index]);
        bool is_floor = peer->key && strcmp(peer->key, "floor") == 0;
        if (!is_floor && (peer->cores == 0) == (cores == 0) && peer->cores <= cores && ns < best.ns)
            best = (best_peer){peer->title, ns, ns / valid_time(&result->rows[ours])};
    }
    return best;
}

static bp_status write_ratios(FILE *file, const bp_report *report)
{
    const bp_targets *targets = &report->targets;
    size_t ballpit_rows = count_ballpit_rows(targets);
    bp_table table = {.columns = 1 + 4 * ballpit_rows};
    bp_table_add(&table, "world");
    for (size_t row = 0; row < ballpit_rows; row++) {
        bp_table_add_formatted(&table, "%s, ns", targets->items[row].title);
        bp_table_add(&table, "best peer");
        bp_table_add(&table, "its ns");
        bp_table_add(&table, "ratio");
    }
    for (const bp_case_result *result = report->cases; result < report->cases + report->case_count; result++) {
        char label[LABEL_SIZE];
        name_case(&result->input, label);
        bp_table_add(&table, label);
        for (size_t row = 0; row < ballpit_rows; row++) {
            best_peer best = find_best(targets, result, row);
            bp_figures_add_cell(&table, BP_FIGURE_NS_PER_BALL_STEP, valid_time(&result->rows[row]));
            bp_table_add(&table, best.title ? best.title : "-");
            bp_figures_add_cell(&table, BP_FIGURE_NS_PER_BALL_STEP, best.ns);
            bp_figures_add_cell(&table, BP_FIGURE_SPEEDUP, best.ratio);
        }
    }
    fputs("These tables come from `bench/peers/run`, which the manual's page on peers describes. A time is the median "
          "of the\n"
          "repeats, in nanoseconds to advance one ball by one step, and ± gives their spread. A ratio is the other "
          "engine's time\n"
          "divided by ballpit's, so above 1 ballpit is the faster. It is in brackets if that engine's result failed "
          "validation,\n"
          "which the column \"did the work\" reports.\n\n",
          file);
    return bp_table_finish(&table, file, BP_TABLE_MARKDOWN, "ballpit against the best peer in each world");
}

// ---- One case -------------------------------------------------------------------------------------------------------

typedef struct column {
    const char *heading;
    bp_measured_id id;
    bp_figure_id format; // the entry of report/figure_list.h whose number format is borrowed
    bool relative;       // the value is divided by ballpit's
} column;

// The columns that depend on the kind of case. Each list ends with a column that has no heading.
static const column GAS_COLUMNS[] = {{"collisions/ballpit's", BP_MEASURED_RATE, BP_FIGURE_COLLISIONS_OVER_THEORY, true},
                                     {"energy drift", BP_MEASURED_DRIFT, BP_FIGURE_ENERGY_DRIFT, false},
                                     {"bytes/ball", BP_MEASURED_BYTES, BP_FIGURE_BYTES_PER_BALL, false},
                                     {0}};
static const column PILE_COLUMNS[] = {{"height/ballpit's", BP_MEASURED_HEIGHT, BP_FIGURE_COLLISIONS_OVER_THEORY, true},
                                      {"deepest overlap, radii", BP_MEASURED_OVERLAP, BP_FIGURE_MAX_OVERLAP, false},
                                      {"rms speed/√(g r)", BP_MEASURED_SPEED, BP_FIGURE_MAX_OVERLAP, false},
                                      {"bytes/ball", BP_MEASURED_BYTES, BP_FIGURE_BYTES_PER_BALL, false},
                                      {0}};
static const column BROADPHASE_COLUMNS[] = {{"pairs in a frame", BP_MEASURED_PAIRS, BP_FIGURE_BALLS, false}, {0}};

// Adds a target's row. Its time is also given relative to ballpit's on the same number of cores, in brackets if the
// target failed validation.
static void add_row(bp_table *table, const bp_targets *targets, const bp_case_result *result, size_t index,
                    const column *columns)
{
    const bp_target_result *row = &result->rows[index];
    size_t ours = 0;
    while (targets->items[ours].cores != targets->items[index].cores)
        ours++;
    bp_median_stats ns = times_of(row);
    char median[BP_NUMBER_SIZE], ratio[BP_NUMBER_SIZE];
    bp_figures_format(median, BP_FIGURE_NS_PER_BALL_STEP, ns.median);
    bp_table_add(table, targets->items[index].title);
    bp_table_add_formatted(table, ns.count > 1 ? "%s ±%.0f%%" : "%s", median, 100 * ns.spread);
    bp_figures_format(ratio, BP_FIGURE_SPEEDUP, ns.median / times_of(&result->rows[ours]).median);
    bp_table_add_formatted(table, row->failure ? "(%s)" : "%s", ratio);
    for (const column *shown = columns; shown->heading; shown++)
        bp_figures_add_cell(table, shown->format,
                            row->output.values[shown->id] /
                                (shown->relative ? result->rows[0].output.values[shown->id] : 1));
    bp_table_add_formatted(table, "%s%s", row->failure ? "NO: " : "yes", row->failure ? row->failure : "");
    if (!targets->broadphases)
        bp_table_add(table, *row->output.note ? row->output.note : "-");
}

// Lists the engines that could not be timed, or the broadphases that were wrong, with their notes. Names and notes may
// hold a user's text, so they go in a table, which escapes its cells.
static bp_status write_notes(FILE *file, const bp_targets *targets, const bp_case_result *result)
{
    bp_table table = {.columns = 2};
    for (size_t index = 0; index < targets->count; index++) {
        const bp_target_result *row = &result->rows[index];
        if (row->repeats == 0 || !(targets->broadphases ? row->failure != NULL : isnan(row->ns[row->repeats - 1])))
            continue;
        if (table.count == 0) {
            bp_table_add(&table, targets->broadphases ? "wrong" : "not timed");
            bp_table_add(&table, targets->broadphases ? "its first mistake" : "why");
        }
        bp_table_add(&table, targets->items[index].title);
        bp_table_add(&table, row->output.note);
    }
    return table.count > 0 || table.failed ? bp_table_finish(&table, file, BP_TABLE_MARKDOWN, NULL) : BP_OK;
}

static bp_status write_case(FILE *file, const bp_targets *targets, const bp_case_result *result)
{
    const column *columns = targets->broadphases               ? BROADPHASE_COLUMNS
                            : bp_cases_is_pile(&result->input) ? PILE_COLUMNS
                                                               : GAS_COLUMNS;
    bp_table table = {.columns = targets->broadphases ? 4 : 5};
    for (const column *shown = columns; shown->heading; shown++)
        table.columns++;
    bp_table_add(&table, targets->broadphases ? "broadphase" : "engine");
    bp_table_add(&table, time_unit(targets));
    bp_table_add(&table, "times ballpit");
    for (const column *shown = columns; shown->heading; shown++)
        bp_table_add(&table, shown->heading);
    bp_table_add(&table, "did the work");
    if (!targets->broadphases)
        bp_table_add(&table, "settings");
    for (size_t index = 0; index < targets->count; index++)
        if (result->rows[index].repeats > 0 && !isnan(result->rows[index].output.values[BP_MEASURED_NS]))
            add_row(&table, targets, result, index, columns);

    char title[LABEL_SIZE];
    name_case(&result->input, title);
    bp_status status = bp_table_finish(&table, file, BP_TABLE_MARKDOWN, title);
    if (targets->broadphases)
        fprintf(file,
                "Within its own substeps, where it has the balls already, ballpit sorts and searches in %.3g ns a "
                "ball.\n\n",
                result->rows[0].output.values[BP_MEASURED_SEARCH]);
    else if (!isnan(result->input.over_theory))
        fprintf(file, "ballpit counts %.1f%% of the collisions that theory expects.\n\n",
                100 * result->input.over_theory);
    if (result->busy_rounds > 0)
        fprintf(file,
                "Other programs held cores in %zu of the rounds, so distrust these times, most of all those on "
                "several cores.\n\n",
                result->busy_rounds);
    return status == BP_OK ? write_notes(file, targets, result) : status;
}

bp_status bp_report_write(FILE *file, const bp_report *report)
{
    bp_status status = report->targets.broadphases ? BP_OK : write_ratios(file, report);
    for (size_t index = 0; index < report->case_count && status == BP_OK; index++)
        status = write_case(file, &report->targets, &report->cases[index]);
    return status;
}

// ---- The chart ------------------------------------------------------------------------------------------------------

// A chart of ratios has a group of bars for each case, and a series for each row of ballpit. A chart of times has a
// group for each target, and a series for each case.
bp_status bp_report_save_chart(const char *path, const bp_report *report)
{
    _Static_assert((int)BP_MAX_TARGETS <= (int)BP_MAX_CASES, "the arrays can be indexed by target too");
    static char labels[BP_MAX_CASES][LABEL_SIZE];
    static double values[BP_MAX_CASES][BP_MAX_CASES];
    const bp_targets *targets = &report->targets;
    bool ratios = false;
    for (size_t index = 0; index < report->case_count; index++) {
        name_case(&report->cases[index].input, labels[index]);
        ratios |= !targets->broadphases && strcmp(report->cases[index].input.name, report->cases[0].input.name) != 0;
    }
    size_t series_count = ratios ? count_ballpit_rows(targets) : report->case_count;
    size_t group_count = ratios ? report->case_count : targets->count;
    bp_series series[BP_MAX_CASES];
    const char *groups[BP_MAX_CASES];
    for (size_t index = 0; index < series_count; index++) {
        series[index] =
            (bp_series){ratios ? targets->items[index].title : labels[index], .count = group_count, .y = values[index]};
        for (size_t group = 0; group < group_count; group++) {
            groups[group] = ratios ? labels[group] : targets->items[group].title;
            values[index][group] = ratios ? find_best(targets, &report->cases[group], index).ratio
                                          : valid_time(&report->cases[index].rows[group]);
        }
    }
    const char *title =
        ratios ? "Against the best peer (higher is better)" : "Times of those that did the work (lower is better)";
    bp_axis axis = {ratios ? "times as fast as the best peer" : time_unit(targets), .logarithmic = !ratios};
    bp_plot plot = {title, {0}, axis, series, series_count, groups, group_count};
    bp_atomic_file output;
    bp_status status = bp_atomic_file_open(&output, path);
    if (status != BP_OK)
        return status;
    bp_plot_write(output.file, &plot, 1, 1);
    return bp_atomic_file_finish(&output, BP_OK);
}
