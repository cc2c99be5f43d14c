// Compiles a pair of shaders, and draws a list of items with them from an instance buffer or from a texture.
// vertex_batch.h explains the two.
#include "render/vertex_batch.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

enum {
    LOG_SIZE = 400,
    MAX_INSTANCES = 1 << 24, // the most in one call; this keeps the instance buffer within what drivers allow
    ROW = BP_VERTEX_BATCH_ROW
};

static bp_status attach_shader(GLuint program, GLenum kind, const unsigned char *source)
{
    GLuint shader = glCreateShader(kind);
    const GLchar *parts[] = {bp_gl_compat_shader_preamble, (const GLchar *)source};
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

bp_status bp_vertex_batch_open(bp_vertex_batch *batch, const unsigned char *vertex_shader,
                               const unsigned char *fragment_shader, const bp_vertex_attribute *attributes,
                               size_t item_size)
{
    GLint max_rows = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &max_rows);
    *batch = (bp_vertex_batch){.program = glCreateProgram(),
                               .item_size = item_size,
                               .max_per_call = attributes ? MAX_INSTANCES : (size_t)max_rows * ROW};
    glGenVertexArrays(1, &batch->vertex_array);
    glGenBuffers(1, &batch->buffer);
    glBindVertexArray(batch->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, batch->buffer);
    if (!attributes)
        glGenTextures(1, &batch->texture);
    for (GLuint location = 0; attributes && attributes[location].components; location++) {
        const bp_vertex_attribute *attribute = &attributes[location];
        const void *offset = (const void *)attribute->offset; // NOLINT(performance-no-int-to-ptr): OpenGL's convention
        // The fourth argument asks OpenGL to normalise integers.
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

void bp_vertex_batch_close(bp_vertex_batch *batch)
{
    if (batch->program) {
        glDeleteProgram(batch->program);
        glDeleteVertexArrays(1, &batch->vertex_array);
        glDeleteBuffers(1, &batch->buffer);
        glDeleteTextures(1, &batch->texture);
    }
    free(batch->items);
    *batch = (bp_vertex_batch){0};
}

GLint bp_vertex_batch_uniform(const bp_vertex_batch *batch, const char *name)
{
    glUseProgram(batch->program);
    return glGetUniformLocation(batch->program, name);
}

// Raises gl_capacity if `count` items exceed it, and returns whether it did. The driver's storage is otherwise reused,
// because allocating it anew costs software OpenGL several times as much as the upload.
static bool grow_gl_capacity(bp_vertex_batch *batch, size_t count)
{
    if (count <= batch->gl_capacity)
        return false;
    size_t wanted = ((count + count / 4) / ROW + 1) * ROW; // a quarter more, rounded up to whole rows
    batch->gl_capacity = wanted < batch->max_per_call ? wanted : batch->max_per_call;
    return true;
}

static void draw_from_buffer(bp_vertex_batch *batch, const unsigned char *items, size_t count, int corners)
{
    if (grow_gl_capacity(batch, count))
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(batch->gl_capacity * batch->item_size), NULL, GL_STREAM_DRAW);
    glBufferSubData(GL_ARRAY_BUFFER, 0, (GLsizeiptr)(count * batch->item_size), items);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, corners, (GLsizei)count);
}

// The last row is padded with zeros in the list's spare capacity, so that whole rows can be uploaded.
static void draw_from_texture(bp_vertex_batch *batch, unsigned char *items, size_t count, int corners)
{
    size_t rows = (count - 1) / ROW + 1;
    memset(items + count * batch->item_size, 0, (rows * ROW - count) * batch->item_size);
    glBindTexture(GL_TEXTURE_2D, batch->texture);
    if (grow_gl_capacity(batch, count)) {
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32UI, ROW, (GLsizei)(batch->gl_capacity / ROW), 0, GL_RGBA_INTEGER,
                     GL_UNSIGNED_INT, NULL);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, ROW, (GLsizei)rows, GL_RGBA_INTEGER, GL_UNSIGNED_INT, items);
    glUniform1i(bp_vertex_batch_uniform(batch, "item_count"), (GLint)count);
    glUniform1i(bp_vertex_batch_uniform(batch, "row_length"), ROW);
    glUniform1i(bp_vertex_batch_uniform(batch, "corners"), corners);
    glDrawArraysInstanced(corners == 1 ? GL_POINTS : GL_TRIANGLES, 0, corners * ROW, (GLsizei)rows);
}

bp_status bp_vertex_batch_draw(bp_vertex_batch *batch, int corners)
{
    size_t count = batch->count;
    batch->count = 0;
    if (batch->out_of_memory) {
        batch->out_of_memory = false;
        return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory to draw more than %zu shapes", count);
    }
    if (count == 0)
        return BP_OK;

    GLint viewport[4];
    glGetIntegerv(GL_VIEWPORT, viewport);
    glBindVertexArray(batch->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, batch->buffer);
    glUniform2f(bp_vertex_batch_uniform(batch, "target_size"), (float)viewport[2], (float)viewport[3]);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    for (size_t first = 0; first < count; first += batch->max_per_call) {
        size_t part = count - first < batch->max_per_call ? count - first : batch->max_per_call;
        unsigned char *items = batch->items + first * batch->item_size;
        if (batch->texture)
            draw_from_texture(batch, items, part, corners);
        else
            draw_from_buffer(batch, items, part, corners);
    }
    return BP_OK;
}
