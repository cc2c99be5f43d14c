// Tables of balls, as spreadsheets, pandas and numpy save them. A trajectory is one long table with a `frame` column.
#include "base/error.h"
#include "formats/csv_header.h"
#include "formats/dialects.h"
#include "formats/text/print.h"
#include "formats/text/row.h"

#include <inttypes.h>
#include <string.h>

typedef struct table {
    bp_reader *reader;
    bp_splitter *splitter;
    bp_csv_header header;
    double frame; // the number in the last row's frame column
} table;

static bp_status split_row(table *rows)
{
    bp_text *text = &rows->reader->text;
    uint64_t first_line = text->number;
    bp_split_result result = bp_splitter_start(rows->splitter, rows->header.delimiter, text->line);
    while (result == BP_SPLIT_OPEN && bp_text_next(text))
        result = bp_splitter_feed(rows->splitter, text->line);
    if (result == BP_SPLIT_DONE)
        return BP_OK;
    return bp_text_fail_at(text, first_line, "column %zu has a quotation mark that is %s", rows->splitter->count + 1,
                           result == BP_SPLIT_MISQUOTED ? "out of place: quote the cell, and double those within it"
                                                        : "never closed, or the row is too long");
}

// A row of another length has lost or gained a cell somewhere, so none of its cells can be trusted.
static bp_status check_length(const table *rows)
{
    bp_text *text = &rows->reader->text;
    const bp_splitter *splitter = rows->splitter;
    size_t columns = rows->reader->sheet.columns.count;
    if (splitter->count < rows->header.named)
        return bp_text_fail(text, "column %zu is missing: the row has %zu cells, and the header has %zu%s",
                            splitter->count + 1, splitter->count, rows->header.named,
                            text->unended ? "; the file may be cut off" : "");
    if (splitter->filled > columns)
        return bp_text_fail(text, "column %zu has no heading: the row has %zu cells, and the header has %zu%s",
                            columns + 1, splitter->filled, columns,
                            rows->header.delimiter == ',' ? "; a number or a text with a comma in it needs quotes"
                                                          : "");
    return BP_OK;
}

// Starts afresh when the row begins a new frame that may be the wanted one.
static bp_status follow_frames(table *rows)
{
    bp_reader *reader = rows->reader;
    double frame = 0;
    if (bp_row_read(reader, rows->splitter->cells, BP_MEANS_FRAME, &frame) != BP_OK)
        return reader->text.status;
    if (reader->frames > 0 && frame < rows->frame)
        return bp_text_fail(&reader->text,
                            "frame %g comes after frame %g: sort the rows by frame, or rename the column", frame,
                            rows->frame);
    if (reader->frames == 0 || frame > rows->frame) {
        reader->frames++;
        if (reader->typed->frame == 0 || reader->frames <= reader->typed->frame)
            reader->sheet.count = reader->sheet.kept = 0;
    }
    rows->frame = frame;
    return BP_OK;
}

static bp_status read_rows(table *rows)
{
    bp_reader *reader = rows->reader;
    bp_text *text = &reader->text;
    bool framed = bp_columns_have(&reader->sheet.columns, BP_MEANS_FRAME);
    size_t comments = 0;
    while (bp_text_next_filled(text)) {
        if (text->line[strspn(text->line, " \t")] == '#' &&
            !bp_csv_header_fits_hashed_line(reader, rows->splitter, &rows->header)) {
            comments++;
            continue;
        }
        if (split_row(rows) != BP_OK || rows->splitter->filled == 0)
            continue;
        if (check_length(rows) != BP_OK || (framed && follow_frames(rows) != BP_OK))
            break;
        if (reader->typed->frame && reader->frames > reader->typed->frame)
            break;
        bp_row_add(reader, rows->splitter->cells);
    }
    if (comments > 0)
        bp_reader_remark(reader, "skipped lines among the rows that start with #: %zu", comments);
    return text->status;
}

// 1,234 is a fraction where semicolons part the cells, and 1.234 where anything else does. The other way round, and
// with no other number to show what the mark means, either could be a thousand and more.
static bp_status check_mark(const table *rows)
{
    bp_reader *reader = rows->reader;
    bool semicolons = rows->header.delimiter == ';';
    if (reader->doubtful[0] && reader->mark == ',' && !semicolons)
        return bp_text_fail_at(&reader->text, reader->mark_line,
                               "the comma in '%s' could be a decimal mark or part thousands, and no other number "
                               "tells which: save the file with decimal points and no thousands separators",
                               reader->doubtful);
    if (reader->doubtful[0] && semicolons)
        bp_reader_remark(reader, "assumed that the mark in %s is a decimal one", reader->doubtful);
    return BP_OK;
}

bp_status bp_csv_read(bp_reader *reader)
{
    table rows = {.reader = reader, .splitter = bp_splitter_create()};
    if (!rows.splitter)
        return bp_error_set(BP_ERROR_MEMORY, "out of memory opening %s", reader->text.path);
    reader->commas_allowed = true;
    if (bp_csv_header_find(reader, rows.splitter, &rows.header) == BP_OK && read_rows(&rows) == BP_OK)
        check_mark(&rows);
    bp_splitter_destroy(rows.splitter);
    return reader->text.status;
}

bp_status bp_csv_write(FILE *file, const bp_frame *frame, uint64_t number)
{
    bool typed = frame->extras.highest_type > 0;
    bool coloured = frame->extras.coloured;
    if (number <= 1)
        (void)fprintf(file, "id,x,y,vx,vy,radius,mass%s%s%s\n", typed ? ",type" : "", coloured ? ",colour" : "",
                      number ? ",frame,step,time" : "");
    char tail[4 * BP_DECIMAL_SIZE];
    (void)snprintf(tail, sizeof tail, ",%" PRIu64 ",%" PRIu64 ",%s", number, frame->step, bp_print_time(frame).text);
    bp_pattern pattern = {.tail = number ? tail : NULL};
    (void)snprintf(pattern.letters, sizeof pattern.letters, "i,x,y,u,v,r,m%s%s", typed ? ",t" : "",
                   coloured ? ",c" : "");
    return bp_print_rows(file, frame, &pattern);
}
