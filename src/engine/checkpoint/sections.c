// Packs and unpacks each section of a checkpoint's header. A struct is saved as one 8-byte word for each member,
// whatever the member's size in memory, and one table of its members drives both directions. Unpacking goes through the
// library's setters where there are any, so that a file cannot make a world that a caller could not.
#include "engine/checkpoint/sections.h"

#include "engine/checkpoint/encoding.h"
#include "engine/state/record.h"
#include "engine/walls/walls.h"
#include "engine/world.h"

#include <float.h>
#include <string.h>

enum { WORD = 8 };

// ---- Tables of members ----------------------------------------------------------------------------------------------

// A member's type in memory. In the file an integer has 64 bits, and a float is a double. unpack_members relies on the
// floating-point types coming last.
typedef enum member_type { AS_UINT32, AS_UINT64, AS_FLOAT, AS_DOUBLE } member_type;

// A table of members ends with one that has no name.
typedef struct member {
    const char *name; // for messages
    size_t offset;
    member_type type;
    double minimum, maximum; // both 0 if the value is checked elsewhere, or if any value is valid
} member;

typedef union word {
    uint64_t bits;
    double real;
} word;

// Appends to a header. If `bytes` is NULL, only the offset advances.
typedef struct packer {
    uint8_t *bytes;
    size_t offset;
} packer;

static void pack_bytes(packer *out, const void *bytes, size_t size)
{
    if (out->bytes && size > 0)
        memcpy(out->bytes + out->offset, bytes, size);
    out->offset += size;
}

static void pack_word(packer *out, uint64_t value)
{
    uint8_t bytes[WORD];
    bp_checkpoint_put(bytes, value, WORD);
    pack_bytes(out, bytes, WORD);
}

static void pack_members(packer *out, const member *table, const void *object)
{
    for (const member *row = table; row->name; row++) {
        const void *place = (const char *)object + row->offset;
        word value;
        if (row->type == AS_UINT32)
            value.bits = *(const uint32_t *)place;
        else if (row->type == AS_FLOAT)
            value.real = *(const float *)place;
        else
            memcpy(&value, place, sizeof value);
        pack_word(out, value.bits);
    }
}

static size_t packed_size(const member *table)
{
    size_t size = 0;
    for (; table->name; table++)
        size += WORD;
    return size;
}

// Fails if a value is out of its range.
static bp_status unpack_members(const member *table, const uint8_t *bytes, void *object)
{
    for (const member *row = table; row->name; row++, bytes += WORD) {
        word value = {bp_checkpoint_get(bytes, WORD)};
        double number = row->type >= AS_FLOAT ? value.real : (double)value.bits;
        if (row->minimum != row->maximum && !(number >= row->minimum && number <= row->maximum))
            return bp_error_set(BP_ERROR_FORMAT, "%s cannot be %g", row->name, number);
        void *place = (char *)object + row->offset;
        if (row->type == AS_UINT32)
            *(uint32_t *)place = (uint32_t)value.bits;
        else if (row->type == AS_FLOAT)
            *(float *)place = (float)value.real;
        else
            memcpy(place, &value, sizeof value);
    }
    return BP_OK;
}

static bp_status check_size(const char *tag, size_t size, size_t expected)
{
    if (size != expected)
        return bp_error_set(BP_ERROR_FORMAT, "its section '%s' has %zu bytes, not %zu", tag, size, expected);
    return BP_OK;
}

// ---- "world": the box, the settings and the history -----------------------------------------------------------------

// The state that the sections "world" and "substep" hold.
typedef struct world_state {
    bp_box box;
    bp_boundary boundary;
    bp_physics physics;
    bp_control control;
    bp_history history;
    uint64_t unused; // receives the words that had a meaning only in earlier versions
} world_state;

#define STATE(name) #name, offsetof(world_state, name)

