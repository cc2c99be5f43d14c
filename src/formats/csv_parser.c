// libcsv splits each record (row) into tokens (cells), and handles its quotes. The header is found by splitting each
// line at the top of the file with every delimiter in turn. A column's role is what it holds, such as x or the radius
// (text/schema.h). reader->surplus describes what the file would lose if it were overwritten with a saved state
// (format.h).
#include "formats/csv_parser.h"

#include "base/error.h"
#include "formats/text/decode.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_PREAMBLE = 1000,   // the header must be among this many lines at the top
    TOKEN_GROWTH = 1 << 14 // libcsv enlarges its buffer by this many bytes at a time
};

static const char DELIMITERS[] = ",;\t| ";

// ---- The tokenizer --------------------------------------------------------------------------------------------------

typedef enum split_result {
    SPLIT_DONE,
    SPLIT_OPEN, // the line ends within a quoted token, so the record needs the next line
    SPLIT_MISQUOTED,
    SPLIT_TOO_LONG, // the record is longer than BP_MAX_LINE, or memory has run out
} split_result;

static void start_libcsv(bp_csv_tokenizer *tokenizer)
{
    (void)csv_init(&tokenizer->libcsv, CSV_STRICT | CSV_REPALL_NL);
    csv_set_blk_size(&tokenizer->libcsv, TOKEN_GROWTH);
    tokenizer->complete = true;
}

static void on_token(void *token, size_t length, void *context)
{
    bp_csv_tokenizer *tokenizer = context;
    if (length == 0 && tokenizer->delimiter == ' ')
        return;
    if (tokenizer->count++ >= BP_MAX_COLUMNS) {
        tokenizer->last_nonempty = length ? tokenizer->count : tokenizer->last_nonempty;
        return;
    }
    char *copy = tokenizer->text + tokenizer->used;
    if (length)
        memcpy(copy, token, length);
    copy[length] = '\0';
    tokenizer->used += length + 1;
    copy = tokenizer->tokens[tokenizer->count - 1] = bp_words_trim(copy);
    tokenizer->last_nonempty = *copy ? tokenizer->count : tokenizer->last_nonempty;
}

static void on_record_end(int terminator, void *context)
{
    (void)terminator;
    ((bp_csv_tokenizer *)context)->complete = true;
}

static split_result feed_bytes(bp_csv_tokenizer *tokenizer, const char *bytes, size_t length)
{
    if (csv_parse(&tokenizer->libcsv, bytes, length, on_token, on_record_end, tokenizer) == length)
        return tokenizer->complete ? SPLIT_DONE : SPLIT_OPEN;
    return csv_error(&tokenizer->libcsv) == CSV_EPARSE ? SPLIT_MISQUOTED : SPLIT_TOO_LONG;
}

// Passes a line and its line end to libcsv. libcsv supports only one delimiter, so if that is a space, each tab is
// passed as a space too.
static split_result feed_line(bp_csv_tokenizer *tokenizer, const char *line)
{
    if ((tokenizer->bytes_in += strlen(line) + 1) > BP_MAX_LINE)
        return SPLIT_TOO_LONG;
    for (;;) {
        size_t length = tokenizer->delimiter == ' ' ? strcspn(line, "\t") : strlen(line);
        split_result result = feed_bytes(tokenizer, line, length);
        if (result == SPLIT_OPEN)
            result = feed_bytes(tokenizer, line[length] ? " " : "\n", 1);
        if (result != SPLIT_OPEN || !line[length])
            return result;
        line += length + 1;
    }
}

// Starts a new record with its first line.
static split_result split(bp_csv_tokenizer *tokenizer, char delimiter, const char *line)
{
    // After an unfinished record, libcsv has state left over, which only restarting it clears.
    if (!tokenizer->complete) {
        csv_free(&tokenizer->libcsv);
        start_libcsv(tokenizer);
    }
    csv_set_delim(&tokenizer->libcsv, (unsigned char)delimiter);
    tokenizer->delimiter = delimiter;
    tokenizer->complete = false;
    tokenizer->bytes_in = tokenizer->used = tokenizer->count = tokenizer->last_nonempty = 0;
    return feed_line(tokenizer, line);
}

