// Tables of balls, as spreadsheets, pandas and numpy save them. A trajectory is one long table with a `frame` column.
#include "base/error.h"
#include "formats/csv_frames.h"
#include "formats/dialects.h"
#include "formats/text/print.h"

#include <inttypes.h>

// 1,234 is a fraction where semicolons part the cells, and 1.234 where anything else does. The other way round, and
// with no other number to show what the mark means, either could be a thousand and more.
static bp_status check_mark(const bp_csv_table *rows)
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
    bp_csv_table rows = {.reader = reader, .splitter = bp_splitter_create()};
    if (!rows.splitter)
        return bp_error_set(BP_ERROR_MEMORY, "out of memory opening %s", reader->text.path);
    reader->commas_allowed = true;
    if (bp_csv_header_find(reader, rows.splitter, &rows.header) == BP_OK && bp_csv_frames_read(&rows) == BP_OK &&
        !reader->indexing)
        check_mark(&rows);
    if (rows.comments > 0) {
        bp_reader_remark(reader, "skipped lines among the rows that start with #: %zu", rows.comments);
        reader->surplus = "its comments";
    }
    bp_splitter_destroy(rows.splitter);
    return reader->text.status;
}

bp_status bp_csv_write(FILE *file, const bp_frame *frame, uint64_t number)
{
    bool typed = frame->extras.highest_type > 0;
    bool coloured = frame->extras.coloured;
    bool unwrapped = frame->extras.unwrapped;
    if (number <= 1)
        (void)fprintf(file, "id,x,y,vx,vy,radius,mass%s%s%s%s\n", typed ? ",type" : "", coloured ? ",colour" : "",
                      unwrapped ? ",xu,yu" : "", number ? ",frame,step,time" : "");
    char tail[4 * BP_DECIMAL_SIZE];
    (void)snprintf(tail, sizeof tail, ",%" PRIu64 ",%" PRIu64 ",%s", number, frame->step, bp_print_time(frame).text);
    bp_pattern pattern = {.tail = number ? tail : NULL};
    (void)snprintf(pattern.letters, sizeof pattern.letters, "i,x,y,u,v,r,m%s%s%s", typed ? ",t" : "",
                   coloured ? ",c" : "", unwrapped ? ",X,Y" : "");
    return bp_print_rows(file, frame, &pattern);
}
