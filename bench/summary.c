#include "bench/summary.h"

#include "base/error.h"
#include "options/nearest.h"
#include "report/page.h"

#include <math.h>
#include <string.h>

// A section is shown if some variant has its `sign`, and then without the columns that no variant has.
static const struct section {
    const char *title;
    bp_figure_id sign;
    const char *keys;
} sections[] = {
    {"Speed", BP_FIGURE_BALLS,
     "name,budget_ms,balls,threads,ns_per_ball_step,spread,step_ms,slowest_step_ms,collisions_per_second,"
     "pair_tests_per_second"},
    {"Phases per ball-step, and memory", BP_FIGURE_BALLS,
     "name,simd,broadphase,ns_fly,ns_sort,ns_find,ns_resolve,ns_serial,peak_bytes_per_ball,allocations"},
    {"Devices", BP_FIGURE_DEVICE_BYTES, "name,device,ns_per_ball_step,step_ms,device_bytes_per_ball"},
    {"Threads", BP_FIGURE_SPEEDUP,
     "name,threads,ns_per_ball_step,ns_one_thread,ns_separate_runs,speedup,efficiency,serial_share"},
    {"What the machine gave", BP_FIGURE_NS_BASELINE, "name,ns_per_ball_step,ns_processor,calibration_ns,free_share"},
    {"Ranks", BP_FIGURE_RANKS, "name,ranks,threads,bytes_per_step,messages_per_step,reductions_per_step"},
    {"The work that was done", BP_FIGURE_BALLS,
     "name,warmup,steps,substeps,collisions,collisions_over_theory,energy_drift,state_hash"},
    {"Against the gas", BP_FIGURE_COST,
     "name,ns_per_ball_substep,cost,max_cost,step_cost,max_step_cost,speedup,min_speedup,within_bounds"},
    {"Frames", BP_FIGURE_FRAME, "name,step_ms,frame_ms,plain_frame_ms,frame_speedup,frames_per_second"},
    {"Against the baseline", BP_FIGURE_NS_BASELINE,
     "name,ns_baseline,ns_per_ball_step,change,clock,calibrated_change,noise,verdict,same_work,same_state"},
};

static bp_status add_column(bp_selection *columns, const char *key)
{
    bp_nearest nearest = {.word = key};
    for (const bp_figure_id *id = bp_result_figures; *id != BP_FIGURE_COUNT; id++) {
        if (strcmp(key, bp_figures_table[*id].key) == 0) {
            if (columns->count == BP_TABLE_MAX_COLUMNS)
                return bp_error_set(BP_ERROR_ARGUMENT, "--columns takes at most %d figures", BP_TABLE_MAX_COLUMNS);
            columns->ids[columns->count++] = *id;
            return BP_OK;
        }
        bp_nearest_offer(&nearest, bp_figures_table[*id].key);
    }
    if (nearest.best)
        return bp_error_set(BP_ERROR_ARGUMENT, "--columns: there is no figure '%s'; did you mean '%s'?", key,
                            nearest.best);
    return bp_error_set(BP_ERROR_ARGUMENT, "--columns: there is no figure '%s'; the header of --csv lists them", key);
}

bp_status bp_summary_parse_columns(bp_selection *columns, const char *text)
{
    char keys[BP_TEXT_SIZE], *rest = NULL;
    snprintf(keys, sizeof keys, "%s", text);
    columns->count = 0;
    bp_status status = BP_OK;
    for (char *key = strtok_r(keys, ", ", &rest); key && status == BP_OK; key = strtok_r(NULL, ", ", &rest))
        status = add_column(columns, key);
    return status;
}

static void write_paragraph(FILE *file, bp_table_format style, const char *text)
{
    if (style == BP_TABLE_HTML)
        bp_page_paragraph(file, text);
    else
        fprintf(file, "%s\n", text);
}

