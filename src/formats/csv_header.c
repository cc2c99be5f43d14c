#include "formats/csv_header.h"

#include "formats/text/cell.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

enum { MAX_PREAMBLE = 1000 };

static const char DELIMITERS[] = ",;\t| ";

static size_t kept_cells(const bp_splitter *splitter)
{
    return splitter->count < BP_MAX_COLUMNS ? splitter->count : BP_MAX_COLUMNS;
}

static const char *cell_of(const bp_reader *reader, const bp_splitter *splitter, bp_meaning meaning)
{
    size_t number = reader->sheet.columns.places[meaning].number;
    return number > 0 && number <= kept_cells(splitter) ? splitter->cells[number - 1] : "";
}

// ---- Units ----------------------------------------------------------------------------------------------------------

// Up to its end, a division, or the power of an area's unit, as in mm^2, mm2 and mm².
static size_t base_length(const char *unit)
{
    size_t length = strcspn(unit, ")]/ ^2");
    const char *square = strstr(unit, "²");
    return square && square < unit + length ? (size_t)(square - unit) : length;
}

static bool same_unit(const char *unit, const char *other)
{
    static const char wrapping[] = "([/ ";
    unit += strspn(unit, wrapping);
    other += strspn(other, wrapping);
    size_t length = base_length(unit);
    return !*unit || !*other || (length == base_length(other) && strncmp(unit, other, length) == 0);
}

// Nothing is converted, so every length, and the length in every velocity, must have one unit. The units are those
// of a `row`, or without one, those in the columns' names.
static bp_status check_units(bp_reader *reader, const bp_splitter *row)
{
    static const bp_meaning lengths[] = {BP_MEANS_X,        BP_MEANS_Y,  BP_MEANS_RADIUS,
                                         BP_MEANS_DIAMETER, BP_MEANS_VX, BP_MEANS_VY};
    const char *first_name = "";
    const char *first_unit = "";
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        const char *name = reader->sheet.columns.places[lengths[i]].name;
        const char *unit = row ? cell_of(reader, row, lengths[i]) : bp_columns_unit(name);
        if (!same_unit(first_unit, unit))
            return bp_text_fail(&reader->text, "the columns '%s' and '%s' have different units: convert one of them",
                                first_name, name);
        if (*unit)
            reader->surplus = "its units";
        first_name = *first_unit ? first_name : name;
        first_unit = *first_unit ? first_unit : unit;
    }
    return BP_OK;
}

// A number, or what stands where one is spoilt or missing.
static bool is_value(const char *cell)
{
    static const char *const missing[] = {"nan", "na", "n/a", "null", "none", "inf"};
    cell += strspn(cell, "+-.");
    for (size_t i = 0; i < sizeof missing / sizeof *missing; i++)
        if (strcasecmp(cell, missing[i]) == 0)
            return true;
    return isdigit((unsigned char)*cell) || *cell == '#' || bp_cell_is_number(cell);
}

// Takes the present line if it only says more of the columns, by giving them other names or units.
static bool skip_caption(bp_reader *reader, bp_splitter *splitter, const bp_csv_header *header)
{
    if (bp_splitter_start(splitter, header->delimiter, reader->text.line) != BP_SPLIT_DONE ||
        (header->delimiter == ' ' && splitter->count != header->named))
        return false;
    for (bp_meaning meaning = 0; meaning <= BP_MEANS_ID; meaning++)
        if (is_value(cell_of(reader, splitter, meaning)))
            return false;
    const char *x = cell_of(reader, splitter, BP_MEANS_X);
    const char *y = cell_of(reader, splitter, BP_MEANS_Y);
    if (*x && *y && !(strpbrk(x, "xX") && strpbrk(y, "yY")))
        check_units(reader, splitter);
    return true;
}

// ---- The header -----------------------------------------------------------------------------------------------------

static const char *skip_comment_sign(const char *line)
{
    const char *sign = line + strspn(line, " ");
    // In "#,x,y" the sign heads a column of row numbers, which is then left without a name.
    return *sign == '#' || *sign == '%' ? sign + strspn(sign, "#% ") : line;
}

