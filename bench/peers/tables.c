#include "bench/peers/tables.h"

#include "report/figures.h"
#include "report/plot.h"
#include "report/scale.h"

#include <math.h>
#include <string.h>

enum { LABEL_SIZE = 2 * BP_NOTE_SIZE };

static bp_median_stats times_of(const bp_row *row)
{
    return bp_median_summarise(row->ns, row->count);
}

// NaN for a row that did not do the work.
static double counted_time(const bp_row *row)
{
    return row->fault ? NAN : times_of(row).median;
}

static void name_world(const bp_saved_world *world, char label[LABEL_SIZE])
{
    char balls[BP_NUMBER_SIZE];
    bp_scale_format(balls, sizeof balls, (double)world->balls, 3);
    snprintf(label, LABEL_SIZE, "%s, %s ball%s", world->name, balls, world->balls == 1 ? "" : "s");
}

static size_t count_ours(const bp_roster *roster)
{
    size_t count = 0;
    while (count < roster->count && bp_roster_is_ours(&roster->entrants[count]))
        count++;
    return count;
}

// ---- The best peer --------------------------------------------------------------------------------------------------

typedef struct best_peer {
    const char *title; // NULL if no peer did the work
    double ns, ratio;
} best_peer;

// Among those on the same device as that row of ballpit's, or on at most as many cores. The floor is no peer.
static best_peer find_best(const bp_roster *roster, const bp_world_results *world, size_t ours)
{
    best_peer best = {NULL, INFINITY, NAN};
    int cores = roster->entrants[ours].cores;
    for (size_t index = count_ours(roster); index < roster->count; index++) {
        const bp_entrant *peer = &roster->entrants[index];
        double ns = counted_time(&world->rows[index]);
        if ((peer->cores == 0) == (cores == 0) && peer->cores <= cores && ns < best.ns)
            best = (best_peer){peer->title, ns, ns / counted_time(&world->rows[ours])};
    }
    return best;
}

static bp_status write_ratios(FILE *file, const bp_peer_results *results)
{
    const bp_roster *roster = &results->roster;
    size_t ours = count_ours(roster);
    bp_table table = {.columns = 1 + 4 * ours};
    bp_table_add(&table, "world");
    for (size_t row = 0; row < ours; row++) {
        bp_table_add_formatted(&table, "%s, ns", roster->entrants[row].title);
        bp_table_add(&table, "best peer");
        bp_table_add(&table, "its ns");
        bp_table_add(&table, "ratio");
    }
    for (const bp_world_results *world = results->worlds; world < results->worlds + results->count; world++) {
        char label[LABEL_SIZE];
        name_world(&world->world, label);
        bp_table_add(&table, label);
        for (size_t row = 0; row < ours; row++) {
            best_peer best = find_best(roster, world, row);
            bp_figures_add_cell(&table, BP_FIGURE_NS_PER_BALL_STEP, counted_time(&world->rows[row]));
            bp_table_add(&table, best.title ? best.title : "-");
            bp_figures_add_cell(&table, BP_FIGURE_NS_PER_BALL_STEP, best.ns);
            bp_figures_add_cell(&table, BP_FIGURE_SPEEDUP, best.ratio);
        }
    }
    return bp_table_finish(&table, file, BP_TABLE_MARKDOWN, "ballpit against the best peer in each world");
}

// ---- One world ------------------------------------------------------------------------------------------------------

typedef struct column {
    const char *heading;
    bp_reading reading;
    bp_figure_id format;
    bool relative; // to ballpit's
} column;

// Each list ends with a column that has no heading.
static const column GAS_COLUMNS[] = {{"collisions/ballpit's", BP_READING_RATE, BP_FIGURE_COLLISIONS_OVER_THEORY, true},
                                     {"energy drift", BP_READING_DRIFT, BP_FIGURE_ENERGY_DRIFT, false},
                                     {"bytes/ball", BP_READING_BYTES, BP_FIGURE_BYTES_PER_BALL, false},
                                     {0}};
