#include "engine/checkpoint/sections.h"

#include "engine/checkpoint/checkpoint.h"
#include "engine/checkpoint/fields.h"
#include "engine/checkpoint/saved_walls.h"
#include "engine/state/record.h"

#include <float.h>
#include <string.h>

static bp_status check_size(const char *tag, size_t size, size_t wanted)
{
    return size == wanted ? BP_OK
                          : bp_error_set(BP_ERROR_FORMAT, "its section '%s' has %zu bytes, not %zu", tag, size, wanted);
}

// ---- The box, the settings and the history: all that version 1 had --------------------------------------------------

typedef struct saved {
    bp_box box;
    bp_boundary boundary;
    bp_physics physics;
    bp_control control;
    bp_history history;
    uint64_t unused; // takes the words that only earlier versions had a meaning for
} saved;

#define MEMBER(member) #member, offsetof(saved, member)

static const bp_saved_field world_fields[] = {
    {MEMBER(box.corner[0]), BP_AS_DOUBLE, 0, 0},
    {MEMBER(box.corner[1]), BP_AS_DOUBLE, 0, 0},
    {MEMBER(box.side[0]), BP_AS_DOUBLE, 0, 0},
    {MEMBER(box.side[1]), BP_AS_DOUBLE, 0, 0},
    {"boundary", offsetof(saved, boundary), BP_AS_UINT32, 0, BP_BOUNDARY_PERIODIC_Y},
    {MEMBER(box.unit), BP_AS_DOUBLE, 0, 0},
    {MEMBER(physics.mode), BP_AS_UINT32, 0, BP_MODE_NONE},
    {MEMBER(physics.separation), BP_AS_UINT32, 0, BP_SEPARATION_CLASSIC},
    {MEMBER(physics.restitution), BP_AS_DOUBLE, 0, 0},
    {MEMBER(physics.wall_restitution), BP_AS_DOUBLE, 0, 0},
    {MEMBER(physics.gravity[0]), BP_AS_DOUBLE, 0, 0},
    {MEMBER(physics.gravity[1]), BP_AS_DOUBLE, 0, 0},
    {MEMBER(physics.dt), BP_AS_DOUBLE, 0, 0},
    {MEMBER(physics.substeps), BP_AS_UINT32, 0, UINT32_MAX},
    {MEMBER(physics.squash), BP_AS_DOUBLE, 0, 0},
    {MEMBER(physics.lifespan), BP_AS_UINT32, 0, UINT32_MAX},
    {MEMBER(physics.nudge), BP_AS_DOUBLE, 0, 0},
    {MEMBER(physics.seed), BP_AS_UINT64, 0, 0},
    {MEMBER(control.overlap_demand), BP_AS_DOUBLE, 0, DBL_MAX},
    {MEMBER(unused), BP_AS_UINT64, 0, 0},
    {MEMBER(control.top_speed_squared), BP_AS_FLOAT, -1, INFINITY},
    {MEMBER(history.totals[BP_TOTAL_STEPS]), BP_AS_UINT64, 0, 0},
    {MEMBER(history.totals[BP_TOTAL_SUBSTEPS]), BP_AS_UINT64, 0, 0},
    {MEMBER(history.totals[BP_TOTAL_COLLISIONS]), BP_AS_UINT64, 0, 0},
    {MEMBER(history.totals[BP_TOTAL_WALL_COLLISIONS]), BP_AS_UINT64, 0, 0},
    {MEMBER(history.totals[BP_TOTAL_CROWDED_COLLISIONS]), BP_AS_UINT64, 0, 0},
    {MEMBER(history.totals[BP_TOTAL_RETIRED]), BP_AS_UINT64, 0, 0},
    {MEMBER(history.virial), BP_AS_DOUBLE, -DBL_MAX, DBL_MAX},
    {MEMBER(history.next_id), BP_AS_UINT64, 1, 0x1p63},
    {MEMBER(history.epoch_time), BP_AS_DOUBLE, 0, 1e300},
    {MEMBER(history.epoch_steps), BP_AS_UINT64, 0, 0},
    {0}};

_Static_assert(sizeof(bp_mode) == 4 && sizeof(bp_separation) == 4 && sizeof(bp_boundary) == 4,
               "enumerations are stored as 32 bits");
_Static_assert(sizeof(bp_physics) == 80 && sizeof(bp_control) == 88 && sizeof(bp_history) == 80,
               "new state needs a place in a section, and a new version");

static saved saved_of(const bp_world *world)
{
    return (saved){world->box, bp_world_get_boundary(world), world->physics, world->control, world->history, 0};
}

static size_t size_of_world(const bp_world *world)
{
    (void)world;
    return bp_fields_size(world_fields);
}

