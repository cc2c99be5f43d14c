#include "cli/results.h"

#include "analysis/energy.h"
#include "app/console.h"
#include "cli/help.h"
#include "engine/inspect.h"
#include "report/json.h"

#include <math.h>
#include <stdlib.h>

enum { VALUE_COLUMN = 22, TEXT_SIZE = 256 };

// Goes through the values once, and either prints the summary or gathers the JSON.
typedef struct writer {
    bool gathering;
    json_t *object;
} writer;

static bp_endpoint read_endpoint(const bp_world *world)
{
    return (bp_endpoint){.mark = bp_sample_take(world),
                         .substeps = bp_inspect_substeps(world),
                         .energy = bp_energy_total(world),
                         .crowded = bp_world_total(world, BP_TOTAL_CROWDED_COLLISIONS),
                         .retired = bp_world_total(world, BP_TOTAL_RETIRED)};
}

bp_status bp_results_start(bp_results *results, const bp_world *world)
{
    results->start = read_endpoint(world);
    results->blocks = bp_sample_start_blocks(&results->start.mark);
    return bp_job_agree(bp_wall_results_start(&results->walls, world));
}

void bp_results_free(bp_results *results)
{
    free(results->walls.marks);
}

// Counts have no commas here, so that they can be pasted into a command.
static void print_line(bp_figure_value value, const char *remark)
{
    const bp_figure *figure = &bp_figures_table[value.id];
    char first[BP_NUMBER_SIZE], second[BP_NUMBER_SIZE];
    bp_figures_format(first, value.id, value.number);
    bp_figures_format(second, value.id, value.second);
    int column = printf("%-*s", VALUE_COLUMN, figure->label);
    if (figure->kind == BP_KIND_INTEGER)
        column += printf("%.0f", value.number);
    else if (figure->kind == BP_KIND_PAIR)
        column += printf("%s, %s", first, second);
    else
        column += printf("%s%s%s", value.text ? value.text : first, *figure->unit ? " " : "", figure->unit);
    if (*remark)
        column += printf("  ");
    bp_help_wrap(remark, column, VALUE_COLUMN);
}

// The remark follows the value in the summary; NULL leaves the line out, as an undefined value does.
static void put(writer *out, bp_figure_value value, const char *remark)
{
    if (out->gathering)
        out->object = bp_json_add(out->object, value);
    else if (remark && isfinite(value.number))
        print_line(value, remark);
}

static void put_number(writer *out, bp_figure_id id, double number, const char *remark)
{
    put(out, (bp_figure_value){id, .number = number}, remark);
}

static void put_text(writer *out, bp_figure_id id, const char *text)
{
    put(out, (bp_figure_value){id, .text = text}, "");
}

// Says what the substeps cost, and why.
static void explain_substeps(const bp_endpoint *start, const bp_endpoint *end, bool moving_walls, char text[TEXT_SIZE])
{
    double steps = (double)(end->mark.steps - start->mark.steps);
    double substeps = (double)(end->mark.substeps - start->mark.substeps);
    double speed = (double)(end->substeps.speed_substeps - start->substeps.speed_substeps);
    double crowding = (double)(end->substeps.crowding_substeps - start->substeps.crowding_substeps);
    double touches = substeps - steps - speed - crowding;
    if (substeps <= steps)
        return;
    int used = snprintf(text, TEXT_SIZE, "(%.4g times the work of one a step: ", substeps / steps);
    size_t room = TEXT_SIZE - (size_t)used;
    if (end->substeps.cause == BP_SUBSTEPS_FIXED)
        (void)snprintf(text + used, room, "the count is fixed)");
    else if (touches > fmax(speed, crowding))
        (void)snprintf(text + used, room, "stopping at each touch added %.0f, speed %.0f and crowding %.0f)", touches,
                       speed, crowding);
    else if (crowding > speed)
        (void)snprintf(text + used, room, "crowding added %.0f to keep overlaps shallow, and speed %.0f)", crowding,
                       speed);
    else if (moving_walls)
        (void)snprintf(text + used, room,
                       "the speed of balls and of moving walls added %.0f so that nothing tunnels, and crowding %.0f)",
                       speed, crowding);
    else
        (void)snprintf(
            text + used, room,
            "speed added %.0f so that nothing tunnels, and crowding %.0f; the fastest ball had speed %.4g at "
            "the start and %.4g at the end, beside a radius of %.3g)",
            speed, crowding, start->substeps.top_speed, end->substeps.top_speed, end->substeps.smallest_radius);
}

