#include "render/batch.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

enum {
    LOG_SIZE = 400,
    MOST_ITEMS = 1 << 24, // in one call: their buffer is as large as every driver allows
    ROW_LENGTH = 256      // items in a row of a table
};

static bp_status attach_shader(GLuint program, GLenum kind, const unsigned char *source)
{
    GLuint shader = glCreateShader(kind);
    const GLchar *parts[] = {bp_dialect_shader_opening, (const GLchar *)source};
    glShaderSource(shader, 2, parts, NULL);
    glCompileShader(shader);
    GLint compiled = 0;
    char log[LOG_SIZE] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled ? BP_OK : bp_error_set(BP_ERROR_IO, "the OpenGL driver cannot compile a shader: %s", log);
}

static bp_status link_program(GLuint program)
{
    glLinkProgram(program);
    GLint linked = 0;
    char log[LOG_SIZE] = "";
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return linked ? BP_OK : bp_error_set(BP_ERROR_IO, "the OpenGL driver cannot link the shaders: %s", log);
}

bp_status bp_batch_open(bp_batch *batch, const unsigned char *vertex_shader, const unsigned char *fragment_shader,
                        const bp_vertex_attribute *attributes, size_t item_size)
{
    GLint most_rows = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &most_rows);
    *batch = (bp_batch){.program = glCreateProgram(),
                        .item_size = item_size,
                        .most = attributes ? MOST_ITEMS : (size_t)most_rows * ROW_LENGTH};
    glGenVertexArrays(1, &batch->array);
    glGenBuffers(1, &batch->buffer);
    glBindVertexArray(batch->array);
    glBindBuffer(GL_ARRAY_BUFFER, batch->buffer);
    if (!attributes)
        glGenTextures(1, &batch->table);
    for (GLuint location = 0; attributes && attributes[location].components; location++) {
        const bp_vertex_attribute *attribute = &attributes[location];
        const void *offset = (const void *)attribute->offset; // NOLINT(performance-no-int-to-ptr): OpenGL's convention
        glVertexAttribPointer(location, attribute->components, attribute->type, attribute->type != GL_FLOAT,
                              (GLsizei)item_size, offset);
        glVertexAttribDivisor(location, 1);
        glEnableVertexAttribArray(location);
    }
    bp_status status = attach_shader(batch->program, GL_VERTEX_SHADER, vertex_shader);
    if (status == BP_OK)
        status = attach_shader(batch->program, GL_FRAGMENT_SHADER, fragment_shader);
    return status == BP_OK ? link_program(batch->program) : status;
}

void bp_batch_close(bp_batch *batch)
{
    if (batch->program) {
        glDeleteProgram(batch->program);
        glDeleteVertexArrays(1, &batch->array);
        glDeleteBuffers(1, &batch->buffer);
        glDeleteTextures(1, &batch->table);
    }
    free(batch->items);
    *batch = (bp_batch){0};
}

bool bp_batch_grow(bp_batch *batch)
{
    size_t capacity = 2 * batch->capacity + (size_t)4 * ROW_LENGTH;
    unsigned char *items = batch->starved ? NULL : realloc(batch->items, capacity * batch->item_size);
    batch->starved = !items;
    if (items) {
        batch->items = items;
        batch->capacity = capacity;
    }
    return !batch->starved;
}

GLint bp_batch_uniform(const bp_batch *batch, const char *name)
{
    glUseProgram(batch->program);
    return glGetUniformLocation(batch->program, name);
}

// The driver's memory is kept from frame to frame: a fresh block costs software OpenGL several times as much as the
// copy. Returns whether it must grow to take this many items.
static bool reserve(bp_batch *batch, size_t count)
{
    if (count <= batch->reserved)
        return false;
    size_t roomy = ((count + count / 4) / ROW_LENGTH + 1) * ROW_LENGTH;
    batch->reserved = roomy < batch->most ? roomy : batch->most;
    return true;
}

static void draw_instances(bp_batch *batch, const unsigned char *items, size_t count, int corners)
{
    if (reserve(batch, count))
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(batch->reserved * batch->item_size), NULL, GL_STREAM_DRAW);
    glBufferSubData(GL_ARRAY_BUFFER, 0, (GLsizeiptr)(count * batch->item_size), items);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, corners, (GLsizei)count);
}

// The list's capacity is a whole number of rows, so the last row may be copied whole.
static void draw_table(bp_batch *batch, unsigned char *items, size_t count, int corners)
{
    size_t rows = (count - 1) / ROW_LENGTH + 1;
    memset(items + count * batch->item_size, 0, (rows * ROW_LENGTH - count) * batch->item_size);
    glBindTexture(GL_TEXTURE_2D, batch->table);
    if (reserve(batch, count)) {
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32UI, ROW_LENGTH, (GLsizei)(batch->reserved / ROW_LENGTH), 0,
                     GL_RGBA_INTEGER, GL_UNSIGNED_INT, NULL);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, ROW_LENGTH, (GLsizei)rows, GL_RGBA_INTEGER, GL_UNSIGNED_INT, items);
    glUniform1i(bp_batch_uniform(batch, "item_count"), (GLint)count);
    glUniform1i(bp_batch_uniform(batch, "row_length"), ROW_LENGTH);
    glUniform1i(bp_batch_uniform(batch, "corners"), corners);
    glDrawArraysInstanced(corners == 1 ? GL_POINTS : GL_TRIANGLES, 0, corners * ROW_LENGTH, (GLsizei)rows);
}

bp_status bp_batch_draw(bp_batch *batch, int corners)
{
    size_t count = batch->count;
    bool starved = batch->starved;
    batch->count = 0;
    batch->starved = false;
    if (starved)
        return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory to draw more than %zu shapes", count);
    if (count == 0)
        return BP_OK;

    GLint viewport[4];
    glGetIntegerv(GL_VIEWPORT, viewport);
    glBindVertexArray(batch->array);
    glBindBuffer(GL_ARRAY_BUFFER, batch->buffer);
    glUniform2f(bp_batch_uniform(batch, "target_size"), (float)viewport[2], (float)viewport[3]);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    for (size_t first = 0; first < count; first += batch->most) {
        size_t part = count - first < batch->most ? count - first : batch->most;
        unsigned char *items = batch->items + first * batch->item_size;
        if (batch->table)
            draw_table(batch, items, part, corners);
        else
            draw_instances(batch, items, part, corners);
    }
    return BP_OK;
}
