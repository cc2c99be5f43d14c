// The calls that add, change, read and remove walls between steps. Each checks its arguments, then reserves memory, and
// only then changes anything, so a call that fails leaves the world as it was. The calls change only the state in
// set.h, and mark the arrays derived from it as invalid. The next substep rebuilds those (stepping.c).
#include "engine/walls/walls.h"

#include "engine/balls.h"
#include "engine/build.h"

#include <inttypes.h>
#include <string.h>

static bp_stored_wall new_wall(const bp_world *world, uint32_t id)
{
    return (bp_stored_wall){.settings = {.id = id, .until = INFINITY, .restitution = -1},
                            .epoch = bp_world_time(world),
                            .first_line = world->walls.lines.count};
}

bool bp_walls_create(bp_world *world)
{
    bp_wall_set *set = &world->walls;
    if (!BP_LIST_RESERVE(&world->memory, set->walls, BP_SIDES_OF_BOX))
        return false;
    while (set->next_id < BP_SIDES_OF_BOX)
        set->walls.items[set->walls.count++] = new_wall(world, set->next_id++);
    return true;
}

void bp_walls_destroy(bp_world *world)
{
    const bp_wall_set *set = &world->walls;
    void *blocks[] = {set->walls.items,    set->lines.items,       set->surfaces.items,
                      set->segments.items, set->grid.starts.items, set->grid.entries.items,
                      set->movers.items,   set->step_sums.items,   set->has_sums.items};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        bp_memory_free(&world->memory, blocks[i]);
}

// Copies a list into one that has the capacity for it. An empty list may have no array, which memcpy does not allow.
#define COPY_LIST(to, from)                                                                                            \
    (((to).count = (from).count) ? memcpy((to).items, (from).items, (to).count * sizeof *(to).items) : NULL)

bool bp_walls_take_snapshot(bp_world *world, bp_wall_snapshot *snapshot)
{
    const bp_wall_set *set = &world->walls;
    if (!BP_LIST_RESET(&world->memory, snapshot->walls, set->walls.count) ||
        !BP_LIST_RESET(&world->memory, snapshot->lines, set->lines.count))
        return false;
    COPY_LIST(snapshot->walls, set->walls);
    COPY_LIST(snapshot->lines, set->lines);
    snapshot->next_id = set->next_id;
    return true;
}

// Lists never shrink, so the set still has the capacity that it had when the snapshot was taken.
void bp_walls_restore_snapshot(bp_world *world, const bp_wall_snapshot *snapshot)
{
    bp_wall_set *set = &world->walls;
    COPY_LIST(set->walls, snapshot->walls);
    COPY_LIST(set->lines, snapshot->lines);
    set->next_id = snapshot->next_id;
    set->step_sums.count = world->tally.wall_impulses.count = 0;
    set->surfaces_valid = false;
}

void bp_walls_free_snapshot(bp_memory *memory, const bp_wall_snapshot *snapshot)
{
    bp_memory_free(memory, snapshot->walls.items);
    bp_memory_free(memory, snapshot->lines.items);
}

// All four sides are always stored, but those of a periodic axis are hidden from the caller. A side's id divided by 2
// is its axis.
static bool is_visible(const bp_world *world, uint32_t id)
{
    return id >= BP_SIDES_OF_BOX || !world->box.period[id / 2];
}

bp_stored_wall *bp_walls_find(const bp_world *world, uint32_t id)
{
    bp_stored_wall *wall = world->walls.walls.items; // they are in order of id, so this is a binary search
    for (size_t count = world->walls.walls.count; count > 1; count -= count / 2)
        wall += wall[count / 2].settings.id <= id ? count / 2 : 0;
    return wall->settings.id == id && is_visible(world, id) ? wall : NULL;
}

// Makes the checks with which a public call starts, and finds its wall. `argument` is the call's
// other pointer, which must not be NULL; a call without one passes the world again. On failure, returns NULL and sets
// *status.
static bp_stored_wall *find(const bp_world *world, uint32_t id, const void *argument, bp_status *status)
{
    if (!world || !argument) {
        *status = bp_error_set(BP_ERROR_ARGUMENT, "the %s is NULL", world ? "wall or its array" : "world");
        return NULL;
    }
    if ((*status = bp_balls_check_device(world)) != BP_OK)
        return NULL;
    bp_stored_wall *wall = bp_walls_find(world, id);
    if (wall)
        return wall;
    *status = bp_error_set(BP_ERROR_NOT_FOUND, "no wall has id %" PRIu32 "%s", id,
                           is_visible(world, id) ? "" : ": the box is periodic there");
    return NULL;
}

// Call when a wall starts to move. A back end's stored distances from balls to obstacles then no longer hold.
static void motion_changed(bp_world *world)
{
    world->walls.surfaces_valid = false;
    bp_balls_changed(world, BP_CHANGED_WALLS);
}

