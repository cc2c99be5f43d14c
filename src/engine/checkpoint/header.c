// A checkpoint's header. One table drives both directions, and every field takes 8 bytes whatever its size in memory.
#include "engine/checkpoint/checkpoint.h"

#include "engine/state/record.h"
#include "engine/world.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <xxhash.h>

enum { WORD = 8, VERSION_AT = 8, COUNT_AT = 16, FIELDS_AT = 24, CHECKSUM_AT = BP_CHECKPOINT_HEADER_SIZE - WORD };

typedef enum storage { AS_BOOL, AS_UINT32, AS_UINT64, AS_FLOAT, AS_DOUBLE } storage;

typedef struct field {
    const char *name;
    size_t offset; // in a bp_world
    storage type;
    double minimum, maximum; // both 0 where bp_world_create or a setter is the judge, or any value will do
} field;

#define MEMBER(member) #member, offsetof(bp_world, member)

static const field fields[] = {
    {MEMBER(box.corner[0]), AS_DOUBLE, 0, 0},
    {MEMBER(box.corner[1]), AS_DOUBLE, 0, 0},
    {MEMBER(box.side[0]), AS_DOUBLE, 0, 0},
    {MEMBER(box.side[1]), AS_DOUBLE, 0, 0},
    {"box.periodic", offsetof(bp_world, box.period[0]), AS_BOOL, 0, 1},
    {MEMBER(box.unit), AS_DOUBLE, 0, 0},
    {MEMBER(physics.mode), AS_UINT32, 0, BP_MODE_NONE},
    {MEMBER(physics.separation), AS_UINT32, 0, BP_SEPARATION_CLASSIC},
    {MEMBER(physics.restitution), AS_DOUBLE, 0, 0},
    {MEMBER(physics.wall_restitution), AS_DOUBLE, 0, 0},
    {MEMBER(physics.gravity[0]), AS_DOUBLE, 0, 0},
    {MEMBER(physics.gravity[1]), AS_DOUBLE, 0, 0},
    {MEMBER(physics.dt), AS_DOUBLE, 0, 0},
    {MEMBER(physics.substeps), AS_UINT32, 0, UINT32_MAX},
    {MEMBER(physics.squash), AS_DOUBLE, 0, 0},
    {MEMBER(physics.lifespan), AS_UINT32, 0, UINT32_MAX},
    {MEMBER(physics.nudge), AS_DOUBLE, 0, 0},
    {MEMBER(physics.seed), AS_UINT64, 0, 0},
    {MEMBER(control.load), AS_DOUBLE, 0, DBL_MAX},
    {MEMBER(control.substeps_for_overlap), AS_UINT64, 1, BP_MAX_SUBSTEPS},
    {MEMBER(control.top_speed_squared), AS_FLOAT, -1, INFINITY},
    {MEMBER(history.totals[BP_TOTAL_STEPS]), AS_UINT64, 0, 0},
    {MEMBER(history.totals[BP_TOTAL_SUBSTEPS]), AS_UINT64, 0, 0},
    {MEMBER(history.totals[BP_TOTAL_COLLISIONS]), AS_UINT64, 0, 0},
    {MEMBER(history.totals[BP_TOTAL_WALL_COLLISIONS]), AS_UINT64, 0, 0},
    {MEMBER(history.totals[BP_TOTAL_CROWDED_COLLISIONS]), AS_UINT64, 0, 0},
    {MEMBER(history.totals[BP_TOTAL_RETIRED]), AS_UINT64, 0, 0},
    {MEMBER(history.virial), AS_DOUBLE, -DBL_MAX, DBL_MAX},
    {MEMBER(history.next_id), AS_UINT64, 1, 0x1p63},
    {MEMBER(history.epoch_time), AS_DOUBLE, 0, 1e300},
    {MEMBER(history.epoch_steps), AS_UINT64, 0, 0},
};

enum { FIELD_COUNT = sizeof fields / sizeof *fields };

_Static_assert(FIELDS_AT + WORD * FIELD_COUNT == CHECKSUM_AT, "the table fills the header");
_Static_assert(sizeof(bp_mode) == 4 && sizeof(bp_separation) == 4, "enumerations are stored as 32 bits");
_Static_assert(sizeof(bp_physics) == 80 && sizeof(bp_control) == 24 && sizeof(bp_history) == 80,
               "new state needs a row in the table, and a new version");

// A field as the file has it: a whole number, or the bits of a double.
typedef union word {
    uint64_t whole;
    double real;
} word;

static word take(const bp_world *world, const field *row)
{
    const void *member = (const char *)world + row->offset;
    switch (row->type) {
    case AS_BOOL:
        return (word){.whole = *(const int32_t *)member != 0};
    case AS_UINT32:
        return (word){.whole = *(const uint32_t *)member};
    case AS_UINT64:
        return (word){.whole = *(const uint64_t *)member};
    case AS_FLOAT:
        return (word){.real = *(const float *)member};
    default:
        return (word){.real = *(const double *)member};
    }
}

