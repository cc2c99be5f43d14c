// Lists the figures (named quantities) that `ballpit bench` reports for each variant (plan.h), and writes them as
// tables, JSON and CSV. A figure that was not measured is NaN.
#include "bench/summary.h"

#include "base/error.h"
#include "base/platform.h"
#include "job/job.h"
#include "options/nearest.h"
#include "report/csv.h"
#include "report/json.h"
#include "report/page.h"

#include <math.h>
#include <string.h>

// All reported figures, in order. Scripts may read the columns of --csv by position, so add a new figure at the end.
// clang-format off
static const bp_figure_id reported[] = {
    BP_FIGURE_NAME, BP_FIGURE_BUDGET, BP_FIGURE_BALLS, BP_FIGURE_THREADS, BP_FIGURE_SIMD, BP_FIGURE_BROADPHASE,
    BP_FIGURE_WARMUP, BP_FIGURE_STEPS, BP_FIGURE_SUBSTEPS, BP_FIGURE_SECONDS,
    BP_FIGURE_NS_PER_BALL_STEP, BP_FIGURE_SPREAD, BP_FIGURE_NS_LOWEST, BP_FIGURE_NS_HIGHEST, BP_FIGURE_NS_PER_BALL_SUBSTEP,
    BP_FIGURE_MEAN_STEP, BP_FIGURE_SLOWEST_STEP, BP_FIGURE_COLLISIONS_PER_SECOND, BP_FIGURE_PAIR_TESTS_PER_SECOND,
    BP_FIGURE_BYTES_PER_BALL, BP_FIGURE_ALLOCATIONS,
    BP_FIGURE_FLY, BP_FIGURE_SORT, BP_FIGURE_FIND, BP_FIGURE_RESOLVE, BP_FIGURE_SERIAL, BP_FIGURE_SERIAL_SHARE,
    BP_FIGURE_NS_ONE_THREAD, BP_FIGURE_NS_SEPARATE, BP_FIGURE_SPEEDUP, BP_FIGURE_EFFICIENCY,
    BP_FIGURE_RANKS, BP_FIGURE_SENT_BYTES, BP_FIGURE_MESSAGES, BP_FIGURE_REDUCTIONS,
    BP_FIGURE_COLLISIONS, BP_FIGURE_COLLISIONS_OVER_THEORY, BP_FIGURE_ENERGY_DRIFT, BP_FIGURE_HASH,
    BP_FIGURE_COST, BP_FIGURE_MAX_COST, BP_FIGURE_MIN_SPEEDUP, BP_FIGURE_WITHIN_BOUNDS,
    BP_FIGURE_FRAME, BP_FIGURE_PLAIN_FRAME, BP_FIGURE_FRAME_SPEEDUP, BP_FIGURE_FRAME_RATE,
    BP_FIGURE_NS_BASELINE, BP_FIGURE_CHANGE, BP_FIGURE_NOISE, BP_FIGURE_VERDICT, BP_FIGURE_SAME_STATE,
    BP_FIGURE_DEVICE, BP_FIGURE_DEVICE_BYTES, BP_FIGURE_SAME_WORK,
    BP_FIGURE_STEP_COST, BP_FIGURE_MAX_STEP_COST, BP_FIGURE_NS_PROCESSOR, BP_FIGURE_CALIBRATION, BP_FIGURE_FREE_SHARE,
    BP_FIGURE_CALIBRATED_CHANGE, BP_FIGURE_CLOCK,
    BP_FIGURE_COUNT,
};
// clang-format on

const bp_figure_id bp_summary_samples[] = {
    BP_FIGURE_CALIBRATION, BP_FIGURE_PROCESSOR_RATIO, BP_FIGURE_ONE_THREAD_CALIBRATION,
    BP_FIGURE_FREE_SHARE,  BP_FIGURE_BARRIER,         BP_FIGURE_COUNT};

// Returns the text of a figure in a variant's result, or NULL if the figure is a number or was not measured.
static const char *text_of(const bp_variant *variant, bp_figure_id id)
{
    static const char *const verdicts[] = {"same", "faster", "slower", "unclear"}; // in the order of bp_verdict
    static const char *const clocks[] = {"wall", "processor"};                     // in the order of bp_verdict_clock
    if (id == BP_FIGURE_NAME)
        return variant->name;
    if (id == BP_FIGURE_DEVICE)
        return variant->device;
    if (id == BP_FIGURE_HASH)
        return variant->hash[0] ? variant->hash : NULL;
    double number = variant->result.values[id];
    if (isnan(number) || bp_figures_table[id].kind != BP_KIND_TEXT)
        return NULL;
    if (id == BP_FIGURE_VERDICT)
        return verdicts[(int)number];
    if (id == BP_FIGURE_CLOCK)
        return clocks[(int)number];
    return bp_options_choice_name(id == BP_FIGURE_SIMD ? BP_OPTION_SIMD : BP_OPTION_BROADPHASE, (int)number);
}

