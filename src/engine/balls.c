// Adds, removes and overwrites balls. Each call validates its arguments, then allocates, and only then changes
// anything, so a failed call leaves the world as it was. An edit must also update what is derived from the balls: the
// index of ids, the range of radii, and the back end's sorted order.
#include "engine/balls.h"

#include "base/radix.h"
#include "engine/build.h"
#include "engine/state/record.h"

#include <inttypes.h>

enum {
    BATCH = 128,            // balls that are converted at a time to records, their stored form
    MAX_SLOT_CHANGES = 1024 // if more balls are added, the back end discards its sorted order instead of patching it
};

typedef enum id_source {
    IDS_ASSIGNED,      // the world numbers the new balls
    IDS_GIVEN,         // the balls carry their ids
    IDS_GIVEN_DISTINCT // the balls carry ids that the caller guarantees to be new and distinct
} id_source;

size_t bp_world_count(const bp_world *world)
{
    return world ? bp_world_global_count(world) : 0;
}

void bp_balls_changed(bp_world *world, bp_change change)
{
    if (change & BP_CHANGED_VALUES)
        world->control.top_speed_squared = -1; // unknown, so the next step measures it
    if (world->backend->invalidate)
        world->backend->invalidate(world, change);
}

// Tells the back end that one slot has changed. It may then be able to keep its sorted order.
static void slot_changed(bp_world *world, size_t slot)
{
    if (world->backend->invalidate_slot)
        world->backend->invalidate_slot(world, slot);
    else
        bp_balls_changed(world, BP_CHANGED_ORDER);
}

// Checks the arguments that every edit has, and fetches the balls from any device.
static bp_status begin_edit(const bp_world *world, const void *array, size_t count)
{
    if (!world || (count && !array))
        return bp_error_set(BP_ERROR_ARGUMENT, "the %s is NULL", world ? "array" : "world");
    return bp_balls_fetch_and_check(world);
}

// Checks the balls' values, and also the range of their ids if `with_ids` is set. The message names the first bad ball.
static bp_status check_balls(const bp_world *world, const bp_ball *balls, size_t count, bool with_ids)
{
    size_t invalid = bp_record_find_invalid(&world->box, balls, count);
    for (size_t i = 0; i < invalid && with_ids; i++)
        if (balls[i].id >= BP_ID_LIMIT)
            return bp_error_set(BP_ERROR_ARGUMENT, "ball %zu: id %" PRIu64 " must be below 2^63", i, balls[i].id);
    if (invalid == count)
        return BP_OK;
    bp_status status = bp_record_check(&world->box, &balls[invalid]);
    if (with_ids)
        return bp_error_set(status, "ball %zu (id %" PRIu64 "): %s", invalid, balls[invalid].id, bp_error_message());
    return bp_error_set(status, "ball %zu: %s", invalid, bp_error_message());
}

static bp_status check_count(const bp_world *world, size_t more)
{
    if (more > BP_MAX_BALLS - world->store.count)
        return bp_error_set(BP_ERROR_LIMIT, "%zu more balls would pass the limit of %d", more, BP_MAX_BALLS);
    return BP_OK;
}

// Fails if an id occurs twice. `ids` points to the first of `count` ids, which lie `stride` bytes apart.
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

// Fails unless the ids are distinct and all in use. The index is prepared for two lookups of each id, since the edit
// that follows looks them up again.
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

// Fails unless the balls' ids are distinct and none is in use.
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

static void include_radius(bp_radii *radii, float radius, bool is_first_ball)
{
    radii->smallest = is_first_ball || radius < radii->smallest ? radius : radii->smallest;
    radii->largest = is_first_ball || radius > radii->largest ? radius : radii->largest;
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
    // A mask of 0 means that all balls have the same radius, so one is enough to look at.
    size_t values = store->columns[BP_COLUMN_RADIUS].mask || store->count == 0 ? store->count : 1;
    bp_radii radii = {0};
    for (size_t slot = 0; slot < values; slot++)
        include_radius(&radii, bp_store_radius(store, slot), slot == 0);
    return radii;
}

