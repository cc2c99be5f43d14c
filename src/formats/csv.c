// CSV files of balls, as spreadsheets, pandas and numpy save them. csv_parser.h splits a file into records (rows), and
// this file decides which of them make up the wanted frame (the balls at one moment). There are three cases:
//
// - With a column `frame`, the records with the same number make a frame, in whatever order they come.
// - Otherwise a clock, which is a column of times or steps, divides the records into frames if they look like frames.
// - Otherwise all records are one frame.
#include "base/error.h"
#include "formats/csv_parser.h"
#include "formats/format.h"
#include "formats/text/decode.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static const bp_frame_location ALL_RECORDS = {.last_record = UINT64_MAX};

static void add_ball(bp_csv_parser *parser)
{
    bp_decode_record(parser->reader, parser->tokenizer->tokens);
}

// Goes back to the record at which the stream was marked.
static bp_status rewind_records(bp_csv_parser *parser)
{
    parser->comments = 0;
    return bp_istream_rewind(&parser->reader->stream);
}

static bool next_numbered_record(bp_csv_parser *parser, double *number)
{
    return bp_csv_parser_next(parser) &&
           bp_decode_column(parser->reader, parser->tokenizer->tokens, BP_ROLE_FRAME, number) == BP_OK;
}

// Reads as far as the last record of the frame at `location`, and adds the balls that belong to that frame.
static bp_status read_location(bp_csv_parser *parser, const bp_frame_location *location)
{
    bool numbered = bp_schema_has(&parser->reader->frame.schema, BP_ROLE_FRAME);
    double number = location->number;
    while (numbered ? next_numbered_record(parser, &number) : bp_csv_parser_next(parser)) {
        if (number == location->number && parser->start.offset >= location->start.offset)
            add_ball(parser);
        if (parser->start.offset >= location->last_record)
            break;
    }
    return parser->reader->stream.status;
}

// ---- Numbered frames ------------------------------------------------------------------------------------------------

// A pass over the records. It adds an entry to the reader's index (its list of where frames are) whenever the frame
// number changes, so if the records are out of order, a frame has several entries until merge_index is called.
typedef struct frame_scan {
    bp_csv_parser *parser;
    bp_reader *reader;
    double number;  // the frame number of the current record
    bool unordered; // the frame number has gone down at some point
} frame_scan;

static int compare_locations(const void *first, const void *second)
{
    const bp_frame_location *a = first, *b = second;
    if (a->number != b->number)
        return a->number > b->number ? 1 : -1;
    return (a->start.offset > b->start.offset) - (a->start.offset < b->start.offset);
}

// Sorts the index by frame number, and merges each frame's entries into one that runs from its first record to its
// last, with records of other frames in between.
static void merge_index(const frame_scan *scan)
{
    if (!scan->unordered)
        return;
    bp_reader *reader = scan->reader;
    bp_frame_location *locations = reader->index.items;
    qsort(locations, reader->index.count, sizeof *locations, compare_locations);
    size_t distinct = 1;
    for (size_t i = 1; i < reader->index.count; i++) {
        if (locations[i].number > locations[distinct - 1].number)
            locations[distinct++] = locations[i];
        locations[distinct - 1].last_record = locations[i].last_record;
    }
    reader->index.count = distinct;
}

// Moves to the next record, and updates the index. When only the index is wanted, it also skips the records of the same
// frame that follow. Returns false at the end, and after an error.
static bool scan_record(frame_scan *scan)
{
    bp_csv_parser *parser = scan->parser;
    bp_reader *reader = scan->reader;
    double number = 0;
    if (!next_numbered_record(parser, &number))
        return false;
    if (reader->index.count == 0 || number != scan->number) {
        // A full index is merged, which keeps its size proportional to the number of frames rather than records. Its
        // capacity is then grown, so that merges are rare. If growing fails, bp_reader_add_location reports the error
        // when it runs out of room.
        if (scan->unordered && reader->index.count == reader->index.capacity) {
            merge_index(scan);
            (void)bp_list_grow(NULL, &reader->index.items, &reader->index.capacity, reader->index.count, 1,
                               sizeof *reader->index.items);
        }
        scan->unordered |= reader->index.count > 0 && number < scan->number;
        scan->number = number;
        if (bp_reader_add_location(reader, (bp_frame_location){.start = parser->start, .number = number}) != BP_OK)
            return false;
    }
    if (reader->indexing)
        bp_csv_parser_skip_equal(parser, BP_ROLE_FRAME);
    reader->index.items[reader->index.count - 1].last_record = parser->start.offset;
    return true;
}