// Only a lost device is a failure, since the world is then no longer the one that was run.
static bp_status measure_overlap(bp_world *world, double *deepest)
{
    *deepest = NAN;
    bp_status status = bp_inspect_device_status(world);
    uint64_t steps = bp_world_total(world, BP_TOTAL_STEPS);
    if (status != BP_OK || (status = bp_world_measure_overlap(world, 0, NULL, NULL, deepest)) == BP_OK ||
        bp_world_total(world, BP_TOTAL_STEPS) != steps)
        return status;
    if (bp_world_get_mode(world) != BP_MODE_NONE)
        bp_console_warn("the overlap was not measured: %s", bp_error_message());
    return BP_OK;
}

static void put_world(writer *out, const bp_results *results, const bp_endpoint *end, const bp_world *world)
{
    bp_figure_value box = {.id = BP_FIGURE_BOX};
    bp_world_get_box(world, NULL, NULL, &box.number, &box.second);
    double retired = (double)(end->retired - results->start.retired);
    put_text(out, BP_FIGURE_SCENE, results->scene);
    put_number(out, BP_FIGURE_BALLS, (double)end->mark.census.balls, "");
    put_number(out, BP_FIGURE_RETIRED, retired, retired > 0 ? "" : NULL);
    put(out, box, "");
    put_number(out, BP_FIGURE_PACKING, end->mark.census.packing,
               end->mark.census.has_obstacles ? "(of the whole box, whatever the obstacles take or shut off)" : "");
}

static void put_steps(writer *out, const bp_results *results, const bp_endpoint *end, const bp_world *world)
{
    const bp_endpoint *start = &results->start;
    char why[TEXT_SIZE] = "";
    explain_substeps(start, end, bp_census_has_moving_walls(world), why);
    put_number(out, BP_FIGURE_STEPS, (double)(end->mark.steps - start->mark.steps),
               results->interrupted ? "(interrupted)" : "");
    put_number(out, BP_FIGURE_INTERRUPTED, results->interrupted, NULL);
    put_number(out, BP_FIGURE_SUBSTEPS, (double)(end->mark.substeps - start->mark.substeps), why);
    put_number(out, BP_FIGURE_SPEED_SUBSTEPS, (double)(end->substeps.speed_substeps - start->substeps.speed_substeps),
               NULL);
    put_number(out, BP_FIGURE_CROWDING_SUBSTEPS,
               (double)(end->substeps.crowding_substeps - start->substeps.crowding_substeps), NULL);
    put_number(out, BP_FIGURE_TIME, end->mark.time - start->mark.time, "");
}

static void put_collisions(writer *out, const bp_endpoint *start, const bp_endpoint *end, const bp_world *world)
{
    double collisions = (double)(end->mark.collisions - start->mark.collisions);
    double crowded = (double)(end->crowded - start->crowded);
    char share[TEXT_SIZE];
    (void)snprintf(share, sizeof share, "(%.3g%% of all: both balls had just met others)",
                   100 * crowded / fmax(collisions, 1));
    put_number(out, BP_FIGURE_COLLISIONS, collisions, "");
    put_number(out, BP_FIGURE_CROWDED_COLLISIONS, crowded, bp_world_get_restitution(world) < 1 ? share : NULL);
    put_number(out, BP_FIGURE_WALL_COLLISIONS, (double)(end->mark.wall_collisions - start->mark.wall_collisions), "");
}