static const column PILE_COLUMNS[] = {{"height/ballpit's", BP_READING_HEIGHT, BP_FIGURE_COLLISIONS_OVER_THEORY, true},
                                      {"deepest overlap, radii", BP_READING_OVERLAP, BP_FIGURE_MAX_OVERLAP, false},
                                      {"rms speed/√(g r)", BP_READING_SPEED, BP_FIGURE_MAX_OVERLAP, false},
                                      {"bytes/ball", BP_READING_BYTES, BP_FIGURE_BYTES_PER_BALL, false},
                                      {0}};
static const column BROADPHASE_COLUMNS[] = {{"pairs in a frame", BP_READING_PAIRS, BP_FIGURE_BALLS, false}, {0}};

// The ratio of a row that did not do the work stands in brackets.
static void add_row(bp_table *table, const bp_roster *roster, const bp_world_results *world, size_t index,
                    const column *columns)
{
    const bp_row *row = &world->rows[index];
    size_t ours = 0;
    while (roster->entrants[ours].cores != roster->entrants[index].cores)
        ours++;
    bp_median_stats ns = times_of(row);
    char median[BP_NUMBER_SIZE], ratio[BP_NUMBER_SIZE];
    bp_figures_format(median, BP_FIGURE_NS_PER_BALL_STEP, ns.median);
    bp_table_add(table, roster->entrants[index].title);
    bp_table_add_formatted(table, ns.count > 1 ? "%s ±%.0f%%" : "%s", median, 100 * ns.spread);
    bp_figures_format(ratio, BP_FIGURE_SPEEDUP, ns.median / times_of(&world->rows[ours]).median);
    bp_table_add_formatted(table, row->fault ? "(%s)" : "%s", ratio);
    for (const column *shown = columns; shown->heading; shown++)
        bp_figures_add_cell(table, shown->format,
                            row->readings.values[shown->reading] /
                                (shown->relative ? world->rows[0].readings.values[shown->reading] : 1));
    bp_table_add_formatted(table, "%s%s", row->fault ? "NO: " : "yes", row->fault ? row->fault : "");
    if (!roster->broadphases)
        bp_table_add(table, *row->readings.note ? row->readings.note : "-");
}

// Names and notes may be a user's text, so the remarks are a table too, whose cells are escaped.
static bp_status write_remarks(FILE *file, const bp_roster *roster, const bp_world_results *world)
{
    bp_table table = {.columns = 2};
    for (size_t index = 0; index < roster->count; index++) {
        const bp_row *row = &world->rows[index];
        if (row->count == 0 || !(roster->broadphases ? row->fault != NULL : isnan(row->ns[row->count - 1])))
            continue;
        if (table.count == 0) {
            bp_table_add(&table, roster->broadphases ? "wrong" : "not timed");
            bp_table_add(&table, roster->broadphases ? "its first mistake" : "why");
        }
        bp_table_add(&table, roster->entrants[index].title);
        bp_table_add(&table, row->readings.note);
    }
    return table.count > 0 || table.failed ? bp_table_finish(&table, file, BP_TABLE_MARKDOWN, NULL) : BP_OK;
}

static bp_status write_world(FILE *file, const bp_roster *roster, const bp_world_results *world)
{
    const column *columns = roster->broadphases                ? BROADPHASE_COLUMNS
                            : bp_worlds_is_pile(&world->world) ? PILE_COLUMNS
                                                               : GAS_COLUMNS;
    bp_table table = {.columns = roster->broadphases ? 4 : 5};
    for (const column *shown = columns; shown->heading; shown++)
        table.columns++;
    bp_table_add(&table, roster->broadphases ? "broadphase" : "engine");
    bp_table_add(&table, roster->broadphases ? "ns per ball-frame" : "ns per ball-step");
    bp_table_add(&table, "times ballpit");
    for (const column *shown = columns; shown->heading; shown++)
        bp_table_add(&table, shown->heading);
    bp_table_add(&table, "did the work");
    if (!roster->broadphases)
        bp_table_add(&table, "settings");
    for (size_t index = 0; index < roster->count; index++)
        if (world->rows[index].count > 0 && !isnan(world->rows[index].readings.values[BP_READING_NS]))
            add_row(&table, roster, world, index, columns);

    char title[LABEL_SIZE];
    name_world(&world->world, title);
    bp_status status = bp_table_finish(&table, file, BP_TABLE_MARKDOWN, title);
    if (roster->broadphases)
        fprintf(file,
                "Within its own substeps, where it has the balls already, ballpit sorts and searches in %.3g ns a "
                "ball.\n\n",
                world->rows[0].readings.values[BP_READING_SEARCH]);
    else if (!isnan(world->world.over_theory))
        fprintf(file, "ballpit counts %.1f%% of the collisions that theory expects.\n\n",
                100 * world->world.over_theory);
    if (world->busy_rounds > 0)
        fprintf(file,
                "Other programs held cores in %zu of the rounds, so distrust these times, most of all those on several "
                "cores.\n\n",
                world->busy_rounds);
    return status == BP_OK ? write_remarks(file, roster, world) : status;
}