// Returns how many frames are known to be complete: all but the latest, provided that the records are in order.
static uint64_t count_complete(const frame_scan *scan)
{
    return scan->unordered || scan->reader->index.count == 0 ? 0 : scan->reader->index.count - 1;
}

static void build_index(frame_scan *scan)
{
    while (scan_record(scan))
        continue;
    merge_index(scan);
}

// Reads the frame with the highest number. This takes one pass, so a pipe need not be copied and may be of any length.
static bp_status read_last_frame(frame_scan *scan)
{
    for (double highest = -INFINITY; scan_record(scan);) {
        if (scan->number > highest)
            bp_reader_clear_balls(scan->reader);
        highest = fmax(highest, scan->number);
        if (scan->number == highest)
            add_ball(scan->parser);
    }
    merge_index(scan);
    return bp_reader_suggest_frame(scan->reader, count_complete(scan));
}

// Reads the frame with the nth lowest number, from 1. Only the whole file can tell which number that is, so this takes
// two passes. An error that comes after the frame is complete becomes a note for the user, and not a failure.
static bp_status read_nth_frame(frame_scan *scan, uint64_t n)
{
    bp_reader *reader = scan->reader;
    bp_istream *stream = &reader->stream;
    if (bp_istream_mark(stream) != BP_OK)
        return stream->status;
    build_index(scan);
    if (n > reader->index.count || (stream->status != BP_OK && n > count_complete(scan)))
        return bp_reader_suggest_frame(reader, count_complete(scan));
    if (stream->status != BP_OK)
        bp_reader_note(reader, "took the frames to be in order, and passed over a fault: %s", bp_error_message());
    double wanted = reader->index.items[n - 1].number;
    rewind_records(scan->parser);
    for (double number = 0; next_numbered_record(scan->parser, &number) && (scan->unordered || number <= wanted);)
        if (number == wanted)
            add_ball(scan->parser);
    return stream->status;
}

static bp_status read_numbered(bp_csv_parser *parser)
{
    bp_reader *reader = parser->reader;
    frame_scan scan = {.parser = parser, .reader = reader};
    if (reader->indexing) {
        build_index(&scan);
        if (reader->stream.status != BP_OK)
            reader->index.count = count_complete(&scan);
        return reader->stream.status;
    }
    uint64_t wanted = reader->options->frame;
    bp_status status = wanted ? read_nth_frame(&scan, wanted) : read_last_frame(&scan);
    reader->frame_count = reader->index.count;
    return status;
}

// ---- Frames by a clock ----------------------------------------------------------------------------------------------

// Consecutive records that have the same text in the clock's column.
typedef struct clock_run {
    char clock[2 * BP_COLUMN_NAME_SIZE];
    uint64_t length;
    uint64_t id_hash; // the sum of the checksums of their ids, which does not depend on their order
} clock_run;

static bool clock_decreases(const char *earlier, const char *later)
{
    double times[2];
    char mark = 0;
    return bp_decimal_read(earlier, &times[0], &mark) && bp_decimal_read(later, &times[1], &mark) &&
           times[1] < times[0];
}

// Adds the runs to the index, and returns their number. Returns 0 instead if the runs do not look like frames. They do
// if all have the same length and the same ids, the clock never decreases, and each has more than one record (unless
// there is only one run).
static uint64_t index_runs(bp_csv_parser *parser)
{
    clock_run first_run = {0};
    clock_run run = {0};
    for (uint64_t count = 1;; run.length++) {
        bool more = bp_csv_parser_next(parser);
        const char *clock = more ? bp_csv_parser_token(parser, BP_ROLE_CLOCK) : "";
        if (!more || (run.length > 0 && strncmp(clock, run.clock, sizeof run.clock - 1) != 0)) {
            first_run = count == 1 ? run : first_run;
            if (run.length != first_run.length || run.id_hash != first_run.id_hash || (more && run.length < 2) ||
                clock_decreases(run.clock, clock))
                return 0;
            if (!more)
                return count;
            count++;
            run = (clock_run){0};
        }
        if (run.length == 0) {
            (void)snprintf(run.clock, sizeof run.clock, "%s", clock);
            if (bp_reader_add_location(parser->reader, (bp_frame_location){.start = parser->start}) != BP_OK)
                return 0;
        }
        parser->reader->index.items[count - 1].last_record = parser->start.offset;
        const char *id = bp_csv_parser_token(parser, BP_ROLE_ID);
        run.id_hash += crc32_z(0, (const Bytef *)id, strlen(id));
    }
}

