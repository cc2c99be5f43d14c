#include "formats/csv_header.h"

#include "formats/text/decimal.h"

#include <ctype.h>
#include <string.h>

enum { MAX_PREAMBLE = 1000 };

static const char DELIMITERS[] = ",;\t| ";

// Without the spaces and punctuation that people put in them.
static const bp_column_names names[] = {
    {"x posx xpos positionx xposition rx xcoord xcoordinate centrex centerx", BP_MEANS_X},
    {"y posy ypos positiony yposition ry ycoord ycoordinate centrey centery", BP_MEANS_Y},
    {"z posz zpos positionz zposition rz zcoord zcoordinate centrez centerz", BP_MEANS_Z},
    {"vx velx xvel velocityx xvelocity speedx xspeed", BP_MEANS_VX},
    {"vy vely yvel velocityy yvelocity speedy yspeed", BP_MEANS_VY},
    {"vz velz zvel velocityz zvelocity speedz zspeed", BP_MEANS_VZ},
    {"radius radii rad r", BP_MEANS_RADIUS},
    {"diameter diam dia d", BP_MEANS_DIAMETER},
    {"mass masses m", BP_MEANS_MASS},
    {"id ballid particleid particleidentifier", BP_MEANS_ID},
    {"type particletype species", BP_MEANS_TYPE},
    {"colour color", BP_MEANS_COLOUR},
    {"red colourr colorr", BP_MEANS_RED},
    {"green colourg colorg g", BP_MEANS_GREEN},
    {"blue colourb colorb b", BP_MEANS_BLUE},
    {"frame", BP_MEANS_FRAME},
    {"index unnamed0", BP_MEANS_NOTHING},
    {0},
};

// A heading such as "Pos X (mm)", taken apart: "posx" and "(mm)".
typedef struct heading {
    char key[BP_COLUMN_NAME_SIZE];
    const char *unit;
} heading;

static heading read_heading(const char *cell)
{
    heading read = {.unit = cell + strcspn(cell, "([/")};
    size_t length = 0;
    for (; cell < read.unit && length + 1 < sizeof read.key; cell++)
        if (isalnum((unsigned char)*cell) || (unsigned char)*cell > 127)
            read.key[length++] = (char)tolower((unsigned char)*cell);
    return read;
}

static size_t kept_cells(const bp_splitter *splitter)
{
    return splitter->count < BP_MAX_COLUMNS ? splitter->count : BP_MAX_COLUMNS;
}

static bool has_key(const bp_splitter *splitter, const char *key)
{
    for (size_t i = 0; i < kept_cells(splitter); i++)
        if (strcmp(read_heading(splitter->cells[i]).key, key) == 0)
            return true;
    return false;
}

static void name_columns(bp_columns *columns, const bp_splitter *splitter)
{
    *columns = (bp_columns){0};
    // Beside g and b, the last r is red.
    size_t red = SIZE_MAX;
    if (has_key(splitter, "g") && has_key(splitter, "b"))
        for (size_t i = 0; i < kept_cells(splitter); i++)
            red = strcmp(read_heading(splitter->cells[i]).key, "r") == 0 ? i : red;
    // A step or a time with no frame may mean that the rows are of several moments, so the user hears that it is
    // ignored.
    bool framed = has_key(splitter, "frame");
    for (size_t i = 0; i < kept_cells(splitter); i++) {
        heading read = read_heading(splitter->cells[i]);
        bool clock = framed && (strcmp(read.key, "step") == 0 || strcmp(read.key, "time") == 0);
        bp_columns_add(columns, names, i == red ? "red" : clock ? "index" : read.key, splitter->cells[i]);
    }
    columns->count = splitter->count;
}

static bool same_unit(const char *unit, const char *other)
{
    static const char wrapping[] = "([/ ";
    unit += strspn(unit, wrapping);
    other += strspn(other, wrapping);
    size_t length = strcspn(unit, ")]/ ");
    return !*unit || !*other || (length == strcspn(other, ")]/ ") && strncmp(unit, other, length) == 0);
}

// Nothing is converted, so every length, and the length in every velocity, must have one unit.
static bp_status check_units(bp_reader *reader)
{
    static const bp_meaning lengths[] = {BP_MEANS_X,        BP_MEANS_Y,  BP_MEANS_RADIUS,
                                         BP_MEANS_DIAMETER, BP_MEANS_VX, BP_MEANS_VY};
    const char *first = "";
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        const char *name = reader->sheet.columns.places[lengths[i]].name;
        if (!same_unit(read_heading(first).unit, read_heading(name).unit))
            return bp_text_fail(&reader->text, "the columns '%s' and '%s' have different units: convert one of them",
                                first, name);
        first = *read_heading(first).unit ? first : name;
    }
    return BP_OK;
}

static const char *skip_comment_sign(const char *line)
{
    const char *sign = line + strspn(line, " ");
    // In "#,x,y" the sign heads a column of row numbers, which is then left without a name.
    return *sign == '#' || *sign == '%' ? sign + strspn(sign, "#% ") : line;
}

static bool try_header(bp_reader *reader, bp_splitter *splitter, bp_csv_header *header)
{
    const char *line = skip_comment_sign(reader->text.line);
    for (const char *delimiter = DELIMITERS; *delimiter; delimiter++) {
        if (!strchr(line, *delimiter) || bp_splitter_start(splitter, *delimiter, line) != BP_SPLIT_DONE)
            continue;
        bp_columns columns;
        name_columns(&columns, splitter);
        if (bp_columns_have(&columns, BP_MEANS_X) && bp_columns_have(&columns, BP_MEANS_Y)) {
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
    for (size_t i = 0; i < kept_cells(splitter); i++) {
        double value = 0;
        char mark = 0;
        numbers += bp_decimal_read(splitter->cells[i], &value, &mark) ? (i + 1 == x ? 2U : 1U) : 0U;
    }
    return numbers >= 2;
}

bp_status bp_csv_header_find(bp_reader *reader, bp_splitter *splitter, bp_csv_header *header)
{
    bp_text *text = &reader->text;
    uint64_t header_line = 0;
    bool commented = false;
    while ((header_line || text->number < MAX_PREAMBLE) && bp_text_next_filled(text)) {
        bool comment = skip_comment_sign(text->line) != text->line;
        if ((!comment || commented || !header_line || header->delimiter == ' ') &&
            try_header(reader, splitter, header)) {
            header_line = text->number;
            commented = comment;
        } else if (header_line &&
                   (has_content(text->line) || bp_csv_header_fits_hashed_line(reader, splitter, header))) {
            if (commented)
                match_delimiter(reader, splitter, header);
            if (!is_first_row(reader, splitter, header))
                continue;
            bp_text_hold(text);
            break;
        }
    }
    if (!header_line)
        return bp_text_fail_at(text, 0,
                               "no header names the columns x and y: put a line such as x,y,vx,vy,radius,mass above "
                               "the numbers, with their delimiter");
    uint64_t present_line = text->number;
    text->number = header_line;
    if (bp_columns_check(&reader->sheet.columns, text) == BP_OK)
        check_units(reader);
    text->number = present_line;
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
