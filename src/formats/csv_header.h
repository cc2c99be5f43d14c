// Finds a table's header among titles and comments: it is the last line above the numbers that names an x and a y.
// Whichever delimiter makes it do so is the file's. Rows of other names and of units may stand under it, and --header
// takes its place.
#ifndef BP_FORMATS_CSV_HEADER_H
#define BP_FORMATS_CSV_HEADER_H

#include "formats/csv_split.h"
#include "formats/text/reader.h"

typedef struct bp_csv_header {
    char delimiter;
    size_t named; // the columns up to the last that has a name
} bp_csv_header;

// Sets the sheet's columns, and leaves the text at the first row.
bp_status bp_csv_header_find(bp_reader *reader, bp_splitter *splitter, bp_csv_header *header);

// Whether the present line is a row although it starts with #, as a colour and a spreadsheet's #N/A do.
bool bp_csv_header_fits_hashed_line(const bp_reader *reader, bp_splitter *splitter, const bp_csv_header *header);

#endif
