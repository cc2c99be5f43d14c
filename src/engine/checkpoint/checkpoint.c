// Saving and loading a world, in a file or in memory. Both go through the bytes once from start to end, so a file may
// be a pipe.
#include "engine/checkpoint/checkpoint.h"

#include "base/atomic_file.h"
#include "base/platform.h"
#include "base/radix.h"
#include "engine/balls.h"
#include "engine/build.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK = 4096 };

// Where a checkpoint is written: to the file, or if that is NULL to `bytes`, which has room for all of it.
typedef struct sink {
    FILE *file;
    uint8_t *bytes;
} sink;

// Where one is read from: the file, or if that is NULL `bytes`. The length is known for all but pipes.
typedef struct source {
    FILE *file;
    const uint8_t *bytes;
    bool has_length;
    uint64_t length, position;
} source;

// A file keeps its own record of a write that failed, which bp_atomic_file_finish reports.
static bool write_bytes(sink *to, const uint8_t *bytes, size_t size)
{
    if (to->file)
        return fwrite(bytes, size, 1, to->file) == 1;
    memcpy(to->bytes, bytes, size);
    to->bytes += size;
    return true;
}

// Returns how many bytes there were, up to `size`.
static size_t read_bytes(source *from, uint8_t *bytes, size_t size)
{
    if (from->file)
        return fread(bytes, 1, size, from->file);
    size = size < from->length - from->position ? size : (size_t)(from->length - from->position);
    memcpy(bytes, from->bytes + from->position, size);
    from->position += size;
    return size;
}

static uint64_t whole_length(const bp_checkpoint_layout *layout)
{
    return bp_checkpoint_offset(layout, layout->count) + BP_CHECKPOINT_TRAILER_SIZE;
}

static size_t chunk_size(uint64_t first, uint64_t count)
{
    return count - first < CHUNK ? (size_t)(count - first) : CHUNK;
}

static uint8_t *allocate_chunk(void)
{
    uint8_t *chunk = malloc((size_t)CHUNK * BP_CHECKPOINT_LONG_RECORD_SIZE);
    if (!chunk)
        bp_error_set(BP_ERROR_MEMORY, "out of memory for a checkpoint's buffer");
    return chunk;
}

static bp_status write_world(const bp_world *world, sink *to)
{
    bp_checkpoint_layout layout = bp_checkpoint_layout_of(world);
    uint8_t *chunk = allocate_chunk();
    uint8_t *header = chunk ? bp_checkpoint_allocate_header(&layout) : NULL;
    if (!header) {
        free(chunk);
        return BP_ERROR_MEMORY;
    }
    bp_checkpoint_pack_header(world, &layout, header);
    bool written = write_bytes(to, header, layout.header_size);
    uint64_t sum = 0;
    for (size_t first = 0; first < layout.count && written; first += CHUNK) {
        size_t size = chunk_size(first, layout.count);
        bp_checkpoint_pack_records(world, first, size, chunk);
        sum += bp_checkpoint_sum(&layout, chunk, size);
        written = write_bytes(to, chunk, size * layout.record_size);
    }
    bp_checkpoint_put(chunk, sum, BP_CHECKPOINT_TRAILER_SIZE);
    (void)write_bytes(to, chunk, BP_CHECKPOINT_TRAILER_SIZE);
    free(header);
    free(chunk);
    return BP_OK;
}

bp_status bp_world_save(const bp_world *world, const char *path)
{
    if (!world)
        return bp_error_set(BP_ERROR_ARGUMENT, "the world is NULL");
    bp_status status = bp_balls_open(world);
    if (status != BP_OK)
        return status;
    bp_atomic_file output;
    status = bp_atomic_file_open(&output, path);
    if (status == BP_OK)
        status = write_world(world, &(sink){.file = output.file});
    return bp_atomic_file_finish(&output, status);
}

bp_status bp_checkpoint_save_bytes(const bp_world *world, uint8_t **bytes, size_t *size)
{
    *bytes = NULL;
    *size = 0;
    bp_status status = bp_balls_open(world);
    if (status != BP_OK)
        return status;
    bp_checkpoint_layout layout = bp_checkpoint_layout_of(world);
    uint64_t length = whole_length(&layout);
    uint8_t *made = length == (size_t)length ? malloc((size_t)length) : NULL;
    if (!made)
        return bp_error_set(BP_ERROR_MEMORY, "out of memory for a checkpoint of %" PRIu64 " bytes", length);
    if ((status = write_world(world, &(sink){.bytes = made})) != BP_OK) {
        free(made);
        return status;
    }
    *bytes = made;
    *size = (size_t)length;
    return BP_OK;
}

static bp_status refuse_length(const bp_checkpoint_layout *layout, bool too_short)
{
    return bp_error_set(BP_ERROR_FORMAT, "it is %s: its %" PRIu64 " balls take %" PRIu64 " bytes, and it has %s",
                        too_short ? "cut off" : "damaged", layout->count, whole_length(layout),
                        too_short ? "fewer" : "more");
}

bp_status bp_checkpoint_check_length(const bp_checkpoint_layout *layout, uint64_t length)
{
    uint64_t whole = whole_length(layout);
    return length == whole ? BP_OK : refuse_length(layout, length < whole);
}

bp_status bp_checkpoint_check_room(uint64_t count, uint64_t memory)
{
    if (count * BP_CHECKPOINT_RECORD_SIZE > memory)
        return bp_error_set(BP_ERROR_LIMIT, "its %" PRIu64 " balls would not fit in this machine's memory", count);
    return BP_OK;
}

