// The particle files of Princeton's course on algorithms. The first line is the number of balls, and each ball then has
// a line of nine numbers. The box is the unit square, with walls. We read these files, and never write them.
#include "formats/format.h"
#include "formats/text/decode.h"

#include <string.h>

enum { COLUMNS = 9, MAX_PEEKED = 512 };

// Returns whether a line consists of exactly `count` numbers.
static bool has_numbers(const char *line, size_t count)
{
    char copy[MAX_PEEKED];
    char *words[COLUMNS];
    (void)snprintf(copy, sizeof copy, "%.*s", (int)strcspn(line, "\r\n"), line);
    if (bp_words_split(copy, words, COLUMNS) != count)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!bp_decode_is_number(words[i]))
            return false;
    return true;
}

static const char *next_line(const char *line)
{
    line += strcspn(line, "\r\n");
    return line + strspn(line, " \t\r\n");
}

// The third line is checked too, because an XYZ file also starts with a count, and its second line may be anything.
static bool recognise_princeton(const char *head)
{
    const char *first = head + strspn(head, " \t\r\n");
    const char *second = next_line(first);
    const char *third = next_line(second);
    return has_numbers(first, 1) && has_numbers(second, COLUMNS) && (!*third || has_numbers(third, COLUMNS));
}

static bp_status read_princeton(bp_reader *reader)
{
    bp_istream *stream = &reader->stream;
    bp_parsed_frame *frame = &reader->frame;
    *frame = (bp_parsed_frame){.has_box = true, .side = {1, 1}, .has_boundary = true, .byte_colours = true};
    if (!bp_reader_use_header_option(reader, NULL))
        bp_reader_assume_columns(reader, NULL, "x,y,vx,vy,radius,mass,red,green,blue");
    size_t count = 0;
    if (!bp_istream_next_nonblank(stream) || bp_decode_count(reader, bp_words_trim(stream->line), &count) != BP_OK ||
        bp_schema_check(&frame->schema, stream, stream->line_number) != BP_OK ||
        bp_decode_lines(reader, count, true) != BP_OK)
        return stream->status;
    // Some files end with a description, which is ignored.
    if (bp_istream_next_nonblank(stream) && has_numbers(stream->line, COLUMNS))
        return bp_reader_fail(reader, "there are more balls than the %zu that the first line announces", count);
    bp_reader_note(reader, "read as a Princeton particle file%s%s", *frame->assumed_columns ? ": " : "",
                   frame->assumed_columns);
    return stream->status;
}

const bp_format bp_princeton_format = {.recognise = recognise_princeton, .read = read_princeton};