// Splits the current line, and returns whether it is a complete record.
static bool split_line(const bp_csv_parser *parser, char delimiter)
{
    return split(parser->tokenizer, delimiter, parser->reader->stream.line) == SPLIT_DONE;
}

const char *bp_csv_parser_token(const bp_csv_parser *parser, bp_role role)
{
    size_t number = parser->reader->frame.schema.columns[role].number;
    return number > 0 && number <= parser->tokenizer->count ? parser->tokenizer->tokens[number - 1] : "";
}

// ---- Comments -------------------------------------------------------------------------------------------------------

// Returns what follows the # or % that starts a comment, or the whole line if it is not a comment. In the header
// "#,x,y" the # really names a column of row numbers. Skipping it just leaves that column without a name.
static const char *skip_comment_sign(const char *line)
{
    const char *sign = line + strspn(line, " ");
    return *sign == '#' || *sign == '%' ? sign + strspn(sign, "#% ") : line;
}

// Returns whether a line is neither a comment nor only delimiters.
static bool has_content(const char *line)
{
    return skip_comment_sign(line) == line && line[strspn(line, DELIMITERS)];
}

// Returns whether the current line starts with # and yet is a record rather than a comment. Its first token may be a
// colour or a label. If the first column holds numbers, the token may only be a spreadsheet's error such as #N/A, which
// must be reported and not skipped.
static bool is_record_starting_with_hash(const bp_csv_parser *parser)
{
    const char *line = parser->reader->stream.line + strspn(parser->reader->stream.line, " \t");
    // The roles up to BP_ROLE_ID are those whose columns always hold numbers.
    bool number_first = false;
    for (bp_role role = 0; role <= BP_ROLE_ID; role++)
        number_first |= parser->reader->frame.schema.columns[role].number == 1;
    bool spreadsheet_error = (line[1] >= 'A' && line[1] <= 'Z') || line[1] == '#';
    return line[0] == '#' && line[1] != ' ' && (!number_first || spreadsheet_error) &&
           split(parser->tokenizer, parser->delimiter, line) == SPLIT_DONE &&
           parser->tokenizer->count >= parser->named_columns && strpbrk(line, "0123456789");
}

// ---- Units ----------------------------------------------------------------------------------------------------------

// Returns the length of the "mm" in a unit such as mm, mm/s, mm^2, mm2 or mm².
static size_t base_unit_length(const char *unit)
{
    size_t length = strcspn(unit, ")]/ ^2");
    const char *square = strstr(unit, "²");
    return square && square < unit + length ? (size_t)(square - unit) : length;
}

// Returns whether two units are based on the same unit of length, as mm and mm/s are, or if either is missing.
static bool units_agree(const char *unit, const char *other)
{
    static const char opening[] = "([/ ";
    unit += strspn(unit, opening);
    other += strspn(other, opening);
    size_t length = base_unit_length(unit);
    return !*unit || !*other || (length == base_unit_length(other) && strncmp(unit, other, length) == 0);
}

// Checks that all lengths and velocities use one unit of length, since nothing is converted. The units are the current
// tokens if `in_tokens` is set, and otherwise come from the columns' names. An error is reported at `line`.
static bp_status check_units(const bp_csv_parser *parser, bool in_tokens, uint64_t line)
{
    static const bp_role lengths[] = {BP_ROLE_X, BP_ROLE_Y, BP_ROLE_RADIUS, BP_ROLE_DIAMETER, BP_ROLE_VX, BP_ROLE_VY};
    bp_reader *reader = parser->reader;
    const char *first_name = "";
    const char *first_unit = "";
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        const char *name = reader->frame.schema.columns[lengths[i]].name;
        const char *unit = in_tokens ? bp_csv_parser_token(parser, lengths[i]) : bp_schema_unit(name);
        if (!units_agree(first_unit, unit))
            return bp_istream_fail_at(&reader->stream, line,
                                      "the columns '%s' and '%s' have different units: convert one of them", first_name,
                                      name);
        if (*unit)
            reader->surplus = "its units";
        first_name = *first_unit ? first_name : name;
        first_unit = *first_unit ? first_unit : unit;
    }
    return BP_OK;
}

