// The walls during a step. Before each substep, this file moves them and brings up to date the arrays through which the
// physics sees them (rules/lines.h): a surface for each wall, and a segment for each line. Afterwards, it sums the
// impulse and the work of each wall. Those sums are exact until the step ends, so they do not depend on how the balls
// were shared among threads or ranks (MPI processes).
#include "base/maths.h"
#include "engine/walls/walls.h"

// The padding of the grid's cells (bp_lines), in radii of the smallest ball.
static const double PADDING_RADII = 2;

// How far a wall may move before the grid is rebuilt, in radii of the smallest ball. With automatic substeps a wall
// moves at most a quarter of that radius in each, so a grid lasts for at least 16 substeps.
static const double MARGIN_RADII = 4;

// The number of cells in the grid grows with both the lines and the balls, up to a limit.
static const double CELLS_PER_LINE = 8, BALLS_PER_CELL = 32, MAX_CELLS = 1 << 22;

// A small world gets four cells for each ball, up to this many, which still fit in the cache.
static const double CACHED_CELLS = 4096;

// ---- Motion ---------------------------------------------------------------------------------------------------------

bp_vector bp_walls_displacement(const bp_stored_wall *wall, double time, bool with_shake)
{
    const bp_wall *settings = &wall->settings;
    double elapsed = fmax(fmin(time, settings->until) - wall->epoch, 0);
    bp_vector moved = {settings->x + settings->vx * elapsed, settings->y + settings->vy * elapsed};
    if (!with_shake || settings->shake_period == 0)
        return moved;
    return bp_plus(moved, bp_scaled((bp_vector){settings->shake_x, settings->shake_y},
                                    bp_maths_sine((wall->shake_time + elapsed) / settings->shake_period)));
}

// A world may have a million walls, so only the movers (the walls that have been given a motion) are visited, if their
// list is up to date.
void bp_walls_fill_inputs(const bp_world *world, bp_control_inputs *inputs)
{
    const bp_wall_set *set = &world->walls;
    double now = bp_world_time(world);
    inputs->has_obstacles = set->lines.count > 0;
    inputs->shake_period = INFINITY;
    inputs->wall_temperature = set->surfaces_valid ? set->max_temperature : 0;
    for (size_t i = 0; i < (set->surfaces_valid ? set->movers.count : set->walls.count); i++) {
        const bp_wall *wall = &set->walls.items[set->surfaces_valid ? set->movers.items[i].wall : i].settings;
        double amplitude = bp_magnitude((bp_vector){wall->shake_x, wall->shake_y});
        inputs->wall_temperature = fmax(inputs->wall_temperature, wall->temperature);
        if (now >= wall->until)
            continue;
        double speed = bp_magnitude((bp_vector){wall->vx, wall->vy}) +
                       (amplitude > 0 ? 2 * BP_PI * amplitude / wall->shake_period : 0);
        inputs->wall_speed = fmax(inputs->wall_speed, speed);
        inputs->shake_period = fmin(inputs->shake_period, amplitude > 0 ? wall->shake_period : INFINITY);
    }
}

// Converts a displacement to position units. An obstacle repeats with a periodic box, so whole periods are dropped.
static bp_vector offset_of(const bp_box *box, bp_vector displacement)
{
    bp_vector offset = bp_scaled(displacement, box->scale);
    return (bp_vector){box->period[0] ? fmod(offset.x, box->period[0]) : offset.x,
                       box->period[1] ? fmod(offset.y, box->period[1]) : offset.y};
}

