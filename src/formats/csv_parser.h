// Finds the delimiter and the header of a CSV file, and then splits its records (rows) into tokens (cells). A record is
// usually one line, but a quoted token may run over several. A column's role is what it holds (text/schema.h).
//
// Real files have titles and comments above the header, and rows of units or of other names below it. The header is
// assumed to be the last line above the numbers that names an x and a y column. The file's delimiter is the one that
// splits the header into those names. With --header, the records start at the first line that has numbers where x and y
// should be.
#ifndef BP_FORMATS_CSV_PARSER_H
#define BP_FORMATS_CSV_PARSER_H

#include "formats/text/reader.h"

#include <csv.h>

typedef struct bp_csv_tokenizer {
    struct csv_parser libcsv;
    char delimiter;        // a space stands for any run of spaces and tabs
    bool complete;         // libcsv has seen the end of the record
    size_t bytes_in, used; // the bytes of the record so far, and the bytes of `text` that its tokens fill
    size_t count;          // of tokens; only the first BP_MAX_COLUMNS are stored
    size_t last_nonempty;  // the number, from 1, of the last token that is not empty
    char *tokens[BP_MAX_COLUMNS];
    char text[BP_MAX_LINE + BP_MAX_COLUMNS];
} bp_csv_tokenizer;

typedef struct bp_csv_parser {
    bp_reader *reader;
    bp_csv_tokenizer *tokenizer; // holds the tokens of the current record
    char delimiter;              // the file's
    size_t named_columns;        // the columns up to the last named one; no record may have fewer
    bp_istream_position start;   // of the current record
    size_t comments;             // the number of lines among the records that were skipped as comments
} bp_csv_parser;

// Sets the reader's schema, and leaves its stream before the first record. Close the parser even if this fails.
bp_status bp_csv_parser_open(bp_csv_parser *parser, bp_reader *reader);
void bp_csv_parser_close(bp_csv_parser *parser);

// Moves to the next record, past comments and empty records. Returns false at the end, and after an error.
bool bp_csv_parser_next(bp_csv_parser *parser);

// Returns the current record's token in the column that has `role`, or "" if there is none.
const char *bp_csv_parser_token(const bp_csv_parser *parser, bp_role role);

// Moves past the following records for as long as they have no quotes and the same text in the column that has `role`.
// This is several times faster than splitting them. The skipped records are not checked, and the tokens remain those of
// the record at which the skipping began.
void bp_csv_parser_skip_equal(bp_csv_parser *parser, bp_role role);

#endif