// Returns whether a token is a number, or something that programs write in place of a bad or missing number.
static bool is_value(const char *token)
{
    static const char *const placeholders[] = {"nan", "na", "n/a", "null", "none", "inf"};
    token += strspn(token, "+-.");
    for (size_t i = 0; i < sizeof placeholders / sizeof *placeholders; i++)
        if (bp_words_match(token, placeholders[i]))
            return true;
    return (*token >= '0' && *token <= '9') || *token == '#' || bp_decode_is_number(token);
}

// Returns whether the current line is a subheader: a row below the header with other names or units for the columns.
// The row is assumed to hold names if there is a letter x in the x column and a y in the y column. Otherwise it is
// assumed to hold units, and those are checked.
static bool read_subheader(const bp_csv_parser *parser)
{
    if (!split_line(parser, parser->delimiter) ||
        (parser->delimiter == ' ' && parser->tokenizer->count != parser->named_columns))
        return false;
    for (bp_role role = 0; role <= BP_ROLE_ID; role++)
        if (is_value(bp_csv_parser_token(parser, role)))
            return false;
    const char *x = bp_csv_parser_token(parser, BP_ROLE_X);
    const char *y = bp_csv_parser_token(parser, BP_ROLE_Y);
    if (*x && *y && !(strpbrk(x, "xX") && strpbrk(y, "yY")))
        check_units(parser, true, parser->reader->stream.line_number);
    return true;
}

// ---- The header -----------------------------------------------------------------------------------------------------

static size_t count_roles(const bp_schema *schema)
{
    size_t count = 0;
    for (bp_role role = 0; role < BP_ROLE_COUNT; role++)
        count += bp_schema_has(schema, role);
    return count;
}

// Makes the current line the header if it names an x and a y, and returns whether it did. `confident` means that a
// header has already been found, and that it is neither a comment nor separated by spaces, as a mere sentence would be.
// Such a header is replaced only by a line that has at least as many roles, and a delimiter other than a space.
static bool try_header(bp_csv_parser *parser, bool confident)
{
    bp_reader *reader = parser->reader;
    bp_csv_tokenizer *tokenizer = parser->tokenizer;
    size_t fewest_roles = confident ? count_roles(&reader->frame.schema) : 0;
    const char *line = skip_comment_sign(reader->stream.line);
    for (const char *delimiter = DELIMITERS; *delimiter && !(confident && *delimiter == ' '); delimiter++) {
        if (!strchr(line, *delimiter) || split(tokenizer, *delimiter, line) != SPLIT_DONE)
            continue;
        bp_schema schema;
        bp_schema_set(&schema, NULL, tokenizer->tokens, tokenizer->count);
        if (bp_schema_has_positions(&schema) && count_roles(&schema) >= fewest_roles) {
            reader->frame.schema = schema;
            parser->delimiter = *delimiter;
            parser->named_columns = tokenizer->last_nonempty;
            return true;
        }
    }
    return false;
}

// Switches to a delimiter that gives the current line as many tokens as the header. numpy writes its commented header
// just as the user gave it, so the header's delimiter may differ from that of the records.
static void match_delimiter(bp_csv_parser *parser)
{
    size_t count = parser->reader->frame.schema.count;
    if (!split_line(parser, parser->delimiter) || parser->tokenizer->count == count)
        return;
    for (const char *delimiter = DELIMITERS; *delimiter; delimiter++) {
        if (split_line(parser, *delimiter) && parser->tokenizer->count == count) {
            parser->delimiter = *delimiter;
            return;
        }
    }
}

// Under a header that is separated by spaces, the first record must have a number in the x column, or two numbers
// elsewhere. That is because any sentence with the words x and y looks like such a header.
static bool can_be_first_record(const bp_csv_parser *parser)
{
    if (parser->delimiter != ' ' || !split_line(parser, ' '))
        return true;
    size_t numbers = 0;
    for (size_t i = 0; i < parser->tokenizer->count && i < BP_MAX_COLUMNS; i++)
        numbers += bp_decode_is_number(parser->tokenizer->tokens[i]);
    return numbers >= 2 || bp_decode_is_number(bp_csv_parser_token(parser, BP_ROLE_X));
}