static void put_physics(writer *out, const bp_results *results, const bp_endpoint *end, const bp_world *world)
{
    const bp_endpoint *start = &results->start;
    put_number(out, BP_FIGURE_ENERGY_START, start->energy, "");
    put_number(out, BP_FIGURE_ENERGY_END, end->energy, "");
    put_number(out, BP_FIGURE_ENERGY_DRIFT, (end->energy - start->energy) / fabs(start->energy), "");
    put(out,
        (bp_figure_value){BP_FIGURE_MOMENTUM, .number = bp_world_measure(world, BP_QUANTITY_MOMENTUM_X),
                          .second = bp_world_measure(world, BP_QUANTITY_MOMENTUM_Y)},
        "");
    put_number(out, BP_FIGURE_TEMPERATURE, end->mark.census.temperature, "");
    double error = NAN;
    put_number(out, BP_FIGURE_COMPRESSIBILITY, bp_sample_average_blocks(&results->blocks, &end->mark, &error),
               end->mark.census.has_obstacles ? "(a mean over the balls, wherever the obstacles keep them)" : "");
    put_number(out, BP_FIGURE_COMPRESSIBILITY_ERROR, error, "(from blocks of steps)");
}

static void put_work(writer *out, const bp_results *results, const bp_world *world)
{
    bp_work_stats work = bp_inspect_work(world);
    // Each of these is reported as its maximum over the ranks.
    enum { THREADS, SECONDS, BYTES, MESSAGES, REDUCTIONS, COUNT };
    const bp_traffic *traffic = &results->traffic;
    double maxima[COUNT] = {work.threads, results->seconds, traffic->bytes, traffic->messages, traffic->reductions};
    bp_comm_maximum(bp_job_comm(), maxima, COUNT);
    put_text(out, BP_FIGURE_DEVICE, bp_world_device_name(world));
    put_number(out, BP_FIGURE_THREADS, maxima[THREADS], "");
    put_text(out, BP_FIGURE_SIMD, bp_options_word(BP_OPTION_SIMD, (int)work.simd));
    put_text(out, BP_FIGURE_BROADPHASE, bp_options_word(BP_OPTION_BROADPHASE, (int)work.broadphase));
    put_number(out, BP_FIGURE_SECONDS, maxima[SECONDS], "");
    put_number(out, BP_FIGURE_NS_PER_BALL_STEP, bp_figures_ratio(1e9 * maxima[SECONDS], results->ball_steps), "");
    if (!bp_job_uses_mpi())
        return;
    put_number(out, BP_FIGURE_RANKS, bp_job_size(), "");
    put_number(out, BP_FIGURE_SENT_BYTES, maxima[BYTES], "(sent by the busiest rank)");
    put_number(out, BP_FIGURE_MESSAGES, maxima[MESSAGES], "");
    put_number(out, BP_FIGURE_REDUCTIONS, maxima[REDUCTIONS], "");
}

bp_status bp_results_print(const bp_results *results, bp_world *world, bool json)
{
    bp_endpoint end = read_endpoint(world);
    double overlap;
    bp_status status = measure_overlap(world, &overlap); // it may warn, which must not cut into the summary
    if (status != BP_OK)
        return status;
    char hash[BP_HASH_SIZE];
    bp_figures_format_hash(hash, bp_world_hash(world));

    writer out = {.gathering = json, .object = json ? json_object() : NULL};
    put_world(&out, results, &end, world);
    put_steps(&out, results, &end, world);
    put_collisions(&out, &results->start, &end, world);
    put_physics(&out, results, &end, world);
    put_number(&out, BP_FIGURE_MAX_OVERLAP, overlap, "(of the smaller ball)");
    put_text(&out, BP_FIGURE_HASH, hash);
    put_work(&out, results, world);
    if ((status = bp_inspect_device_status(world)) != BP_OK) {
        json_decref(out.object);
        return status;
    }
    if (!json)
        return bp_wall_results_print(&results->walls, world);
    return bp_json_print(bp_json_set(out.object, "walls", bp_wall_results_gather(&results->walls, world)));
}