// Reserves memory for `more` balls. The store grows by at least a quarter, so adding one at a time takes linear time.
static bool reserve_more(bp_world *world, size_t more)
{
    bp_store *store = &world->store;
    size_t needed = store->count + more;
    size_t grown = store->capacity + store->capacity / 4;
    return (needed <= store->capacity || bp_store_reserve(store, needed > grown ? needed : grown)) &&
           bp_id_index_prepare(&world->index, store, 0, more);
}

// Puts records at the end of the store. Until register_appended is called, lowering the store's count undoes that.
// Returns false when memory runs out.
static bool append(bp_store *store, const bp_record *records, size_t count)
{
    if (!bp_store_prepare_columns(store, records, count))
        return false;
    bp_store_put(store, store->count, records, count);
    store->count += count;
    return true;
}

// Updates the index, the radii and the back end for the balls from slot `first` on. The store's count is stepped up
// with them, so the back end sees them arrive one at a time.
static void register_appended(bp_world *world, size_t first)
{
    bp_store *store = &world->store;
    bool few = store->count - first <= MAX_SLOT_CHANGES;
    if (!few)
        bp_balls_changed(world, BP_CHANGED_ORDER);
    bp_radii radii = world->radii;
    for (size_t slot = first, end = store->count; slot < end; slot++) {
        store->count = slot + 1;
        if (world->index.built)
            bp_id_index_insert(&world->index, store, slot);
        include_radius(&radii, bp_store_radius(store, slot), slot == 0);
        if (few)
            slot_changed(world, slot);
    }
    world->radii = radii;
}

void bp_balls_remove_slot(bp_world *world, size_t slot)
{
    bp_store *store = &world->store;
    exclude_radius(&world->radii, bp_store_radius(store, slot));
    size_t last = store->count - 1;
    bp_id_index_erase(&world->index, store, slot);
    if (slot != last) {
        bp_id_index_erase(&world->index, store, last);
        bp_record moved = bp_store_get(store, last);
        bp_store_put(store, slot, &moved, 1);
        bp_id_index_insert(&world->index, store, slot);
    }
    store->count = last;
    slot_changed(world, slot);
}

static bp_status add(bp_world *world, const bp_ball *balls, size_t count, id_source source)
{
    bp_status status = begin_edit(world, balls, count);
    if (status != BP_OK || count == 0)
        return status;
    uint64_t *next_id = &world->history.next_id;
    if ((status = check_count(world, count)) != BP_OK ||
        (status = check_balls(world, balls, count, source != IDS_ASSIGNED)) != BP_OK ||
        (source == IDS_GIVEN && (status = check_absent(world, balls, count)) != BP_OK))
        return status;
    if (source == IDS_ASSIGNED && count > BP_ID_LIMIT - *next_id)
        return bp_error_set(BP_ERROR_LIMIT, "there are no ids left below 2^63: supply your own");

    size_t before = world->store.count;
    uint64_t ids_end = *next_id; // one more than the highest id so far
    bool assigned = source == IDS_ASSIGNED;
    bool allocated = reserve_more(world, count);
    for (size_t first = 0; first < count && allocated; first += BATCH) {
        bp_record records[BATCH];
        size_t batch_count = count - first < BATCH ? count - first : BATCH;
        bp_record_from_balls(&world->box, balls + first, batch_count, assigned ? &ids_end : NULL,
                             bp_store_counts_images(&world->store), records);
        for (size_t i = first; i < first + batch_count; i++)
            ids_end = assigned ? ids_end + 1 : balls[i].id < ids_end ? ids_end : balls[i].id + 1;
        allocated = append(&world->store, records, batch_count);
    }
    if (!allocated) {
        world->store.count = before;
        return bp_store_out_of_memory("reserving space for", before + count);
    }
    *next_id = ids_end;
    register_appended(world, before);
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
    return bp_store_reserve(&world->store, count) ? BP_OK : bp_store_out_of_memory("reserving space for", count);
}

bp_status bp_balls_add_records(bp_world *world, const bp_record *records, size_t count)
{
    bp_status status = check_count(world, count);
    if (status != BP_OK || count == 0)
        return status;
    size_t before = world->store.count;
    if (!reserve_more(world, count) || !append(&world->store, records, count))
        return bp_store_out_of_memory("reserving space for", before + count);
    register_appended(world, before);
    return BP_OK;
}