// Call when an obstacle has been added or removed, has jumped, or has changed its thickness. Balls may then be inside
// an obstacle.
static void shape_changed(bp_world *world)
{
    motion_changed(world);
    world->control.walls_jumped = 1;
    bp_control_allow_depenetration(&world->control);
}

static bp_status check_range(const char *name, double value, double low, double high)
{
    if (!(value >= low && value <= high))
        return bp_error_set(BP_ERROR_ARGUMENT, "%s %g must be between %g and %g", name, value, low, high);
    return BP_OK;
}

static bp_status check_line(const bp_box *box, const bp_line *line, size_t number)
{
    const double ends[2][2] = {{line->x1, line->y1}, {line->x2, line->y2}};
    for (int end = 0; end < 2; end++)
        for (int axis = 0; axis < 2; axis++)
            if (check_range(axis ? "y" : "x", ends[end][axis], box->corner[axis] - box->side[axis],
                            box->corner[axis] + 2 * box->side[axis]) != BP_OK)
                return bp_error_set(BP_ERROR_ARGUMENT, "line %zu is too far from the box: %s", number,
                                    bp_error_message());
    return BP_OK;
}

bp_status bp_walls_check(const bp_world *world, const bp_wall *wall)
{
    const bp_box *box = &world->box;
    bool shaking = wall->shake_x != 0 || wall->shake_y != 0;
    const struct {
        const char *name;
        double value, low, high;
    } ranges[] = {{"thickness", wall->thickness, 0, fmax(box->side[0], box->side[1])},
                  {"x", wall->x, -1e100, 1e100},
                  {"y", wall->y, -1e100, 1e100},
                  {"velocity", wall->vx, -BP_MAX_SPEED, BP_MAX_SPEED},
                  {"velocity", wall->vy, -BP_MAX_SPEED, BP_MAX_SPEED},
                  {"the amplitude of shaking", wall->shake_x, -box->side[0], box->side[0]},
                  {"the amplitude of shaking", wall->shake_y, -box->side[1], box->side[1]},
                  {"the period of shaking", wall->shake_period, shaking ? BP_MIN_DT : 0, 1e30},
                  {"until", wall->until, 0, INFINITY},
                  {"restitution", wall->restitution == -1 ? 1 : wall->restitution, 0, 1},
                  {"temperature", wall->temperature, 0, BP_MAX_TEMPERATURE}};
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++)
        if (check_range(ranges[i].name, ranges[i].value, ranges[i].low, ranges[i].high) != BP_OK)
            return BP_ERROR_ARGUMENT;
    if (!memchr(wall->name, 0, sizeof wall->name))
        return bp_error_set(BP_ERROR_ARGUMENT, "a wall's name may have at most %zu bytes", sizeof wall->name - 1);
    if (wall->id < BP_SIDES_OF_BOX &&
        (wall->thickness != 0 || wall->x != 0 || wall->y != 0 || bp_walls_has_motion(wall)))
        return bp_error_set(BP_ERROR_ARGUMENT,
                            "a side of the box can neither move nor have a thickness: lay a line along it");
    return BP_OK;
}

bp_status bp_world_add_wall(bp_world *world, const bp_line *lines, size_t count, double thickness, uint32_t *id)
{
    if (!world || !lines)
        return bp_error_set(BP_ERROR_ARGUMENT, "the %s is NULL", world ? "array" : "world");
    if (count == 0)
        return bp_error_set(BP_ERROR_ARGUMENT, "an obstacle needs at least one line");
    bp_status status = bp_balls_check_device(world);
    if (status != BP_OK)
        return status;
    bp_wall_set *set = &world->walls;
    if (count > BP_MAX_LINES - set->lines.count)
        return bp_error_set(BP_ERROR_LIMIT, "%zu more lines would pass the limit of %d", count, BP_MAX_LINES);
    if (set->next_id == BP_NO_WALL)
        return bp_error_set(BP_ERROR_LIMIT, "there are no ids left for walls");
    bp_stored_wall wall = new_wall(world, set->next_id);
    wall.settings.thickness = thickness;
    wall.settings.lines = (uint32_t)count;
    status = bp_walls_check(world, &wall.settings);
    for (size_t i = 0; i < count && status == BP_OK; i++)
        status = check_line(&world->box, &lines[i], i);
    if (status != BP_OK)
        return status;
    if (!BP_LIST_RESERVE(&world->memory, set->walls, 1) || !BP_LIST_RESERVE(&world->memory, set->lines, count))
        return bp_error_set(BP_ERROR_MEMORY, "out of memory while reserving space for %zu lines",
                            set->lines.count + count);

    memcpy(set->lines.items + set->lines.count, lines, count * sizeof *lines);
    set->lines.count += count;
    set->walls.items[set->walls.count++] = wall;
    if (id)
        *id = set->next_id;
    set->next_id++;
    shape_changed(world);
    return BP_OK;
}

