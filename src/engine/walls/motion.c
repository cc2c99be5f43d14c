// Where the walls are, and the arrays through which the rules see them.
#include "base/maths.h"
#include "engine/walls/line_grid.h"
#include "engine/walls/walls.h"

static const double PADDING_RADII = 2;
static const double MARGIN_RADII = 4; // a wall moves at most a quarter of a radius in a substep

bp_vector bp_walls_displacement(const bp_stored_wall *wall, double time, bool shaking)
{
    const bp_wall *settings = &wall->settings;
    double elapsed = fmax(fmin(time, settings->until) - wall->epoch, 0);
    bp_vector moved = {settings->x + settings->vx * elapsed, settings->y + settings->vy * elapsed};
    if (!shaking || settings->shake_period == 0)
        return moved;
    return bp_plus(moved, bp_scaled((bp_vector){settings->shake_x, settings->shake_y},
                                    bp_maths_sine((wall->shaken + elapsed) / settings->shake_period)));
}

void bp_walls_report(const bp_world *world, bp_control_facts *facts)
{
    const bp_wall_set *set = &world->walls;
    double now = bp_world_time(world);
    facts->obstructed = set->lines.count > 0;
    facts->shortest_shake = INFINITY;
    facts->wall_temperature = set->described ? set->hottest : 0;
    for (size_t i = 0; i < (set->described ? set->movers.count : set->walls.count); i++) {
        const bp_wall *wall = &set->walls.items[set->described ? set->movers.items[i].wall : i].settings;
        double amplitude = bp_magnitude((bp_vector){wall->shake_x, wall->shake_y});
        facts->wall_temperature = fmax(facts->wall_temperature, wall->temperature);
        if (now >= wall->until)
            continue;
        double speed = bp_magnitude((bp_vector){wall->vx, wall->vy}) +
                       (amplitude > 0 ? 2 * BP_PI * amplitude / wall->shake_period : 0);
        facts->wall_speed = fmax(facts->wall_speed, speed);
        facts->shortest_shake = fmin(facts->shortest_shake, amplitude > 0 ? wall->shake_period : INFINITY);
    }
}

// In units. An obstacle repeats with a periodic box, so there it never needs to be far away.
static bp_vector offset_of(const bp_box *box, bp_vector moved)
{
    bp_vector offset = bp_scaled(moved, box->scale);
    return (bp_vector){box->period[0] ? fmod(offset.x, box->period[0]) : offset.x,
                       box->period[1] ? fmod(offset.y, box->period[1]) : offset.y};
}

static bool describe(bp_world *world)
{
    bp_wall_set *set = &world->walls;
    const bp_box *box = &world->box;
    if (!BP_LIST_RESET(&world->memory, set->surfaces, set->walls.count) ||
        !BP_LIST_RESET(&world->memory, set->segments, set->lines.count))
        return false;
    set->movers.count = 0;
    set->hottest = 0;
    for (uint32_t number = 0; number < set->walls.count; number++) {
        const bp_stored_wall *wall = &set->walls.items[number];
        const bp_wall *settings = &wall->settings;
        set->surfaces.items[set->surfaces.count++] =
            (bp_surface){.offset = offset_of(box, (bp_vector){settings->x, settings->y}),
                         .half_thickness = settings->thickness / 2 * box->scale,
                         .restitution = settings->restitution,
                         .temperature = settings->temperature,
                         .id = settings->id};
        set->hottest = fmax(set->hottest, settings->temperature);
        if (wall->moving && !BP_LIST_RESERVE(&world->memory, set->movers, 1))
            return false;
        if (wall->moving)
            set->movers.items[set->movers.count++].wall = number;
        for (size_t i = 0; i < settings->lines; i++) {
            const bp_line *line = &set->lines.items[wall->first_line + i];
            bp_vector from = {line->x1 - box->corner[0], line->y1 - box->corner[1]};
            bp_vector along = {line->x2 - line->x1, line->y2 - line->y1};
            set->segments.items[set->segments.count++] =
                (bp_segment){bp_scaled(from, box->scale), bp_scaled(along, box->scale), number, 0};
        }
    }
    set->view.surfaces = set->surfaces.items;
    set->view.segments = set->segments.items;
    set->described = true;
    set->listed = false;
    return true;
}

// A plain box pays nothing for totals that nobody has asked for.
static bool is_furnished(const bp_wall_set *set)
{
    bool furnished = set->lines.count > 0;
    for (int side = 0; side < BP_SIDES_OF_BOX; side++) {
        const bp_wall *wall = &set->walls.items[side].settings;
        furnished |= wall->name[0] || wall->restitution >= 0 || wall->temperature > 0;
    }
    return furnished;
}

// Within a substep a wall follows the parabola through its places at the start, halfway and at the end.
static void move_surface(const bp_world *world, const bp_stored_wall *wall, double start, bp_surface *surface)
{
    const bp_substep *substep = &world->substep;
    bp_vector moved = bp_walls_displacement(wall, substep->end, true);
    bp_vector halfway = bp_walls_displacement(wall, (start + substep->end) / 2, true);
    surface->offset = offset_of(&world->box, moved);
    surface->travel = bp_scaled(bp_minus(moved, bp_walls_displacement(wall, start, true)), world->box.scale);
    bp_vector bend = bp_minus(bp_scaled(bp_minus(moved, halfway), 4 * world->box.scale), bp_scaled(surface->travel, 2));
    bend = bp_scaled(bend, wall->settings.shake_period > 0 && substep->end <= wall->settings.until);
    surface->velocity = bp_scaled(bp_plus(surface->travel, bend), 1 / substep->span);
    surface->acceleration = bp_scaled(bend, 2 / (substep->span * substep->span));
}

bool bp_walls_begin_substep(bp_world *world, double start, double smallest_radius)
{
    bp_wall_set *set = &world->walls;
    if (!set->described && !describe(world))
        return false;
    double farthest = 0;
    for (size_t i = 0; i < set->movers.count; i++) {
        const bp_mover *mover = &set->movers.items[i];
        const bp_stored_wall *wall = &set->walls.items[mover->wall];
        bp_surface *surface = &set->surfaces.items[mover->wall];
        move_surface(world, wall, start, surface);
        farthest = fmax(farthest, bp_magnitude(surface->travel));
        set->listed =
            set->listed &&
            bp_magnitude(bp_minus(surface->offset, mover->listed_at)) + bp_magnitude(surface->travel) <= set->margin;
    }
    set->odometer += farthest;
    if (!set->listed) {
        set->view.padding = PADDING_RADII * smallest_radius * world->box.scale;
        set->margin = MARGIN_RADII * smallest_radius * world->box.scale + farthest;
        for (size_t i = 0; i < set->movers.count; i++)
            set->movers.items[i].listed_at = set->surfaces.items[set->movers.items[i].wall].offset;
        set->edition++;
        set->listed = bp_line_grid_make(world);
    }
    world->substep.lines = set->view;
    world->substep.booking = is_furnished(set);
    return set->listed;
}