static bp_status give(bp_world *world, const field *row, word value)
{
    double number = row->type >= AS_FLOAT ? value.real : (double)value.whole;
    if (row->minimum != row->maximum && !(number >= row->minimum && number <= row->maximum))
        return bp_error_set(BP_ERROR_FORMAT, "%s cannot be %g", row->name, number);
    void *member = (char *)world + row->offset;
    if (row->type == AS_BOOL)
        *(int32_t *)member = (int32_t)value.whole;
    else if (row->type == AS_UINT32)
        *(uint32_t *)member = (uint32_t)value.whole;
    else if (row->type == AS_FLOAT)
        *(float *)member = (float)value.real;
    else
        memcpy(member, &value, sizeof value);
    return BP_OK;
}

void bp_checkpoint_pack_header(const bp_world *world, uint64_t count, uint8_t header[BP_CHECKPOINT_HEADER_SIZE])
{
    bp_checkpoint_put(header, bp_checkpoint_get((const uint8_t *)BP_CHECKPOINT_MAGIC, WORD), WORD);
    bp_checkpoint_put(header + VERSION_AT, BP_CHECKPOINT_VERSION, WORD);
    bp_checkpoint_put(header + COUNT_AT, count, WORD);
    for (size_t i = 0; i < FIELD_COUNT; i++)
        bp_checkpoint_put(header + FIELDS_AT + WORD * i, take(world, &fields[i]).whole, WORD);
    bp_checkpoint_put(header + CHECKSUM_AT, XXH3_64bits(header, CHECKSUM_AT), WORD);
}

static bp_status check_envelope(const uint8_t *header, size_t size)
{
    if (size == 0)
        return bp_error_set(BP_ERROR_FORMAT, "the file is empty");
    if (memcmp(header, BP_CHECKPOINT_MAGIC, size < WORD ? size : WORD) != 0)
        return bp_error_set(BP_ERROR_FORMAT, "it is not a ballpit checkpoint, or its start is damaged");
    uint64_t version = size >= COUNT_AT ? bp_checkpoint_get(header + VERSION_AT, WORD) : 0;
    if (version > BP_CHECKPOINT_VERSION)
        return bp_error_set(BP_ERROR_FORMAT,
                            "it is a version %" PRIu64 " checkpoint, from a newer ballpit (or it is damaged); this "
                            "release reads up to version %d",
                            version, BP_CHECKPOINT_VERSION);
    if (size < BP_CHECKPOINT_HEADER_SIZE)
        return bp_error_set(BP_ERROR_FORMAT, "it is cut off within its header");
    if (version == 0 || bp_checkpoint_get(header + CHECKSUM_AT, WORD) != XXH3_64bits(header, CHECKSUM_AT))
        return bp_error_set(BP_ERROR_FORMAT, "it is damaged: the header does not match its checksum");
    uint64_t count = bp_checkpoint_get(header + COUNT_AT, WORD);
    if (count > BP_MAX_BALLS)
        return bp_error_set(BP_ERROR_FORMAT, "it claims %" PRIu64 " balls, and the limit is %d", count, BP_MAX_BALLS);
    return BP_OK;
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

static bp_status revive(const uint8_t *header, bp_world **world)
{
    bp_world saved = {0};
    for (size_t i = 0; i < FIELD_COUNT; i++)
        if (give(&saved, &fields[i], (word){bp_checkpoint_get(header + FIELDS_AT + WORD * i, WORD)}) != BP_OK)
            return BP_ERROR_FORMAT;
    if (saved.history.next_id > BP_ID_LIMIT || saved.history.epoch_steps > saved.history.totals[BP_TOTAL_STEPS])
        return bp_error_set(BP_ERROR_FORMAT, "its history is impossible");
    const bp_box *box = &saved.box;
    bp_status status = bp_world_create(world, box->corner[0], box->corner[1], box->side[0], box->side[1],
                                       bp_world_get_boundary(&saved));
    if (status != BP_OK)
        return status;
    if ((*world)->box.unit != box->unit)
        return bp_error_set(BP_ERROR_FORMAT, "the unit of length %g does not suit the box", box->unit);
    if (!set_physics(*world, &saved.physics))
        return BP_ERROR_FORMAT;
    (*world)->control = saved.control;
    (*world)->history = saved.history;
    return BP_OK;
}

bp_status bp_checkpoint_unpack_header(const uint8_t *header, size_t size, bp_world **world, uint64_t *count)
{
    *world = NULL;
    bp_status status = check_envelope(header, size);
    if (status != BP_OK)
        return status;
    *count = bp_checkpoint_get(header + COUNT_AT, WORD);
    if ((status = revive(header, world)) == BP_OK)
        return BP_OK;
    bp_world_destroy(*world);
    *world = NULL;
    return status == BP_ERROR_MEMORY ? status : bp_error_set(BP_ERROR_FORMAT, "it is damaged: %s", bp_error_message());
}
