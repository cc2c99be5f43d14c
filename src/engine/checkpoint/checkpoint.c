// The reader and the writer of checkpoints, and their sources and sinks for files and for memory. A damaged file must
// give an error and never a broken world, so the reader checks every value that it uses. The contents of the header's
// sections are in sections.c.
#include "engine/checkpoint/checkpoint.h"

#include "base/atomic_file.h"
#include "base/radix.h"
#include "engine/balls.h"
#include "engine/build.h"
#include "engine/checkpoint/sections.h"
#include "engine/state/record.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <xxhash.h>

enum { VERSION = 3 }; // the version that is written; earlier ones are only read

// Sizes and offsets in bytes. The header opens with four words: the magic number, the version, the number of balls and
// the header's size. Version 1 lacks the last, since its header had a fixed size.
enum { WORD = 8, VERSION_AT = 8, COUNT_AT = 16, HEADER_SIZE_AT = 24, OPENING_SIZE = 32, VERSION_1_HEADER_SIZE = 280 };

enum { MAX_HEADER_SIZE = 1 << 29 }; // bytes: enough for a world in which every line is a wall of its own

// Records, one for each ball, are read and written in chunks of this many. When several processes each handle a part of
// the file (base/part.h), the chunks are larger, since a parallel file system needs a megabyte or more at a time to be
// fast.
enum { CHUNK_RECORDS = 4096, PART_CHUNK_RECORDS = 1 << 15 };

// A record is the ball's 32-bit words as the engine holds them, so nothing is rounded. This is their order in the file,
// which must stay as it is even if bp_column_id changes.
static const bp_column_id record_columns[] = {
    BP_COLUMN_ID_LOW,  BP_COLUMN_ID_HIGH, BP_COLUMN_X,       BP_COLUMN_Y,      BP_COLUMN_VX,
    BP_COLUMN_VY,      BP_COLUMN_RADIUS,  BP_COLUMN_MASS,    BP_COLUMN_COLOUR, BP_COLUMN_TYPE,
    BP_COLUMN_TOUCHED, BP_COLUMN_BOUNCES, BP_COLUMN_IMAGE_X, BP_COLUMN_IMAGE_Y};
enum { COLUMN_SIZE = 4 };

_Static_assert(sizeof record_columns / sizeof *record_columns == BP_COLUMN_COUNT &&
                   COLUMN_SIZE * BP_COLUMN_COUNT == BP_CHECKPOINT_LONG_RECORD_SIZE,
               "a new column needs a new version");

static const bp_part WHOLE = {0};

// ---- The layout -----------------------------------------------------------------------------------------------------

static size_t record_size(const bp_world *world)
{
    return bp_world_get_unwrapping(world) ? BP_CHECKPOINT_LONG_RECORD_SIZE : BP_CHECKPOINT_RECORD_SIZE;
}

bp_checkpoint_layout bp_checkpoint_layout_of(const bp_world *world)
{
    size_t header_size = bp_sections_pack(world, NULL, OPENING_SIZE) + WORD;
    return (bp_checkpoint_layout){VERSION, bp_world_global_count(world), header_size, record_size(world)};
}

// Returns the offset of a record. The trailer is where the record after the last would be.
static uint64_t record_offset(const bp_checkpoint_layout *layout, uint64_t record)
{
    return layout->header_size + record * layout->record_size;
}

static uint64_t file_length(const bp_checkpoint_layout *layout)
{
    return record_offset(layout, layout->count) + BP_CHECKPOINT_TRAILER_SIZE;
}

static uint64_t sum_hashes(const bp_checkpoint_layout *layout, const uint8_t *records, size_t count)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += XXH3_64bits(records + i * layout->record_size, layout->record_size);
    return sum;
}

// Returns the number of records in the next chunk, when `left` remain.
static size_t chunk_records(const bp_part *part, uint64_t left)
{
    size_t full = part->count > 1 ? PART_CHUNK_RECORDS : CHUNK_RECORDS;
    return left < full ? (size_t)left : full;
}

