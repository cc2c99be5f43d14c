// Finds the dialect and the header of a CSV file, and then splits its records into tokens. A record is usually one
// line, but a quoted token may run over several.
//
// Real files have titles and comments above the header, and rows of units or of other names below it. The header is
// taken to be the last line above the numbers that names an x and a y, and whichever delimiter makes it do so is the
// file's. With --header, the records start at the first line that has numbers where x and y should be.
#ifndef BP_FORMATS_CSV_PARSER_H
#define BP_FORMATS_CSV_PARSER_H

#include "formats/text/reader.h"

#include <csv.h>

typedef struct bp_csv_tokenizer {
    struct csv_parser libcsv;
    char delimiter;        // a space stands for any run of spaces and tabs
    bool complete;         // libcsv has seen the end of the record
    size_t bytes_in, used; // the length of the record so far, and of its tokens in `text`
    size_t count;          // of tokens; only the first BP_MAX_COLUMNS are stored
    size_t last_nonempty;  // the number, from 1, of the last token that is not empty
    char *tokens[BP_MAX_COLUMNS];
    char text[BP_MAX_LINE + BP_MAX_COLUMNS];
} bp_csv_tokenizer;

typedef struct bp_csv_parser {
    bp_reader *reader;
    bp_csv_tokenizer *tokenizer; // holds the tokens of the current record
    char delimiter;              // the file's
    size_t named_columns;        // the number of the last column that has a name; every record must reach it
    bp_istream_position start;   // of the current record
    size_t comments;             // the lines among the records that were skipped as comments
} bp_csv_parser;

// Sets the reader's schema, and leaves its stream before the first record. Close the parser even if this fails.
bp_status bp_csv_parser_open(bp_csv_parser *parser, bp_reader *reader);
void bp_csv_parser_close(bp_csv_parser *parser);

// Moves to the next record, past comments and empty records. Returns false at the end, and after an error.
bool bp_csv_parser_next(bp_csv_parser *parser);

// Returns the current record's token in the column that has `role`, or "" if there is none.
const char *bp_csv_parser_token(const bp_csv_parser *parser, bp_role role);

// Moves past the following records for as long as they have no quotes and the same text in the column that has `role`.
// This is several times faster than splitting them. They are not checked, and the tokens stay as they were.
void bp_csv_parser_skip_equal(bp_csv_parser *parser, bp_role role);

#endif