static const member world_members[] = {
    {STATE(box.corner[0]), AS_DOUBLE, 0, 0},
    {STATE(box.corner[1]), AS_DOUBLE, 0, 0},
    {STATE(box.side[0]), AS_DOUBLE, 0, 0},
    {STATE(box.side[1]), AS_DOUBLE, 0, 0},
    {"boundary", offsetof(world_state, boundary), AS_UINT32, 0, BP_BOUNDARY_PERIODIC_Y},
    {STATE(box.unit), AS_DOUBLE, 0, 0},
    {STATE(physics.mode), AS_UINT32, 0, BP_MODE_NONE},
    {STATE(physics.separation), AS_UINT32, 0, BP_SEPARATION_CLASSIC},
    {STATE(physics.restitution), AS_DOUBLE, 0, 0},
    {STATE(physics.wall_restitution), AS_DOUBLE, 0, 0},
    {STATE(physics.gravity[0]), AS_DOUBLE, 0, 0},
    {STATE(physics.gravity[1]), AS_DOUBLE, 0, 0},
    {STATE(physics.dt), AS_DOUBLE, 0, 0},
    {STATE(physics.substeps), AS_UINT32, 0, UINT32_MAX},
    {STATE(physics.squash), AS_DOUBLE, 0, 0},
    {STATE(physics.lifespan), AS_UINT32, 0, UINT32_MAX},
    {STATE(physics.nudge), AS_DOUBLE, 0, 0},
    {STATE(physics.seed), AS_UINT64, 0, 0},
    {STATE(control.overlap_demand), AS_DOUBLE, 0, DBL_MAX},
    {STATE(unused), AS_UINT64, 0, 0},
    {STATE(control.top_speed_squared), AS_FLOAT, -1, INFINITY},
    {STATE(history.totals[BP_TOTAL_STEPS]), AS_UINT64, 0, 0},
    {STATE(history.totals[BP_TOTAL_SUBSTEPS]), AS_UINT64, 0, 0},
    {STATE(history.totals[BP_TOTAL_COLLISIONS]), AS_UINT64, 0, 0},
    {STATE(history.totals[BP_TOTAL_WALL_COLLISIONS]), AS_UINT64, 0, 0},
    {STATE(history.totals[BP_TOTAL_CROWDED_COLLISIONS]), AS_UINT64, 0, 0},
    {STATE(history.totals[BP_TOTAL_RETIRED]), AS_UINT64, 0, 0},
    {STATE(history.virial), AS_DOUBLE, -DBL_MAX, DBL_MAX},
    {STATE(history.next_id), AS_UINT64, 1, 0x1p63},
    {STATE(history.epoch_time), AS_DOUBLE, 0, 1e300},
    {STATE(history.epoch_steps), AS_UINT64, 0, 0},
    {0}};

_Static_assert(sizeof(bp_mode) == 4 && sizeof(bp_separation) == 4 && sizeof(bp_boundary) == 4,
               "enumerations are stored as 32 bits");
_Static_assert(sizeof(bp_physics) == 80 && sizeof(bp_control) == 88 && sizeof(bp_history) == 80,
               "new state needs a place in a section, and a new version");

static world_state state_of(const bp_world *world)
{
    return (world_state){world->box, bp_world_get_boundary(world), world->physics, world->control, world->history, 0};
}

static void pack_world(const bp_world *world, packer *out)
{
    world_state state = state_of(world);
    pack_members(out, world_members, &state);
}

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