// Returns a buffer for the caller to free. If memory runs out, it sets the error message and returns NULL.
static uint8_t *allocate(size_t size, const char *purpose)
{
    uint8_t *bytes = malloc(size); // NOLINT(clang-analyzer-optin.portability.UnixAPI): no caller passes 0
    if (!bytes)
        bp_error_set(BP_ERROR_MEMORY, "out of memory for a checkpoint's %s", purpose);
    return bytes;
}

static uint8_t *allocate_chunk(const bp_part *part)
{
    return allocate(chunk_records(part, UINT64_MAX) * BP_CHECKPOINT_LONG_RECORD_SIZE, "buffer");
}

// ---- Writing --------------------------------------------------------------------------------------------------------

static bp_status write_header(const bp_world *world, const bp_checkpoint_sink *sink, const bp_checkpoint_layout *layout)
{
    uint8_t *header = allocate(layout->header_size, "header");
    if (!header)
        return BP_ERROR_MEMORY;
    bp_checkpoint_put(header, bp_checkpoint_get((const uint8_t *)BP_CHECKPOINT_MAGIC, WORD), WORD);
    bp_checkpoint_put(header + VERSION_AT, layout->version, WORD);
    bp_checkpoint_put(header + COUNT_AT, layout->count, WORD);
    bp_checkpoint_put(header + HEADER_SIZE_AT, layout->header_size, WORD);
    size_t end = bp_sections_pack(world, header, OPENING_SIZE);
    bp_checkpoint_put(header + end, XXH3_64bits(header, end), WORD);
    bp_status status = sink->write(sink->context, 0, header, layout->header_size);
    free(header);
    return status;
}

static void pack_records(const bp_world *world, size_t first_slot, size_t count, uint8_t *bytes)
{
    size_t columns = record_size(world) / COLUMN_SIZE;
    for (size_t slot = first_slot; slot < first_slot + count; slot++) {
        bp_record record = bp_balls_get_record(world, slot);
        for (size_t i = 0; i < columns; i++, bytes += COLUMN_SIZE)
            bp_checkpoint_put(bytes, record.words[record_columns[i]].bits, COLUMN_SIZE);
    }
}

bp_status bp_checkpoint_write(const bp_world *world, const bp_checkpoint_sink *sink, const bp_part *part,
                              uint64_t first_record)
{
    bp_balls_fetch(world);
    bp_checkpoint_layout layout = bp_checkpoint_layout_of(world);
    // Every part must use part 0's header size. Part 0 writes the header, and its bookmark (checkpoint.h) may differ in
    // length from those of the other parts.
    int64_t header_size = (int64_t)layout.header_size;
    uint8_t *chunk = allocate_chunk(part);
    bp_status status = chunk ? bp_part_broadcast(part, 0, &header_size, 1) : BP_ERROR_MEMORY;
    layout.header_size = (size_t)header_size;
    if (status == BP_OK && part->index == 0)
        status = write_header(world, sink, &layout);

    uint64_t checksum = 0;
    for (size_t slot = 0, count = 0; slot < world->store.count && status == BP_OK; slot += count) {
        count = chunk_records(part, world->store.count - slot);
        pack_records(world, slot, count, chunk);
        checksum += sum_hashes(&layout, chunk, count);
        uint64_t offset = record_offset(&layout, first_record + slot);
        status = sink->write(sink->context, offset, chunk, count * layout.record_size);
    }
    if (status == BP_OK)
        status = bp_part_sum(part, (int64_t *)&checksum, 1);
    if (status == BP_OK && part->index == 0) {
        bp_checkpoint_put(chunk, checksum, BP_CHECKPOINT_TRAILER_SIZE);
        status = sink->write(sink->context, record_offset(&layout, layout.count), chunk, BP_CHECKPOINT_TRAILER_SIZE);
    }
    free(chunk);
    return status;
}

// ---- Reading the header ---------------------------------------------------------------------------------------------