// Reads up to the first record. Returns the header's line number, or 0 if there is no header.
static uint64_t find_header(bp_csv_parser *parser)
{
    bp_istream *stream = &parser->reader->stream;
    uint64_t header_line = 0;
    size_t subheaders = 0;
    size_t lines_with_text = 0; // above the first record, including the header
    bool header_is_comment = false;
    while ((header_line || stream->line_number < MAX_PREAMBLE) && bp_istream_next_nonblank(stream)) {
        bool comment = skip_comment_sign(stream->line) != stream->line;
        bool confident = header_line && !header_is_comment && parser->delimiter != ' ';
        if (!(comment && confident) && try_header(parser, confident)) {
            header_line = stream->line_number;
            header_is_comment = comment;
            subheaders = 0;
        } else if (header_line && (has_content(stream->line) || is_record_starting_with_hash(parser))) {
            if (header_is_comment)
                match_delimiter(parser);
            if (read_subheader(parser)) {
                subheaders++;
            } else if (can_be_first_record(parser)) {
                bp_istream_unread(stream);
                break;
            }
        }
        lines_with_text += stream->line[strspn(stream->line, DELIMITERS)] != '\0';
    }
    if (lines_with_text > 1)
        parser->reader->surplus = "the lines around its header";
    if (subheaders > 0)
        bp_reader_note(parser->reader, "skipped rows of names or units under the header: %zu", subheaders);
    return header_line;
}

// For --header: returns whether the current line is a record, and if so sets the delimiter. A record has numbers for
// both x and y, or has the right number of tokens and a number for one of them. The comma is tried late, because a file
// with another delimiter may have decimal commas.
static bool try_first_record(bp_csv_parser *parser)
{
    for (const char *delimiter = ";\t|, "; *delimiter; delimiter++) {
        parser->delimiter = *delimiter;
        if (!strchr(parser->reader->stream.line, *delimiter) || !split_line(parser, *delimiter))
            continue;
        bool x = bp_decode_is_number(bp_csv_parser_token(parser, BP_ROLE_X));
        bool y = bp_decode_is_number(bp_csv_parser_token(parser, BP_ROLE_Y));
        if ((x && y) || ((x || y) && parser->tokenizer->count == parser->named_columns))
            return true;
    }
    return false;
}

// For --header: reads up to the first record.
static bp_status find_first_record(bp_csv_parser *parser)
{
    bp_reader *reader = parser->reader;
    bp_istream *stream = &reader->stream;
    parser->named_columns = reader->frame.schema.count;
    for (size_t skipped = 0; stream->line_number < MAX_PREAMBLE && bp_istream_next_nonblank(stream);) {
        if (has_content(stream->line) && try_first_record(parser)) {
            if (skipped > 0)
                bp_reader_note(reader, "skipped lines above the numbers: %zu", skipped);
            bp_istream_unread(stream);
            return BP_OK;
        }
        skipped += has_content(stream->line);
        reader->surplus = "the lines above its numbers";
    }
    return bp_istream_fail_at(stream, 0, "no line has numbers where --header puts x and y");
}

bp_status bp_csv_parser_open(bp_csv_parser *parser, bp_reader *reader)
{
    bp_istream *stream = &reader->stream;
    bp_schema *schema = &reader->frame.schema;
    *parser = (bp_csv_parser){.reader = reader, .tokenizer = malloc(sizeof *parser->tokenizer)};
    if (!parser->tokenizer)
        return stream->status = bp_error_set(BP_ERROR_MEMORY, "out of memory opening %s", stream->path);
    start_libcsv(parser->tokenizer);

    bool from_option = bp_reader_use_header_option(reader, NULL);
    uint64_t header_line = from_option ? 0 : find_header(parser);
    if (!from_option && !header_line)
        return bp_istream_fail_at(stream, 0,
                                  "no header names the columns x and y: name them in order, as in --header x,y,vx,vy, "
                                  "or in a line above the numbers");
    if (bp_schema_check(schema, stream, header_line) == BP_OK)
        check_units(parser, false, header_line);
    if (stream->status != BP_OK || (from_option && find_first_record(parser) != BP_OK))
        return stream->status;
    // A column called "particle" gives the ids only if it holds numbers. trackpy keeps ids there, but people also keep
    // names there.
    if (bp_words_match(schema->columns[BP_ROLE_ID].name, "particle") && split_line(parser, parser->delimiter) &&
        !bp_decode_is_number(bp_csv_parser_token(parser, BP_ROLE_ID)))
        bp_schema_drop(schema, BP_ROLE_ID);
    return BP_OK;
}

