// A pair of shaders, and a list of items that one instanced call draws with them. An item is a struct that the caller
// lays out; its corners come from gl_VertexID, so there is no mesh.
//
// Either each item is an instance, whose fields are attributes; or the list is a table that the shader reads for
// itself, as `usampler2D table`, and an instance is a row of it. Software OpenGL pays dearly for an instance.
#ifndef BP_RENDER_BATCH_H
#define BP_RENDER_BATCH_H

#include "render/dialect.h"

#include <stdbool.h>

// A field of an item. Its place in the list is its location in the shader. Integers arrive as 0 to 1.
typedef struct bp_vertex_attribute {
    GLint components;
    GLenum type;
    size_t offset;
} bp_vertex_attribute;

// Start one as {0}; it may then be closed whether or not it was opened.
typedef struct bp_batch {
    GLuint program, array, buffer, table;
    size_t reserved; // items that the buffer or the table has room for
    unsigned char *items;
    size_t item_size, count, capacity;
    size_t most;  // items in one call; a longer list is drawn in parts
    bool starved; // an item was lost for want of memory
} bp_batch;

// The attributes end with one of no components. NULL makes the list a table, whose items are 16 bytes.
// Errors: IO, with the compiler's log.
bp_status bp_batch_open(bp_batch *batch, const unsigned char *vertex_shader, const unsigned char *fragment_shader,
                        const bp_vertex_attribute *attributes, size_t item_size);
void bp_batch_close(bp_batch *batch);

bool bp_batch_grow(bp_batch *batch);

// Room for one more item. NULL if memory has run out, which the next draw reports.
static inline void *bp_batch_add(bp_batch *batch)
{
    if (batch->count == batch->capacity && !bp_batch_grow(batch))
        return NULL;
    return batch->items + batch->count++ * batch->item_size;
}

// Makes the batch's program current, and finds one of its uniforms.
GLint bp_batch_uniform(const bp_batch *batch, const char *name);

// Blends the items into the current target, and empties the list. An instance's corners make a strip, and those of a
// table's item make a point or separate triangles. The shaders get the uniform `target_size`, and with a table also
// `item_count`, `row_length` and `corners`. Errors: MEMORY.
bp_status bp_batch_draw(bp_batch *batch, int corners);

#endif