static bp_status refuse_short_header(void)
{
    return bp_error_set(BP_ERROR_FORMAT, "it is cut off within its header, or damaged");
}

// Fills in all of the layout but the size of a record. `size` is how many bytes of the opening the file had.
static bp_status unpack_opening(const uint8_t *opening, size_t size, bp_checkpoint_layout *layout)
{
    if (size == 0)
        return bp_error_set(BP_ERROR_FORMAT, "the file is empty");
    if (memcmp(opening, BP_CHECKPOINT_MAGIC, size < WORD ? size : WORD) != 0)
        return bp_error_set(BP_ERROR_FORMAT, "it is not a ballpit checkpoint, or its start is damaged");
    uint64_t version = size >= COUNT_AT ? bp_checkpoint_get(opening + VERSION_AT, WORD) : 0;
    if (version > VERSION)
        return bp_error_set(BP_ERROR_FORMAT,
                            "it is a version %" PRIu64 " checkpoint, from a newer ballpit (or it is damaged); this "
                            "release reads up to version %d",
                            version, VERSION);
    if (size < OPENING_SIZE)
        return refuse_short_header();
    uint64_t header_size = version == 1 ? VERSION_1_HEADER_SIZE : bp_checkpoint_get(opening + HEADER_SIZE_AT, WORD);
    if (version == 0 || header_size < OPENING_SIZE + WORD || header_size > MAX_HEADER_SIZE)
        return bp_error_set(BP_ERROR_FORMAT, "it is damaged: its version or the size of its header is impossible");
    *layout = (bp_checkpoint_layout){version, bp_checkpoint_get(opening + COUNT_AT, WORD), (size_t)header_size, 0};
    return BP_OK;
}

// Makes a world without balls from a whole header, and completes the layout.
static bp_status unpack_header(bp_world **world, const uint8_t *header, bp_checkpoint_layout *layout)
{
    size_t end = layout->header_size - WORD;
    if (bp_checkpoint_get(header + end, WORD) != XXH3_64bits(header, end))
        return bp_error_set(BP_ERROR_FORMAT, "it is damaged: the header does not match its checksum");
    if (layout->count > BP_MAX_BALLS)
        return bp_error_set(BP_ERROR_FORMAT, "it claims %" PRIu64 " balls, and the limit is %d", layout->count,
                            BP_MAX_BALLS);
    bp_status status = layout->version == 1
                           ? bp_sections_unpack_world(world, header + HEADER_SIZE_AT, end - HEADER_SIZE_AT)
                           : bp_sections_unpack(world, header, OPENING_SIZE, end);
    if (status == BP_OK)
        layout->record_size = record_size(*world);
    else if (status != BP_ERROR_MEMORY)
        status = bp_error_set(BP_ERROR_FORMAT, "it is damaged: %s", bp_error_message());
    return status;
}

static bp_status read_header(bp_world **world, const bp_checkpoint_source *source, bp_checkpoint_layout *layout)
{
    uint8_t opening[OPENING_SIZE];
    size_t size = sizeof opening;
    bp_status status = source->read(source->context, 0, opening, &size);
    if (status != BP_OK || (status = unpack_opening(opening, size, layout)) != BP_OK)
        return status;
    uint8_t *header = allocate(layout->header_size, "header");
    if (!header)
        return BP_ERROR_MEMORY;
    memcpy(header, opening, sizeof opening);
    size = layout->header_size - OPENING_SIZE;
    status = source->read(source->context, OPENING_SIZE, header + OPENING_SIZE, &size);
    if (status == BP_OK)
        status =
            OPENING_SIZE + size < layout->header_size ? refuse_short_header() : unpack_header(world, header, layout);
    free(header);
    return status;
}

// ---- Reading the balls ----------------------------------------------------------------------------------------------

static bp_status refuse_length(const bp_checkpoint_layout *layout, bool too_short)
{
    return bp_error_set(BP_ERROR_FORMAT, "it is %s: its %" PRIu64 " balls take %" PRIu64 " bytes, and it has %s",
                        too_short ? "cut off" : "damaged", layout->count, file_length(layout),
                        too_short ? "fewer" : "more");
}