static bp_status read_clocked(bp_csv_parser *parser)
{
    bp_reader *reader = parser->reader;
    const char *name = reader->frame.schema.columns[BP_ROLE_CLOCK].name;
    if (bp_istream_mark(&reader->stream) != BP_OK)
        return reader->stream.status;
    if ((reader->frame_count = index_runs(parser)) == 0)
        reader->index.count = 0;
    if (reader->stream.status != BP_OK || reader->indexing || rewind_records(parser) != BP_OK)
        return reader->stream.status;
    if (reader->frame_count == 0) {
        bp_reader_note(
            reader, "took all rows as one frame: if the column %s separates frames, name it frame with --header", name);
        return read_location(parser, &ALL_RECORDS);
    }
    if (reader->frame_count > 1)
        bp_reader_note(reader, "assumed that the column %s separates frames (see --header)", name);
    uint64_t wanted = reader->options->frame ? reader->options->frame : reader->frame_count;
    // A file without records has an empty index. A frame past the last is reported when the reader finishes.
    return wanted <= reader->index.count ? read_location(parser, &reader->index.items[wanted - 1]) : BP_OK;
}

// ---- The format -----------------------------------------------------------------------------------------------------

static bp_status read_records(bp_csv_parser *parser)
{
    bp_reader *reader = parser->reader;
    if (reader->target) {
        bp_istream_seek(&reader->stream, reader->target->start);
        return read_location(parser, reader->target);
    }
    if (bp_schema_has(&reader->frame.schema, BP_ROLE_FRAME))
        return read_numbered(parser);
    if (bp_schema_has(&reader->frame.schema, BP_ROLE_CLOCK))
        return read_clocked(parser);
    return reader->indexing ? BP_OK : read_location(parser, &ALL_RECORDS);
}

// Handles a file in which every decimal mark could be a thousands separator, as in 1,234. If the delimiter is a
// semicolon, the mark is assumed to be decimal, and a note tells the user so. Otherwise a point is accepted, and a
// comma is refused.
static void check_decimal_mark(bp_reader *reader, char delimiter)
{
    const char *number = reader->ambiguous_number;
    if (*number && delimiter == ';')
        bp_reader_note(reader, "assumed that the mark in %s is a decimal one", number);
    else if (*number && reader->decimal_mark == ',')
        bp_istream_fail_at(&reader->stream, reader->decimal_mark_line,
                           "the comma in '%s' could be a decimal mark or separate thousands, and no other number "
                           "tells which: save the file with decimal points and no thousands separators",
                           number);
}

static bp_status read_csv(bp_reader *reader)
{
    bp_csv_parser parser;
    reader->allow_decimal_comma = true;
    if (bp_csv_parser_open(&parser, reader) == BP_OK && read_records(&parser) == BP_OK && !reader->indexing)
        check_decimal_mark(reader, parser.delimiter);
    if (parser.comments > 0) {
        bp_reader_note(reader, "skipped lines among the rows that start with #: %zu", parser.comments);
        reader->surplus = "its comments";
    }
    bp_csv_parser_close(&parser);
    return reader->stream.status;
}

// A trajectory is one long table, with a single header and the extra columns frame, step and time. frame->number is 0
// outside a trajectory. The letters in line.codes are explained in frame.h.
static bp_status write_csv(FILE *file, const bp_frame *frame)
{
    bool has_types = frame->extras.highest_type > 0;
    bool coloured = frame->extras.coloured;
    bool unwrapped = frame->extras.unwrapped;
    if (frame->number <= 1)
        (void)fprintf(file, "id,x,y,vx,vy,radius,mass%s%s%s%s\n", has_types ? ",type" : "", coloured ? ",colour" : "",
                      unwrapped ? ",xu,yu" : "", frame->number ? ",frame,step,time" : "");
    char suffix[4 * BP_DECIMAL_SIZE];
    (void)snprintf(suffix, sizeof suffix, ",%" PRIu64 ",%" PRIu64 ",%s", frame->number, frame->step,
                   bp_frame_time_string(frame).text);
    bp_line_format line = {.suffix = frame->number ? suffix : NULL};
    (void)snprintf(line.codes, sizeof line.codes, "i,x,y,u,v,r,m%s%s%s", has_types ? ",t" : "", coloured ? ",c" : "",
                   unwrapped ? ",X,Y" : "");
    return bp_frame_write_balls(file, frame, &line);
}

const bp_format bp_csv_format = {{".csv"}, .has_frames = true, .read = read_csv, .write = write_csv};