bp_status bp_tables_write(FILE *file, const bp_peer_results *results)
{
    bp_status status = results->roster.broadphases ? BP_OK : write_ratios(file, results);
    for (size_t index = 0; index < results->count && status == BP_OK; index++)
        status = write_world(file, &results->roster, &results->worlds[index]);
    return status;
}

// ---- The chart ------------------------------------------------------------------------------------------------------

// The storage behind a chart. Worlds are its groups and entrants its series, or the other way round.
typedef struct bars {
    char labels[BP_MAX_WORLDS][LABEL_SIZE];
    const char *groups[BP_MAX_WORLDS];
    double values[BP_MAX_WORLDS][BP_MAX_WORLDS];
    bp_series series[BP_MAX_WORLDS];
} bars;

_Static_assert((int)BP_MAX_ENTRANTS <= (int)BP_MAX_WORLDS, "either fits in the place of the other");

static bp_plot plot_ratios(const bp_peer_results *results, bars *chart)
{
    const bp_roster *roster = &results->roster;
    size_t ours = count_ours(roster);
    for (size_t row = 0; row < ours; row++) {
        for (size_t index = 0; index < results->count; index++)
            chart->values[row][index] = find_best(roster, &results->worlds[index], row).ratio;
        chart->series[row] =
            (bp_series){.name = roster->entrants[row].title, .count = results->count, .y = chart->values[row]};
    }
    for (size_t index = 0; index < results->count; index++)
        chart->groups[index] = chart->labels[index];
    return (bp_plot){.title = "Against the best peer (higher is better)",
                     .y = {.label = "times as fast as the best peer"},
                     .series = chart->series,
                     .series_count = ours,
                     .categories = chart->groups,
                     .category_count = results->count};
}

static bp_plot plot_times(const bp_peer_results *results, bars *chart)
{
    const bp_roster *roster = &results->roster;
    for (size_t index = 0; index < results->count; index++) {
        for (size_t row = 0; row < roster->count; row++) {
            const bp_row *own = &results->worlds[index].rows[row];
            chart->groups[row] = roster->entrants[row].title;
            chart->values[index][row] = counted_time(own);
        }
        chart->series[index] =
            (bp_series){.name = chart->labels[index], .count = roster->count, .y = chart->values[index]};
    }
    return (bp_plot){
        .title = "Times of those that did the work (lower is better)",
        .y = {.label = roster->broadphases ? "ns per ball-frame" : "ns per ball-step", .logarithmic = true},
        .series = chart->series,
        .series_count = results->count,
        .categories = chart->groups,
        .category_count = roster->count};
}

bp_status bp_tables_save_chart(const char *path, const bp_peer_results *results)
{
    static bars chart;
    bool several = false;
    for (size_t index = 0; index < results->count; index++) {
        name_world(&results->worlds[index].world, chart.labels[index]);
        several |= strcmp(results->worlds[index].world.name, results->worlds[0].world.name) != 0;
    }
    bp_plot plot = several && !results->roster.broadphases ? plot_ratios(results, &chart) : plot_times(results, &chart);
    bp_atomic_file output;
    bp_status status = bp_atomic_file_open(&output, path);
    if (status != BP_OK)
        return status;
    bp_plot_write(output.file, &plot, 1, 1);
    return bp_atomic_file_finish(&output, BP_OK);
}
