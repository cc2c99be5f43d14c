// Adding, removing and overwriting balls. Each call checks, then makes room, and only then changes anything.
#include "engine/balls.h"

#include "base/radix.h"
#include "engine/build.h"
#include "engine/state/record.h"

#include <inttypes.h>
#include <string.h>

enum {
    BATCH = 128,          // balls that are turned into records in one go
    MOST_DISPLACED = 1024 // of which a back end is told one by one; none keeps its order through more
};

typedef enum id_source { IDS_ASSIGNED, IDS_GIVEN, IDS_GIVEN_DISTINCT } id_source;

void bp_balls_changed(bp_world *world, bp_change change)
{
    if (change & BP_CHANGED_VALUES)
        world->control.top_speed_squared = -1;
    if (world->backend->forget)
        world->backend->forget(world, change);
}

void bp_balls_displaced(bp_world *world, size_t slot)
{
    if (world->backend->displace)
        world->backend->displace(world, slot);
    else
        bp_balls_changed(world, BP_CHANGED_ORDER);
}

// Every edit starts here.
static bp_status open_store(const bp_world *world, const void *array, size_t count)
{
    if (!world || (count && !array))
        return bp_error_set(BP_ERROR_ARGUMENT, "the %s is NULL", world ? "array" : "world");
    return bp_balls_open(world);
}

static bp_status check_balls(const bp_world *world, const bp_ball *balls, size_t count, bool with_ids)
{
    size_t sound = bp_record_count_sound(&world->box, balls, count);
    for (size_t i = 0; i < sound && with_ids; i++)
        if (balls[i].id >= BP_ID_LIMIT)
            return bp_error_set(BP_ERROR_ARGUMENT, "ball %zu: id %" PRIu64 " must be below 2^63", i, balls[i].id);
    if (sound == count)
        return BP_OK;
    bp_status status = bp_record_check(&world->box, &balls[sound]);
    if (with_ids)
        return bp_error_set(status, "ball %zu (id %" PRIu64 "): %s", sound, balls[sound].id, bp_error_message());
    return bp_error_set(status, "ball %zu: %s", sound, bp_error_message());
}

static bp_status check_room(const bp_world *world, size_t more)
{
    if (more > BP_MAX_BALLS - world->store.count)
        return bp_error_set(BP_ERROR_LIMIT, "%zu more balls would pass the limit of %d", more, BP_MAX_BALLS);
    return BP_OK;
}

// Refuses an id that comes twice. `ids` is the first of `count`, which lie `stride` bytes apart.
static bp_status check_distinct(bp_world *world, const void *ids, size_t stride, size_t count)
{
    if (count < 2)
        return BP_OK;
    uint64_t *sorted = bp_memory_allocate(&world->memory, count * sizeof *sorted);
    if (!sorted)
        return bp_store_out_of_memory("checking the ids of", count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = *(const uint64_t *)((const char *)ids + i * stride);
    bp_radix_sort(sorted, count);
    bp_status status = BP_OK;
    for (size_t i = 1; i < count && status == BP_OK; i++)
        if (sorted[i] == sorted[i - 1])
            status = bp_error_set(BP_ERROR_ARGUMENT, "id %" PRIu64 " is given twice", sorted[i]);
    bp_memory_free(&world->memory, sorted);
    return status;
}

static bp_status check_present(bp_world *world, const void *ids, size_t stride, size_t count)
{
    if (!bp_id_index_prepare(&world->index, &world->store, 2 * count, 0))
        return bp_store_out_of_memory("indexing", world->store.count);
    for (size_t i = 0; i < count; i++) {
        uint64_t id = *(const uint64_t *)((const char *)ids + i * stride);
        if (bp_id_index_find(&world->index, &world->store, id) == BP_NO_SLOT)
            return bp_error_set(BP_ERROR_NOT_FOUND, "no ball has id %" PRIu64, id);
    }
    return check_distinct(world, ids, stride, count);
}

static bp_status check_absent(bp_world *world, const bp_ball *balls, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (balls[i].id >= world->history.next_id || world->store.count == 0)
            continue;
        if (!bp_id_index_prepare(&world->index, &world->store, 1, count))
            return bp_store_out_of_memory("indexing", world->store.count);
        if (bp_id_index_find(&world->index, &world->store, balls[i].id) != BP_NO_SLOT)
            return bp_error_set(BP_ERROR_ARGUMENT, "ball %zu: id %" PRIu64 " is already in use", i, balls[i].id);
    }
    return check_distinct(world, &balls->id, sizeof *balls, count);
}

static void include_radius(bp_radii *radii, float radius, bool first)
{
    radii->smallest = first || radius < radii->smallest ? radius : radii->smallest;
    radii->largest = first || radius > radii->largest ? radius : radii->largest;
}