// Rebuilds the surfaces, the segments and the list of movers from the walls' state. Returns false when memory runs out.
static bool build_surfaces(bp_world *world)
{
    bp_wall_set *set = &world->walls;
    const bp_box *box = &world->box;
    if (!BP_LIST_RESET(&world->memory, set->surfaces, set->walls.count) ||
        !BP_LIST_RESET(&world->memory, set->segments, set->lines.count))
        return false;
    set->movers.count = 0;
    set->max_temperature = 0;
    for (uint32_t index = 0; index < set->walls.count; index++) {
        const bp_stored_wall *wall = &set->walls.items[index];
        const bp_wall *settings = &wall->settings;
        set->surfaces.items[set->surfaces.count++] =
            (bp_surface){.offset = offset_of(box, (bp_vector){settings->x, settings->y}),
                         .half_thickness = settings->thickness / 2 * box->scale,
                         .restitution = settings->restitution,
                         .temperature = settings->temperature,
                         .id = settings->id};
        set->max_temperature = fmax(set->max_temperature, settings->temperature);
        if (wall->moving && !BP_LIST_RESERVE(&world->memory, set->movers, 1))
            return false;
        if (wall->moving)
            set->movers.items[set->movers.count++].wall = index;
        for (size_t i = 0; i < settings->lines; i++) {
            const bp_line *line = &set->lines.items[wall->first_line + i];
            bp_vector from = {line->x1 - box->corner[0], line->y1 - box->corner[1]};
            bp_vector along = {line->x2 - line->x1, line->y2 - line->y1};
            set->segments.items[set->segments.count++] =
                (bp_segment){bp_scaled(from, box->scale), bp_scaled(along, box->scale), index, 0};
        }
    }
    set->view.surfaces = set->surfaces.items;
    set->view.segments = set->segments.items;
    set->surfaces_valid = true;
    set->grid_valid = false;
    return true;
}

// Returns a segment at its surface's present offset. A moving one is widened by the margin, so that the grid lasts for
// several substeps.
static bp_capsule get_line(const void *context, uint32_t number)
{
    const bp_wall_set *set = context;
    const bp_segment *segment = &set->segments.items[number];
    const bp_surface *surface = &set->surfaces.items[segment->surface];
    return (bp_capsule){bp_plus(segment->from, surface->offset), segment->along,
                        surface->half_thickness + (set->walls.items[segment->surface].moving ? set->margin : 0)};
}

// Rebuilds the grid of segments. Returns false when memory runs out.
static bool build_grid(bp_world *world)
{
    bp_wall_set *set = &world->walls;
    size_t lines = set->segments.count;
    double balls = (double)world->store.count;
    double cells = CELLS_PER_LINE * (double)lines + fmax(balls / BALLS_PER_CELL, fmin(4 * balls, CACHED_CELLS));
    bp_line_grid_input input = {&world->box, fmin(cells, MAX_CELLS), lines, get_line, set};
    return bp_line_grid_make(&set->grid, &world->memory, &input, &set->view);
}

// Returns whether the walls' totals of impulse and work must be kept. They are kept only if there is an obstacle, or a
// side with a name, a restitution or a temperature, so that they cost nothing in a plain box.
static bool needs_totals(const bp_wall_set *set)
{
    bool needed = set->lines.count > 0;
    for (int side = 0; side < BP_SIDES_OF_BOX; side++) {
        const bp_wall *wall = &set->walls.items[side].settings;
        needed |= wall->name[0] || wall->restitution >= 0 || wall->temperature > 0;
    }
    return needed;
}

// Sets a surface's motion for a substep of length h, during which it follows the parabola through its positions at the
// start, the middle and the end. With s going from 0 to 1, that is x(s) = x(0) + (travel - bend) s + bend s^2, where
// bend = 4 (x(1) - x(1/2)) - 2 travel. The final velocity is (travel + bend) / h, and the acceleration 2 bend / h^2.
static void move_surface(const bp_world *world, const bp_stored_wall *wall, double start, bp_surface *surface)
{
    const bp_substep *substep = &world->substep;
    bp_vector end = bp_walls_displacement(wall, substep->end_time, true);
    bp_vector middle = bp_walls_displacement(wall, (start + substep->end_time) / 2, true);
    surface->offset = offset_of(&world->box, end);
    surface->travel = bp_scaled(bp_minus(end, bp_walls_displacement(wall, start, true)), world->box.scale);
    bp_vector bend = bp_minus(bp_scaled(bp_minus(end, middle), 4 * world->box.scale), bp_scaled(surface->travel, 2));
    // A wall that does not shake, or that stops within the substep, is given a constant velocity: its bend is
    // multiplied by 0.
    bend = bp_scaled(bend, wall->settings.shake_period > 0 && substep->end_time <= wall->settings.until);
    surface->velocity = bp_scaled(bp_plus(surface->travel, bend), 1 / substep->duration);
    surface->acceleration = bp_scaled(bend, 2 / (substep->duration * substep->duration));
}