static void pack_world(const bp_world *world, uint8_t *bytes)
{
    saved state = saved_of(world);
    bp_fields_pack(world_fields, &state, bytes);
}

// Through the setters, so that a file can make no world that a caller could not.
static bool set_physics(bp_world *world, const bp_physics *physics)
{
    return bp_world_set_mode(world, physics->mode) == BP_OK &&
           bp_world_set_separation(world, physics->separation) == BP_OK &&
           bp_world_set_restitution(world, physics->restitution) == BP_OK &&
           bp_world_set_wall_restitution(world, physics->wall_restitution) == BP_OK &&
           bp_world_set_gravity(world, physics->gravity[0], physics->gravity[1]) == BP_OK &&
           bp_world_set_dt(world, physics->dt) == BP_OK && bp_world_set_substeps(world, physics->substeps) == BP_OK &&
           bp_world_set_squash(world, physics->squash) == BP_OK &&
           bp_world_set_lifespan(world, physics->lifespan) == BP_OK &&
           bp_world_set_nudge(world, physics->nudge) == BP_OK && bp_world_set_seed(world, physics->seed) == BP_OK;
}

static bp_status unpack_world(bp_world **world, const uint8_t *bytes, size_t size)
{
    saved state = {.control.moving = BP_MAX_BALLS}; // versions 1 and 2 did not count them
    bp_status status = check_size("world", size, bp_fields_size(world_fields));
    if (status != BP_OK || (status = bp_fields_unpack(world_fields, bytes, &state)) != BP_OK)
        return status;
    if (state.history.next_id > BP_ID_LIMIT || state.history.epoch_steps > state.history.totals[BP_TOTAL_STEPS])
        return bp_error_set(BP_ERROR_FORMAT, "its history is impossible");
    const bp_box *box = &state.box;
    status = bp_world_create(world, box->corner[0], box->corner[1], box->side[0], box->side[1], state.boundary);
    if (status != BP_OK)
        return status;
    if ((*world)->box.unit != box->unit)
        return bp_error_set(BP_ERROR_FORMAT, "the unit of length %g does not suit the box", box->unit);
    if (!set_physics(*world, &state.physics))
        return BP_ERROR_FORMAT;
    (*world)->control = state.control;
    (*world)->history = state.history;
    return BP_OK;
}

// ---- The rest of the substep controller -----------------------------------------------------------------------------

static const bp_saved_field control_fields[] = {{MEMBER(control.walls_jumped), BP_AS_UINT32, 0, 1},
                                                {MEMBER(control.moving), BP_AS_UINT64, 0, BP_MAX_BALLS},
                                                {MEMBER(control.look_ahead_budget), BP_AS_UINT64, 0, 0},
                                                {MEMBER(control.parting_steps), BP_AS_UINT64, 0, 0},
                                                {MEMBER(control.jam_energy), BP_AS_DOUBLE, 0, DBL_MAX},
                                                {MEMBER(control.spring_depth), BP_AS_DOUBLE, 0, 2 * BP_MAX_BOX_RADII},
                                                {MEMBER(control.stiffness), BP_AS_DOUBLE, 0, DBL_MAX},
                                                {MEMBER(control.mass), BP_AS_DOUBLE, 0, DBL_MAX},
                                                {MEMBER(control.ease), BP_AS_DOUBLE, 0, 1},
                                                {MEMBER(control.energy_age), BP_AS_UINT64, 0, 0},
                                                {0}};

// The section that version 2 had in its place.
static const bp_saved_field version_2_fields[] = {{MEMBER(unused), BP_AS_UINT64, 0, 0},
                                                  {MEMBER(control.stiffness), BP_AS_DOUBLE, 0, DBL_MAX},
                                                  {MEMBER(unused), BP_AS_UINT64, 0, 0},
                                                  {MEMBER(control.mass), BP_AS_DOUBLE, 0, DBL_MAX},
                                                  {MEMBER(control.spring_depth), BP_AS_DOUBLE, 0, 2 * BP_MAX_BOX_RADII},
                                                  {MEMBER(control.ease), BP_AS_DOUBLE, 0, 1},
                                                  {MEMBER(unused), BP_AS_UINT64, 0, 0},
                                                  {MEMBER(control.energy_age), BP_AS_UINT64, 0, 0},
                                                  {0}};

static size_t size_of_control(const bp_world *world)
{
    (void)world;
    return bp_fields_size(control_fields);
}

static size_t never_written(const bp_world *world)
{
    (void)world;
    return 0;
}

static void pack_control(const bp_world *world, uint8_t *bytes)
{
    saved state = saved_of(world);
    bp_fields_pack(control_fields, &state, bytes);
}

