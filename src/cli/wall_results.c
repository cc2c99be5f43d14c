#include "cli/wall_results.h"

#include "base/error.h"
#include "formats/text/words.h"

#include <stdlib.h>

enum { PRINTED_WALLS = 20 };

bp_status bp_wall_results_start(bp_wall_results *results, const bp_world *world)
{
    results->count = bp_sample_take_walls(world, NULL, 0);
    results->marks = calloc(results->count + 1, sizeof *results->marks);
    if (!results->marks)
        return bp_error_set(BP_ERROR_MEMORY, "no memory to follow %zu walls", results->count);
    bp_sample_take_walls(world, results->marks, results->count);
    return BP_OK;
}

json_t *bp_wall_results_gather(const bp_wall_results *results, const bp_world *world)
{
    json_t *list = json_array();
    for (size_t index = 0; index < results->count; index++) {
        bp_wall wall = bp_sample_wall_since(world, &results->marks[index]);
        json_t *object = bp_json_add(json_object(), (bp_figure_value){BP_FIGURE_NAME, .text = wall.name});
        object = bp_json_add(object, (bp_figure_value){BP_FIGURE_COLLISIONS, .number = (double)wall.collisions});
        object = bp_json_add(object,
                             (bp_figure_value){BP_FIGURE_IMPULSE, .number = wall.impulse_x, .second = wall.impulse_y});
        list = bp_json_append(list, bp_json_add(object, (bp_figure_value){BP_FIGURE_WORK, .number = wall.work}));
    }
    return list;
}

bp_status bp_wall_results_print(const bp_wall_results *results, const bp_world *world)
{
    if (results->count == 0)
        return BP_OK;
    bp_table table = {.columns = 1 + BP_LOG_WALL_COLUMNS};
    bp_table_add(&table, "wall");
    for (size_t figure = 0; figure < BP_LOG_WALL_COLUMNS; figure++)
        bp_figures_add_heading(&table, bp_log_wall_value(&(bp_wall){0}, figure).id);
    for (size_t index = 0; index < results->count && index < PRINTED_WALLS; index++) {
        bp_wall wall = bp_sample_wall_since(world, &results->marks[index]);
        bp_words_make_printable(wall.name); // a checkpoint may hold any bytes
        bp_table_add(&table, wall.name);
        for (size_t figure = 0; figure < BP_LOG_WALL_COLUMNS; figure++) {
            bp_figure_value value = bp_log_wall_value(&wall, figure);
            bp_figures_add_cell(&table, value.id, value.number);
        }
    }
    putchar('\n');
    bp_status status = bp_table_finish(&table, stdout, BP_TABLE_TEXT, NULL);
    if (results->count > PRINTED_WALLS)
        printf("and %zu more, which --json lists\n", results->count - PRINTED_WALLS);
    return status;
}
