// Saves and loads checkpoints, which hold all the state that a run needs to go on bit for bit. A checkpoint is
//   - a header: an opening of fixed size, tagged sections (sections.h), and a checksum of both;
//   - one record of fixed size for each ball, in any order;
//   - a trailer: the sum of the records' hashes.
// Since the order of the records is free and the trailer is a sum, several processes can each read or write a range of
// the records, their part (base/part.h). docs/formats.md gives the bytes. A checkpoint of any released version must
// load in all later releases.
#ifndef BP_ENGINE_CHECKPOINT_CHECKPOINT_H
#define BP_ENGINE_CHECKPOINT_CHECKPOINT_H

#include "base/part.h"
#include "engine/checkpoint/encoding.h"

typedef struct bp_checkpoint_layout {
    uint64_t version;
    uint64_t count; // of the balls in the whole file
    size_t header_size, record_size;
} bp_checkpoint_layout;

// Returns the layout of the checkpoint that saving a world would write.
bp_checkpoint_layout bp_checkpoint_layout_of(const bp_world *world);

// ---- The reader and the writer --------------------------------------------------------------------------------------
// For a whole checkpoint they go through the bytes once, in order, so a source or a sink that is a stream may ignore
// the offsets. For one part of several, they skip the records of the other parts, and every part must make the call.

typedef struct bp_checkpoint_source {
    // Reads *size bytes. If the data ends sooner, it lowers *size to the number that were read.
    bp_status (*read)(void *context, uint64_t offset, uint8_t *bytes, size_t *size);
    void *context;
    int64_t length; // in bytes, or -1 if it is unknown, as for a pipe
} bp_checkpoint_source;

typedef struct bp_checkpoint_sink {
    bp_status (*write)(void *context, uint64_t offset, const uint8_t *bytes, size_t size);
    void *context;
} bp_checkpoint_sink;

// Makes a world that has the part's range of the balls. If there are several parts, the caller must check that no id
// comes twice, within a part or between them. After a failure *world is NULL. Errors: those of the source; and FORMAT,
// LIMIT and MEMORY, whose messages lack the file's name.
bp_status bp_checkpoint_read(bp_world **world, const bp_checkpoint_source *source, const bp_part *part);

// Writes the balls that this process holds, as the records from number `first_record` on. Part 0 also writes the header
// and the trailer. Errors: those of the sink; MEMORY.
bp_status bp_checkpoint_write(const bp_world *world, const bp_checkpoint_sink *sink, const bp_part *part,
                              uint64_t first_record);

// Sorts the ids, and fails with FORMAT if one comes twice.
bp_status bp_checkpoint_check_ids(uint64_t *ids, size_t count);

// These are bp_world_save and bp_world_load with a buffer in place of the file. The caller frees *bytes.
bp_status bp_checkpoint_save_bytes(const bp_world *world, uint8_t **bytes, size_t *size);
bp_status bp_checkpoint_load_bytes(bp_world **world, const uint8_t *bytes, size_t size);

// ---- Data for the code that uses the engine -------------------------------------------------------------------------
// Checkpoints carry a bookmark and a view text, and the engine never interprets them.

// The bookmark says how far a run's log and trajectory had got (app/bookmark.h). Errors: LIMIT, MEMORY.
bp_status bp_checkpoint_set_bookmark(bp_world *world, const void *bytes, size_t size);
const void *bp_checkpoint_bookmark(const bp_world *world, size_t *size);

// The view text says how to show the world (scene/hints.h). It starts empty, and is truncated to fit BP_VIEW_TEXT_SIZE.
void bp_checkpoint_set_view_text(bp_world *world, const char *text);
const char *bp_checkpoint_view_text(const bp_world *world);

#endif