static bp_status unpack_fields(const char *tag, const bp_saved_field *fields, bp_world *world, const uint8_t *bytes,
                               size_t size)
{
    saved state = saved_of(world);
    bp_status status = check_size(tag, size, bp_fields_size(fields));
    if (status == BP_OK && (status = bp_fields_unpack(fields, bytes, &state)) == BP_OK)
        world->control = state.control;
    return status;
}

static bp_status unpack_control(bp_world **world, const uint8_t *bytes, size_t size)
{
    return unpack_fields("substep", control_fields, *world, bytes, size);
}

static bp_status unpack_version_2(bp_world **world, const uint8_t *bytes, size_t size)
{
    bp_status status = unpack_fields("control", version_2_fields, *world, bytes, size);
    (*world)->control.stiffness *= 0.3; // that version counted it in shares of the firmest spring's
    return status;
}

// ---- The bookmark ---------------------------------------------------------------------------------------------------

bp_status bp_checkpoint_set_bookmark(bp_world *world, const void *bytes, size_t size)
{
    if (size > BP_MAX_BOOKMARK)
        return bp_error_set(BP_ERROR_LIMIT, "a bookmark of %zu bytes is past the limit of %d", size, BP_MAX_BOOKMARK);
    if (size > world->bookmark.count && !BP_LIST_RESERVE(&world->memory, world->bookmark, size - world->bookmark.count))
        return bp_error_set(BP_ERROR_MEMORY, "out of memory for a bookmark");
    if (size)
        memmove(world->bookmark.items, bytes, size);
    world->bookmark.count = size;
    return BP_OK;
}

const void *bp_checkpoint_bookmark(const bp_world *world, size_t *size)
{
    *size = world->bookmark.count;
    return world->bookmark.items;
}

static size_t size_of_bookmark(const bp_world *world)
{
    return world->bookmark.count;
}

static void pack_bookmark(const bp_world *world, uint8_t *bytes)
{
    memcpy(bytes, world->bookmark.items, world->bookmark.count);
}

static bp_status unpack_bookmark(bp_world **world, const uint8_t *bytes, size_t size)
{
    return bp_checkpoint_set_bookmark(*world, bytes, size);
}

// ---- How the world is shown -----------------------------------------------------------------------------------------

void bp_checkpoint_set_view_text(bp_world *world, const char *text)
{
    (void)snprintf(world->view_text, sizeof world->view_text, "%s", text);
}

const char *bp_checkpoint_view_text(const bp_world *world)
{
    return world->view_text;
}

static size_t size_of_view(const bp_world *world)
{
    return strlen(world->view_text);
}

static void pack_view(const bp_world *world, uint8_t *bytes)
{
    memcpy(bytes, world->view_text, size_of_view(world));
}

static bp_status unpack_view(bp_world **world, const uint8_t *bytes, size_t size)
{
    if (size >= BP_VIEW_TEXT_SIZE)
        return bp_error_set(BP_ERROR_FORMAT, "its section 'view' has %zu bytes, which is too many", size);
    memcpy((*world)->view_text, bytes, size);
    (*world)->view_text[size] = '\0';
    return BP_OK;
}

// ---- Laps, which make the records longer ----------------------------------------------------------------------------

static size_t size_of_laps(const bp_world *world)
{
    return bp_world_get_unwrapping(world) ? sizeof(uint64_t) : 0;
}

static void pack_laps(const bp_world *world, uint8_t *bytes)
{
    bp_checkpoint_put(bytes, bp_checkpoint_record_size(world), sizeof(uint64_t));
}

static bp_status unpack_laps(bp_world **world, const uint8_t *bytes, size_t size)
{
    bp_status status = check_size("laps", size, sizeof(uint64_t));
    if (status == BP_OK && bp_checkpoint_get(bytes, size) != BP_CHECKPOINT_LONG_RECORD_SIZE)
        return bp_error_set(BP_ERROR_FORMAT, "the size of its records is impossible");
    return status == BP_OK ? bp_world_set_unwrapping(*world, true) : status;
}

const bp_section bp_sections[] = {{"world", size_of_world, pack_world, unpack_world},
                                  {"control", never_written, NULL, unpack_version_2},
                                  {"walls", bp_saved_walls_size, bp_saved_walls_pack, bp_saved_walls_unpack},
                                  {"substep", size_of_control, pack_control, unpack_control}, // after walls, which jump
                                  {"laps", size_of_laps, pack_laps, unpack_laps},
                                  {"mark", size_of_bookmark, pack_bookmark, unpack_bookmark},
                                  {"view", size_of_view, pack_view, unpack_view},
                                  {.tag = ""}};