static void exclude_radius(bp_radii *radii, float radius)
{
    radii->stale |= radius == radii->smallest || radius == radii->largest;
}

bp_radii bp_balls_radii(const bp_world *world)
{
    if (!world->radii.stale)
        return world->radii;
    bp_balls_fetch(world);
    const bp_store *store = &world->store;
    size_t distinct = store->columns[BP_COLUMN_RADIUS].mask || store->count == 0 ? store->count : 1;
    bp_radii radii = {0};
    for (size_t slot = 0; slot < distinct; slot++)
        include_radius(&radii, bp_store_radius(store, slot), slot == 0);
    return radii;
}

static bool make_room(bp_world *world, size_t more)
{
    return bp_store_grow(&world->store, more) && bp_id_index_prepare(&world->index, &world->store, 0, more);
}

// Puts balls at the end of the store. Until they are announced, lowering its count takes them back.
static bool append(bp_store *store, const bp_record *records, size_t count)
{
    bp_store_expect(store, records);
    if (!bp_store_admit(store, records, count))
        return false;
    bp_store_put(store, store->count, records, count);
    store->count += count;
    return true;
}

// Tells all that follows the balls of those from slot `first` on, as if they had come one by one.
static void announce(bp_world *world, size_t first)
{
    bp_store *store = &world->store;
    bool few = store->count - first <= MOST_DISPLACED;
    if (!few)
        bp_balls_changed(world, BP_CHANGED_ORDER);
    bp_radii radii = world->radii;
    for (size_t slot = first, end = store->count; slot < end; slot++) {
        store->count = slot + 1;
        if (world->index.built)
            bp_id_index_insert(&world->index, store, slot);
        include_radius(&radii, bp_store_radius(store, slot), slot == 0);
        if (few)
            bp_balls_displaced(world, slot);
    }
    world->radii = radii;
}

void bp_balls_take_out(bp_world *world, size_t slot)
{
    bp_store *store = &world->store;
    exclude_radius(&world->radii, bp_store_radius(store, slot));
    size_t last = store->count - 1;
    bp_id_index_erase(&world->index, store, slot);
    if (slot != last)
        bp_id_index_erase(&world->index, store, last);
    bp_store_remove(store, slot);
    if (slot != last)
        bp_id_index_insert(&world->index, store, slot);
    bp_balls_displaced(world, slot);
}

static void make_records(const bp_world *world, const bp_ball *balls, size_t count, const uint64_t *first_id,
                         bp_record *records)
{
    bp_record_from_balls(&world->box, balls, count, first_id, records);
    for (size_t i = 0; i < count && bp_store_counts_laps(&world->store); i++)
        bp_record_count_laps(&world->box, &balls[i], &records[i]);
}

static bp_status add(bp_world *world, const bp_ball *balls, size_t count, id_source source)
{
    bp_status status = open_store(world, balls, count);
    if (status != BP_OK || count == 0)
        return status;
    uint64_t *next_id = &world->history.next_id;
    if ((status = check_room(world, count)) != BP_OK ||
        (status = check_balls(world, balls, count, source != IDS_ASSIGNED)) != BP_OK ||
        (source == IDS_GIVEN && (status = check_absent(world, balls, count)) != BP_OK))
        return status;
    if (source == IDS_ASSIGNED && count > BP_ID_LIMIT - *next_id)
        return bp_error_set(BP_ERROR_LIMIT, "there are no ids left below 2^63: supply your own");

    size_t before = world->store.count;
    uint64_t ids_end = *next_id;
    bool room = make_room(world, count);
    for (size_t next = 0; next < count && room; next += BATCH) {
        bp_record records[BATCH];
        size_t made = count - next < BATCH ? count - next : BATCH;
        make_records(world, balls + next, made, source ? NULL : &ids_end, records);
        for (size_t i = next; i < next + made; i++)
            ids_end = !source ? ids_end + 1 : balls[i].id < ids_end ? ids_end : balls[i].id + 1;
        room = append(&world->store, records, made);
    }
    if (!room) {
        world->store.count = before;
        return bp_store_out_of_memory("making room for", before + count);
    }
    *next_id = ids_end;
    announce(world, before);
    bp_balls_changed(world, BP_CHANGED_VALUES);
    return BP_OK;
}

bp_status bp_world_add(bp_world *world, const bp_ball *balls, size_t count, uint64_t *ids)
{
    bp_status status = add(world, balls, count, IDS_ASSIGNED);
    for (size_t i = 0; status == BP_OK && ids && i < count; i++)
        ids[i] = world->history.next_id - count + i;
    return status;
}

bp_status bp_world_add_with_ids(bp_world *world, const bp_ball *balls, size_t count)
{
    return add(world, balls, count, IDS_GIVEN);
}

