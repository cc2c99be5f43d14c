// Parses and checks the keys of a scene's walls, and adds the walls to a world. A "line" is a straight segment of a
// wall, and a "source" is a line number in the scene file, for messages.
#include "scene/walls.h"

#include "base/error.h"
#include "engine/build.h"
#include "engine/state/boundary.h"
#include "options/parse.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MEMBER(TYPE, member) .type = BP_TYPE_##TYPE, .offset = offsetof(bp_scene_wall, member)

static const char *const sides[] = {"left", "right", "bottom", "top", NULL};

const bp_option bp_scene_wall_table[BP_WALL_KEYS + 1] = {
    [BP_WALL_KEY_LINE] = {.name = "line"}, // parsed by read_points, and stored in no member
    [BP_WALL_KEY_SIDE] = {"side", MEMBER(CHOICE, side), .choices = sides},
    [BP_WALL_KEY_THICKNESS] = {"thickness", MEMBER(REAL, thickness), .maximum = BP_MAX_SIDE},
    [BP_WALL_KEY_OFFSET] = {"offset", MEMBER(PAIR, offset), .minimum = -1e100, .maximum = 1e100},
    [BP_WALL_KEY_VELOCITY] = {"velocity", MEMBER(PAIR, velocity), .minimum = -BP_MAX_SPEED, .maximum = BP_MAX_SPEED},
    [BP_WALL_KEY_UNTIL] = {"until", MEMBER(REAL, until), .maximum = 1e30},
    [BP_WALL_KEY_SHAKE] = {"shake", MEMBER(SHAKE, shake), .minimum = -BP_MAX_SIDE, .maximum = BP_MAX_SIDE},
    [BP_WALL_KEY_PHASE] = {"phase", MEMBER(REAL, phase), .maximum = 1},
    [BP_WALL_KEY_RESTITUTION] = {"restitution", MEMBER(REAL, restitution), .maximum = 1},
    [BP_WALL_KEY_TEMPERATURE] = {"temperature", MEMBER(REAL, temperature), .maximum = BP_MAX_TEMPERATURE},
};

static bp_status refuse_memory(void)
{
    bp_error_set(BP_ERROR_MEMORY, "out of memory for the scene's walls");
    return BP_ERROR_MEMORY;
}

bp_status bp_scene_walls_add(bp_scene_walls *walls, const char *name, uint64_t source)
{
    if (walls->count == walls->capacity &&
        !bp_list_grow(NULL, &walls->items, &walls->capacity, walls->count, 1, sizeof *walls->items))
        return refuse_memory();
    bp_scene_wall *wall = &walls->items[walls->count++];
    // A restitution of -1 stands for the world's wall restitution.
    *wall = (bp_scene_wall){.source = source, .first_line = walls->line_count, .until = INFINITY, .restitution = -1};
    (void)snprintf(wall->name, sizeof wall->name, "%s", name);
    return BP_OK;
}

bp_status bp_scene_walls_add_polyline(bp_scene_walls *walls, const double *points, size_t count, uint64_t source)
{
    size_t lines = count > 1 ? count - 1 : count;
    if (walls->line_count + lines > BP_MAX_LINES)
        return bp_error_set(BP_ERROR_LIMIT, "a scene has at most %d lines and pegs", BP_MAX_LINES);
    if (!BP_LIST_RESERVE(NULL, walls->sources, lines) ||
        (walls->line_count + lines > walls->line_capacity &&
         !bp_list_grow(NULL, &walls->lines, &walls->line_capacity, walls->line_count, lines, sizeof *walls->lines)))
        return refuse_memory();
    for (size_t index = 0; index < lines; index++) {
        const double *from = points + 2 * index, *to = count > 1 ? from + 2 : from;
        walls->sources.items[walls->sources.count++] = source;
        walls->lines[walls->line_count++] = (bp_line){from[0], from[1], to[0], to[1]};
        bp_scene_walls_last(walls)->line_count++;
    }
    return BP_OK;
}

