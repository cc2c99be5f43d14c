// The particle files of Princeton's course on algorithms: a count, and then nine numbers for each ball, in a unit
// square with walls. They are read and never written.
#include "formats/dialects.h"
#include "formats/text/cell.h"
#include "formats/text/row.h"

#include <stdio.h>
#include <string.h>

enum { COLUMNS = 9, LONGEST_ROW = 512 };

// Whether the line that starts here is so many numbers and nothing else.
static bool has_numbers(const char *line, size_t count)
{
    char copy[LONGEST_ROW];
    char *words[COLUMNS];
    (void)snprintf(copy, sizeof copy, "%.*s", (int)strcspn(line, "\r\n"), line);
    if (bp_words_split(copy, words, COLUMNS) != count)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!bp_cell_is_number(words[i]))
            return false;
    return true;
}

static const char *next_line(const char *line)
{
    line += strcspn(line, "\r\n");
    return line + strspn(line, " \t\r\n");
}

// The comment of an XYZ file may be nine numbers too, so the third line must agree.
bool bp_princeton_recognise(const char *opening)
{
    const char *first = opening + strspn(opening, " \t\r\n");
    const char *second = next_line(first);
    const char *third = next_line(second);
    return has_numbers(first, 1) && has_numbers(second, COLUMNS) && (!*third || has_numbers(third, COLUMNS));
}

bp_status bp_princeton_read(bp_reader *reader)
{
    bp_text *text = &reader->text;
    bp_sheet *sheet = &reader->sheet;
    *sheet = (bp_sheet){.boxed = true, .side = {1, 1}, .has_boundary = true, .byte_colours = true};
    if (!bp_reader_heed_header(reader, NULL))
        bp_reader_guess_columns(reader, NULL, "x,y,vx,vy,radius,mass,red,green,blue");
    size_t count = 0;
    if (!bp_text_next_filled(text) || bp_reader_read_count(reader, bp_words_trim(text->line), &count) != BP_OK ||
        bp_columns_check(&sheet->columns, text) != BP_OK || bp_row_add_lines(reader, count, true) != BP_OK)
        return text->status;
    // Some end with a description.
    if (bp_text_next_filled(text) && has_numbers(text->line, COLUMNS))
        return bp_text_fail(text, "there are more balls than the %zu that the first line announces", count);
    bp_reader_remark(reader, "read as a Princeton particle file%s%s", *sheet->guess ? ": " : "", sheet->guess);
    return text->status;
}