bp_status bp_build_check_ball(const bp_world *world, const bp_ball *ball)
{
    return bp_record_check(&world->box, ball);
}

bp_status bp_build_add_distinct(bp_world *world, const bp_ball *balls, size_t count)
{
    return add(world, balls, count, IDS_GIVEN_DISTINCT);
}

bp_status bp_build_reserve(bp_world *world, size_t count)
{
    if (count > BP_MAX_BALLS)
        return bp_error_set(BP_ERROR_LIMIT, "%zu balls would pass the limit of %d", count, BP_MAX_BALLS);
    bp_balls_fetch(world);
    return bp_store_reserve(&world->store, count) ? BP_OK : bp_store_out_of_memory("making room for", count);
}

bp_status bp_balls_add_records(bp_world *world, const bp_record *records, size_t count)
{
    bp_status status = check_room(world, count);
    if (status != BP_OK || count == 0)
        return status;
    size_t before = world->store.count;
    if (!make_room(world, count) || !append(&world->store, records, count))
        return bp_store_out_of_memory("making room for", before + count);
    announce(world, before);
    return BP_OK;
}

bp_record bp_balls_get_record(const bp_world *world, size_t slot)
{
    bp_record record = bp_store_get(&world->store, slot);
    for (int axis = 0; axis < 2; axis++) {
        record.words[BP_COLUMN_X + axis].fixed = bp_box_wrap(&world->box, axis, record.words[BP_COLUMN_X + axis].fixed);
        record.words[BP_COLUMN_LAPS_X + axis].bits = bp_store_laps(&world->store, &world->box, axis, slot);
    }
    if (!bp_physics_is_lossy(&world->physics)) // then it is kept only for whoever is watching
        record.words[BP_COLUMN_TOUCHED].bits = 0;
    return record;
}

bp_status bp_world_remove(bp_world *world, const uint64_t *ids, size_t count)
{
    bp_status status = open_store(world, ids, count);
    if (status != BP_OK || count == 0 || (status = check_present(world, ids, sizeof *ids, count)) != BP_OK)
        return status;
    for (size_t i = 0; i < count; i++)
        bp_balls_take_out(world, bp_id_index_find(&world->index, &world->store, ids[i]));
    bp_balls_changed(world, BP_CHANGED_VALUES);
    return BP_OK;
}

// A ball keeps its memory of touches, bounces and laps.
static bp_record rewritten(const bp_world *world, const bp_ball *ball, size_t slot)
{
    bp_record record;
    make_records(world, ball, 1, NULL, &record);
    record.words[BP_COLUMN_TOUCHED] = bp_column_get(&world->store.columns[BP_COLUMN_TOUCHED], slot);
    record.words[BP_COLUMN_BOUNCES] = bp_column_get(&world->store.columns[BP_COLUMN_BOUNCES], slot);
    for (int axis = 0; axis < 2; axis++)
        record.words[BP_COLUMN_LAPS_X + axis].bits += bp_store_laps(&world->store, &world->box, axis, slot);
    return record;
}

bp_status bp_world_write(bp_world *world, const bp_ball *balls, size_t count)
{
    bp_status status = open_store(world, balls, count);
    if (status != BP_OK || count == 0 || (status = check_balls(world, balls, count, true)) != BP_OK ||
        (status = check_present(world, &balls->id, sizeof *balls, count)) != BP_OK)
        return status;
    bp_store *store = &world->store;
    for (size_t i = 0; i < count; i++) {
        bp_record record = rewritten(world, &balls[i], 0);
        if (!bp_store_admit(store, &record, 1))
            return bp_store_out_of_memory("making room for", store->count);
    }

    for (size_t i = 0; i < count; i++) {
        size_t slot = bp_id_index_find(&world->index, store, balls[i].id);
        bp_record record = rewritten(world, &balls[i], slot);
        bool resized = record.words[BP_COLUMN_RADIUS].real != bp_store_radius(store, slot);
        if (resized) {
            exclude_radius(&world->radii, bp_store_radius(store, slot));
            include_radius(&world->radii, record.words[BP_COLUMN_RADIUS].real, false);
        }
        bool moved = record.words[BP_COLUMN_X].fixed != bp_store_positions(store, 0)[slot].fixed ||
                     record.words[BP_COLUMN_Y].fixed != bp_store_positions(store, 1)[slot].fixed;
        bool reweighed = record.words[BP_COLUMN_MASS].real != bp_store_mass(store, slot);
        bp_store_put(store, slot, &record, 1);
        if (resized || moved || reweighed)
            bp_balls_displaced(world, slot);
    }
    bp_balls_changed(world, BP_CHANGED_VALUES);
    return BP_OK;
}