void bp_scene_walls_free(bp_scene_walls *walls)
{
    free(walls->items);
    free(walls->lines);
    free(walls->sources.items);
    *walls = (bp_scene_walls){0};
}

// ---- From text ------------------------------------------------------------------------------------------------------

// Returns the error for a list of points that did not parse. The list may be very long, so only the bad word is shown.
static bp_status refuse_points(const char *text)
{
    static const char form[] = "line must be one point or more, X,Y, X,Y, ...";
    static const char separators[] = ", \t";
    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        char word[64];
        size_t length = strcspn(text, separators);
        (void)snprintf(word, sizeof word, "%.*s", (int)length, text);
        if (!bp_parse_real(word, &(double){0}))
            return bp_error_set(BP_ERROR_ARGUMENT, "%s, and '%s' is not a number", form, word);
        text += length;
    }
    return bp_error_set(BP_ERROR_ARGUMENT, "%s, and a number is missing", form);
}

static bp_status read_points(bp_scene_walls *walls, const char *text, uint64_t source)
{
    size_t capacity = strlen(text) / 2 + 1;
    double *numbers = malloc(capacity * sizeof *numbers);
    if (!numbers)
        return refuse_memory();
    size_t count = bp_parse_list(text, ", ", numbers, capacity);
    bp_status status = BP_OK;
    if (count == 0)
        status = refuse_points(text);
    else if (count % 2)
        status = bp_error_set(BP_ERROR_ARGUMENT, "line must have an X and a Y for each point, but it has %zu number%s",
                              count, count == 1 ? "" : "s");
    else
        status = bp_scene_walls_add_polyline(walls, numbers, count / 2, source);
    free(numbers);
    return status;
}

static bool is_given(const bp_scene_wall *wall, bp_scene_wall_key key)
{
    return wall->given >> key & 1;
}

// Checks that the last wall's keys agree with each other, after the key `newest` has been set.
static bp_status check_keys(const bp_scene_walls *walls, bp_scene_wall_key newest)
{
    static const bp_scene_wall_key obstacle_keys[] = {BP_WALL_KEY_LINE,   BP_WALL_KEY_THICKNESS, BP_WALL_KEY_VELOCITY,
                                                      BP_WALL_KEY_OFFSET, BP_WALL_KEY_UNTIL,     BP_WALL_KEY_SHAKE,
                                                      BP_WALL_KEY_PHASE};
    const bp_scene_wall *wall = bp_scene_walls_last(walls);
    for (size_t index = 0; index < sizeof obstacle_keys / sizeof *obstacle_keys; index++)
        if (is_given(wall, BP_WALL_KEY_SIDE) && is_given(wall, obstacle_keys[index]))
            return bp_error_set(BP_ERROR_ARGUMENT, "a side of the box takes restitution and temperature, but no %s",
                                bp_scene_wall_table[obstacle_keys[index]].name);
    for (const bp_scene_wall *other = walls->items; newest == BP_WALL_KEY_SIDE && other < wall; other++)
        if (other->line_count == 0 && other->side == wall->side)
            return bp_error_set(BP_ERROR_ARGUMENT, "the %s side is already the wall [%s]", sides[wall->side],
                                other->name);
    const double *shake = wall->shake;
    // shake[0] and shake[1] are the amplitudes, and shake[2] is the period.
    if (shake[2] < 0 || (shake[2] == 0 && (shake[0] != 0 || shake[1] != 0)))
        return bp_error_set(BP_ERROR_ARGUMENT, "shake must have a positive period, not %g", shake[2]);
    return BP_OK;
}

bp_status bp_scene_walls_set(bp_scene_walls *walls, const char *name, const char *text, uint64_t source)
{
    const bp_option *option = bp_option_find(bp_scene_wall_table, name);
    if (!option)
        return bp_option_refuse_name(bp_scene_wall_table, "key", name);
    bp_scene_wall *wall = bp_scene_walls_last(walls);
    bp_scene_wall_key key = (bp_scene_wall_key)(option - bp_scene_wall_table);
    if (key != BP_WALL_KEY_LINE && is_given(wall, key))
        return bp_error_set(BP_ERROR_ARGUMENT, "'%s' is set twice", name);
    wall->given |= 1U << key;
    bp_status status = key == BP_WALL_KEY_LINE ? read_points(walls, text, source) : bp_option_parse(option, text, wall);
    return status == BP_OK ? check_keys(walls, key) : status;
}

