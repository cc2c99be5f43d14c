// LAMMPS's text dumps, of style atom or custom: frames of items, each a line "ITEM: NAME" and the lines of its value.
#include "formats/dialects.h"
#include "formats/text/cell.h"
#include "formats/text/print.h"
#include "formats/text/row.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_BOX_WORDS = 8 };

// LAMMPS numbers types from 1, so a world with a type 0 keeps its own in i_type. The prefix marks a custom integer.
// The velocities are here so that they come before variables such as v_x.
static const bp_column_names names[] = {
    {"x xu", BP_MEANS_X},
    {"y yu", BP_MEANS_Y},
    {"z zu zs zsu", BP_MEANS_Z},
    {"xs xsu", BP_MEANS_SCALED_X},
    {"ys ysu", BP_MEANS_SCALED_Y},
    {"vx", BP_MEANS_VX},
    {"vy", BP_MEANS_VY},
    {"vz", BP_MEANS_VZ},
    {"i_type type", BP_MEANS_TYPE},
    {"element", BP_MEANS_SPECIES},
    {"i_colour", BP_MEANS_COLOUR_NUMBER},
    {"ix iy iz", BP_MEANS_NOTHING},
    {0},
};

static char *after(char *line, const char *prefix)
{
    return strncmp(line, prefix, strlen(prefix)) == 0 ? line + strlen(prefix) : NULL;
}

bool bp_lammps_dump_recognise(const char *opening)
{
    return strncmp(opening + strspn(opening, " \t\n"), "ITEM:", strlen("ITEM:")) == 0;
}

static bp_status next_line(bp_text *text)
{
    return bp_text_next_filled(text) ? BP_OK : bp_text_fail(text, "the file is cut off before the frame's balls");
}

static void read_clock(bp_reader *reader, bp_clock_kind clock)
{
    if (next_line(&reader->text) == BP_OK)
        bp_reader_read_clock(reader, clock, bp_words_trim(reader->text.line));
}

// The heading is "pp pp pp", after "xy xz yz" if each line of bounds ends in a tilt. Old versions wrote no flags.
static bp_status read_box(bp_reader *reader, char *heading)
{
    bp_text *text = &reader->text;
    char *words[MAX_BOX_WORDS];
    size_t count = bp_words_split(heading, words, MAX_BOX_WORDS);
    if (count > 0 && strcmp(words[0], "abc") == 0)
        return bp_text_fail(text, "the box is general triclinic, and ballpit's boxes are rectangles along the axes");
    bool tilted = count > 0 && strcmp(words[0], "xy") == 0;
    size_t flags = tilted ? 3 : 0;
    if (count >= flags + 2)
        bp_reader_set_periodic(reader, words[flags][0] == 'p', words[flags + 1][0] == 'p');

    for (int axis = 0; axis < 3 && next_line(text) == BP_OK; axis++) {
        double tilt = 0;
        if (bp_words_split(text->line, words, MAX_BOX_WORDS) != (tilted ? 3 : 2))
            return bp_text_fail(text, "expected the box's lower and upper bounds%s", tilted ? ", and a tilt" : "");
        if (axis < 2)
            bp_reader_read_bounds(reader, axis, words[0], words[1]);
        if (tilted && bp_cell_read_number(reader, words[2], &tilt) == BP_OK)
            bp_reader_check_tilt(reader, tilt);
    }
    return text->status;
}

static bp_status read_atoms(bp_reader *reader, char *heading, size_t count, bool wanted)
{
    bp_text *text = &reader->text;
    if (count == SIZE_MAX || !reader->sheet.boxed)
        return bp_text_fail(text, "ITEM: ATOMS must come after NUMBER OF ATOMS and BOX BOUNDS");
    char *words[BP_MAX_COLUMNS];
    bp_columns *columns = &reader->sheet.columns;
    if (!bp_reader_heed_header(reader, names))
        bp_columns_name(columns, names, words, bp_words_split(heading, words, BP_MAX_COLUMNS));
    if (bp_columns_check(columns, text) != BP_OK || bp_row_add_lines(reader, count, wanted) != BP_OK)
        return text->status;
    // Nobody types a dump, and the programs that write them end every line.
    return text->unended
               ? bp_text_fail(
                     text, "the file seems cut off, since its last line has no line end; add one if that line is whole")
               : BP_OK;
}

static bp_status read_frame(bp_reader *reader, bool wanted)
{
    bp_text *text = &reader->text;
    size_t count = SIZE_MAX;
    while (next_line(text) == BP_OK) {
        char *item = after(bp_words_trim(text->line), "ITEM: ");
        char *rest = NULL;
        if (!item)
            return bp_text_fail(text, "expected a line that starts with ITEM:, not '%.40s'", text->line);
        if ((rest = after(item, "ATOMS")))
            return read_atoms(reader, rest, count, wanted);
        if ((rest = after(item, "BOX BOUNDS")))
            read_box(reader, rest);
        else if (after(item, "TIME"))
            read_clock(reader, after(item, "TIMESTEP") ? BP_CLOCK_STEP : BP_CLOCK_TIME);
        else if (after(item, "UNITS"))
            next_line(text);
        else if (!after(item, "NUMBER OF ATOMS"))
            return bp_text_fail(text, "ITEM: %.40s is not part of a dump of atoms", item);
        else if (next_line(text) == BP_OK)
            bp_reader_read_count(reader, bp_words_trim(text->line), &count);
    }
    return text->status;
}

bp_status bp_lammps_dump_read(bp_reader *reader)
{
    return bp_reader_read_frames(reader, read_frame);
}

bp_status bp_lammps_dump_write(FILE *file, const bp_frame *frame, uint64_t number)
{
    (void)number;
    (void)fprintf(file, "ITEM: TIMESTEP\n%" PRIu64 "\nITEM: NUMBER OF ATOMS\n%zu\nITEM: BOX BOUNDS %s %s pp\n",
                  frame->step, frame->count, frame->periodic[0] ? "pp" : "ff", frame->periodic[1] ? "pp" : "ff");
    for (int axis = 0; axis < 2; axis++)
        (void)fprintf(file, "%s %s\n", bp_print_exact(frame->corner[axis]).text,
                      bp_print_exact(frame->corner[axis] + frame->side[axis]).text);
    (void)fputs("-0.5 0.5\nITEM: ATOMS ", file);
    bp_pattern pattern = {.type_shift = frame->extras.lowest_type == 0, .within_bounds = true};
    bp_print_add_columns(file, &pattern, "id type x y z vx vy vz radius mass", "i T x y 0 u v 0 r m");
    if (pattern.type_shift)
        bp_print_add_columns(file, &pattern, " i_type", " t");
    if (frame->extras.coloured)
        bp_print_add_columns(file, &pattern, " i_colour", " C");
    if (frame->extras.unwrapped)
        bp_print_add_columns(file, &pattern, " xu yu zu", " X Y 0");
    (void)fputc('\n', file);
    return bp_print_rows(file, frame, &pattern);
}
