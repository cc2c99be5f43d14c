#include "cli/results.h"

#include "cli/console.h"
#include "cli/help.h"
#include "cli/json.h"

#include <inttypes.h>
#include <math.h>

enum { VALUE_COLUMN = 22, TEXT_SIZE = 256 };

typedef enum figure_kind { WHOLE, REAL, ROUGH, PAIR, WORD, FLAG } figure_kind;

typedef struct figure {
    const char *key;   // in the JSON
    const char *label; // in the summary; NULL leaves it out
    figure_kind kind;
    double value, second;
    const char *word;
    const char *remark; // follows the value in the summary
} figure;

bp_endpoint bp_results_read(const bp_world *world)
{
    return (bp_endpoint){.tally = bp_mark_take(world),
                         .pace = bp_inspect_substeps(world),
                         .energy = bp_world_measure(world, BP_QUANTITY_KINETIC_ENERGY) +
                                   bp_world_measure(world, BP_QUANTITY_POTENTIAL_ENERGY),
                         .crowded = bp_world_total(world, BP_TOTAL_CROWDED_COLLISIONS),
                         .retired = bp_world_total(world, BP_TOTAL_RETIRED)};
}

static json_t *to_json(const figure *row)
{
    switch (row->kind) {
    case WHOLE:
        return json_integer((json_int_t)row->value);
    case PAIR:
        return json_pack("[oo]", bp_json_number(row->value), bp_json_number(row->second));
    case WORD: {
        json_t *word = json_string(row->word); // a file's name need not be UTF-8
        return word ? word : json_null();
    }
    case FLAG:
        return json_boolean(row->value != 0);
    default:
        return bp_json_number(row->value);
    }
}

static bp_status print_json(const figure *rows)
{
    json_t *object = json_object();
    for (const figure *row = rows; row->key && object; row++) {
        if (json_object_set_new(object, row->key, to_json(row)) != 0) {
            json_decref(object);
            object = NULL;
        }
    }
    return bp_json_print(object);
}

static void print_summary(const figure *rows)
{
    for (const figure *row = rows; row->key; row++) {
        if (!row->label || !isfinite(row->value))
            continue;
        int column = printf("%-*s", VALUE_COLUMN, row->label);
        if (row->kind == WORD)
            column += printf("%s", row->word);
        else if (row->kind == PAIR)
            column += printf("%.7g, %.7g", row->value, row->second);
        else
            column += printf(row->kind == WHOLE ? "%.0f" : row->kind == REAL ? "%.7g" : "%.4g", row->value);
        if (row->remark && *row->remark)
            column += printf("  ");
        bp_help_wrap(row->remark ? row->remark : "", column, VALUE_COLUMN);
    }
}

// Says what the substeps cost, and why.
static void explain_substeps(const bp_endpoint *start, const bp_endpoint *end, char text[TEXT_SIZE])
{
    double steps = (double)(end->tally.steps - start->tally.steps);
    double substeps = (double)(end->tally.substeps - start->tally.substeps);
    double speed = (double)(end->pace.speed_substeps - start->pace.speed_substeps);
    double crowding = (double)(end->pace.crowding_substeps - start->pace.crowding_substeps);
    if (substeps <= steps)
        return;
    int used = snprintf(text, TEXT_SIZE, "(%.4g times the work of one a step: ", substeps / steps);
    size_t room = TEXT_SIZE - (size_t)used;
    if (end->pace.cause == BP_SUBSTEPS_FIXED)
        (void)snprintf(text + used, room, "the count is fixed)");
    else if (crowding > speed)
        (void)snprintf(text + used, room, "crowding added %.0f to keep overlaps shallow, and speed %.0f)", crowding,
                       speed);
    else
        (void)snprintf(
            text + used, room,
            "speed added %.0f so that nothing tunnels, and crowding %.0f; the fastest ball had speed %.4g at "
            "the start and %.4g at the end, beside a radius of %.3g)",
            speed, crowding, start->pace.top_speed, end->pace.top_speed, end->pace.smallest_radius);
}

static double deepest_overlap(bp_world *world)
{
    double deepest = NAN;
    if (bp_world_measure_overlap(world, 0, NULL, NULL, &deepest) == BP_OK)
        return deepest;
    if (bp_world_get_mode(world) != BP_MODE_NONE)
        bp_console_warn("the overlap was not measured: %s", bp_error_message());
    return NAN;
}