bp_status bp_sections_unpack_world(bp_world **world, const uint8_t *bytes, size_t size)
{
    world_state state = {.control.moving = BP_MAX_BALLS}; // versions 1 and 2 did not count the moving balls
    bp_status status = check_size("world", size, packed_size(world_members));
    if (status != BP_OK || (status = unpack_members(world_members, bytes, &state)) != BP_OK)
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

// ---- "substep": the rest of the state that decides how steps are cut into substeps ----------------------------------

static const member substep_members[] = {{STATE(control.walls_jumped), AS_UINT32, 0, 1},
                                         {STATE(control.moving), AS_UINT64, 0, BP_MAX_BALLS},
                                         {STATE(control.look_ahead_budget), AS_UINT64, 0, 0},
                                         {STATE(control.depenetration_steps), AS_UINT64, 0, 0},
                                         {STATE(control.jam_energy), AS_DOUBLE, 0, DBL_MAX},
                                         {STATE(control.spring_depth), AS_DOUBLE, 0, 2 * BP_MAX_BOX_RADII},
                                         {STATE(control.stiffness), AS_DOUBLE, 0, DBL_MAX},
                                         {STATE(control.mass), AS_DOUBLE, 0, DBL_MAX},
                                         {STATE(control.shift_fraction), AS_DOUBLE, 0, 1},
                                         {STATE(control.energy_age), AS_UINT64, 0, 0},
                                         {0}};

// Version 2 had the section "control" in place of "substep".
static const member control_members[] = {{STATE(unused), AS_UINT64, 0, 0},
                                         {STATE(control.stiffness), AS_DOUBLE, 0, DBL_MAX},
                                         {STATE(unused), AS_UINT64, 0, 0},
                                         {STATE(control.mass), AS_DOUBLE, 0, DBL_MAX},
                                         {STATE(control.spring_depth), AS_DOUBLE, 0, 2 * BP_MAX_BOX_RADII},
                                         {STATE(control.shift_fraction), AS_DOUBLE, 0, 1},
                                         {STATE(unused), AS_UINT64, 0, 0},
                                         {STATE(control.energy_age), AS_UINT64, 0, 0},
                                         {0}};

static void pack_substep(const bp_world *world, packer *out)
{
    world_state state = state_of(world);
    pack_members(out, substep_members, &state);
}

static bp_status unpack_into_control(const char *tag, const member *table, bp_world *world, const uint8_t *bytes,
                                     size_t size)
{
    world_state state = state_of(world);
    bp_status status = check_size(tag, size, packed_size(table));
    if (status == BP_OK && (status = unpack_members(table, bytes, &state)) == BP_OK)
        world->control = state.control;
    return status;
}

static bp_status unpack_substep(bp_world **world, const uint8_t *bytes, size_t size)
{
    return unpack_into_control("substep", substep_members, *world, bytes, size);
}

static bp_status unpack_control(bp_world **world, const uint8_t *bytes, size_t size)
{
    bp_status status = unpack_into_control("control", control_members, *world, bytes, size);
    (*world)->control.stiffness *= 0.3; // version 2 saved the stiffness in multiples of 0.3, the highest gain
    return status;
}

// ---- "walls": the next wall's id, and then the name, members and lines of each side and each obstacle ---------------

enum { WALL_NAME_SIZE = sizeof((bp_wall *)0)->name };

#define SETTING(name) "a wall's " #name, offsetof(bp_stored_wall, settings.name)
#define COORDINATE(name) #name, offsetof(bp_line, name), AS_DOUBLE, 0, 0

static const member wall_members[] = {
    {SETTING(id), AS_UINT32, 0, BP_NO_WALL - 1},
    {SETTING(lines), AS_UINT32, 0, BP_MAX_LINES},
    {SETTING(thickness), AS_DOUBLE, 0, 0},
    {SETTING(x), AS_DOUBLE, 0, 0},
    {SETTING(y), AS_DOUBLE, 0, 0},
    {SETTING(vx), AS_DOUBLE, 0, 0},
    {SETTING(vy), AS_DOUBLE, 0, 0},
    {SETTING(shake_x), AS_DOUBLE, 0, 0},
    {SETTING(shake_y), AS_DOUBLE, 0, 0},
    {SETTING(shake_period), AS_DOUBLE, 0, 0},
    {SETTING(until), AS_DOUBLE, 0, 0},
    {SETTING(restitution), AS_DOUBLE, 0, 0},
    {SETTING(temperature), AS_DOUBLE, 0, 0},
    {SETTING(collisions), AS_UINT64, 0, 0},
    {SETTING(impulse_x), AS_DOUBLE, -DBL_MAX, DBL_MAX},
    {SETTING(impulse_y), AS_DOUBLE, -DBL_MAX, DBL_MAX},
    {SETTING(work), AS_DOUBLE, -DBL_MAX, DBL_MAX},
    {"a wall's epoch", offsetof(bp_stored_wall, epoch), AS_DOUBLE, 0, 1e300},
    {"a wall's time of shaking", offsetof(bp_stored_wall, shake_time), AS_DOUBLE, 0, 1e100},
    {0}};

static const member line_members[] = {{COORDINATE(x1)}, {COORDINATE(y1)}, {COORDINATE(x2)}, {COORDINATE(y2)}, {0}};

static void pack_walls(const bp_world *world, packer *out)
{
    const bp_wall_set *set = &world->walls;
    pack_word(out, set->next_id);
    for (const bp_stored_wall *wall = set->walls.items; wall < set->walls.items + set->walls.count; wall++) {
        pack_bytes(out, wall->settings.name, WALL_NAME_SIZE);
        pack_members(out, wall_members, wall);
        for (size_t i = 0; i < wall->settings.lines; i++)
            pack_members(out, line_members, &set->lines.items[wall->first_line + i]);
    }
}

static bp_status refuse_walls(void)
{
    return bp_error_set(BP_ERROR_FORMAT, "its list of walls is impossible");
}

// Adds an obstacle under its saved id, given its packed lines. bp_world_add_wall checks the lines.
static bp_status add_obstacle(bp_world *world, const bp_stored_wall *wall, const uint8_t *bytes)
{
    bp_line *lines = bp_memory_allocate(&world->memory, wall->settings.lines * sizeof *lines);
    if (!lines)
        return bp_error_set(BP_ERROR_MEMORY, "out of memory for a checkpoint's walls");
    for (size_t i = 0; i < wall->settings.lines; i++)
        (void)unpack_members(line_members, bytes + i * packed_size(line_members), &lines[i]);
    world->walls.next_id = wall->settings.id;
    bp_status status = bp_world_add_wall(world, lines, wall->settings.lines, 0, NULL);
    bp_memory_free(&world->memory, lines);
    return status;
}

// The four sides come first, with the ids 0 to 3 and no lines. The obstacles follow in rising order of id.
static bp_status unpack_walls(bp_world **world, const uint8_t *bytes, size_t size)
{
    bp_wall_set *set = &(*world)->walls;
    size_t index = 0;
    for (size_t at = WORD; at < size; index++) {
        bp_stored_wall wall = {0};
        size_t lines_at = at + WALL_NAME_SIZE + packed_size(wall_members);
        if (lines_at > size)
            return refuse_walls();
        memcpy(wall.settings.name, bytes + at, WALL_NAME_SIZE);
        bp_status status = unpack_members(wall_members, bytes + at + WALL_NAME_SIZE, &wall);
        if (status != BP_OK || (status = bp_walls_check(*world, &wall.settings)) != BP_OK)
            return status;
        at = lines_at + wall.settings.lines * packed_size(line_members);
        bool side = index < BP_SIDES_OF_BOX;
        if (at > size || (side ? wall.settings.id != index || wall.settings.lines : wall.settings.id < set->next_id))
            return refuse_walls();
        wall.first_line = set->lines.count;
        if (!side && (status = add_obstacle(*world, &wall, bytes + lines_at)) != BP_OK)
            return status;
        wall.moving = bp_walls_has_motion(&wall.settings);
        set->walls.items[index] = wall;
    }
    uint64_t next_id = index < BP_SIDES_OF_BOX ? 0 : bp_checkpoint_get(bytes, WORD);
    if (next_id < set->next_id || next_id > BP_NO_WALL)
        return refuse_walls();
    set->next_id = (uint32_t)next_id;
    return BP_OK;
}

// ---- "laps": the size of a record, if the world keeps periodic image counts ----------------------------------------

static void pack_unwrapping(const bp_world *world, packer *out)
{
    if (bp_world_get_unwrapping(world))
        pack_word(out, BP_CHECKPOINT_LONG_RECORD_SIZE);
}

static bp_status unpack_unwrapping(bp_world **world, const uint8_t *bytes, size_t size)
{
    bp_status status = check_size("laps", size, WORD);
    if (status == BP_OK && bp_checkpoint_get(bytes, WORD) != BP_CHECKPOINT_LONG_RECORD_SIZE)
        return bp_error_set(BP_ERROR_FORMAT, "the size of its records is impossible");
    return status == BP_OK ? bp_world_set_unwrapping(*world, true) : status;
}

// ---- "mark": the bookmark (checkpoint.h) ----------------------------------------------------------------------------

bp_status bp_sections_set_bookmark(bp_world *world, const void *bytes, size_t size)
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

static void pack_bookmark(const bp_world *world, packer *out)
{
    pack_bytes(out, world->bookmark.items, world->bookmark.count);
}

static bp_status unpack_bookmark(bp_world **world, const uint8_t *bytes, size_t size)
{
    return bp_sections_set_bookmark(*world, bytes, size);
}

// ---- "view": the view text (checkpoint.h), without its terminator ---------------------------------------------------

static void pack_view(const bp_world *world, packer *out)
{
    pack_bytes(out, world->view_text, strlen(world->view_text));
}

static bp_status unpack_view(bp_world **world, const uint8_t *bytes, size_t size)
{
    if (size >= BP_VIEW_TEXT_SIZE)
        return bp_error_set(BP_ERROR_FORMAT, "its section 'view' has %zu bytes, which is too many", size);
    memcpy((*world)->view_text, bytes, size);
    (*world)->view_text[size] = '\0';
    return BP_OK;
}

// ---- All sections ---------------------------------------------------------------------------------------------------

// "substep" must come after "walls", since adding a wall sets control.walls_jumped.
static const struct section {
    char tag[WORD];                                   // padded with zeros
    void (*pack)(const bp_world *world, packer *out); // NULL if only earlier versions wrote the section
    bp_status (*unpack)(bp_world **world, const uint8_t *bytes, size_t size);
} sections[] = {{"world", pack_world, bp_sections_unpack_world},
                {"control", NULL, unpack_control},
                {"walls", pack_walls, unpack_walls},
                {"substep", pack_substep, unpack_substep},
                {"laps", pack_unwrapping, unpack_unwrapping},
                {"mark", pack_bookmark, unpack_bookmark},
                {"view", pack_view, unpack_view}};

enum { SECTION_COUNT = sizeof sections / sizeof *sections, HEADING_SIZE = 2 * WORD }; // a heading is a tag and a size

size_t bp_sections_pack(const bp_world *world, uint8_t *header, size_t start) // NOLINT(readability-non-const-parameter)
{
    packer out = {header, start};
    for (const struct section *section = sections; section < sections + SECTION_COUNT; section++) {
        packer contents = {header, out.offset + HEADING_SIZE};
        if (section->pack)
            section->pack(world, &contents);
        size_t size = contents.offset - out.offset - HEADING_SIZE;
        if (size == 0)
            continue;
        pack_bytes(&out, section->tag, WORD);
        pack_word(&out, size);
        out.offset += size;
    }
    return out.offset;
}

bp_status bp_sections_unpack(bp_world **world, const uint8_t *header, size_t start, size_t end)
{
    size_t at = start;
    // Each known section is tried in turn, and skipped if its tag does not come next. The first must be there, since it
    // creates the world.
    for (size_t index = 0; index < SECTION_COUNT && end - at >= HEADING_SIZE && (index == 0 || *world); index++) {
        uint64_t size = bp_checkpoint_get(header + at + WORD, WORD);
        if (memcmp(header + at, sections[index].tag, WORD) != 0 || size > end - at - HEADING_SIZE)
            continue;
        bp_status status = sections[index].unpack(world, header + at + HEADING_SIZE, (size_t)size);
        if (status != BP_OK)
            return status;
        at += HEADING_SIZE + size;
    }
    if (at != end || !*world)
        return bp_error_set(BP_ERROR_FORMAT, "it has no section that belongs at byte %zu", at);
    return BP_OK;
}
