#include "formats/text/text.h"

#include "base/error.h"
#include "engine/checkpoint/encoding.h"
#include "formats/spool.h"
#include "formats/text/binary.h"

#include <errno.h>
#include <iconv.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { BLOCK = 1 << 16, MESSAGE_SIZE = 512 };

typedef struct bp_text_stream {
    gzFile file;
    iconv_t utf16; // NULL for UTF-8
    bool ended, held, after_return;
    bool cut;        // the gzipped data stops short
    bool converted;  // the text has differed from the file's bytes
    uint64_t passed; // the offset of the buffer's first byte
    uint64_t lines_before_mark;
    size_t raw_count;  // bytes that have been read and not yet decoded
    size_t start, end; // of the text that has not yet been handed out
    char raw[BLOCK];
    char buffer[BP_MAX_LINE + 2 * BLOCK + 1];
} bp_text_stream;

bp_status bp_text_fail_at(bp_text *text, uint64_t line, const char *format, ...)
{
    if (text->status != BP_OK)
        return text->status;
    char cause[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    bp_words_make_printable(cause);
    if (line == 0)
        return text->status = bp_error_set(BP_ERROR_FORMAT, "%s: %s", text->path, cause);
    return text->status = bp_error_set(BP_ERROR_FORMAT, "%s, line %" PRIu64 ": %s", text->path, line, cause);
}

static bp_status fail_to_read(bp_text *text)
{
    return text->status = bp_error_set(BP_ERROR_IO, "cannot read %s: %s", text->path, strerror(errno));
}

static bp_status read_block(bp_text *text)
{
    bp_text_stream *stream = text->stream;
    int count = gzread(stream->file, stream->raw + stream->raw_count, (unsigned)(BLOCK - stream->raw_count));
    int error = Z_OK;
    (void)gzerror(stream->file, &error);
    if (error == Z_ERRNO)
        return fail_to_read(text);
    if (count < 0 || (error != Z_OK && error != Z_BUF_ERROR))
        return bp_text_fail_at(text, 0, "the gzipped data is damaged");
    stream->cut |= error == Z_BUF_ERROR;
    stream->raw_count += (size_t)count;
    stream->ended = gzeof(stream->file);
    return BP_OK;
}

// Turns CRLF and CR into LF, and returns the new length.
static size_t unify_line_ends(bp_text_stream *stream, char *block, size_t length)
{
    if (!stream->after_return && !memchr(block, '\r', length))
        return length;
    stream->converted = true;
    size_t kept = 0;
    for (size_t i = 0; i < length; i++) {
        bool repeat = stream->after_return && block[i] == '\n';
        stream->after_return = block[i] == '\r';
        if (!repeat)
            block[kept++] = (char)(stream->after_return ? '\n' : block[i]);
    }
    return kept;
}

// Moves the raw bytes, but for the first `skipped`, to the end of the text.
static bp_status decode_block(bp_text *text, size_t skipped)
{
    bp_text_stream *stream = text->stream;
    char *block = stream->buffer + stream->end;
    char *from = stream->raw + skipped;
    size_t length = stream->raw_count - skipped;
    stream->raw_count = 0;
    if (stream->utf16) {
        char *to = block;
        size_t room = 2 * (size_t)BLOCK;
        if (iconv(stream->utf16, &from, &length, &to, &room) == (size_t)-1 && (errno != EINVAL || stream->ended))
            return bp_text_fail_at(text, 0, "the UTF-16 text is damaged or cut off");
        memmove(stream->raw, from, length); // a character that the block's end has cut in two
        stream->raw_count = length;
        length = (size_t)(to - block);
    } else {
        memcpy(block, from, length);
    }
    size_t magic = sizeof BP_CHECKPOINT_MAGIC - 1;
    if (length >= magic && memcmp(block, BP_CHECKPOINT_MAGIC, magic) == 0)
        return bp_text_fail_at(text, 0, "a checkpoint cannot be read gzipped or from a pipe: give the plain file");
    if (memchr(block, '\0', length))
        return bp_text_fail_at(text, 0,
                               "it holds zero bytes, so it is in a binary format, or is damaged text; save it as CSV "
                               "or plain text in UTF-8, or pass arrays to ballpit.World.from_arrays in Python");
    stream->end += unify_line_ends(stream, block, length);
    stream->buffer[stream->end] = '\0';
    return BP_OK;
}

static bool starts_with(const bp_text_stream *stream, const char *mark)
{
    return stream->raw_count >= strlen(mark) && memcmp(stream->raw, mark, strlen(mark)) == 0;
}

static bp_status read_from(bp_text *text, bp_text_place place)
{
    bp_text_stream *stream = text->stream;
    stream->held = stream->after_return = text->unended = false;
    stream->raw_count = stream->start = stream->end = 0;
    stream->passed = place.offset;
    text->number = place.lines_before;
    return read_block(text);
}

static bp_status begin(bp_text *text)
{
    bp_text_stream *stream = text->stream;
    if (stream->utf16)
        (void)iconv_close(stream->utf16);
    stream->utf16 = NULL;
    if (read_from(text, (bp_text_place){0}) != BP_OK)
        return text->status;
    const bp_binary_format *binary = bp_binary_recognise(stream->raw, stream->raw_count);
    if (binary)
        return bp_text_fail_at(text, 0, "it is %s, and ballpit reads text: %s", binary->name, binary->advice);
    if (starts_with(stream, "\xff\xfe") || starts_with(stream, "\xfe\xff")) {
        iconv_t converter = iconv_open("UTF-8", "UTF-16");
        if ((intptr_t)converter == -1)
            return fail_to_read(text);
        stream->utf16 = converter;
    }
    stream->converted |= stream->utf16 || !gzdirect(stream->file);
    stream->passed = starts_with(stream, "\xef\xbb\xbf") ? 3 : 0;
    return decode_block(text, stream->passed);
}

bp_status bp_text_open(bp_text *text, const char *path)
{
    *text = (bp_text){.path = path, .stream = malloc(sizeof *text->stream)};
    if (!text->stream)
        return text->status = bp_error_set(BP_ERROR_MEMORY, "out of memory opening %s", path);
    memset(text->stream, 0, offsetof(bp_text_stream, raw)); // most files touch little of the buffers
    struct stat facts;
    if (stat(path, &facts) != 0 || !(text->stream->file = gzopen(path, "rbe")))
        return fail_to_read(text);
    text->rewindable = S_ISREG(facts.st_mode);
    return begin(text);
}

void bp_text_close(bp_text *text)
{
    if (text->stream && text->stream->file)
        (void)gzclose(text->stream->file);
    if (text->stream && text->stream->utf16)
        (void)iconv_close(text->stream->utf16);
    free(text->stream);
    text->stream = NULL;
}

// Writes the text that has not been handed out yet to a spool. Blank lines stand for those that have gone by, so that
// the rest keep their numbers.
static void copy_rest(bp_text *text, bp_spool *copy)
{
    bp_text_stream *stream = text->stream;
    for (uint64_t line = 0; line < stream->lines_before_mark; line++)
        bp_spool_write(copy, "\n", 1);
    if (stream->held) {
        bp_spool_write(copy, text->line, strlen(text->line));
        bp_spool_write(copy, "\n", text->unended ? 0 : 1);
    }
    while (bp_spool_write(copy, stream->buffer + stream->start, stream->end - stream->start)) {
        stream->start = stream->end = 0;
        if (stream->ended || read_block(text) != BP_OK || decode_block(text, 0) != BP_OK)
            break;
    }
}

// Goes on reading from a spool of what is left.
static bp_status spool(bp_text *text)
{
    bp_text_stream *stream = text->stream;
    bp_spool copy = bp_spool_start(!text->rewindable);
    copy_rest(text, &copy);
    int descriptor = -1;
    if (bp_spool_finish(&copy, text->path, &descriptor) != BP_OK)
        return text->status = BP_ERROR_IO;
    gzFile file = gzdopen(descriptor, "rb");
    if (!file) {
        (void)close(descriptor);
        return text->status = bp_error_set(BP_ERROR_MEMORY, "out of memory opening %s", text->path);
    }
    (void)gzclose(stream->file);
    stream->file = file;
    stream->converted = false;
    text->rewindable = true;
    return text->status == BP_OK ? bp_text_rewind(text) : text->status;
}

bp_status bp_text_mark(bp_text *text)
{
    text->stream->lines_before_mark = text->number - text->stream->held;
    return text->rewindable || text->status != BP_OK ? text->status : spool(text);
}

bp_status bp_text_rewind(bp_text *text)
{
    for (bp_text_seek(text, (bp_text_place){0}); text->number < text->stream->lines_before_mark && bp_text_next(text);)
        continue;
    return text->status;
}

bp_text_place bp_text_tell(const bp_text *text)
{
    return (bp_text_place){text->stream->passed + (uint64_t)(text->line - text->stream->buffer), text->number - 1};
}

bool bp_text_is_seekable(const bp_text *text)
{
    return text->rewindable && !text->stream->converted;
}

bp_status bp_text_make_seekable(bp_text *text)
{
    text->stream->lines_before_mark = 0;
    return bp_text_is_seekable(text) ? BP_OK : spool(text);
}

bp_status bp_text_seek(bp_text *text, bp_text_place place)
{
    gzFile file = text->stream->file;
    text->status = BP_OK;
    if (place.offset == 0)
        return gzrewind(file) == 0 ? begin(text) : fail_to_read(text);
    if (gzseek(file, (z_off_t)place.offset, SEEK_SET) < 0)
        return fail_to_read(text);
    return read_from(text, place) == BP_OK ? decode_block(text, 0) : text->status;
}

const char *bp_text_opening(const bp_text *text)
{
    return text->stream->buffer;
}

bool bp_text_next(bp_text *text)
{
    bp_text_stream *stream = text->stream;
    if (stream->held) {
        stream->held = false;
        return text->status == BP_OK;
    }
    while (text->status == BP_OK) {
        char *line = stream->buffer + stream->start;
        size_t waiting = stream->end - stream->start;
        char *end = memchr(line, '\n', waiting);
        size_t length = end ? (size_t)(end - line) : waiting;
        if (length > BP_MAX_LINE) {
            bp_text_fail_at(text, text->number + 1, "the line is longer than the limit of %d bytes", BP_MAX_LINE);
        } else if (!end && stream->ended && stream->cut) {
            bp_text_fail_at(text, text->number + 1, "the gzipped data is cut off");
        } else if (end || (stream->ended && length > 0)) {
            line[length] = '\0';
            stream->start += length + (end != NULL);
            text->line = line;
            text->length = length;
            text->unended = !end;
            text->number++;
            return true;
        } else if (stream->ended) {
            break;
        } else {
            memmove(stream->buffer, line, waiting);
            stream->passed += stream->start;
            stream->start = 0;
            stream->end = waiting;
            if (read_block(text) == BP_OK)
                decode_block(text, 0);
        }
    }
    return false;
}

bool bp_text_next_filled(bp_text *text)
{
    while (bp_text_next(text))
        if (text->line[strspn(text->line, " \t")])
            return true;
    return false;
}

void bp_text_hold(bp_text *text)
{
    text->stream->held = true;
}
