// An input stream that reads a text file line by line, in constant memory. The file may be gzipped, and may be a pipe.
// It is UTF-8, or UTF-16 with a byte-order mark, and its lines end in LF, CRLF or CR. Gzipped data that is cut off
// gives its complete lines before it fails.
//
// Errors are sticky: after the first one the stream returns no more lines, and later errors do not replace its status
// or message. The parsers record their own errors here too, so they can make several calls and check `status` once.
#ifndef BP_FORMATS_TEXT_ISTREAM_H
#define BP_FORMATS_TEXT_ISTREAM_H

#include "ballpit.h"
#include "base/words.h"

enum { BP_MAX_LINE = 1 << 20 }; // in bytes

typedef struct bp_istream {
    const char *path;
    bp_status status;
    bool rewindable; // the stream reads a regular file, and not a pipe

    char *line; // the current line, without its line end; the caller may modify it
    size_t length;
    uint64_t line_number; // from 1
    bool unterminated;    // the file ends within the current line

    struct bp_istream_state *state;
} bp_istream;

// Opens a stream, which must be closed even if this fails. Errors: IO, FORMAT, MEMORY.
bp_status bp_istream_open(bp_istream *stream, const char *path);
void bp_istream_close(bp_istream *stream);

// Returns the text of the file's first 64 KiB. Call it before reading any line.
const char *bp_istream_head(const bp_istream *stream);

// Move to the next line, or to the next that is not blank. They return false at the end, and after an error.
bool bp_istream_next(bp_istream *stream);
bool bp_istream_next_nonblank(bp_istream *stream);

// Pushes the current line back, so that the next call of bp_istream_next gives it again.
void bp_istream_unread(bp_istream *stream);

// bp_istream_mark remembers the next line. For a pipe, it copies the rest of the input to a temporary file.
// bp_istream_rewind goes back to the marked line, or to the start if there is none, and clears any error.
bp_status bp_istream_mark(bp_istream *stream);
bp_status bp_istream_rewind(bp_istream *stream);

// Where a line starts. All zeros is the start of the file.
typedef struct bp_istream_position {
    uint64_t offset, lines_before;
} bp_istream_position;

// Returns the position of the current line.
bp_istream_position bp_istream_tell(const bp_istream *stream);

// Returns whether positions are byte offsets into a regular file. That is false for a pipe, and once any text has been
// decompressed, converted from UTF-16, or had its line ends changed.
bool bp_istream_is_seekable(const bp_istream *stream);

// Copies the text to a temporary file, unless it is already seekable. Call it before reading any line.
bp_status bp_istream_make_seekable(bp_istream *stream);

// Makes the line at `position` the next, and clears any error. Every position except the start needs a seekable stream.
bp_status bp_istream_seek(bp_istream *stream, bp_istream_position position);

// Fails with FORMAT and the message "PATH, line N: ...", unless the stream has already failed. If `line` is 0, the
// message names no line.
bp_status bp_istream_fail_at(bp_istream *stream, uint64_t line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define bp_istream_fail(stream, ...) bp_istream_fail_at(stream, (stream)->line_number, __VA_ARGS__)

#endif
