#include "render/batch.h"

#include "base/error.h"

#include <stdlib.h>

enum { LOG_SIZE = 400, MOST_ITEMS = 1 << 24 }; // in one call: their buffer is as large as every driver allows

static bp_status attach_shader(GLuint program, GLenum kind, const unsigned char *source)
{
    GLuint shader = glCreateShader(kind);
    const GLchar *text = (const GLchar *)source;
    glShaderSource(shader, 1, &text, NULL);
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
    GLint table_limit = 0;
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &table_limit);
    *batch = (bp_batch){.program = glCreateProgram(),
                        .item_size = item_size,
                        .most = table_limit < MOST_ITEMS ? (size_t)table_limit : MOST_ITEMS};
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
    size_t capacity = 2 * batch->capacity + 1024;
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

// The buffer is kept from frame to frame: a fresh one costs software OpenGL several times as much as the copy.
static void upload(bp_batch *batch, size_t first, size_t count)
{
    size_t bytes = count * batch->item_size;
    if (bytes > batch->buffer_bytes) {
        batch->buffer_bytes = bytes + bytes / 4;
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)batch->buffer_bytes, NULL, GL_STREAM_DRAW);
    }
    glBufferSubData(GL_ARRAY_BUFFER, 0, (GLsizeiptr)bytes, batch->items + first * batch->item_size);
}

static void draw_table(const bp_batch *batch, size_t count, int corners)
{
    glBindTexture(GL_TEXTURE_BUFFER, batch->table);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32UI, batch->buffer);
    glUniform1i(bp_batch_uniform(batch, "item_count"), (GLint)count);
    glUniform1i(bp_batch_uniform(batch, "group_size"), BP_BATCH_GROUP);
    glUniform1i(bp_batch_uniform(batch, "corners"), corners);
    glEnable(GL_PROGRAM_POINT_SIZE);
    glDrawArraysInstanced(corners == 1 ? GL_POINTS : GL_TRIANGLES, 0, corners * BP_BATCH_GROUP,
                          (GLsizei)((count - 1) / BP_BATCH_GROUP + 1));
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
        upload(batch, first, part);
        if (batch->table)
            draw_table(batch, part, corners);
        else
            glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, corners, (GLsizei)part);
    }
    return BP_OK;
}