// ---- Into a world ---------------------------------------------------------------------------------------------------

// Refuses a point that is more than one box length outside the box. The engine checks that too, but its message could
// not say where in the file the point is.
static bp_status check_point(double x, double y, const double box[2])
{
    if (x >= -box[0] && x <= 2 * box[0] && y >= -box[1] && y <= 2 * box[1])
        return BP_OK;
    return bp_error_set(BP_ERROR_ARGUMENT, "the point %g,%g is more than a box's length outside the box of %g by %g", x,
                        y, box[0], box[1]);
}

// Adds a wall's lines to the world, and writes the wall's id. If a line is refused, sets *source to that line's source.
static bp_status add_obstacle(const bp_scene_walls *walls, const bp_scene_wall *wall, bp_world *world, uint32_t *id,
                              uint64_t *source)
{
    bp_line *lines = malloc(wall->line_count * sizeof *lines);
    if (!lines)
        return refuse_memory();
    double x, y, box[2];
    bp_world_get_box(world, &x, &y, &box[0], &box[1]);
    bp_status status = BP_OK;
    for (size_t index = 0; index < wall->line_count && status == BP_OK; index++) {
        const bp_line *line = &walls->lines[wall->first_line + index];
        lines[index] = (bp_line){x + line->x1, y + line->y1, x + line->x2, y + line->y2};
        if ((status = check_point(line->x1, line->y1, box)) != BP_OK ||
            (status = check_point(line->x2, line->y2, box)) != BP_OK)
            *source = walls->sources.items[wall->first_line + index];
    }
    if (status == BP_OK)
        status = bp_world_add_wall(world, lines, wall->line_count, wall->thickness, id);
    free(lines);
    return status;
}

static bp_status build_wall(const bp_scene_walls *walls, const bp_scene_wall *wall, bp_world *world, uint64_t *source)
{
    // A side's number is also its id in the world, and half of that number is its axis.
    uint32_t id = (uint32_t)wall->side;
    if (wall->line_count == 0 && bp_boundary_is_periodic(bp_world_get_boundary(world), wall->side / 2))
        return bp_error_set(BP_ERROR_ARGUMENT, "the box has no %s side, since it is periodic there", sides[wall->side]);
    bp_wall built;
    bp_status status = wall->line_count > 0 ? add_obstacle(walls, wall, world, &id, source) : BP_OK;
    if (status != BP_OK || (status = bp_world_read_wall(world, id, &built)) != BP_OK)
        return status;
    (void)snprintf(built.name, sizeof built.name, "%s", wall->name);
    built.x = wall->offset[0];
    built.y = wall->offset[1];
    built.vx = wall->velocity[0];
    built.vy = wall->velocity[1];
    built.until = wall->until;
    built.shake_x = wall->shake[0];
    built.shake_y = wall->shake[1];
    built.shake_period = wall->shake[2];
    built.restitution = wall->restitution;
    built.temperature = wall->temperature;
    if ((status = bp_world_write_wall(world, &built)) == BP_OK && wall->phase > 0)
        bp_build_set_wall_phase(world, built.id, wall->phase);
    return status;
}

bp_status bp_scene_walls_build(const bp_scene_walls *walls, bp_world *world)
{
    for (size_t index = 0; index < walls->count; index++) {
        const bp_scene_wall *wall = &walls->items[index];
        uint64_t source = wall->source;
        bp_status status = build_wall(walls, wall, world, &source);
        if (status == BP_OK)
            continue;
        bp_error_set(status, "wall '%s': %s", wall->name, bp_error_message());
        return source ? bp_error_set(status, "line %" PRIu64 ": %s", source, bp_error_message()) : status;
    }
    return BP_OK;
}
