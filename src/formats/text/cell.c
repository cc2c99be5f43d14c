#include "formats/text/cell.h"

#include "formats/text/decimal.h"
#include "formats/text/elements.h"
#include "options/parse.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char DIGITS[] = "0123456789";

// As in 1,234 or -12.500, but not 0,125 or 1,25.
static bool could_part_thousands(const char *cell)
{
    cell += *cell == '-' || *cell == '+';
    size_t before = strspn(cell, DIGITS);
    return *cell != '0' && before >= 1 && before <= 3 && strspn(cell + before + 1, DIGITS) == 3 &&
           cell[before + 4] == '\0';
}

static const char *explain(const char *cell)
{
    cell += *cell == '-' || *cell == '+';
    bool digits_and_marks = cell[strspn(cell, "0123456789.,'_ \xc2\xa0\xe2\x80\xaf")] == '\0'; // and fixed spaces
    if (digits_and_marks && strpbrk(cell, DIGITS) && cell[strspn(cell, DIGITS)])
        return "is not a number; save numbers without thousands separators";
    return "is not a finite number";
}

bool bp_cell_is_number(const char *cell)
{
    double value = 0;
    char mark = 0;
    return bp_decimal_read(cell, &value, &mark);
}

const char *bp_cell_read_real(bp_reader *reader, const char *cell, double *value)
{
    char mark = 0;
    if (!bp_decimal_read(cell, value, &mark))
        return explain(cell);
    if (mark == ',' && !reader->commas_allowed)
        return "is not a number; this format needs a decimal point";
    if (mark && !reader->mark) {
        reader->mark = mark;
        reader->mark_line = reader->text.number;
        (void)snprintf(reader->doubtful, sizeof reader->doubtful, "%s", cell);
    }
    if (mark && mark != reader->mark)
        return mark == ',' ? "has a comma where earlier numbers have a point; use one decimal mark, and no thousands "
                             "separators"
                           : "has a point where earlier numbers have a comma; use one decimal mark, and no thousands "
                             "separators";
    if (mark && reader->doubtful[0] && !could_part_thousands(cell))
        reader->doubtful[0] = '\0';
    return NULL;
}

bp_status bp_cell_read_number(bp_reader *reader, const char *word, double *value)
{
    const char *complaint = bp_cell_read_real(reader, word, value);
    return complaint ? bp_text_fail(&reader->text, "'%.40s' %s", word, complaint) : BP_OK;
}

const char *bp_cell_read_whole(bp_reader *reader, const char *cell, uint64_t shift, uint64_t most, uint64_t *value)
{
    static const char too_large[] = "is out of range: ids are below 2^63, types below 2^32 and colours below 2^24";
    if (!bp_decimal_read_whole(cell, value)) {
        double real = 0;
        if (bp_cell_read_real(reader, cell, &real) || real < 0 || real != floor(real))
            return "is not a whole number from 0 up";
        if (real >= 0x1p53)
            return real >= 0x1p63 ? too_large : "has lost digits; save the column as whole numbers";
        *value = (uint64_t)real;
    }
    if (*value < shift || *value - shift > most)
        return too_large;
    *value -= shift;
    return NULL;
}

const char *bp_cell_keep_label(bp_reader *reader, const char *cell, uint64_t place)
{
    if (place >= BP_MAX_LABELS || strlen(cell) >= BP_LABEL_SIZE)
        return "is past the limit on names of types: 256 of them, each up to 63 bytes";
    memcpy(reader->labels[place], cell, strlen(cell) + 1);
    reader->label_count = place < reader->label_count ? reader->label_count : place + 1;
    return NULL;
}

static const char *read_label(bp_reader *reader, const char *cell, uint32_t first, uint32_t *type)
{
    uint32_t place = 0;
    while (place < reader->label_count && strcmp(reader->labels[place], cell) != 0)
        place++;
    *type = first + place;
    if (place < reader->label_count)
        return NULL;
    return reader->labels_listed ? "is not among the file's names of types" : bp_cell_keep_label(reader, cell, place);
}

const char *bp_cell_read_type(bp_reader *reader, const char *cell, uint32_t *type)
{
    if (reader->sheet.count == 0 || reader->labels_listed)
        reader->sheet.numbered_types = bp_cell_is_number(cell);
    if (!reader->sheet.numbered_types)
        return *cell ? read_label(reader, cell, 1, type) : "is no type";
    uint64_t number = 0;
    const char *complaint = bp_cell_read_whole(reader, cell, reader->sheet.type_shift, UINT32_MAX, &number);
    *type = (uint32_t)number;
    return complaint;
}

const char *bp_cell_read_species(bp_reader *reader, const char *cell, uint32_t *type)
{
    uint64_t number = 0;
    if (bp_decimal_read_whole(cell, &number) && number <= UINT32_MAX) {
        *type = (uint32_t)number;
        return NULL;
    }
    return bp_elements_find(cell, type) ? NULL : read_label(reader, cell, BP_ELEMENT_COUNT, type);
}

const char *bp_cell_read_colour(const char *cell, uint32_t *colour)
{
    *colour = 0;
    if (*cell == '\0' || bp_parse_colour(cell, colour))
        return NULL;
    return "is not a colour such as #ff8000 or orange; if the column holds something else, rename it with --header";
}