bp_status bp_checkpoint_check_sum(uint64_t sum, uint64_t trailer)
{
    if (sum != trailer)
        return bp_error_set(BP_ERROR_FORMAT, "it is damaged: the balls do not match their checksum");
    return BP_OK;
}

bp_status bp_checkpoint_check_ids(uint64_t *ids, size_t count)
{
    bp_radix_sort(ids, count);
    for (size_t i = 1; i < count; i++)
        if (ids[i] == ids[i - 1])
            return bp_error_set(BP_ERROR_FORMAT, "it is damaged: two balls have the id %" PRIu64, ids[i]);
    return BP_OK;
}

// Memory is reserved on the header's word only once the file's length has borne it out.
static bp_status make_room(bp_world *world, const source *from, const bp_checkpoint_layout *layout)
{
    uint64_t count = layout->count;
    bp_status status = from->has_length ? bp_checkpoint_check_length(layout, from->length) : BP_OK;
    if (status == BP_OK && count > CHUNK)
        status = bp_checkpoint_check_room(count, bp_platform_memory());
    return status == BP_OK && from->has_length ? bp_build_reserve(world, (size_t)count) : status;
}

static bp_status read_balls(bp_world *world, source *from, const bp_checkpoint_layout *layout, uint8_t *chunk)
{
    uint64_t count = layout->count;
    uint64_t sum = 0;
    for (uint64_t first = 0; first < count; first += CHUNK) {
        size_t size = chunk_size(first, count);
        if (read_bytes(from, chunk, size * layout->record_size) != size * layout->record_size)
            return refuse_length(layout, true);
        sum += bp_checkpoint_sum(layout, chunk, size);
        bp_status status = bp_checkpoint_add_records(world, layout, chunk, size);
        if (status != BP_OK)
            return status;
    }
    size_t rest = read_bytes(from, chunk, BP_CHECKPOINT_TRAILER_SIZE + 1);
    if (rest != BP_CHECKPOINT_TRAILER_SIZE)
        return refuse_length(layout, rest < BP_CHECKPOINT_TRAILER_SIZE);
    return bp_checkpoint_check_sum(sum, bp_checkpoint_get(chunk, BP_CHECKPOINT_TRAILER_SIZE));
}

static bp_status check_ids(const bp_world *world)
{
    size_t count = bp_world_count(world);
    uint64_t *ids = malloc((count + 1) * sizeof *ids);
    if (!ids)
        return bp_error_set(BP_ERROR_MEMORY, "out of memory checking the ids of %zu balls", count);
    for (size_t slot = 0; slot < count; slot++)
        ids[slot] = bp_store_id(&world->store, slot);
    bp_status status = bp_checkpoint_check_ids(ids, count);
    free(ids);
    return status;
}

static bp_status read_header(bp_world **world, source *from, bp_checkpoint_layout *layout)
{
    uint8_t opening[BP_CHECKPOINT_OPENING_SIZE];
    bp_status status = bp_checkpoint_read_layout(opening, read_bytes(from, opening, sizeof opening), layout);
    if (status != BP_OK)
        return status;
    uint8_t *header = bp_checkpoint_allocate_header(layout);
    if (!header)
        return BP_ERROR_MEMORY;
    memcpy(header, opening, sizeof opening);
    size_t size = sizeof opening + read_bytes(from, header + sizeof opening, layout->header_size - sizeof opening);
    status = bp_checkpoint_unpack_header(layout, header, size, world);
    free(header);
    return status;
}

// After a failure *world is NULL.
static bp_status read_world(bp_world **world, source *from)
{
    *world = NULL;
    bp_checkpoint_layout layout;
    uint8_t *chunk = allocate_chunk();
    bp_status status = chunk ? read_header(world, from, &layout) : BP_ERROR_MEMORY;
    if (status == BP_OK && (status = make_room(*world, from, &layout)) == BP_OK &&
        (status = read_balls(*world, from, &layout, chunk)) == BP_OK)
        status = check_ids(*world);
    free(chunk);
    if (status != BP_OK) {
        bp_world_destroy(*world);
        *world = NULL;
    }
    return status;
}

bp_status bp_checkpoint_load_bytes(bp_world **world, const uint8_t *bytes, size_t size)
{
    return read_world(world, &(source){.bytes = bytes, .has_length = true, .length = size});
}

static bp_status refuse_to_read(const char *path)
{
    char cause[128] = "read error";
    bp_platform_describe_error(errno, cause, sizeof cause);
    return bp_error_set(BP_ERROR_IO, "cannot read %s: %s", path, cause);
}

bp_status bp_world_load(bp_world **world, const char *path)
{
    if (world)
        *world = NULL;
    if (!world || !path)
        return bp_error_set(BP_ERROR_ARGUMENT, "the %s is NULL", world ? "path" : "place for the world");
    int64_t length = 0;
    FILE *file = bp_platform_open_to_read(path, &length);
    if (!file)
        return refuse_to_read(path);
    source from = {.file = file, .has_length = length >= 0, .length = (uint64_t)length};
    bp_status status = read_world(world, &from);
    if (status != BP_OK)
        status = ferror(file) ? refuse_to_read(path) : bp_error_set(status, "%s: %s", path, bp_error_message());
    (void)fclose(file);
    return status;
}