// A header may claim any number of balls, so memory is reserved in advance only if the file's length confirms it.
static bp_status reserve_balls(bp_world *world, int64_t length, const bp_checkpoint_layout *layout, const bp_part *part)
{
    uint64_t count = layout->count;
    if (length >= 0 && (uint64_t)length != file_length(layout))
        return refuse_length(layout, (uint64_t)length < file_length(layout));
    if (count > CHUNK_RECORDS && count * BP_CHECKPOINT_RECORD_SIZE > bp_part_total_memory(part))
        return bp_error_set(BP_ERROR_LIMIT, "its %" PRIu64 " balls would not fit in this machine's memory", count);
    return length >= 0 ? bp_build_reserve(world, bp_part_capacity(part, count)) : BP_OK;
}

// Checks everything about a ball except that its id is unique.
static bp_status check_record(const bp_world *world, const bp_record *record)
{
    const bp_box *box = &world->box;
    bp_ball ball = bp_record_to_ball(box, record);
    bool possible = ball.id < world->history.next_id && isfinite(ball.vx) && isfinite(ball.vy);
    for (int axis = 0; axis < 2; axis++) {
        int32_t position = record->words[BP_COLUMN_X + axis].fixed;
        // A position may equal the box's size between walls, but not along a periodic axis.
        possible &= position >= 0 && position <= box->size[axis] - (box->period[axis] != 0);
    }
    ball.vx = ball.vy = 0; // a run may have made a ball faster than bp_record_check allows a new one to be
    if (possible && bp_record_check(box, &ball) == BP_OK)
        return BP_OK;
    return bp_error_set(BP_ERROR_FORMAT, "it is damaged: ball %" PRIu64 ": %s", ball.id,
                        possible ? bp_error_message() : "its id, position or velocity is impossible");
}

static bp_status add_records(bp_world *world, const bp_checkpoint_layout *layout, const uint8_t *bytes, size_t count)
{
    enum { BATCH = 256 };
    bp_status status = BP_OK;
    for (size_t first = 0; first < count && status == BP_OK; first += BATCH) {
        bp_record batch[BATCH];
        size_t batch_count = count - first < BATCH ? count - first : BATCH;
        for (bp_record *record = batch; record < batch + batch_count; record++) {
            *record = (bp_record){0};
            for (size_t i = 0; i < layout->record_size / COLUMN_SIZE; i++, bytes += COLUMN_SIZE)
                record->words[record_columns[i]].bits = (uint32_t)bp_checkpoint_get(bytes, COLUMN_SIZE);
            uint32_t *touched = &record->words[BP_COLUMN_TOUCHED].bits;
            if (layout->version == 1 && *touched) // version 1 saved the last contact but no streak (rules/touch.h)
                *touched = bp_touch_word(1, *touched);
            if ((status = check_record(world, record)) != BP_OK)
                return status;
            // The search for pairs relies on the saved top speed. If a ball is faster, the next step measures it again.
            float vx = record->words[BP_COLUMN_VX].real;
            float vy = record->words[BP_COLUMN_VY].real;
            if (vx * vx + vy * vy > world->control.top_speed_squared)
                bp_balls_changed(world, BP_CHANGED_VALUES);
        }
        status = bp_balls_add_records(world, batch, batch_count);
    }
    return status;
}