void bp_csv_parser_close(bp_csv_parser *parser)
{
    if (parser->tokenizer)
        csv_free(&parser->tokenizer->libcsv);
    free(parser->tokenizer);
}

// ---- Records --------------------------------------------------------------------------------------------------------

// Splits the record that starts on the current line.
static bp_status split_record(bp_csv_parser *parser)
{
    bp_istream *stream = &parser->reader->stream;
    uint64_t first_line = stream->line_number;
    split_result result = split(parser->tokenizer, parser->delimiter, stream->line);
    while (result == SPLIT_OPEN && bp_istream_next(stream))
        result = feed_line(parser->tokenizer, stream->line);
    if (result == SPLIT_DONE)
        return BP_OK;
    return bp_istream_fail_at(stream, first_line, "column %zu has a quotation mark that is %s",
                              parser->tokenizer->count + 1,
                              result == SPLIT_MISQUOTED ? "out of place: quote the cell, and double those within it"
                                                        : "never closed, or the row is too long");
}

// A record of the wrong length has lost or gained a token somewhere, so none of its tokens can be trusted.
static bp_status check_length(const bp_csv_parser *parser)
{
    bp_reader *reader = parser->reader;
    const bp_csv_tokenizer *tokenizer = parser->tokenizer;
    size_t columns = reader->frame.schema.count;
    if (tokenizer->count < parser->named_columns)
        return bp_reader_fail(reader, "column %zu is missing: the row has %zu cells, and the header has %zu%s",
                              tokenizer->count + 1, tokenizer->count, parser->named_columns,
                              reader->stream.unterminated ? "; the file may be cut off" : "");
    if (tokenizer->last_nonempty > columns)
        return bp_reader_fail(reader, "column %zu has no heading: the row has %zu cells, and the header has %zu%s",
                              columns + 1, tokenizer->last_nonempty, columns,
                              parser->delimiter == ',' ? "; a number or a text with a comma in it needs quotes" : "");
    return BP_OK;
}

static bool starts_with_hash(const char *line)
{
    return line[strspn(line, " \t")] == '#';
}

bool bp_csv_parser_next(bp_csv_parser *parser)
{
    bp_istream *stream = &parser->reader->stream;
    while (bp_istream_next_nonblank(stream)) {
        parser->start = bp_istream_tell(stream);
        if (starts_with_hash(stream->line) && !is_record_starting_with_hash(parser))
            parser->comments++;
        else if (split_record(parser) == BP_OK && parser->tokenizer->last_nonempty > 0)
            return check_length(parser) == BP_OK;
    }
    return false;
}

// Returns whether the current line is a complete record without quotes, and has the text `wanted`, of `length` bytes,
// in column `number` (from 1).
static bool has_token(const bp_istream *stream, char delimiter, size_t number, const char *wanted, size_t length)
{
    const char *token = stream->line;
    for (; number > 1; number--, token++)
        if (!(token = strchr(token, delimiter)))
            return false;
    return strncmp(token, wanted, length) == 0 && (token[length] == delimiter || token[length] == '\0') &&
           !memchr(stream->line, '"', stream->length) && !starts_with_hash(stream->line) && !stream->unterminated;
}

void bp_csv_parser_skip_equal(bp_csv_parser *parser, bp_role role)
{
    bp_istream *stream = &parser->reader->stream;
    const char *wanted = bp_csv_parser_token(parser, role);
    size_t number = parser->reader->frame.schema.columns[role].number, length = strlen(wanted);
    while (parser->delimiter != ' ' && bp_istream_next(stream)) {
        if (!has_token(stream, parser->delimiter, number, wanted, length)) {
            bp_istream_unread(stream);
            return;
        }
        parser->start = bp_istream_tell(stream);
    }
}
