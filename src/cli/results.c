// Measures and prints the results of `ballpit run`. Each result is a figure: a named quantity (report/figures.h), with
// a key for JSON and a label for the summary. The put_ functions list the figures once, and a `writer` sends them to
// whichever of the two outputs was chosen.
#include "cli/results.h"

#include "analysis/energy.h"
#include "analysis/log.h"
#include "app/console.h"
#include "base/error.h"
#include "base/words.h"
#include "cli/help.h"
#include "engine/inspect.h"
#include "report/json.h"

#include <math.h>
#include <stdlib.h>

enum {
    VALUE_COLUMN = 22,      // where the summary's values start
    MAX_PRINTED_WALLS = 20, // in the summary; the JSON has all walls
    REMARK_SIZE = 320
};

// ---- Measuring ------------------------------------------------------------------------------------------------------

static bp_run_sample take_sample(const bp_world *world)
{
    return (bp_run_sample){.sample = bp_sample_take(world),
                           .substeps = bp_inspect_substeps(world),
                           .energy = bp_energy_total(world),
                           .crowded_collisions = bp_world_total(world, BP_TOTAL_CROWDED_COLLISIONS),
                           .retired = bp_world_total(world, BP_TOTAL_RETIRED)};
}

bp_status bp_results_start(bp_results *results, const bp_world *world)
{
    results->start = take_sample(world);
    results->blocks = bp_sample_start_blocks(&results->start.sample);
    size_t count = bp_sample_take_walls(world, NULL, 0);
    results->walls = calloc(count + 1, sizeof *results->walls); // calloc(0, ...) might return NULL
    bp_status status =
        bp_job_agree(results->walls ? BP_OK : bp_error_set(BP_ERROR_MEMORY, "out of memory for %zu walls", count));
    if (status == BP_OK)
        results->wall_count = bp_sample_take_walls(world, results->walls, count);
    results->traffic = bp_job_traffic();
    return status;
}

void bp_results_add_step(bp_results *results, const bp_world *world, size_t balls, double seconds)
{
    results->seconds += seconds;
    results->ball_steps += (double)balls;
    bp_sample_update_blocks(&results->blocks, world);
}

void bp_results_stop(bp_results *results, const bp_world *world)
{
    uint64_t steps = bp_world_total(world, BP_TOTAL_STEPS) - results->start.sample.steps;
    results->traffic = bp_job_traffic_per_step(results->traffic, steps);
}

void bp_results_free(bp_results *results)
{
    free(results->walls);
}

// Measures the deepest overlap. If that fails, *deepest is NaN, and the user is warned unless balls do not collide at
// all. An error is returned only if a GPU was lost, which takes the world back to an earlier step and so makes all
// results wrong.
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

// ---- Writing one figure ---------------------------------------------------------------------------------------------

typedef struct writer {
    bool json;
    json_t *object; // collects the figures if `json` is true
} writer;

// Prints a line of the summary. Integers have no commas here, so that they can be pasted into a command.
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