static size_t count_understood(const bp_columns *columns)
{
    size_t count = 0;
    for (bp_meaning meaning = 0; meaning < BP_MEANING_COUNT; meaning++)
        count += bp_columns_have(columns, meaning);
    return count;
}

// Takes the present line for the header if it names x and y. A `firm` header, one that is no comment and could be no
// sentence, gives way only to another such that says as much.
static bool try_header(bp_reader *reader, bp_splitter *splitter, bp_csv_header *header, bool firm)
{
    size_t least = firm ? count_understood(&reader->sheet.columns) : 0;
    const char *line = skip_comment_sign(reader->text.line);
    for (const char *delimiter = DELIMITERS; *delimiter && !(firm && *delimiter == ' '); delimiter++) {
        if (!strchr(line, *delimiter) || bp_splitter_start(splitter, *delimiter, line) != BP_SPLIT_DONE)
            continue;
        bp_columns columns;
        bp_columns_name(&columns, NULL, splitter->cells, splitter->count);
        if (bp_columns_have_positions(&columns) && count_understood(&columns) >= least) {
            reader->sheet.columns = columns;
            *header = (bp_csv_header){*delimiter, splitter->filled};
            return true;
        }
    }
    return false;
}

// Whether a line is neither a comment nor mere delimiters.
static bool has_content(const char *line)
{
    return skip_comment_sign(line) == line && line[strspn(line, DELIMITERS)];
}

// numpy writes a header as it is given, so its delimiter may not be that of the rows.
static void match_delimiter(const bp_reader *reader, bp_splitter *splitter, bp_csv_header *header)
{
    size_t count = reader->sheet.columns.count;
    if (bp_splitter_start(splitter, header->delimiter, reader->text.line) != BP_SPLIT_DONE || splitter->count == count)
        return;
    for (const char *delimiter = DELIMITERS; *delimiter; delimiter++) {
        if (bp_splitter_start(splitter, *delimiter, reader->text.line) == BP_SPLIT_DONE && splitter->count == count) {
            header->delimiter = *delimiter;
            return;
        }
    }
}

// Any sentence with an x and a y in it passes for a header parted by spaces, so that kind must have a number under x.
static bool is_first_row(const bp_reader *reader, bp_splitter *splitter, const bp_csv_header *header)
{
    size_t x = reader->sheet.columns.places[BP_MEANS_X].number;
    if (header->delimiter != ' ' || bp_splitter_start(splitter, ' ', reader->text.line) != BP_SPLIT_DONE)
        return true;
    size_t numbers = 0;
    for (size_t i = 0; i < kept_cells(splitter); i++)
        numbers += bp_cell_is_number(splitter->cells[i]) ? (i + 1 == x ? 2U : 1U) : 0U;
    return numbers >= 2;
}

// Returns the header's line, or 0.
static uint64_t find_header(bp_reader *reader, bp_splitter *splitter, bp_csv_header *header)
{
    bp_text *text = &reader->text;
    uint64_t header_line = 0;
    size_t captions = 0, lines = 0; // the second counts all that say something, but for the first row
    bool commented = false;
    while ((header_line || text->number < MAX_PREAMBLE) && bp_text_next_filled(text)) {
        bool comment = skip_comment_sign(text->line) != text->line;
        lines += text->line[strspn(text->line, DELIMITERS)] != '\0';
        bool firm = header_line && !commented && header->delimiter != ' ';
        if (!(comment && firm) && try_header(reader, splitter, header, firm)) {
            header_line = text->number;
            commented = comment;
            captions = 0;
        } else if (header_line &&
                   (has_content(text->line) || bp_csv_header_fits_hashed_line(reader, splitter, header))) {
            if (commented)
                match_delimiter(reader, splitter, header);
            if (skip_caption(reader, splitter, header)) {
                captions++;
            } else if (is_first_row(reader, splitter, header)) {
                bp_text_hold(text);
                lines--;
                break;
            }
        }
    }
    if (lines > 1)
        reader->surplus = "the lines around its header";
    if (captions > 0)
        bp_reader_remark(reader, "skipped rows of names or units under the header: %zu", captions);
    return header_line;
}

