// A text file as numbered lines, in constant memory. It may be gzipped and may be a pipe. Lines end in LF, CRLF or CR.
// The text is UTF-8, or the UTF-16 that a byte-order mark declares. Gzipped data that is cut off gives its whole lines
// before it fails.
#ifndef BP_FORMATS_TEXT_TEXT_H
#define BP_FORMATS_TEXT_TEXT_H

#include "ballpit.h"
#include "formats/text/words.h"

#include <stdbool.h>

enum { BP_MAX_LINE = 1 << 20 };

typedef struct bp_text {
    const char *path;
    bp_status status; // once it is not BP_OK there are no more lines, and the message stands
    bool rewindable;

    char *line; // without its line end; the reader may change it
    size_t length;
    uint64_t number;
    bool unended; // the file stops within this line

    struct bp_text_stream *stream;
} bp_text;

// Close it whether or not this fails. Errors: IO, FORMAT, MEMORY.
bp_status bp_text_open(bp_text *text, const char *path);
void bp_text_close(bp_text *text);

// The file's first few thousand bytes, before any line has been taken.
const char *bp_text_opening(const bp_text *text);

// These are false at the end, and after a failure.
bool bp_text_next(bp_text *text);
bool bp_text_next_filled(bp_text *text); // skips blank lines

// Makes the present line the next one too.
void bp_text_hold(bp_text *text);

// Marks the next line, and comes back to it, even after a fault. What is left of a pipe is first copied to a temporary
// file.
bp_status bp_text_mark(bp_text *text);
bp_status bp_text_rewind(bp_text *text);

// Where a line starts. All zeros is the start of the file.
typedef struct bp_text_place {
    uint64_t offset, lines_before;
} bp_text_place;

// Of the present line.
bp_text_place bp_text_tell(const bp_text *text);

// Whether the text so far is the very bytes of a regular file, so that its places are offsets into that.
bool bp_text_is_seekable(const bp_text *text);

// Before the first line is taken: copies text that is not seekable to a temporary file, which is.
bp_status bp_text_make_seekable(bp_text *text);

// Makes the line at a place the next, even after a fault. But for the start, the text must be seekable.
bp_status bp_text_seek(bp_text *text, bp_text_place place);

// Fails with FORMAT, and puts the file and line (unless that is 0) before the message. An earlier failure prevails.
bp_status bp_text_fail_at(bp_text *text, uint64_t line, const char *format, ...) __attribute__((format(printf, 3, 4)));
#define bp_text_fail(text, ...) bp_text_fail_at(text, (text)->number, __VA_ARGS__)

#endif
