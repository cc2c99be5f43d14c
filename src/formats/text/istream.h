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

// Returns the file's first block of text, from 64 KiB of its bytes. Call it before reading any line.
const char *bp_istream_head(const bp_istream *stream);

// Move to the next line, or to the next that is not blank. They return false at the end, and after an error.
bool bp_istream_next(bp_istream *stream);
bool bp_istream_next_nonblank(bp_istream *stream);

// Pushes the current line back, so that it is also the next.
void bp_istream_unread(bp_istream *stream);

// Mark the next line, and go back to the mark or else to the start. Marking a pipe copies the rest of it to a temporary
// file. Rewinding clears any error.
bp_status bp_istream_mark(bp_istream *stream);
bp_status bp_istream_rewind(bp_istream *stream);

// Where a line starts. All zeros is the start of the file.
typedef struct bp_istream_position {
    uint64_t offset, lines_before;
} bp_istream_position;

// Returns the position of the current line.
bp_istream_position bp_istream_tell(const bp_istream *stream);

// Returns whether positions are offsets into a regular file, which they are not if any text has needed converting.
bool bp_istream_is_seekable(const bp_istream *stream);

// Copies the text to a temporary file, unless it is already seekable. Call it before reading any line.
bp_status bp_istream_make_seekable(bp_istream *stream);

// Makes the line at `position` the next, and clears any error. Any position but the start needs a seekable stream.
bp_status bp_istream_seek(bp_istream *stream, bp_istream_position position);

// Fails with FORMAT and the message "PATH, line N: ...", unless the stream has already failed. A line of 0 is left out.
bp_status bp_istream_fail_at(bp_istream *stream, uint64_t line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define bp_istream_fail(stream, ...) bp_istream_fail_at(stream, (stream)->line_number, __VA_ARGS__)

#endif
