#include "bench/export.h"

#include "base/platform.h"
#include "job/job.h"
#include "report/csv.h"
#include "report/json.h"

static const char *swept_value(const bp_plan *plan, size_t variant, size_t sweep)
{
    return plan->sweeps[sweep].values[bp_plan_choice(plan, variant, sweep)];
}

static json_t *list_samples(const bp_variant *variant, bp_figure_id id)
{
    json_t *list = json_array();
    for (size_t round = 0; round < variant->round_count; round++)
        list = bp_json_append(list, bp_json_number(variant->rounds[round].values[id]));
    return list;
}

static json_t *describe_variant(const bp_plan *plan, size_t index)
{
    const bp_variant *variant = &plan->variants[index];
    json_t *object = json_object(), *sweep = json_object(), *samples = json_object();
    for (const bp_figure_id *id = bp_result_figures; *id != BP_FIGURE_COUNT; id++)
        object = bp_json_add(object, bp_result_value(&variant->result, *id));
    for (size_t place = 0; place < plan->sweep_count; place++)
        sweep = bp_json_set(sweep, plan->sweeps[place].name, bp_json_string(swept_value(plan, index, place)));
    for (const bp_figure_id *id = bp_result_sampled; *id != BP_FIGURE_COUNT; id++)
        samples = bp_json_set(samples, bp_figures_table[*id].key, list_samples(variant, *id));
    object = bp_json_set(bp_json_set(object, "sweep", sweep), "ns_samples",
                         list_samples(variant, BP_FIGURE_NS_PER_BALL_STEP));
    return bp_json_set(object, "samples", samples);
}

bp_status bp_export_print_json(const bp_plan *plan, const bp_stamp *stamp)
{
    double peak = bp_comm_maximum_of(bp_job_comm(), (double)bp_platform_peak_memory());
    json_t *results = json_array();
    for (size_t index = 0; index < plan->count; index++)
        results = bp_json_append(results, describe_variant(plan, index));
    return bp_json_print(json_pack("{ss ss ss so si sI ss so si sb sI so}", "version", stamp->version, "compiler",
                                   stamp->compiler, "build", stamp->build, "processor",
                                   bp_json_string(stamp->processor), "processors", stamp->processors, "memory_bytes",
                                   (json_int_t)stamp->memory, "system", stamp->system, "renderer",
                                   bp_json_string(stamp->renderer), "repeats", (int)plan->repeats, "interrupted",
                                   plan->interrupted, "peak_resident_bytes", (json_int_t)peak, "results", results));
}

static void print_line(const bp_plan *plan, size_t index, bool naming)
{
    bp_csv_line line = {.file = stdout, .is_header = naming};
    for (const bp_figure_id *id = bp_result_figures; *id != BP_FIGURE_COUNT; id++)
        bp_csv_add(&line, bp_result_value(&plan->variants[index].result, *id));
    for (size_t sweep = 0; sweep < plan->sweep_count; sweep++) // an option's value may be a negative number
        bp_csv_add_text(&line, "sweep", plan->sweeps[sweep].name, swept_value(plan, index, sweep),
                        !plan->sweeps[sweep].option);
    bp_csv_end(&line);
}

void bp_export_print_csv(const bp_plan *plan)
{
    print_line(plan, 0, true);
    for (size_t index = 0; index < plan->count; index++)
        print_line(plan, index, false);
}