void bp_summary_write_stamp(FILE *file, bp_table_format style, const bp_plan *plan, const bp_stamp *stamp)
{
    char text[BP_TEXT_SIZE];
    bp_stamp_describe(stamp, text, sizeof text);
    write_paragraph(file, style, text);
    size_t repeats = plan->repeats;
    snprintf(text, sizeof text, "Medians of %zu%s repeats; the spread is the median distance from the median.", repeats,
             plan->count > 1 && isnan(plan->variants[0].result.figures.values[BP_FIGURE_BUDGET]) ? " interleaved" : "");
    if (plan->interrupted)
        write_paragraph(file, style, "The run was stopped early: some variants have fewer repeats, or none.");
    write_paragraph(file, style, repeats > 1 ? text : "One repeat, so the spread is unknown.");
    if (style != BP_TABLE_HTML)
        fputc('\n', file);
}

static void explain_pair_tests(FILE *file, bp_table_format style)
{
    write_paragraph(file, style,
                    "Wider vectors test more pairs for the same result, so pair tests/s compares only "
                    "within one instruction set.");
    if (style != BP_TABLE_HTML)
        fputc('\n', file);
}

static bool any_has(const bp_plan *plan, bp_figure_id id)
{
    for (size_t index = 0; index < plan->count; index++) {
        bp_figure_value value = bp_result_value(&plan->variants[index].result, id);
        if (value.text || !isnan(value.number))
            return true;
    }
    return false;
}

static void add_cell(bp_table *table, const bp_result *result, bp_figure_id id)
{
    bp_figure_value value = bp_result_value(result, id);
    if (value.text)
        bp_table_add(table, value.text);
    else
        bp_figures_add_cell(table, id, value.number);
}

static bp_status write_columns(FILE *file, bp_table_format style, const bp_plan *plan, const bp_selection *columns,
                               const char *title)
{
    bp_table table = {.columns = columns->count};
    for (size_t column = 0; column < columns->count; column++)
        bp_figures_add_heading(&table, columns->ids[column]);
    for (size_t index = 0; index < plan->count; index++)
        for (size_t column = 0; column < columns->count; column++)
            add_cell(&table, &plan->variants[index].result, columns->ids[column]);
    bp_status status = bp_table_finish(&table, file, style, title);
    for (size_t column = 0; column < columns->count; column++)
        if (columns->ids[column] == BP_FIGURE_PAIR_TESTS_PER_SECOND)
            explain_pair_tests(file, style);
    return status;
}

static bp_status write_list(FILE *file, bp_table_format style, const bp_plan *plan)
{
    bp_table table = {.columns = 2};
    for (const bp_figure_id *id = bp_result_figures; *id != BP_FIGURE_COUNT; id++) {
        if (any_has(plan, *id)) {
            bp_figures_add_heading(&table, *id);
            add_cell(&table, &plan->variants[0].result, *id);
        }
    }
    bp_status status = bp_table_finish(&table, file, style, NULL);
    explain_pair_tests(file, style);
    return status;
}

static bp_status write_section(FILE *file, bp_table_format style, const bp_plan *plan, const struct section *section)
{
    bp_selection all, known = {0};
    bp_status status = bp_summary_parse_columns(&all, section->keys);
    for (size_t column = 0; column < all.count; column++)
        if (any_has(plan, all.ids[column]))
            known.ids[known.count++] = all.ids[column];
    return status == BP_OK ? write_columns(file, style, plan, &known, section->title) : status;
}

bp_status bp_summary_write_tables(FILE *file, bp_table_format style, const bp_plan *plan, const bp_selection *chosen)
{
    if (chosen->count > 0)
        return write_columns(file, style, plan, chosen, NULL);
    if (plan->count == 1)
        return write_list(file, style, plan);
    bp_status status = BP_OK;
    for (size_t index = 0; index < sizeof sections / sizeof *sections && status == BP_OK; index++)
        if (any_has(plan, sections[index].sign))
            status = write_section(file, style, plan, &sections[index]);
    return status;
}
