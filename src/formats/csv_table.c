#include "formats/csv_table.h"

#include <string.h>

static bp_status split_row(bp_csv_table *rows)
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
static bp_status check_length(const bp_csv_table *rows)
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

bool bp_csv_table_next(bp_csv_table *rows)
{
    bp_text *text = &rows->reader->text;
    while (bp_text_next_filled(text)) {
        rows->start = bp_text_tell(text);
        if (text->line[strspn(text->line, " \t")] == '#' &&
            !bp_csv_header_fits_hashed_line(rows->reader, rows->splitter, &rows->header))
            rows->comments++;
        else if (split_row(rows) == BP_OK && rows->splitter->filled > 0)
            return check_length(rows) == BP_OK;
    }
    return false;
}

static bool has_cell(const bp_text *text, char delimiter, size_t number, const char *wanted, size_t length)
{
    const char *cell = text->line;
    for (; number > 1; number--, cell++)
        if (!(cell = strchr(cell, delimiter)))
            return false;
    return strncmp(cell, wanted, length) == 0 && (cell[length] == delimiter || cell[length] == '\0') &&
           !memchr(text->line, '"', text->length) && text->line[strspn(text->line, " \t")] != '#' && !text->unended;
}

void bp_csv_table_skip_alike(bp_csv_table *rows, bp_meaning meaning)
{
    bp_text *text = &rows->reader->text;
    const char *wanted = bp_csv_table_cell(rows, meaning);
    size_t number = rows->reader->sheet.columns.places[meaning].number, length = strlen(wanted);
    while (rows->header.delimiter != ' ' && bp_text_next(text)) {
        if (!has_cell(text, rows->header.delimiter, number, wanted, length)) {
            bp_text_hold(text);
            return;
        }
        rows->start = bp_text_tell(text);
    }
}

const char *bp_csv_table_cell(const bp_csv_table *rows, bp_meaning meaning)
{
    return rows->splitter->cells[rows->reader->sheet.columns.places[meaning].number - 1];
}

bp_status bp_csv_table_rewind(bp_csv_table *rows)
{
    rows->comments = 0;
    return bp_text_rewind(&rows->reader->text);
}