// Adds the part's balls to the world, and checks the trailer. `chunk` is scratch space.
static bp_status read_balls(bp_world *world, const bp_checkpoint_source *source, const bp_checkpoint_layout *layout,
                            const bp_part *part, uint8_t *chunk)
{
    bp_status status = BP_OK;
    uint64_t checksum = 0;
    bp_part_range range = bp_part_range_of(part, layout->count);
    for (uint64_t first = range.first; first < range.end;) {
        size_t count = chunk_records(part, range.end - first), size = count * layout->record_size;
        if ((status = source->read(source->context, record_offset(layout, first), chunk, &size)) != BP_OK)
            return status;
        if (size < count * layout->record_size)
            return refuse_length(layout, true);
        if ((status = add_records(world, layout, chunk, count)) != BP_OK)
            return status;
        checksum += sum_hashes(layout, chunk, count);
        first += count;
    }
    size_t size = BP_CHECKPOINT_TRAILER_SIZE + 1; // the extra byte shows whether a pipe goes on past the trailer
    if ((status = source->read(source->context, record_offset(layout, layout->count), chunk, &size)) != BP_OK)
        return status;
    if (size != BP_CHECKPOINT_TRAILER_SIZE)
        return refuse_length(layout, size < BP_CHECKPOINT_TRAILER_SIZE);
    status = bp_part_sum(part, (int64_t *)&checksum, 1);
    if (status == BP_OK && checksum != bp_checkpoint_get(chunk, BP_CHECKPOINT_TRAILER_SIZE))
        return bp_error_set(BP_ERROR_FORMAT, "it is damaged: the balls do not match their checksum");
    return status;
}

bp_status bp_checkpoint_check_ids(uint64_t *ids, size_t count)
{
    bp_radix_sort(ids, count);
    for (size_t i = 1; i < count; i++)
        if (ids[i] == ids[i - 1])
            return bp_error_set(BP_ERROR_FORMAT, "it is damaged: two balls have the id %" PRIu64, ids[i]);
    return BP_OK;
}

static bp_status check_world_ids(const bp_world *world)
{
    size_t count = world->store.count;
    uint64_t *ids = malloc((count + 1) * sizeof *ids);
    if (!ids)
        return bp_error_set(BP_ERROR_MEMORY, "out of memory checking the ids of %zu balls", count);
    for (size_t slot = 0; slot < count; slot++)
        ids[slot] = bp_store_id(&world->store, slot);
    bp_status status = bp_checkpoint_check_ids(ids, count);
    free(ids);
    return status;
}

// Reads all that follows the header into the world that the header made.
static bp_status fill_world(bp_world *world, const bp_checkpoint_source *source, const bp_checkpoint_layout *layout,
                            const bp_part *part, uint8_t *chunk)
{
    bp_status status = reserve_balls(world, source->length, layout, part);
    if (status == BP_OK)
        status = read_balls(world, source, layout, part, chunk);
    return status == BP_OK && bp_part_count(part) == 1 ? check_world_ids(world) : status;
}

bp_status bp_checkpoint_read(bp_world **world, const bp_checkpoint_source *source, const bp_part *part)
{
    *world = NULL;
    bp_checkpoint_layout layout = {0};
    uint8_t *chunk = allocate_chunk(part);
    bp_status status = chunk ? read_header(world, source, &layout) : BP_ERROR_MEMORY;
    if (status == BP_OK && *world)
        status = fill_world(*world, source, &layout, part, chunk);
    free(chunk);
    if (status != BP_OK) {
        bp_world_destroy(*world);
        *world = NULL;
    }
    return status;
}

// ---- Files ----------------------------------------------------------------------------------------------------------

static bp_status write_to_file(void *context, uint64_t offset, const uint8_t *bytes, size_t size)
{
    (void)offset;
    bp_atomic_file *output = context;
    return fwrite(bytes, size, 1, output->file) == 1 ? BP_OK : bp_atomic_file_flush(output); // flushing sets the error
}

bp_status bp_world_save(const bp_world *world, const char *path)
{
    if (!world)
        return bp_error_set(BP_ERROR_ARGUMENT, "the world is NULL");
    bp_status status = bp_balls_fetch_and_check(world);
    if (status != BP_OK)
        return status;
    bp_atomic_file output;
    status = bp_atomic_file_open(&output, path);
    if (status == BP_OK)
        status = bp_checkpoint_write(world, &(bp_checkpoint_sink){write_to_file, &output}, &WHOLE, 0);
    return bp_atomic_file_finish(&output, status);
}