// With --header, the rows start at the first line that has numbers for x and y, or one of them and the right length.
// A comma is tried after the delimiters that go with decimal commas.
static bool try_first_row(bp_reader *reader, bp_splitter *splitter, bp_csv_header *header)
{
    const char *line = reader->text.line;
    for (const char *delimiter = ";\t|, "; *delimiter; delimiter++) {
        *header = (bp_csv_header){*delimiter, reader->sheet.columns.count};
        if (!strchr(line, *delimiter) || bp_splitter_start(splitter, *delimiter, line) != BP_SPLIT_DONE)
            continue;
        bool x = bp_cell_is_number(cell_of(reader, splitter, BP_MEANS_X));
        bool y = bp_cell_is_number(cell_of(reader, splitter, BP_MEANS_Y));
        if ((x && y) || ((x || y) && splitter->count == header->named))
            return true;
    }
    return false;
}

static bp_status find_first_row(bp_reader *reader, bp_splitter *splitter, bp_csv_header *header)
{
    bp_text *text = &reader->text;
    for (size_t skipped = 0; text->number < MAX_PREAMBLE && bp_text_next_filled(text);) {
        if (has_content(text->line) && try_first_row(reader, splitter, header)) {
            if (skipped > 0)
                bp_reader_remark(reader, "skipped lines above the numbers: %zu", skipped);
            bp_text_hold(text);
            return BP_OK;
        }
        skipped += has_content(text->line);
        reader->surplus = "the lines above its numbers";
    }
    return bp_text_fail_at(text, 0, "no line has numbers where --header puts x and y");
}

// A column called "particle" is an id to trackpy, but people also keep names under it.
static void doubt_particle(bp_reader *reader, bp_splitter *splitter, const bp_csv_header *header)
{
    bp_columns *columns = &reader->sheet.columns;
    if (strcasecmp(columns->places[BP_MEANS_ID].name, "particle") == 0 &&
        bp_splitter_start(splitter, header->delimiter, reader->text.line) == BP_SPLIT_DONE &&
        !bp_cell_is_number(cell_of(reader, splitter, BP_MEANS_ID)))
        bp_columns_drop(columns, BP_MEANS_ID);
}

bp_status bp_csv_header_find(bp_reader *reader, bp_splitter *splitter, bp_csv_header *header)
{
    bp_text *text = &reader->text;
    bool typed = bp_reader_heed_header(reader, NULL);
    uint64_t header_line = typed ? 0 : find_header(reader, splitter, header);
    if (!typed && !header_line)
        return bp_text_fail_at(text, 0,
                               "no header names the columns x and y: name them in order, as in --header x,y,vx,vy, or "
                               "in a line above the numbers");
    uint64_t present_line = text->number;
    text->number = header_line;
    if (bp_columns_check(&reader->sheet.columns, text) == BP_OK)
        check_units(reader, NULL);
    text->number = present_line;
    if (text->status == BP_OK && (!typed || find_first_row(reader, splitter, header) == BP_OK))
        doubt_particle(reader, splitter, header);
    return text->status;
}

bool bp_csv_header_fits_hashed_line(const bp_reader *reader, bp_splitter *splitter, const bp_csv_header *header)
{
    const char *line = reader->text.line + strspn(reader->text.line, " \t");
    const bp_columns *columns = &reader->sheet.columns;
    bool number_first = false;
    for (bp_meaning meaning = 0; meaning <= BP_MEANS_ID; meaning++)
        number_first |= columns->places[meaning].number == 1;
    bool spreadsheet_error = isupper((unsigned char)line[1]) || line[1] == '#';
    return line[0] == '#' && line[1] != ' ' && (!number_first || spreadsheet_error) &&
           bp_splitter_start(splitter, header->delimiter, line) == BP_SPLIT_DONE && splitter->count >= header->named &&
           strpbrk(line, "0123456789");
}
