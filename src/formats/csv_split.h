// Cuts lines into cells, through libcsv. A quoted cell may run over several lines.
#ifndef BP_FORMATS_CSV_SPLIT_H
#define BP_FORMATS_CSV_SPLIT_H

#include "formats/text/columns.h"

#include <csv.h>

typedef enum bp_split_result {
    BP_SPLIT_DONE,
    BP_SPLIT_OPEN, // within a quoted cell: feed it the next line
    BP_SPLIT_MISQUOTED,
    BP_SPLIT_TOO_LONG, // past BP_MAX_LINE, or out of memory
} bp_split_result;

typedef struct bp_splitter {
    struct csv_parser parser;
    char delimiter; // a space stands for any run of spaces and tabs
    bool ended;
    size_t fed, used;
    size_t count;  // of cells, which may be more than were kept
    size_t filled; // the cells up to the last that is not empty
    char *cells[BP_MAX_COLUMNS];
    char text[BP_MAX_LINE + BP_MAX_COLUMNS];
} bp_splitter;

// NULL when memory runs out.
bp_splitter *bp_splitter_create(void);
void bp_splitter_destroy(bp_splitter *splitter);

// Starts a row with its first line, and goes on with it.
bp_split_result bp_splitter_start(bp_splitter *splitter, char delimiter, const char *line);
bp_split_result bp_splitter_feed(bp_splitter *splitter, const char *line);

#endif