bp_status bp_world_remove_wall(bp_world *world, uint32_t id)
{
    bp_status status = BP_OK;
    bp_stored_wall *wall = find(world, id, world, &status);
    if (!wall)
        return status;
    if (id < BP_SIDES_OF_BOX)
        return bp_error_set(BP_ERROR_ARGUMENT, "a side of the box cannot be removed");
    bp_wall_set *set = &world->walls;
    size_t count = wall->settings.lines;
    bp_line *lines = set->lines.items + wall->first_line;
    set->lines.count -= count;
    memmove(lines, lines + count, (set->lines.count - wall->first_line) * sizeof *lines);
    for (set->walls.count--; wall < set->walls.items + set->walls.count; wall++) {
        *wall = wall[1];
        wall->first_line -= count;
    }
    shape_changed(world);
    return BP_OK;
}

size_t bp_world_list_walls(const bp_world *world, uint32_t *ids, size_t capacity)
{
    size_t count = 0;
    for (size_t i = 0; world && i < world->walls.walls.count; i++) {
        uint32_t id = world->walls.walls.items[i].settings.id;
        if (is_visible(world, id) && count++ < capacity && ids)
            ids[count - 1] = id;
    }
    return count;
}

bp_wall bp_walls_current_settings(const bp_world *world, const bp_stored_wall *stored)
{
    bp_wall wall = stored->settings;
    bp_vector moved = bp_walls_displacement(stored, bp_world_time(world), false);
    wall.x = moved.x;
    wall.y = moved.y;
    return wall;
}

bp_status bp_world_read_wall(const bp_world *world, uint32_t id, bp_wall *wall)
{
    bp_status status = BP_OK;
    const bp_stored_wall *stored = find(world, id, wall, &status);
    if (stored)
        *wall = bp_walls_current_settings(world, stored);
    return status;
}

// Takes the position, velocity, shake and stopping time from `wall`, and starts a new epoch, the time from which the
// motion is computed. If they are the values that bp_world_read_wall would return, it changes nothing, because a new
// epoch would round the motion differently.
static void set_motion(bp_world *world, bp_stored_wall *stored, const bp_wall *wall)
{
    bp_wall old = bp_walls_current_settings(world, stored);
    bool new_shake =
        wall->shake_x != old.shake_x || wall->shake_y != old.shake_y || wall->shake_period != old.shake_period;
    bool jumps = new_shake || wall->x != old.x || wall->y != old.y;
    if (!jumps && wall->vx == old.vx && wall->vy == old.vy && wall->until == old.until)
        return;
    double now = bp_world_time(world);
    stored->shake_time = new_shake ? 0 : stored->shake_time + fmax(fmin(now, old.until) - stored->epoch, 0);
    stored->epoch = now;
    stored->settings.x = wall->x;
    stored->settings.y = wall->y;
    stored->settings.vx = wall->vx;
    stored->settings.vy = wall->vy;
    stored->settings.shake_x = wall->shake_x;
    stored->settings.shake_y = wall->shake_y;
    stored->settings.shake_period = wall->shake_period;
    stored->settings.until = wall->until;
    if (jumps)
        shape_changed(world);
    else if (!stored->moving)
        motion_changed(world);
    stored->moving |= bp_walls_has_motion(wall);
}

bp_status bp_world_write_wall(bp_world *world, const bp_wall *wall)
{
    bp_status status = BP_OK;
    bp_stored_wall *stored = find(world, wall ? wall->id : 0, wall, &status);
    if (!stored || !wall || (status = bp_walls_check(world, wall)) != BP_OK)
        return status;
    set_motion(world, stored, wall);
    bp_wall *settings = &stored->settings;
    if (wall->thickness != settings->thickness)
        shape_changed(world);
    world->walls.surfaces_valid &=
        wall->restitution == settings->restitution && wall->temperature == settings->temperature;
    settings->thickness = wall->thickness;
    settings->restitution = wall->restitution;
    settings->temperature = wall->temperature;
    memset(settings->name, 0, sizeof settings->name);
    memcpy(settings->name, wall->name, strlen(wall->name));
    return BP_OK;
}

bp_status bp_world_read_wall_lines(const bp_world *world, uint32_t id, bp_line *lines, size_t capacity)
{
    bp_status status = BP_OK;
    const bp_stored_wall *wall = find(world, id, capacity ? (const void *)lines : world, &status);
    if (!wall)
        return status;
    if (capacity < wall->settings.lines)
        return bp_error_set(BP_ERROR_ARGUMENT, "a capacity of %zu is too small for %" PRIu32 " lines", capacity,
                            wall->settings.lines);
    bp_vector moved = bp_walls_displacement(wall, bp_world_time(world), true);
    for (size_t i = 0; i < wall->settings.lines; i++) {
        bp_line line = world->walls.lines.items[wall->first_line + i];
        lines[i] = (bp_line){line.x1 + moved.x, line.y1 + moved.y, line.x2 + moved.x, line.y2 + moved.y};
    }
    return BP_OK;
}

void bp_build_set_wall_phase(bp_world *world, uint32_t id, double phase)
{
    bp_stored_wall *wall = bp_walls_find(world, id);
    wall->shake_time = phase * wall->settings.shake_period;
}