bool bp_walls_begin_substep(bp_world *world, double start, double smallest_radius)
{
    bp_wall_set *set = &world->walls;
    if (!set->surfaces_valid && !build_surfaces(world))
        return false;
    double max_travel = 0;
    for (size_t i = 0; i < set->movers.count; i++) {
        const bp_mover *mover = &set->movers.items[i];
        bp_surface *surface = &set->surfaces.items[mover->wall];
        move_surface(world, &set->walls.items[mover->wall], start, surface);
        double travel = bp_magnitude(surface->travel);
        max_travel = fmax(max_travel, travel);
        set->grid_valid =
            set->grid_valid && bp_magnitude(bp_minus(surface->offset, mover->grid_offset)) + travel <= set->margin;
    }
    set->total_travel += max_travel;
    if (!set->grid_valid) {
        set->view.padding = PADDING_RADII * smallest_radius * world->box.scale;
        set->margin = MARGIN_RADII * smallest_radius * world->box.scale + max_travel;
        for (size_t i = 0; i < set->movers.count; i++)
            set->movers.items[i].grid_offset = set->surfaces.items[set->movers.items[i].wall].offset;
        set->version++;
        set->grid_valid = build_grid(world);
    }
    world->substep.lines = set->view;
    world->substep.keeps_wall_totals = needs_totals(set);
    return set->grid_valid;
}

// ---- Totals ---------------------------------------------------------------------------------------------------------

bool bp_walls_collect_impulses(bp_world *world)
{
    bp_wall_set *set = &world->walls;
    size_t count = world->tally.wall_impulses.count;
    world->tally.wall_impulses.count = 0;
    for (size_t i = 0; i < count; i++) {
        const bp_wall_impulse *impulse = &world->tally.wall_impulses.items[i];
        bp_stored_wall *wall = &set->walls.items[impulse->surface];
        if (!wall->sums_number) {
            if (!BP_LIST_RESERVE(&world->memory, set->step_sums, 1))
                return false;
            set->step_sums.items[set->step_sums.count++] = (bp_wall_sums){.wall = impulse->surface};
            wall->sums_number = (uint32_t)set->step_sums.count;
        }
        bp_wall_sums *sums = &set->step_sums.items[wall->sums_number - 1];
        sums->collisions += impulse->collided;
        bp_exact_sum_add(&sums->impulse_x, impulse->impulse_x);
        bp_exact_sum_add(&sums->impulse_y, impulse->impulse_y);
        bp_exact_sum_add(&sums->work, impulse->work);
    }
    return true;
}

// Adds one wall's sums to its totals. If ranks share the world, this call is collective: all must make it.
static void add_to_totals(bp_world *world, bp_wall_sums *sums)
{
    bp_stored_wall *wall = &world->walls.walls.items[sums->wall];
    wall->settings.collisions += (uint64_t)bp_comm_sum_of(world->comm, sums->collisions);
    wall->settings.impulse_x += bp_comm_exact_sum(world->comm, &sums->impulse_x);
    wall->settings.impulse_y += bp_comm_exact_sum(world->comm, &sums->impulse_y);
    double work = bp_comm_exact_sum(world->comm, &sums->work);
    wall->settings.work += work;
    wall->sums_number = 0;
    if (bp_walls_has_motion(&wall->settings) && work > world->walls.max_work) {
        world->walls.max_work = work;
        world->walls.max_work_wall = sums->wall;
    }
}

// Ranks must make the same collective calls in the same order. So they first agree on the walls that have sums on any
// rank, and then all go through those by index, with zeros where they have no sums of their own.
static void add_to_totals_on_all_ranks(bp_world *world)
{
    bp_wall_set *set = &world->walls;
    if (!BP_LIST_RESET(&world->memory, set->has_sums, set->walls.count))
        world->comm->abort_all("out of memory while summing the impulses on the walls");
    for (size_t wall = 0; wall < set->walls.count; wall++)
        set->has_sums.items[wall] = set->walls.items[wall].sums_number;
    bp_comm_sum(world->comm, set->has_sums.items, set->walls.count);
    for (uint32_t wall = 0; wall < set->walls.count; wall++) {
        uint32_t number = set->walls.items[wall].sums_number;
        if (set->has_sums.items[wall])
            add_to_totals(world, number ? &set->step_sums.items[number - 1] : &(bp_wall_sums){.wall = wall});
    }
}

void bp_walls_end_step(bp_world *world)
{
    bp_wall_set *set = &world->walls;
    set->max_work = 0;
    if (world->comm)
        add_to_totals_on_all_ranks(world);
    else
        for (size_t i = 0; i < set->step_sums.count; i++)
            add_to_totals(world, &set->step_sums.items[i]);
    set->step_sums.count = 0;
}