static bp_figure_value value_of(const bp_variant *variant, bp_figure_id id)
{
    return (bp_figure_value){id, .number = variant->result.values[id], .text = text_of(variant, id)};
}

// ---- Tables ---------------------------------------------------------------------------------------------------------

// The default tables for several variants. A table is shown if some variant has its `required` figure.
static const struct section {
    const char *title;
    bp_figure_id required;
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

static bp_status add_column(bp_summary_columns *columns, const char *key)
{
    bp_nearest nearest = {.word = key};
    for (const bp_figure_id *id = reported; *id != BP_FIGURE_COUNT; id++) {
        if (strcmp(key, bp_figures_table[*id].key) == 0) {
            if (columns->count == BP_TABLE_MAX_COLUMNS)
                return bp_error_set(BP_ERROR_ARGUMENT, "--columns takes at most %d figures", BP_TABLE_MAX_COLUMNS);
            columns->ids[columns->count++] = *id;
            return BP_OK;
        }
        bp_nearest_consider(&nearest, bp_figures_table[*id].key);
    }
    if (nearest.best)
        return bp_error_set(BP_ERROR_ARGUMENT, "--columns: there is no figure '%s'; did you mean '%s'?", key,
                            nearest.best);
    return bp_error_set(BP_ERROR_ARGUMENT, "--columns: there is no figure '%s'; the header of --csv lists them", key);
}

bp_status bp_summary_parse_columns(bp_summary_columns *columns, const char *text)
{
    char keys[BP_TEXT_SIZE], *rest = NULL;
    snprintf(keys, sizeof keys, "%s", text);
    columns->count = 0;
    bp_status status = BP_OK;
    for (char *key = strtok_r(keys, ", ", &rest); key && status == BP_OK; key = strtok_r(NULL, ", ", &rest))
        status = add_column(columns, key);
    return status;
}

// Writes a line of text, or an HTML paragraph. In text, a blank line follows if `last` is set.
static void write_paragraph(FILE *file, bp_table_format style, const char *text, bool last)
{
    if (style == BP_TABLE_HTML)
        bp_page_paragraph(file, text);
    else
        fprintf(file, last ? "%s\n\n" : "%s\n", text);
}

void bp_summary_write_heading(FILE *file, bp_table_format style, const bp_plan *plan, const bp_machine *machine)
{
    char text[BP_TEXT_SIZE];
    bp_machine_describe(machine, text, sizeof text);
    write_paragraph(file, style, text, false);
    if (plan->interrupted)
        write_paragraph(file, style, "The run was stopped early: some variants have fewer repeats, or none.", false);
    bool interleaved = plan->count > 1 && isnan(plan->variants[0].result.values[BP_FIGURE_BUDGET]);
    snprintf(text, sizeof text, "Medians of %zu%s repeats; the spread is the median distance from the median.",
             plan->repeats, interleaved ? " interleaved" : "");
    write_paragraph(file, style, plan->repeats > 1 ? text : "One repeat, so the spread is unknown.", true);
}

static const char PAIR_TESTS_CAVEAT[] =
    "Wider vectors test more pairs for the same result, so pair tests/s compares only within one instruction set.";

static bool any_variant_has(const bp_plan *plan, bp_figure_id id)
{
    for (const bp_variant *variant = plan->variants; variant < plan->variants + plan->count; variant++)
        if (text_of(variant, id) || !isnan(variant->result.values[id]))
            return true;
    return false;
}

static void add_cell(bp_table *table, const bp_variant *variant, bp_figure_id id)
{
    const char *text = text_of(variant, id);
    if (text)
        bp_table_add(table, text);
    else
        bp_figures_add_cell(table, id, variant->result.values[id]);
}

// Writes a table with a row for each variant.
static bp_status write_table(FILE *file, bp_table_format style, const bp_plan *plan, const bp_summary_columns *columns,
                             const char *title)
{
    bp_table table = {.columns = columns->count};
    for (size_t column = 0; column < columns->count; column++)
        bp_figures_add_heading(&table, columns->ids[column]);
    for (size_t index = 0; index < plan->count; index++)
        for (size_t column = 0; column < columns->count; column++)
            add_cell(&table, &plan->variants[index], columns->ids[column]);
    bp_status status = bp_table_finish(&table, file, style, title);
    for (size_t column = 0; column < columns->count; column++)
        if (columns->ids[column] == BP_FIGURE_PAIR_TESTS_PER_SECOND)
            write_paragraph(file, style, PAIR_TESTS_CAVEAT, true);
    return status;
}

// Writes the only variant, with a row for each figure that it has.
static bp_status write_list(FILE *file, bp_table_format style, const bp_plan *plan)
{
    bp_table table = {.columns = 2};
    for (const bp_figure_id *id = reported; *id != BP_FIGURE_COUNT; id++) {
        if (any_variant_has(plan, *id)) {
            bp_figures_add_heading(&table, *id);
            add_cell(&table, plan->variants, *id);
        }
    }
    bp_status status = bp_table_finish(&table, file, style, NULL);
    write_paragraph(file, style, PAIR_TESTS_CAVEAT, true);
    return status;
}

static bp_status write_section(FILE *file, bp_table_format style, const bp_plan *plan, const struct section *section)
{
    bp_summary_columns all, measured = {0};
    bp_status status = bp_summary_parse_columns(&all, section->keys);
    for (size_t column = 0; column < all.count; column++)
        if (any_variant_has(plan, all.ids[column]))
            measured.ids[measured.count++] = all.ids[column];
    return status == BP_OK ? write_table(file, style, plan, &measured, section->title) : status;
}

bp_status bp_summary_write_tables(FILE *file, bp_table_format style, const bp_plan *plan,
                                  const bp_summary_columns *chosen)
{
    if (chosen->count > 0)
        return write_table(file, style, plan, chosen, NULL);
    if (plan->count == 1)
        return write_list(file, style, plan);
    bp_status status = BP_OK;
    for (size_t index = 0; index < sizeof sections / sizeof *sections && status == BP_OK; index++)
        if (any_variant_has(plan, sections[index].required))
            status = write_section(file, style, plan, &sections[index]);
    return status;
}

// ---- JSON and CSV ---------------------------------------------------------------------------------------------------

// Returns an array of one figure's value in each repeat.
static json_t *samples_to_json(const bp_variant *variant, bp_figure_id id)
{
    json_t *list = json_array();
    for (size_t repeat = 0; repeat < variant->repeat_count; repeat++)
        list = bp_json_append(list, bp_json_number(variant->repeats[repeat].values[id]));
    return list;
}

static json_t *variant_to_json(const bp_plan *plan, size_t index)
{
    const bp_variant *variant = &plan->variants[index];
    json_t *object = json_object(), *swept = json_object(), *samples = json_object();
    for (const bp_figure_id *id = reported; *id != BP_FIGURE_COUNT; id++)
        object = bp_json_add(object, value_of(variant, *id));
    for (size_t sweep = 0; sweep < plan->sweep_count; sweep++)
        swept = bp_json_set(swept, plan->sweeps[sweep].name, bp_json_string(bp_plan_swept_value(plan, index, sweep)));
    for (const bp_figure_id *id = bp_summary_samples; *id != BP_FIGURE_COUNT; id++)
        samples = bp_json_set(samples, bp_figures_table[*id].key, samples_to_json(variant, *id));
    object = bp_json_set(object, "sweep", swept);
    object = bp_json_set(object, "ns_samples", samples_to_json(variant, BP_FIGURE_NS_PER_BALL_STEP));
    return bp_json_set(object, "samples", samples);
}

bp_status bp_summary_print_json(const bp_plan *plan, const bp_machine *machine)
{
    double peak = bp_comm_maximum_of(bp_job_comm(), (double)bp_platform_peak_memory());
    json_t *results = json_array();
    for (size_t index = 0; index < plan->count; index++)
        results = bp_json_append(results, variant_to_json(plan, index));
    return bp_json_print(json_pack("{ss ss ss so si sI ss so si sb sI so}", "version", machine->version, "compiler",
                                   machine->compiler, "build", machine->build, "processor",
                                   bp_json_string(machine->processor), "processors", machine->processors,
                                   "memory_bytes", (json_int_t)machine->memory, "system", machine->system, "renderer",
                                   bp_json_string(machine->renderer), "repeats", (int)plan->repeats, "interrupted",
                                   plan->interrupted, "peak_resident_bytes", (json_int_t)peak, "results", results));
}

// Prints the header, or one variant's row. The name of a swept scene is escaped if a spreadsheet would take it for a
// formula. The value of a swept option is not escaped, because it may be a negative number.
static void print_csv_line(const bp_plan *plan, size_t index, bool is_header)
{
    bp_csv_line line = {.file = stdout, .is_header = is_header};
    for (const bp_figure_id *id = reported; *id != BP_FIGURE_COUNT; id++)
        bp_csv_add(&line, value_of(&plan->variants[index], *id));
    for (size_t sweep = 0; sweep < plan->sweep_count; sweep++)
        bp_csv_add_text(&line, "sweep", plan->sweeps[sweep].name, bp_plan_swept_value(plan, index, sweep),
                        !plan->sweeps[sweep].option);
    bp_csv_end(&line);
}

void bp_summary_print_csv(const bp_plan *plan)
{
    print_csv_line(plan, 0, true);
    for (size_t index = 0; index < plan->count; index++)
        print_csv_line(plan, index, false);
}