bp_record bp_balls_get_record(const bp_world *world, size_t slot)
{
    bp_record record = bp_store_get(&world->store, slot);
    for (int axis = 0; axis < 2; axis++) {
        record.words[BP_COLUMN_X + axis].fixed = bp_box_wrap(&world->box, axis, record.words[BP_COLUMN_X + axis].fixed);
        record.words[BP_COLUMN_IMAGE_X + axis].bits = bp_store_image(&world->store, &world->box, axis, slot);
    }
    if (!bp_physics_is_lossy(&world->physics)) // without losses, the contact history is only for display
        record.words[BP_COLUMN_TOUCHED].bits = 0;
    return record;
}

bp_status bp_world_remove(bp_world *world, const uint64_t *ids, size_t count)
{
    bp_status status = begin_edit(world, ids, count);
    if (status != BP_OK || count == 0 || (status = check_present(world, ids, sizeof *ids, count)) != BP_OK)
        return status;
    for (size_t i = 0; i < count; i++)
        bp_balls_remove_slot(world, bp_id_index_find(&world->index, &world->store, ids[i]));
    bp_balls_changed(world, BP_CHANGED_VALUES);
    return BP_OK;
}

// Returns the record that overwrites the ball in a slot. The ball keeps its contact history and its bounces, and any
// wrapping of the new position is added to its image counts.
static bp_record updated_record(const bp_world *world, const bp_ball *ball, size_t slot)
{
    bp_record record;
    bp_record_from_balls(&world->box, ball, 1, NULL, bp_store_counts_images(&world->store), &record);
    record.words[BP_COLUMN_TOUCHED] = bp_column_get(&world->store.columns[BP_COLUMN_TOUCHED], slot);
    record.words[BP_COLUMN_BOUNCES] = bp_column_get(&world->store.columns[BP_COLUMN_BOUNCES], slot);
    for (int axis = 0; axis < 2; axis++)
        record.words[BP_COLUMN_IMAGE_X + axis].bits += bp_store_image(&world->store, &world->box, axis, slot);
    return record;
}

bp_status bp_world_write(bp_world *world, const bp_ball *balls, size_t count)
{
    bp_status status = begin_edit(world, balls, count);
    if (status != BP_OK || count == 0 || (status = check_balls(world, balls, count, true)) != BP_OK ||
        (status = check_present(world, &balls->id, sizeof *balls, count)) != BP_OK)
        return status;
    bp_store *store = &world->store;
    // First give an array to each column in which the balls will now differ. Only the columns that have one value for
    // all balls matter for that, so updated_record may copy from any slot, and is given slot 0.
    for (size_t i = 0; i < count; i++) {
        bp_record record = updated_record(world, &balls[i], 0);
        if (!bp_store_prepare_columns(store, &record, 1))
            return bp_store_out_of_memory("reserving space for", store->count);
    }

    for (size_t i = 0; i < count; i++) {
        size_t slot = bp_id_index_find(&world->index, store, balls[i].id);
        bp_record record = updated_record(world, &balls[i], slot);
        bool resized = record.words[BP_COLUMN_RADIUS].real != bp_store_radius(store, slot);
        if (resized) {
            exclude_radius(&world->radii, bp_store_radius(store, slot));
            include_radius(&world->radii, record.words[BP_COLUMN_RADIUS].real, false);
        }
        bool moved = record.words[BP_COLUMN_X].fixed != bp_store_positions(store, 0)[slot].fixed ||
                     record.words[BP_COLUMN_Y].fixed != bp_store_positions(store, 1)[slot].fixed;
        bool new_mass = record.words[BP_COLUMN_MASS].real != bp_column_get(&store->columns[BP_COLUMN_MASS], slot).real;
        bp_store_put(store, slot, &record, 1);
        if (resized || moved || new_mass)
            slot_changed(world, slot);
    }
    bp_balls_changed(world, BP_CHANGED_VALUES);
    return BP_OK;
}