// Writes a figure. The JSON gets every figure. The summary prints `remark` after the value, and leaves the figure out
// if the remark is NULL or the value is undefined (not finite).
static void put(writer *out, bp_figure_value value, const char *remark)
{
    if (out->json)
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

// ---- The figures ----------------------------------------------------------------------------------------------------

static void put_world(writer *out, const bp_results *results, const bp_run_sample *end, const bp_world *world)
{
    const bp_census *census = &end->sample.census;
    bp_figure_value box = {.id = BP_FIGURE_BOX};
    bp_world_get_box(world, NULL, NULL, &box.number, &box.second);
    double retired = (double)(end->retired - results->start.retired);
    put_text(out, BP_FIGURE_SCENE, results->scene);
    put_number(out, BP_FIGURE_BALLS, (double)census->balls, "");
    put_number(out, BP_FIGURE_RETIRED, retired, retired > 0 ? "" : NULL);
    put(out, box, "");
    put_number(out, BP_FIGURE_PACKING, census->packing,
               census->has_obstacles ? "(of the whole box, including any area that obstacles cover or shut off)" : "");
}

// Writes the numbers of steps and substeps. If there was more than one substep per step, a remark says why.
static void put_steps(writer *out, const bp_results *results, const bp_run_sample *end, const bp_world *world)
{
    const bp_run_sample *start = &results->start;
    double steps = (double)(end->sample.steps - start->sample.steps);
    double substeps = (double)(end->sample.substeps - start->sample.substeps);
    // Beyond the first of each step, substeps are added because balls are fast, because they are crowded, or by
    // look-ahead, which ends a substep at each collision.
    double for_speed = (double)(end->substeps.speed_substeps - start->substeps.speed_substeps);
    double for_crowding = (double)(end->substeps.crowding_substeps - start->substeps.crowding_substeps);
    double for_look_ahead = substeps - steps - for_speed - for_crowding, per_step = substeps / fmax(steps, 1);

    char why[REMARK_SIZE];
    if (substeps <= steps)
        why[0] = '\0';
    else if (end->substeps.cause == BP_SUBSTEPS_FIXED)
        (void)snprintf(why, sizeof why, "(%.4g per step, as --substeps fixes it)", per_step);
    else if (for_look_ahead > fmax(for_speed, for_crowding))
        (void)snprintf(why, sizeof why,
                       "(%.4g per step: look-ahead, which ends a substep at each collision, added %.0f, speed %.0f and "
                       "crowding %.0f)",
                       per_step, for_look_ahead, for_speed, for_crowding);
    else if (for_crowding > for_speed)
        (void)snprintf(why, sizeof why, "(%.4g per step: crowding added %.0f to keep overlaps shallow, and speed %.0f)",
                       per_step, for_crowding, for_speed);
    else if (bp_census_has_moving_walls(world))
        (void)snprintf(why, sizeof why,
                       "(%.4g per step: the speed of balls and of moving walls added %.0f to prevent tunnelling, and "
                       "crowding %.0f)",
                       per_step, for_speed, for_crowding);
    else
        (void)snprintf(why, sizeof why,
                       "(%.4g per step: speed added %.0f to prevent tunnelling, and crowding %.0f; the fastest ball "
                       "had speed %.4g at the start and %.4g at the end, and the smallest radius is %.3g)",
                       per_step, for_speed, for_crowding, start->substeps.top_speed, end->substeps.top_speed,
                       end->substeps.smallest_radius);

    put_number(out, BP_FIGURE_STEPS, steps, results->interrupted ? "(interrupted)" : "");
    put_number(out, BP_FIGURE_INTERRUPTED, results->interrupted, NULL);
    put_number(out, BP_FIGURE_SUBSTEPS, substeps, why);
    put_number(out, BP_FIGURE_SPEED_SUBSTEPS, for_speed, NULL);
    put_number(out, BP_FIGURE_CROWDING_SUBSTEPS, for_crowding, NULL);
    put_number(out, BP_FIGURE_TIME, end->sample.time - start->sample.time, "");
}

static void put_physics(writer *out, const bp_results *results, const bp_run_sample *end, const bp_world *world)
{
    const bp_run_sample *start = &results->start;
    double collisions = (double)(end->sample.collisions - start->sample.collisions);
    double crowded = (double)(end->crowded_collisions - start->crowded_collisions);
    char remark[REMARK_SIZE];
    (void)snprintf(remark, sizeof remark, "(%.3g%% of all collisions: both balls had just touched other balls)",
                   100 * crowded / fmax(collisions, 1));
    put_number(out, BP_FIGURE_COLLISIONS, collisions, "");
    put_number(out, BP_FIGURE_CROWDED_COLLISIONS, crowded, bp_world_get_restitution(world) < 1 ? remark : NULL);
    put_number(out, BP_FIGURE_WALL_COLLISIONS, (double)(end->sample.wall_collisions - start->sample.wall_collisions),
               "");

    put_number(out, BP_FIGURE_ENERGY_START, start->energy, "");
    put_number(out, BP_FIGURE_ENERGY_END, end->energy, "");
    put_number(out, BP_FIGURE_ENERGY_DRIFT, (end->energy - start->energy) / fabs(start->energy), "");
    put(out,
        (bp_figure_value){BP_FIGURE_MOMENTUM, .number = bp_world_measure(world, BP_QUANTITY_MOMENTUM_X),
                          .second = bp_world_measure(world, BP_QUANTITY_MOMENTUM_Y)},
        "");
    put_number(out, BP_FIGURE_TEMPERATURE, end->sample.census.temperature, "");
    double error = NAN;
    put_number(out, BP_FIGURE_COMPRESSIBILITY, bp_sample_average_blocks(&results->blocks, &end->sample, &error),
               end->sample.census.has_obstacles ? "(a mean over all balls; among obstacles, Z may vary with place)"
                                                : "");
    put_number(out, BP_FIGURE_COMPRESSIBILITY_ERROR, error, "(from the scatter between blocks of steps)");
}

// Writes the hardware and the methods that ran the steps, and what the steps cost. A number that differs between ranks
// is reported as its maximum.
static void put_performance(writer *out, const bp_results *results, const bp_world *world)
{
    bp_work_stats work = bp_inspect_work(world);
    enum { THREADS, SECONDS, BYTES, MESSAGES, REDUCTIONS, COUNT };
    const bp_traffic *traffic = &results->traffic;
    double maxima[COUNT] = {work.threads, results->seconds, traffic->bytes, traffic->messages, traffic->reductions};
    bp_comm_maximum(bp_job_comm(), maxima, COUNT);
    put_text(out, BP_FIGURE_DEVICE, bp_world_device_name(world));
    put_number(out, BP_FIGURE_THREADS, maxima[THREADS], "");
    put_text(out, BP_FIGURE_SIMD, bp_options_choice_name(BP_OPTION_SIMD, (int)work.simd));
    put_text(out, BP_FIGURE_BROADPHASE, bp_options_choice_name(BP_OPTION_BROADPHASE, (int)work.broadphase));
    put_number(out, BP_FIGURE_SECONDS, maxima[SECONDS], "");
    put_number(out, BP_FIGURE_NS_PER_BALL_STEP, bp_figures_ratio(1e9 * maxima[SECONDS], results->ball_steps), "");
    if (!bp_job_uses_mpi())
        return;
    put_number(out, BP_FIGURE_RANKS, bp_job_size(), "");
    put_number(out, BP_FIGURE_SENT_BYTES, maxima[BYTES], "(sent by the busiest rank)");
    put_number(out, BP_FIGURE_MESSAGES, maxima[MESSAGES], "");
    put_number(out, BP_FIGURE_REDUCTIONS, maxima[REDUCTIONS], "");
}

// ---- The named walls ------------------------------------------------------------------------------------------------

static json_t *walls_to_json(const bp_results *results, const bp_world *world)
{
    json_t *list = json_array();
    for (size_t index = 0; index < results->wall_count; index++) {
        bp_wall wall = bp_sample_wall_since(world, &results->walls[index]);
        writer out = {true, json_object()};
        put_text(&out, BP_FIGURE_NAME, wall.name);
        put_number(&out, BP_FIGURE_COLLISIONS, (double)wall.collisions, NULL);
        put(&out, (bp_figure_value){BP_FIGURE_IMPULSE, .number = wall.impulse_x, .second = wall.impulse_y}, NULL);
        put_number(&out, BP_FIGURE_WORK, wall.work, NULL);
        list = bp_json_append(list, out.object);
    }
    return list;
}

static bp_status print_wall_table(const bp_results *results, const bp_world *world)
{
    bp_table table = {.columns = 1 + BP_LOG_WALL_COLUMNS};
    bp_table_add(&table, "wall");
    for (size_t column = 0; column < BP_LOG_WALL_COLUMNS; column++)
        bp_figures_add_heading(&table, bp_log_wall_value(&(bp_wall){0}, column).id);
    for (size_t index = 0; index < results->wall_count && index < MAX_PRINTED_WALLS; index++) {
        bp_wall wall = bp_sample_wall_since(world, &results->walls[index]);
        bp_words_make_printable(wall.name); // a name from a checkpoint may hold control characters
        bp_table_add(&table, wall.name);
        for (size_t column = 0; column < BP_LOG_WALL_COLUMNS; column++) {
            bp_figure_value value = bp_log_wall_value(&wall, column);
            bp_figures_add_cell(&table, value.id, value.number);
        }
    }
    putchar('\n');
    bp_status status = bp_table_finish(&table, stdout, BP_TABLE_TEXT, NULL);
    if (results->wall_count > MAX_PRINTED_WALLS)
        printf("and %zu more walls, which --json lists\n", results->wall_count - MAX_PRINTED_WALLS);
    return status;
}

bp_status bp_results_print(const bp_results *results, bp_world *world, bool json)
{
    bp_run_sample end = take_sample(world);
    double overlap;
    // The overlap is measured first, so that its warning cannot appear in the middle of the summary.
    bp_status status = measure_overlap(world, &overlap);
    if (status != BP_OK)
        return status;
    char hash[BP_HASH_SIZE];
    bp_figures_format_hash(hash, bp_world_hash(world));

    writer out = {json, json ? json_object() : NULL};
    put_world(&out, results, &end, world);
    put_steps(&out, results, &end, world);
    put_physics(&out, results, &end, world);
    put_number(&out, BP_FIGURE_MAX_OVERLAP, overlap, "(of the smaller ball)");
    put_text(&out, BP_FIGURE_HASH, hash);
    put_performance(&out, results, world);
    if ((status = bp_inspect_device_status(world)) != BP_OK) {
        json_decref(out.object);
        return status;
    }
    if (json)
        return bp_json_print(bp_json_set(out.object, "walls", walls_to_json(results, world)));
    return results->wall_count > 0 ? print_wall_table(results, world) : BP_OK;
}
