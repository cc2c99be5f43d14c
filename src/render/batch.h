// A pair of shaders, and a list of instances that one call draws with them. An instance is a struct that the caller
// lays out; its corners come from gl_VertexID, so there is no mesh.
#ifndef BP_RENDER_BATCH_H
#define BP_RENDER_BATCH_H

#include "ballpit.h"

#include <glad/gl.h>
#include <stdbool.h>

// A field of an instance. Its place in the list is its location in the shader. Integers arrive as 0 to 1.
typedef struct bp_attribute {
    GLint components;
    GLenum type;
    size_t offset;
} bp_attribute;

// Start one as {0}; it may then be closed whether or not it was opened.
typedef struct bp_batch {
    GLuint program, array, buffer;
    size_t buffer_bytes;
    unsigned char *instances;
    size_t instance_size, count, capacity;
    bool starved; // an instance was lost for want of memory
} bp_batch;

// The attributes end with one of no components. Errors: IO, with the compiler's log.
bp_status bp_batch_open(bp_batch *batch, const unsigned char *vertex_shader, const unsigned char *fragment_shader,
                        const bp_attribute *attributes, size_t instance_size);
void bp_batch_close(bp_batch *batch);

bool bp_batch_grow(bp_batch *batch);

// Room for one more instance. NULL if memory has run out, which the next draw reports.
static inline void *bp_batch_add(bp_batch *batch)
{
    if (batch->count == batch->capacity && !bp_batch_grow(batch))
        return NULL;
    return batch->instances + batch->count++ * batch->instance_size;
}

// Makes the batch's program current, and finds one of its uniforms.
GLint bp_batch_uniform(const bp_batch *batch, const char *name);

// Blends each instance, as a strip of `corners` corners, into the current target, whose size the shaders get as the
// uniform `target_size`. Then it empties the list. Errors: MEMORY.
bp_status bp_batch_draw(bp_batch *batch, int corners);

#endif