bp_status bp_results_print(const bp_results *results, bp_world *world, bool json)
{
    const bp_endpoint *start = &results->start;
    bp_endpoint end = bp_results_read(world);
    bp_work work = bp_inspect_work(world);
    double box[2];
    bp_world_get_box(world, NULL, NULL, &box[0], &box[1]);
    double collisions = (double)(end.tally.collisions - start->tally.collisions);
    double crowded = (double)(end.crowded - start->crowded);
    double retired = (double)(end.retired - start->retired);
    double drift = (end.energy - start->energy) / fabs(start->energy);

    char hash[17];
    char why_substeps[TEXT_SIZE] = "";
    char crowded_share[TEXT_SIZE];
    (void)snprintf(hash, sizeof hash, "%016" PRIx64, bp_world_hash(world));
    explain_substeps(start, &end, why_substeps);
    (void)snprintf(crowded_share, sizeof crowded_share,
                   "(%.3g%% of all, made elastic so that a crowd does not collapse)",
                   100 * crowded / fmax(collisions, 1));

    // clang-format off
    const figure rows[] = {
        {"scene", "scene", WORD, .word = results->scene},
        {"balls", "balls", WHOLE, .value = (double)end.tally.census.balls},
        {"retired", retired > 0 ? "retired" : NULL, WHOLE, .value = retired},
        {"box", "box", PAIR, .value = box[0], .second = box[1]},
        {"packing", "packing", ROUGH, .value = end.tally.census.packing},
        {"steps", "steps", WHOLE, .value = (double)(end.tally.steps - start->tally.steps),
            .remark = results->interrupted ? "(interrupted)" : ""},
        {"interrupted", NULL, FLAG, .value = results->interrupted},
        {"substeps", "substeps", WHOLE, .value = (double)(end.tally.substeps - start->tally.substeps),
            .remark = why_substeps},
        {"speed_substeps", NULL, WHOLE, .value = (double)(end.pace.speed_substeps - start->pace.speed_substeps)},
        {"crowding_substeps", NULL, WHOLE,
            .value = (double)(end.pace.crowding_substeps - start->pace.crowding_substeps)},
        {"time", "simulated time", REAL, .value = end.tally.time - start->tally.time},
        {"collisions", "collisions", WHOLE, .value = collisions},
        {"crowded_collisions", bp_world_get_restitution(world) < 1 ? "crowded collisions" : NULL, WHOLE,
            .value = crowded, .remark = crowded_share},
        {"wall_collisions", "wall collisions", WHOLE,
            .value = (double)(end.tally.wall_collisions - start->tally.wall_collisions)},
        {"energy_start", "energy at the start", REAL, .value = start->energy},
        {"energy_end", "energy at the end", REAL, .value = end.energy},
        {"energy_drift", "relative change", ROUGH, .value = drift},
        {"momentum", "momentum", PAIR, .value = bp_world_measure(world, BP_QUANTITY_MOMENTUM_X),
            .second = bp_world_measure(world, BP_QUANTITY_MOMENTUM_Y)},
        {"temperature", "temperature", ROUGH, .value = end.tally.census.temperature},
        {"compressibility", "compressibility Z", ROUGH, .value = bp_mark_compressibility(&start->tally, &end.tally)},
        {"max_overlap", "deepest overlap", ROUGH, .value = deepest_overlap(world), .remark = "(of the smaller radius)"},
        {"state_hash", "state hash", WORD, .word = hash},
        {"threads", "threads", WHOLE, .value = bp_job_most(work.threads)},
        {"simd", "instruction set", WORD, .word = bp_options_word(BP_OPTION_SIMD, (int)work.simd)},
        {"broadphase", "broadphase", WORD, .word = bp_options_word(BP_OPTION_BROADPHASE, (int)work.broadphase)},
        {"seconds", "seconds", ROUGH, .value = results->seconds},
        {"ns_per_ball_step", "ns per ball-step", ROUGH,
            .value = results->ball_steps > 0 ? 1e9 * results->seconds / results->ball_steps : NAN},
        {bp_job_is_enlisted() ? "ranks" : NULL, "ranks", WHOLE, .value = bp_job_size()}, // ballpit's list ends here
        {"bytes_per_step", "bytes per step", REAL, .value = results->traffic.bytes,
            .remark = "(sent by the busiest rank)"},
        {"messages_per_step", "messages per step", ROUGH, .value = results->traffic.messages},
        {"reductions_per_step", "reductions per step", ROUGH, .value = results->traffic.reductions},
        {0},
    };
    // clang-format on
    if (json)
        return print_json(rows);
    print_summary(rows);
    return BP_OK;
}