// Sets the error message to the cause in errno, and returns IO.
static bp_status describe_errno(void)
{
    char cause[128] = "read error";
    bp_platform_describe_error(errno, cause, sizeof cause);
    return bp_error_set(BP_ERROR_IO, "%s", cause);
}

static bp_status read_from_file(void *file, uint64_t offset, uint8_t *bytes, size_t *size)
{
    (void)offset;
    *size = fread(bytes, 1, *size, file);
    return ferror((FILE *)file) ? describe_errno() : BP_OK;
}

bp_status bp_world_load(bp_world **world, const char *path)
{
    if (world)
        *world = NULL;
    if (!world || !path)
        return bp_error_set(BP_ERROR_ARGUMENT, "the %s is NULL", world ? "path" : "place for the world");
    int64_t length = 0;
    FILE *file = bp_platform_open_to_read(path, &length);
    bp_status status = file ? bp_checkpoint_read(world, &(bp_checkpoint_source){read_from_file, file, length}, &WHOLE)
                            : describe_errno();
    if (file)
        (void)fclose(file);
    if (status == BP_OK)
        return BP_OK;
    return bp_error_set(status, "%s%s: %s", status == BP_ERROR_IO ? "cannot read " : "", path, bp_error_message());
}

// ---- Memory ---------------------------------------------------------------------------------------------------------

static bp_status write_to_memory(void *buffer, uint64_t offset, const uint8_t *bytes, size_t size)
{
    memcpy((uint8_t *)buffer + offset, bytes, size);
    return BP_OK;
}

bp_status bp_checkpoint_save_bytes(const bp_world *world, uint8_t **bytes, size_t *size)
{
    *bytes = NULL;
    *size = 0;
    bp_status status = bp_balls_fetch_and_check(world);
    if (status != BP_OK)
        return status;
    bp_checkpoint_layout layout = bp_checkpoint_layout_of(world);
    uint64_t length = file_length(&layout);
    uint8_t *buffer = length == (size_t)length ? malloc((size_t)length) : NULL;
    if (!buffer)
        return bp_error_set(BP_ERROR_MEMORY, "out of memory for a checkpoint of %" PRIu64 " bytes", length);
    if ((status = bp_checkpoint_write(world, &(bp_checkpoint_sink){write_to_memory, buffer}, &WHOLE, 0)) != BP_OK) {
        free(buffer);
        return status;
    }
    *bytes = buffer;
    *size = (size_t)length;
    return BP_OK;
}

typedef struct input_buffer {
    const uint8_t *bytes;
    size_t size;
} input_buffer;

static bp_status read_from_memory(void *context, uint64_t offset, uint8_t *bytes, size_t *size)
{
    const input_buffer *input = context;
    size_t left = input->size - (size_t)offset; // the reader stops at its first short read, so this cannot wrap
    *size = *size < left ? *size : left;
    memcpy(bytes, input->bytes + offset, *size);
    return BP_OK;
}

bp_status bp_checkpoint_load_bytes(bp_world **world, const uint8_t *bytes, size_t size)
{
    bp_checkpoint_source source = {read_from_memory, &(input_buffer){bytes, size}, (int64_t)size};
    return bp_checkpoint_read(world, &source, &WHOLE);
}

// ---- Data for the code that uses the engine -------------------------------------------------------------------------

bp_status bp_checkpoint_set_bookmark(bp_world *world, const void *bytes, size_t size)
{
    return bp_sections_set_bookmark(world, bytes, size);
}

const void *bp_checkpoint_bookmark(const bp_world *world, size_t *size)
{
    *size = world->bookmark.count;
    return world->bookmark.items;
}

void bp_checkpoint_set_view_text(bp_world *world, const char *text)
{
    (void)snprintf(world->view_text, sizeof world->view_text, "%s", text);
}

const char *bp_checkpoint_view_text(const bp_world *world)
{
    return world->view_text;
}
