#include "bench/export.h"

#include "base/error.h"
#include "base/platform.h"
#include "job/job.h"

#include <math.h>
#include <string.h>

json_t *bp_export_string(const char *text)
{
    json_t *string = text ? json_string(text) : json_null();
    if (string)
        return string;
    char plain[BP_LABEL_SIZE];
    snprintf(plain, sizeof plain, "%s", text);
    for (char *letter = plain; *letter; letter++)
        if ((unsigned char)*letter > 127)
            *letter = '?';
    return json_string(plain);
}

static json_t *number(bp_figure_kind kind, double value)
{
    if (!isfinite(value))
        return json_null();
    if (kind == BP_KIND_TRUTH)
        return json_boolean(value != 0);
    return kind == BP_KIND_WHOLE ? json_integer((json_int_t)value) : json_real(value);
}

static const char *swept_value(const bp_plan *plan, size_t variant, size_t sweep)
{
    return plan->sweeps[sweep].values[bp_plan_choice(plan, variant, sweep)];
}

// Jansson takes a NULL container or value as one more failure, so failures can be gathered and looked at once.
static json_t *variant_object(const bp_plan *plan, size_t index)
{
    const bp_variant *variant = &plan->variants[index];
    json_t *object = json_object(), *sweep = json_object(), *samples = json_array();
    int failed = 0;
    for (bp_figure_id id = 0; id < BP_FIGURE_COUNT; id++) {
        const bp_figure *figure = &bp_figures_table[id];
        failed |=
            json_object_set_new(object, figure->key,
                                bp_figures_is_text(id) ? bp_export_string(bp_figures_text(&variant->result, id))
                                                       : number(figure->kind, variant->result.figures.values[id]));
    }
    for (size_t place = 0; place < plan->sweep_count; place++)
        failed |=
            json_object_set_new(sweep, plan->sweeps[place].name, bp_export_string(swept_value(plan, index, place)));
    for (size_t round = 0; round < variant->round_count; round++)
        failed |= json_array_append_new(samples, number(BP_KIND_REAL, variant->rounds[round].values[BP_FIGURE_NS]));
    failed |= json_object_set_new(object, "sweep", sweep);
    failed |= json_object_set_new(object, "ns_samples", samples);
    if (!failed)
        return object;
    json_decref(object);
    return NULL;
}

bp_status bp_export_write_json(FILE *file, const bp_plan *plan, const bp_stamp *stamp)
{
    double peak = bp_job_most((double)bp_platform_peak_memory());
    json_t *results = json_array();
    int failed = 0;
    for (size_t index = 0; index < plan->count; index++)
        failed |= json_array_append_new(results, variant_object(plan, index));
    json_t *root = json_pack(
        "{ss ss ss so si sI ss so si sI so}", "version", stamp->version, "compiler", stamp->compiler, "build",
        stamp->build, "processor", bp_export_string(stamp->processor), "processors", stamp->processors, "memory_bytes",
        (json_int_t)stamp->memory, "system", stamp->system, "renderer", bp_export_string(stamp->renderer), "repeats",
        (int)plan->variants[0].round_count, "peak_resident_bytes", (json_int_t)peak, "results", results);
    failed |= !root;
    if (!failed) {
        failed = json_dumpf(root, file, JSON_INDENT(2)) != 0 && !ferror(file);
        fputc('\n', file);
    }
    json_decref(root);
    return failed ? bp_error_set(BP_ERROR_MEMORY, "there is no memory for the results as JSON") : BP_OK;
}

// A spreadsheet would run a cell that starts like a formula, unless an apostrophe comes first.
static void write_csv_text(FILE *file, const char *text, bool guarded)
{
    bool quoted = strpbrk(text, ",\"\r\n");
    fputs(quoted ? "\"" : "", file);
    fputs(guarded && *text && strchr("=+-@\t\r", *text) ? "'" : "", file);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', file);
        fputc(*text, file);
    }
    fputs(quoted ? "\"" : "", file);
}

static void write_csv_figure(FILE *file, const bp_result *result, bp_figure_id id)
{
    double value = result->figures.values[id];
    const char *text = bp_figures_is_text(id) ? bp_figures_text(result, id) : NULL;
    if (text)
        write_csv_text(file, text, true);
    else if (isfinite(value) && bp_figures_table[id].kind == BP_KIND_TRUTH)
        fputs(value != 0 ? "true" : "false", file);
    else if (isfinite(value))
        fprintf(file, "%.15g", value);
}

void bp_export_write_csv(FILE *file, const bp_plan *plan)
{
    for (bp_figure_id id = 0; id < BP_FIGURE_COUNT; id++)
        fprintf(file, "%s%s", id ? "," : "", bp_figures_table[id].key);
    for (size_t sweep = 0; sweep < plan->sweep_count; sweep++)
        fprintf(file, ",sweep_%s", plan->sweeps[sweep].name);
    fputc('\n', file);
    for (size_t index = 0; index < plan->count; index++) {
        for (bp_figure_id id = 0; id < BP_FIGURE_COUNT; id++) {
            fputs(id ? "," : "", file);
            write_csv_figure(file, &plan->variants[index].result, id);
        }
        for (size_t sweep = 0; sweep < plan->sweep_count; sweep++) {
            fputc(',', file);
            write_csv_text(file, swept_value(plan, index, sweep), !plan->sweeps[sweep].option);
        }
        fputc('\n', file);
    }
}
