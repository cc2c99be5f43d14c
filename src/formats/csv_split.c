#include "formats/csv_split.h"

#include <stdlib.h>
#include <string.h>

// libcsv grows a cell by this much at a time.
enum { GROWTH = 1 << 14 };

static void start_parser(bp_splitter *splitter)
{
    (void)csv_init(&splitter->parser, CSV_STRICT | CSV_REPALL_NL);
    csv_set_blk_size(&splitter->parser, GROWTH);
    splitter->ended = true;
}

bp_splitter *bp_splitter_create(void)
{
    bp_splitter *splitter = malloc(sizeof *splitter);
    if (splitter)
        start_parser(splitter);
    return splitter;
}

void bp_splitter_destroy(bp_splitter *splitter)
{
    if (splitter)
        csv_free(&splitter->parser);
    free(splitter);
}

static void keep_cell(void *cell, size_t length, void *context)
{
    bp_splitter *splitter = context;
    if (length == 0 && splitter->delimiter == ' ')
        return;
    if (splitter->count++ >= BP_MAX_COLUMNS) {
        splitter->filled = length ? splitter->count : splitter->filled;
        return;
    }
    char *copy = splitter->text + splitter->used;
    if (length)
        memcpy(copy, cell, length);
    copy[length] = '\0';
    splitter->used += length + 1;
    copy = splitter->cells[splitter->count - 1] = bp_words_trim(copy);
    splitter->filled = *copy ? splitter->count : splitter->filled;
}

static void end_row(int terminator, void *context)
{
    (void)terminator;
    ((bp_splitter *)context)->ended = true;
}

static bp_split_result parse(bp_splitter *splitter, const char *bytes, size_t length)
{
    if (csv_parse(&splitter->parser, bytes, length, keep_cell, end_row, splitter) == length)
        return splitter->ended ? BP_SPLIT_DONE : BP_SPLIT_OPEN;
    return csv_error(&splitter->parser) == CSV_EPARSE ? BP_SPLIT_MISQUOTED : BP_SPLIT_TOO_LONG;
}

bp_split_result bp_splitter_feed(bp_splitter *splitter, const char *line)
{
    if ((splitter->fed += strlen(line) + 1) > BP_MAX_LINE)
        return BP_SPLIT_TOO_LONG;
    for (;;) {
        size_t length = splitter->delimiter == ' ' ? strcspn(line, "\t") : strlen(line);
        bp_split_result result = parse(splitter, line, length);
        if (result == BP_SPLIT_OPEN)
            result = parse(splitter, line[length] ? " " : "\n", 1);
        if (result != BP_SPLIT_OPEN || !line[length])
            return result;
        line += length + 1;
    }
}

bp_split_result bp_splitter_start(bp_splitter *splitter, char delimiter, const char *line)
{
    if (!splitter->ended) {
        csv_free(&splitter->parser);
        start_parser(splitter);
    }
    csv_set_delim(&splitter->parser, (unsigned char)delimiter);
    splitter->delimiter = delimiter;
    splitter->ended = false;
    splitter->fed = splitter->used = splitter->count = splitter->filled = 0;
    return bp_splitter_feed(splitter, line);
}
