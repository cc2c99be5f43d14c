// A checkpoint's header: the opening, the sections, and a checksum of both. In version 1 the opening lacks the header's
// size, and is followed by the first section's contents alone.
#include "engine/checkpoint/checkpoint.h"

#include "engine/checkpoint/sections.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum {
    WORD = 8,
    VERSION_AT = 8,
    COUNT_AT = 16,
    SIZE_AT = 24,
    HEADING = 16, // of a section: its tag and its size
    FIRST_VERSION_SIZE = 280,
    LARGEST = 1 << 29 // each line may be a wall of its own
};

bp_checkpoint_layout bp_checkpoint_layout_of(const bp_world *world)
{
    bp_checkpoint_layout layout = {BP_CHECKPOINT_VERSION, bp_world_balls(world), BP_CHECKPOINT_OPENING_SIZE + WORD,
                                   bp_checkpoint_record_size(world)};
    for (const bp_section *section = bp_sections; section->tag[0]; section++)
        layout.header_size += section->size(world) ? HEADING + section->size(world) : 0;
    return layout;
}

uint8_t *bp_checkpoint_allocate_header(const bp_checkpoint_layout *layout)
{
    uint8_t *header = malloc(layout->header_size);
    if (!header)
        bp_error_set(BP_ERROR_MEMORY, "out of memory for a checkpoint's header");
    return header;
}

void bp_checkpoint_pack_header(const bp_world *world, const bp_checkpoint_layout *layout, uint8_t *header)
{
    bp_checkpoint_put(header, bp_checkpoint_get((const uint8_t *)BP_CHECKPOINT_MAGIC, WORD), WORD);
    bp_checkpoint_put(header + VERSION_AT, layout->version, WORD);
    bp_checkpoint_put(header + COUNT_AT, layout->count, WORD);
    bp_checkpoint_put(header + SIZE_AT, layout->header_size, WORD);
    size_t at = BP_CHECKPOINT_OPENING_SIZE;
    for (const bp_section *section = bp_sections; section->tag[0]; section++) {
        size_t size = section->size(world);
        if (size == 0)
            continue;
        memcpy(header + at, section->tag, WORD);
        bp_checkpoint_put(header + at + WORD, size, WORD);
        section->pack(world, header + at + HEADING);
        at += HEADING + size;
    }
    bp_checkpoint_put(header + at, XXH3_64bits(header, at), WORD);
}

static bp_status refuse_short_header(void)
{
    return bp_error_set(BP_ERROR_FORMAT, "it is cut off within its header, or damaged");
}

bp_status bp_checkpoint_read_layout(const uint8_t *opening, size_t size, bp_checkpoint_layout *layout)
{
    if (size == 0)
        return bp_error_set(BP_ERROR_FORMAT, "the file is empty");
    if (memcmp(opening, BP_CHECKPOINT_MAGIC, size < WORD ? size : WORD) != 0)
        return bp_error_set(BP_ERROR_FORMAT, "it is not a ballpit checkpoint, or its start is damaged");
    uint64_t version = size >= COUNT_AT ? bp_checkpoint_get(opening + VERSION_AT, WORD) : 0;
    if (version > BP_CHECKPOINT_VERSION)
        return bp_error_set(BP_ERROR_FORMAT,
                            "it is a version %" PRIu64 " checkpoint, from a newer ballpit (or it is damaged); this "
                            "release reads up to version %d",
                            version, BP_CHECKPOINT_VERSION);
    if (size < BP_CHECKPOINT_OPENING_SIZE)
        return refuse_short_header();
    uint64_t header_size = version == 1 ? FIRST_VERSION_SIZE : bp_checkpoint_get(opening + SIZE_AT, WORD);
    if (version == 0 || header_size < BP_CHECKPOINT_OPENING_SIZE + WORD || header_size > LARGEST)
        return bp_error_set(BP_ERROR_FORMAT, "it is damaged: its version or the size of its header is impossible");
    *layout = (bp_checkpoint_layout){version, bp_checkpoint_get(opening + COUNT_AT, WORD), (size_t)header_size, 0};
    return BP_OK;
}

static bp_status unpack_sections(const uint8_t *header, size_t end, bp_world **world)
{
    size_t at = BP_CHECKPOINT_OPENING_SIZE;
    for (const bp_section *section = bp_sections; section->tag[0] && end - at >= HEADING; section++) {
        uint64_t size = bp_checkpoint_get(header + at + WORD, WORD);
        if (memcmp(header + at, section->tag, WORD) != 0 || size > end - at - HEADING ||
            (section != bp_sections && !*world))
            continue;
        bp_status status = section->unpack(world, header + at + HEADING, (size_t)size);
        if (status != BP_OK)
            return status;
        at += HEADING + size;
    }
    return at == end && *world ? BP_OK
                               : bp_error_set(BP_ERROR_FORMAT, "it has no section that belongs at byte %zu", at);
}

bp_status bp_checkpoint_unpack_header(bp_checkpoint_layout *layout, const uint8_t *header, size_t size,
                                      bp_world **world)
{
    *world = NULL;
    size_t end = layout->header_size - WORD;
    if (size < layout->header_size)
        return refuse_short_header();
    if (bp_checkpoint_get(header + end, WORD) != XXH3_64bits(header, end))
        return bp_error_set(BP_ERROR_FORMAT, "it is damaged: the header does not match its checksum");
    if (layout->count > BP_MAX_BALLS)
        return bp_error_set(BP_ERROR_FORMAT, "it claims %" PRIu64 " balls, and the limit is %d", layout->count,
                            BP_MAX_BALLS);
    bp_status status = layout->version == 1 ? bp_sections->unpack(world, header + SIZE_AT, end - SIZE_AT)
                                            : unpack_sections(header, end, world);
    layout->record_size = bp_checkpoint_record_size(*world);
    if (status == BP_OK)
        return BP_OK;
    bp_world_destroy(*world);
    *world = NULL;
    return status == BP_ERROR_MEMORY ? status : bp_error_set(BP_ERROR_FORMAT, "it is damaged: %s", bp_error_message());
}
