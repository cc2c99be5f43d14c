// Reads a text file line by line. The text passes through two buffers. zlib reads a block of the file into `raw`, and
// decompresses it if it is gzipped. The block is then converted to UTF-8 with LF line ends, and appended to `buffer`.
// The lines that are returned point into `buffer`.
#include "formats/text/istream.h"

#include "base/error.h"
#include "engine/checkpoint/encoding.h"
#include "formats/spool.h"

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

typedef struct bp_istream_state {
    gzFile file;
    iconv_t utf16;          // NULL for UTF-8
    bool ended;             // the file's last block has been read
    bool truncated;         // the gzipped data ends too early
    bool converted;         // the text has differed from the file's bytes
    bool after_return;      // the last character decoded was a CR
    bool unread;            // the current line is to be returned again
    uint64_t buffer_offset; // of buffer[0] in the text
    uint64_t lines_before_mark;
    size_t raw_count;  // bytes that have been read and not yet decoded
    size_t start, end; // the part of `buffer` that has not yet been returned
    char raw[BLOCK];
    char buffer[BP_MAX_LINE + 2 * BLOCK + 1]; // room for a line and a block, which may grow by half if it is UTF-16
} bp_istream_state;

bp_status bp_istream_fail_at(bp_istream *stream, uint64_t line, const char *format, ...)
{
    if (stream->status != BP_OK)
        return stream->status;
    char cause[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    bp_words_make_printable(cause);
    if (line == 0)
        return stream->status = bp_error_set(BP_ERROR_FORMAT, "%s: %s", stream->path, cause);
    return stream->status = bp_error_set(BP_ERROR_FORMAT, "%s, line %" PRIu64 ": %s", stream->path, line, cause);
}

static bp_status fail_to_read(bp_istream *stream)
{
    return stream->status = bp_error_set(BP_ERROR_IO, "cannot read %s: %s", stream->path, strerror(errno));
}

// ---- Binary files ---------------------------------------------------------------------------------------------------

#define MAGIC(bytes, offset) bytes, sizeof(bytes) - 1, offset

static const char PYTHON[] = "load it in Python and pass its arrays to ballpit.World.from_arrays, or save it as CSV";
static const char CONVERT[] = "convert it to extended XYZ, as ASE and OVITO can";
static const char UNPACK[] = "unpack it first, or pipe it in; only gzip is read as it is";
static const char MEASURE[] = "give a table of the balls' positions, as CSV";

// Binary files that people give where text is wanted, so that the error can name the format and say what to do.
static const struct binary_format {
    const char *magic; // the bytes that identify the format
    size_t length, offset;
    const char *name, *advice;
} binary_formats[] = {
    {MAGIC("\x93NUMPY", 0), "NumPy's binary format (.npy)", PYTHON},
    {MAGIC("PK\x03\x04", 0), "a zip archive, such as a spreadsheet (.xlsx, .ods) or NumPy's .npz",
     "save a sheet as CSV, or load the arrays in Python and pass them to ballpit.World.from_arrays"},
    {MAGIC("\xd0\xcf\x11\xe0", 0), "an Excel workbook (.xls) or another Office file", "save the sheet as CSV"},
    {MAGIC("\x89HDF\r\n", 0), "an HDF5 file", PYTHON},
    {MAGIC("PAR1\x15", 0), "a Parquet file", PYTHON},
    {MAGIC("ARROW1\0", 0), "an Arrow or Feather file", PYTHON},
    {MAGIC("\x80\x03", 0), "a Python pickle", PYTHON},
    {MAGIC("\x80\x04", 0), "a Python pickle", PYTHON},
    {MAGIC("\x80\x05", 0), "a Python pickle", PYTHON},
    {MAGIC("MATLAB 5.0 MAT-file", 0), "a MATLAB file (.mat)", PYTHON},
    {MAGIC("MATLAB 7.3 MAT-file", 0), "a MATLAB file (.mat)", PYTHON},
    {MAGIC("SQLite format 3\0", 0), "an SQLite database", PYTHON},
    {MAGIC("CDF\x01", 0), "a NetCDF file", PYTHON},
    {MAGIC("CDF\x02", 0), "a NetCDF file", PYTHON},
    {MAGIC("\xdf\x65\xdf\x65\xdf\x65\xdf\x65", 0), "HOOMD's binary format (.gsd)", CONVERT},
    {MAGIC("T\0\0\0CORD", 0), "a DCD trajectory", CONVERT},
    {MAGIC("- of Ulm", 0), "ASE's binary trajectory (.traj)", CONVERT},
    {MAGIC("LammpS RestartT", 0), "a LAMMPS restart file", "have LAMMPS read it and write_data"},
    {MAGIC("\377\377\377\377DUMP", 4), "a binary LAMMPS dump", "turn it into text with LAMMPS's binary2txt"},
    {MAGIC("1AY&SY", 4), "compressed by bzip2", UNPACK},
    {MAGIC("\3757zXZ", 0), "compressed by xz", UNPACK},
    {MAGIC("\x28\xb5\x2f\xfd", 0), "compressed by zstd", UNPACK},
    {MAGIC("\x89PNG", 0), "a PNG picture", MEASURE},
    {MAGIC("\xff\xd8\xff", 0), "a JPEG picture", MEASURE},
    {MAGIC("II*\0", 0), "a TIFF picture", MEASURE},
    {MAGIC("MM\0*", 0), "a TIFF picture", MEASURE},
};

static bool has_bytes(const bp_istream_state *state, const char *bytes, size_t length, size_t offset)
{
    return state->raw_count >= offset + length && memcmp(state->raw + offset, bytes, length) == 0;
}

static bp_status refuse_binary(bp_istream *stream)
{
    for (size_t i = 0; i < sizeof binary_formats / sizeof *binary_formats; i++) {
        const struct binary_format *format = &binary_formats[i];
        if (has_bytes(stream->state, format->magic, format->length, format->offset))
            return bp_istream_fail_at(stream, 0, "it is %s, and ballpit reads text: %s", format->name, format->advice);
    }
    return BP_OK;
}

// ---- Blocks ---------------------------------------------------------------------------------------------------------

static bp_status read_block(bp_istream *stream)
{
    bp_istream_state *state = stream->state;
    int count = gzread(state->file, state->raw + state->raw_count, (unsigned)(BLOCK - state->raw_count));
    int error = Z_OK;
    (void)gzerror(state->file, &error);
    if (error == Z_ERRNO)
        return fail_to_read(stream);
    if (count < 0 || (error != Z_OK && error != Z_BUF_ERROR))
        return bp_istream_fail_at(stream, 0, "the gzipped data is damaged");
    state->truncated |= error == Z_BUF_ERROR;
    state->raw_count += (size_t)count;
    state->ended = gzeof(state->file);
    return BP_OK;
}

// Turns CRLF and CR into LF, and returns the new length.
static size_t unify_line_ends(bp_istream_state *state, char *block, size_t length)
{
    if (!state->after_return && !memchr(block, '\r', length))
        return length;
    state->converted = true;
    size_t kept = 0;
    for (size_t i = 0; i < length; i++) {
        bool is_lf_of_crlf = state->after_return && block[i] == '\n';
        state->after_return = block[i] == '\r';
        if (!is_lf_of_crlf)
            block[kept++] = (char)(state->after_return ? '\n' : block[i]);
    }
    return kept;
}

// Decodes the raw bytes, except for the first `skipped`, and appends them to the buffer.
static bp_status decode_block(bp_istream *stream, size_t skipped)
{
    bp_istream_state *state = stream->state;
    char *block = state->buffer + state->end;
    char *from = state->raw + skipped;
    size_t length = state->raw_count - skipped;
    state->raw_count = 0;
    if (state->utf16) {
        char *to = block;
        size_t capacity = 2 * (size_t)BLOCK;
        if (iconv(state->utf16, &from, &length, &to, &capacity) == (size_t)-1 && (errno != EINVAL || state->ended))
            return bp_istream_fail_at(stream, 0, "the UTF-16 text is damaged or cut off");
        memmove(state->raw, from, length); // Keep any character that is split between two blocks.
        state->raw_count = length;
        length = (size_t)(to - block);
    } else {
        memcpy(block, from, length);
    }
    size_t magic_length = sizeof BP_CHECKPOINT_MAGIC - 1;
    if (length >= magic_length && memcmp(block, BP_CHECKPOINT_MAGIC, magic_length) == 0)
        return bp_istream_fail_at(stream, 0, "a checkpoint cannot be read gzipped or from a pipe: give the plain file");
    if (memchr(block, '\0', length))
        return bp_istream_fail_at(stream, 0,
                                  "it holds zero bytes, so it is in a binary format, or is damaged text; save it as "
                                  "CSV or plain text in UTF-8, or pass arrays to ballpit.World.from_arrays in Python");
    state->end += unify_line_ends(state, block, length);
    state->buffer[state->end] = '\0';
    return BP_OK;
}

// Empties the buffers, and reads a block. The file must already be at `position`.
static bp_status read_from(bp_istream *stream, bp_istream_position position)
{
    bp_istream_state *state = stream->state;
    state->unread = state->after_return = stream->unterminated = false;
    state->raw_count = state->start = state->end = 0;
    state->buffer_offset = position.offset;
    stream->line_number = position.lines_before;
    return read_block(stream);
}

// Reads the first block, and takes the encoding from its byte-order mark.
static bp_status read_first_block(bp_istream *stream)
{
    bp_istream_state *state = stream->state;
    if (state->utf16)
        (void)iconv_close(state->utf16);
    state->utf16 = NULL;
    if (read_from(stream, (bp_istream_position){0}) != BP_OK || refuse_binary(stream) != BP_OK)
        return stream->status;
    if (has_bytes(state, MAGIC("\xff\xfe", 0)) || has_bytes(state, MAGIC("\xfe\xff", 0))) {
        iconv_t converter = iconv_open("UTF-8", "UTF-16");
        if ((intptr_t)converter == -1)
            return fail_to_read(stream);
        state->utf16 = converter;
    }
    state->converted |= state->utf16 || !gzdirect(state->file);
    // Skip the byte-order mark of UTF-8.
    state->buffer_offset = has_bytes(state, MAGIC("\xef\xbb\xbf", 0)) ? 3 : 0;
    return decode_block(stream, state->buffer_offset);
}

bp_status bp_istream_open(bp_istream *stream, const char *path)
{
    *stream = (bp_istream){.path = path, .state = malloc(sizeof *stream->state)};
    if (!stream->state)
        return stream->status = bp_error_set(BP_ERROR_MEMORY, "out of memory opening %s", path);
    memset(stream->state, 0, offsetof(bp_istream_state, raw)); // The two buffers need no clearing.
    struct stat info;
    if (stat(path, &info) != 0 || !(stream->state->file = gzopen(path, "rbe")))
        return fail_to_read(stream);
    stream->rewindable = S_ISREG(info.st_mode);
    return read_first_block(stream);
}

void bp_istream_close(bp_istream *stream)
{
    if (stream->state && stream->state->file)
        (void)gzclose(stream->state->file);
    if (stream->state && stream->state->utf16)
        (void)iconv_close(stream->state->utf16);
    free(stream->state);
    stream->state = NULL;
}

// ---- Seeking --------------------------------------------------------------------------------------------------------

// Writes the text that has not been returned yet to a spool (a temporary file). Blank lines take the place of the lines
// before the mark, so that the remaining lines keep their numbers.
static void copy_rest(bp_istream *stream, bp_spool *copy)
{
    bp_istream_state *state = stream->state;
    for (uint64_t line = 0; line < state->lines_before_mark; line++)
        bp_spool_write(copy, "\n", 1);
    if (state->unread) {
        bp_spool_write(copy, stream->line, strlen(stream->line));
        bp_spool_write(copy, "\n", stream->unterminated ? 0 : 1);
    }
    while (bp_spool_write(copy, state->buffer + state->start, state->end - state->start)) {
        state->start = state->end = 0;
        if (state->ended || read_block(stream) != BP_OK || decode_block(stream, 0) != BP_OK)
            break;
    }
}

// Copies the rest of the text to a temporary file, and continues from that file.
static bp_status switch_to_spool(bp_istream *stream)
{
    bp_istream_state *state = stream->state;
    bp_spool copy = bp_spool_start(!stream->rewindable);
    copy_rest(stream, &copy);
    int descriptor = -1;
    if (bp_spool_finish(&copy, stream->path, &descriptor) != BP_OK)
        return stream->status = BP_ERROR_IO;
    gzFile file = gzdopen(descriptor, "rb");
    if (!file) {
        (void)close(descriptor);
        return stream->status = bp_error_set(BP_ERROR_MEMORY, "out of memory opening %s", stream->path);
    }
    (void)gzclose(state->file);
    state->file = file;
    state->converted = false;
    stream->rewindable = true;
    return stream->status == BP_OK ? bp_istream_rewind(stream) : stream->status;
}

bp_status bp_istream_mark(bp_istream *stream)
{
    // If the current line has been pushed back, it is the one that is marked.
    stream->state->lines_before_mark = stream->line_number - stream->state->unread;
    return stream->rewindable || stream->status != BP_OK ? stream->status : switch_to_spool(stream);
}

bp_status bp_istream_rewind(bp_istream *stream)
{
    bp_istream_seek(stream, (bp_istream_position){0});
    while (stream->line_number < stream->state->lines_before_mark && bp_istream_next(stream))
        continue;
    return stream->status;
}

bp_istream_position bp_istream_tell(const bp_istream *stream)
{
    return (bp_istream_position){stream->state->buffer_offset + (uint64_t)(stream->line - stream->state->buffer),
                                 stream->line_number - 1};
}

bool bp_istream_is_seekable(const bp_istream *stream)
{
    return stream->rewindable && !stream->state->converted;
}

bp_status bp_istream_make_seekable(bp_istream *stream)
{
    stream->state->lines_before_mark = 0;
    return bp_istream_is_seekable(stream) ? BP_OK : switch_to_spool(stream);
}

bp_status bp_istream_seek(bp_istream *stream, bp_istream_position position)
{
    gzFile file = stream->state->file;
    stream->status = BP_OK;
    if (position.offset == 0)
        return gzrewind(file) == 0 ? read_first_block(stream) : fail_to_read(stream);
    if (gzseek(file, (z_off_t)position.offset, SEEK_SET) < 0)
        return fail_to_read(stream);
    return read_from(stream, position) == BP_OK ? decode_block(stream, 0) : stream->status;
}

// ---- Lines ----------------------------------------------------------------------------------------------------------

const char *bp_istream_head(const bp_istream *stream)
{
    return stream->state->buffer;
}

bool bp_istream_next(bp_istream *stream)
{
    bp_istream_state *state = stream->state;
    if (state->unread) {
        state->unread = false;
        return stream->status == BP_OK;
    }
    while (stream->status == BP_OK) {
        char *line = state->buffer + state->start;
        size_t available = state->end - state->start;
        char *end = memchr(line, '\n', available);
        size_t length = end ? (size_t)(end - line) : available;
        if (length > BP_MAX_LINE) {
            bp_istream_fail_at(stream, stream->line_number + 1, "the line is longer than the limit of %d bytes",
                               BP_MAX_LINE);
        } else if (!end && state->ended && state->truncated) {
            bp_istream_fail_at(stream, stream->line_number + 1, "the gzipped data is cut off");
        } else if (end || (state->ended && length > 0)) {
            line[length] = '\0';
            state->start += length + (end != NULL);
            stream->line = line;
            stream->length = length;
            stream->unterminated = !end;
            stream->line_number++;
            return true;
        } else if (state->ended) {
            break;
        } else {
            // The line is incomplete, so move it to the front of the buffer and append another block.
            memmove(state->buffer, line, available);
            state->buffer_offset += state->start;
            state->start = 0;
            state->end = available;
            if (read_block(stream) == BP_OK)
                decode_block(stream, 0);
        }
    }
    return false;
}

bool bp_istream_next_nonblank(bp_istream *stream)
{
    while (bp_istream_next(stream))
        if (stream->line[strspn(stream->line, " \t")])
            return true;
    return false;
}

void bp_istream_unread(bp_istream *stream)
{
    stream->state->unread = true;
}
