#include "bench/peers/standings.h"

#include "base/atomic_file.h"
#include "report/figures.h"
#include "report/plot.h"
#include "report/table.h"

#include <math.h>

enum { NAME_SIZE = 64 };

static bp_samples samples_of(const bp_heat *heat, size_t entrant, bp_peer_figure reading)
{
    return bp_samples_summarise(heat->scores[entrant].readings[reading], heat->scores[entrant].count);
}

// The last size at which an entrant ran; NULL if it never did.
static const bp_heat *last_heat(const bp_standings *standings, size_t entrant)
{
    for (size_t index = standings->count; index-- > 0;)
        if (standings->heats[index].scores[entrant].count > 0)
            return &standings->heats[index];
    return NULL;
}

static size_t ballpit_beside(const bp_roster *roster, size_t entrant)
{
    size_t ours = 0;
    while (roster->entrants[ours].cores != roster->entrants[entrant].cores)
        ours++;
    return ours;
}

static void add_timing(bp_table *table, bp_samples ns)
{
    char median[BP_NUMBER_SIZE];
    bp_figures_format(median, BP_FIGURE_NS, ns.median);
    bp_table_add_formatted(table, ns.count > 1 ? "%s ±%.0f%%" : "%s", median, 100 * ns.spread);
}

static bp_status write_speeds(FILE *file, const bp_standings *standings)
{
    char text[NAME_SIZE];
    bp_table table = {.columns = 1 + 2 * standings->count};
    bp_table_add(&table, "engine");
    for (size_t column = 0; column < 2 * standings->count; column++) {
        snprintf(text, sizeof text, "%s, %s", standings->heats[column % standings->count].name,
                 column < standings->count ? "ns" : "times ballpit");
        bp_table_add(&table, text);
    }
    for (size_t entrant = 0; entrant < standings->roster.count; entrant++) {
        if (!last_heat(standings, entrant))
            continue;
        bp_table_add(&table, standings->roster.entrants[entrant].title);
        for (size_t index = 0; index < standings->count; index++)
            add_timing(&table, samples_of(&standings->heats[index], entrant, BP_PEER_NS));
        for (size_t index = 0; index < standings->count; index++) {
            const bp_heat *heat = &standings->heats[index];
            double ours = samples_of(heat, ballpit_beside(&standings->roster, entrant), BP_PEER_NS).median;
            bp_figures_add_cell(&table, BP_FIGURE_SPEEDUP, samples_of(heat, entrant, BP_PEER_NS).median / ours);
        }
    }
    return bp_table_finish(&table, file, BP_STYLE_MARKDOWN, NULL);
}

static bp_status write_checks(FILE *file, const bp_standings *standings)
{
    static const char *const headings[] = {"engine",       "balls",     "bytes/ball", "collision rate/theory",
                                           "energy drift", "balls lost"};
    bp_table table = {.columns = sizeof headings / sizeof *headings};
    for (size_t column = 0; column < table.columns; column++)
        bp_table_add(&table, headings[column]);
    for (size_t entrant = 0; entrant < standings->roster.count; entrant++) {
        const bp_heat *heat = last_heat(standings, entrant);
        if (!heat)
            continue;
        bp_table_add(&table, standings->roster.entrants[entrant].title);
        bp_table_add(&table, heat->name);
        bp_figures_add_cell(&table, BP_FIGURE_BYTES, samples_of(heat, entrant, BP_PEER_BYTES).median);
        bp_figures_add_cell(&table, BP_FIGURE_THEORY,
                            samples_of(heat, entrant, BP_PEER_RATE).median / heat->expected_rate);
        bp_figures_add_cell(&table, BP_FIGURE_ENERGY_DRIFT, samples_of(heat, entrant, BP_PEER_DRIFT).median);
        bp_figures_add_cell(&table, BP_FIGURE_BALLS, samples_of(heat, entrant, BP_PEER_LOST).highest);
    }
    return bp_table_finish(&table, file, BP_STYLE_MARKDOWN, NULL);
}

bp_status bp_standings_write_tables(FILE *file, const bp_standings *standings)
{
    bp_status status = write_speeds(file, standings);
    return status == BP_OK ? write_checks(file, standings) : status;
}

bp_status bp_standings_save_chart(const char *path, const bp_standings *standings)
{
    char legends[BP_MAX_SIZES][NAME_SIZE];
    const char *categories[BP_MAX_ENTRANTS];
    double medians[BP_MAX_SIZES][BP_MAX_ENTRANTS];
    size_t count = 0;
    for (size_t entrant = 0; entrant < standings->roster.count; entrant++) {
        if (!last_heat(standings, entrant))
            continue;
        categories[count] = standings->roster.entrants[entrant].title;
        for (size_t index = 0; index < standings->count; index++)
            medians[index][count] = samples_of(&standings->heats[index], entrant, BP_PEER_NS).median;
        count++;
    }
    bp_series series[BP_MAX_SIZES];
    for (size_t index = 0; index < standings->count; index++) {
        snprintf(legends[index], NAME_SIZE, "%s balls", standings->heats[index].name);
        series[index] = (bp_series){.name = legends[index], .count = count, .y = medians[index]};
    }
    bp_plot plot = {.title = "The gas in each engine (lower is better)",
                    .y = {.label = "ns per ball-step", .logarithmic = true},
                    .series = series,
                    .series_count = standings->count,
                    .categories = categories,
                    .category_count = count};

    bp_atomic_file output;
    bp_status status = bp_atomic_file_open(&output, path);
    if (status != BP_OK)
        return status;
    bp_plot_write(output.file, &plot, 1, 1);
    return bp_atomic_file_finish(&output, BP_OK);
}
