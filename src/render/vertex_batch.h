// A vertex batch is a shader program and a list of items, such as balls or letters, that one instanced call draws. The
// caller defines an item's struct. There is no mesh: the vertex shader makes an item's corners from gl_VertexID.
//
// Items reach the shader in one of two ways. In an instance buffer, each item is one instance, and its members are
// vertex attributes. In an item texture, each item is one texel of `usampler2D items`, and an instance is a whole row.
// The texture is for long lists, because software OpenGL has a high cost for each instance.
#ifndef BP_RENDER_VERTEX_BATCH_H
#define BP_RENDER_VERTEX_BATCH_H

#include "base/list.h"
#include "render/gl_compat.h"

// One member of an item. Its index in the array of attributes is its location in the shader. Integers reach the shader
// as fractions from 0 to 1.
typedef struct bp_vertex_attribute {
    GLint components;
    GLenum type;
    size_t offset;
} bp_vertex_attribute;

// A batch that is {0} may be closed without having been opened.
typedef struct bp_vertex_batch {
    GLuint program, vertex_array, buffer;
    GLuint texture;      // 0 if the batch uses an instance buffer
    size_t gl_capacity;  // the items that the buffer or the texture can hold
    size_t max_per_call; // a longer list is drawn in several calls
    unsigned char *items;
    size_t item_size, count, capacity;
    bool out_of_memory; // an item has been dropped since the last draw
} bp_vertex_batch;

enum { BP_VERTEX_BATCH_ROW = 256 }; // items in one row of an item texture

// Compiles the shaders. `attributes` ends with an entry that has 0 components. If `attributes` is NULL, the batch uses
// an item texture, and items must be 16 bytes. Errors: IO, with the compiler's log in the message.
bp_status bp_vertex_batch_open(bp_vertex_batch *batch, const unsigned char *vertex_shader,
                               const unsigned char *fragment_shader, const bp_vertex_attribute *attributes,
                               size_t item_size);
void bp_vertex_batch_close(bp_vertex_batch *batch);

// Appends an item for the caller to fill in. Returns NULL if memory runs out, and the next draw then reports the error.
// One row of spare capacity is kept, so that the last row of an item texture can be padded.
static inline void *bp_vertex_batch_add(bp_vertex_batch *batch)
{
    if (batch->capacity - batch->count < BP_VERTEX_BATCH_ROW &&
        (batch->out_of_memory ||
         !bp_list_grow(NULL, &batch->items, &batch->capacity, batch->count, BP_VERTEX_BATCH_ROW, batch->item_size))) {
        batch->out_of_memory = true;
        return NULL;
    }
    return batch->items + batch->count++ * batch->item_size;
}

// Makes the batch's program current, and returns the location of one of its uniforms.
GLint bp_vertex_batch_uniform(const bp_vertex_batch *batch, const char *name);

// Alpha-blends the items into the bound framebuffer, and empties the list. Each item has `corners` vertices. From an
// instance buffer they form a triangle strip; from an item texture, one point or separate triangles. The shaders get
// the uniform `target_size`, and with an item texture also `item_count`, `row_length` and `corners`. Errors: MEMORY.
bp_status bp_vertex_batch_draw(bp_vertex_batch *batch, int corners);

#endif
