// The rows of a table whose header has been found, one at a time.
#ifndef BP_FORMATS_CSV_TABLE_H
#define BP_FORMATS_CSV_TABLE_H

#include "formats/csv_header.h"

typedef struct bp_csv_table {
    bp_reader *reader;
    bp_splitter *splitter; // which holds the cells of the present row
    bp_csv_header header;
    bp_text_place start; // of the present row
    size_t comments;     // lines that were skipped
} bp_csv_table;

// Moves to the next row, past comments and empty ones. It is false at the end, and after a failure.
bool bp_csv_table_next(bp_csv_table *rows);

// Moves on over the plain rows that have the same text in a column, several times faster than splitting them would.
// They are not checked, and the splitter keeps the cells that it had.
void bp_csv_table_skip_alike(bp_csv_table *rows, bp_meaning meaning);

// The present row's cell in a column that the table has.
const char *bp_csv_table_cell(const bp_csv_table *rows, bp_meaning meaning);

// Goes back to the row at which the text was marked.
bp_status bp_csv_table_rewind(bp_csv_table *rows);

#endif
