// LAMMPS text dumps, of style atom or custom. A file is a series of frames, and a frame is a series of items. An item
// is a line "ITEM: NAME" followed by the lines of its value. The last item is "ITEM: ATOMS", whose heading names the
// columns and whose lines are the balls.
#include "formats/format.h"
#include "formats/text/decode.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_BOX_WORDS = 8 };

// In LAMMPS's names, u means unwrapped, s means scaled to the box, and i_ marks a custom integer. LAMMPS has no type 0,
// so if a world has one, we add 1 to `type` and keep the true type in i_type. The velocities are listed here so that
// they take precedence over a LAMMPS variable such as v_x, which the common aliases (text/schema.h) would also match.
static const bp_role_aliases aliases[] = {
    {"x xu", BP_ROLE_X},
    {"y yu", BP_ROLE_Y},
    {"z zu zs zsu", BP_ROLE_Z},
    {"xs xsu", BP_ROLE_SCALED_X},
    {"ys ysu", BP_ROLE_SCALED_Y},
    {"vx", BP_ROLE_VX},
    {"vy", BP_ROLE_VY},
    {"vz", BP_ROLE_VZ},
    {"i_type type", BP_ROLE_TYPE},
    {"element", BP_ROLE_SPECIES},
    {"i_colour", BP_ROLE_COLOUR_NUMBER},
    {"ix iy iz", BP_ROLE_NONE},
    {0},
};

// Returns what follows `prefix`, or NULL if the line does not start with it.
static char *skip_prefix(char *line, const char *prefix)
{
    return strncmp(line, prefix, strlen(prefix)) == 0 ? line + strlen(prefix) : NULL;
}

static bool recognise_dump(const char *head)
{
    return strncmp(head + strspn(head, " \t\n"), "ITEM:", strlen("ITEM:")) == 0;
}

static bp_status next_line(bp_reader *reader)
{
    if (bp_istream_next_nonblank(&reader->stream))
        return BP_OK;
    return bp_reader_fail(reader, "the file is cut off before the frame's balls");
}

static void read_clock(bp_reader *reader, bp_clock_kind clock)
{
    if (next_line(reader) == BP_OK)
        bp_decode_clock(reader, clock, bp_words_trim(reader->stream.line));
}

// Reads the item BOX BOUNDS. `heading` is the rest of its first line, which has a flag for each axis, such as "pp" for
// periodic. In a tilted box "xy xz yz" comes before the flags, and each line of bounds ends in a tilt. Old versions of
// LAMMPS wrote no flags.
static bp_status read_box(bp_reader *reader, char *heading)
{
    bp_istream *stream = &reader->stream;
    char *words[MAX_BOX_WORDS];
    size_t count = bp_words_split(heading, words, MAX_BOX_WORDS);
    if (count > 0 && strcmp(words[0], "abc") == 0)
        return bp_reader_fail(reader,
                              "the box is general triclinic, and ballpit's boxes are rectangles along the axes");
    bool tilted = count > 0 && strcmp(words[0], "xy") == 0;
    size_t first_flag = tilted ? 3 : 0;
    if (count >= first_flag + 2)
        bp_decode_set_periodic(reader, words[first_flag][0] == 'p', words[first_flag + 1][0] == 'p');

    for (int axis = 0; axis < 3 && next_line(reader) == BP_OK; axis++) {
        double tilt = 0;
        if (bp_words_split(stream->line, words, MAX_BOX_WORDS) != (tilted ? 3 : 2))
            return bp_reader_fail(reader, "expected the box's lower and upper bounds%s", tilted ? ", and a tilt" : "");
        if (axis < 2)
            bp_decode_bounds(reader, axis, words[0], words[1]);
        if (tilted && bp_decode_real(reader, words[2], &tilt) == BP_OK)
            bp_decode_check_tilt(reader, tilt);
    }
    return stream->status;
}

static bp_status read_atoms(bp_reader *reader, char *heading, size_t count, bool wanted)
{
    bp_istream *stream = &reader->stream;
    if (count == SIZE_MAX || !reader->frame.has_box)
        return bp_reader_fail(reader, "ITEM: ATOMS must come after NUMBER OF ATOMS and BOX BOUNDS");
    char *words[BP_MAX_COLUMNS];
    bp_schema *schema = &reader->frame.schema;
    if (!bp_reader_use_header_option(reader, aliases))
        bp_schema_set(schema, aliases, words, bp_words_split(heading, words, BP_MAX_COLUMNS));
    if (bp_schema_check(schema, stream, stream->line_number) != BP_OK ||
        bp_decode_lines(reader, count, wanted) != BP_OK)
        return stream->status;
    // A last line with no line end means that the file is cut off, since dumps are written by programs.
    if (stream->unterminated)
        bp_reader_fail(reader,
                       "the file seems cut off, since its last line has no line end; add one if that line is whole");
    return stream->status;
}

static bp_status read_frame(bp_reader *reader, bool wanted)
{
    bp_istream *stream = &reader->stream;
    // The count is SIZE_MAX until the item NUMBER OF ATOMS gives it.
    size_t count = SIZE_MAX;
    while (next_line(reader) == BP_OK) {
        char *item = skip_prefix(bp_words_trim(stream->line), "ITEM: ");
        char *rest = NULL;
        if (!item)
            return bp_reader_fail(reader, "expected a line that starts with ITEM:, not '%.40s'", stream->line);
        if ((rest = skip_prefix(item, "ATOMS")))
            return read_atoms(reader, rest, count, wanted);
        if ((rest = skip_prefix(item, "BOX BOUNDS")))
            read_box(reader, rest);
        else if (skip_prefix(item, "TIME"))
            read_clock(reader, skip_prefix(item, "TIMESTEP") ? BP_CLOCK_STEP : BP_CLOCK_TIME);
        else if (skip_prefix(item, "UNITS"))
            next_line(reader);
        else if (!skip_prefix(item, "NUMBER OF ATOMS"))
            return bp_reader_fail(reader, "ITEM: %.40s is not part of a dump of atoms", item);
        else if (next_line(reader) == BP_OK)
            bp_decode_count(reader, bp_words_trim(stream->line), &count);
    }
    return stream->status;
}

static bp_status read_dump(bp_reader *reader)
{
    return bp_reader_read_frames(reader, read_frame);
}

static bp_status write_dump(FILE *file, const bp_frame *frame)
{
    (void)fprintf(file, "ITEM: TIMESTEP\n%" PRIu64 "\nITEM: NUMBER OF ATOMS\n%zu\nITEM: BOX BOUNDS %s %s pp\n",
                  frame->step, frame->count, frame->periodic[0] ? "pp" : "ff", frame->periodic[1] ? "pp" : "ff");
    for (int axis = 0; axis < 2; axis++)
        (void)fprintf(file, "%s %s\n", bp_decimal_exact(frame->corner[axis]).text,
                      bp_decimal_exact(frame->corner[axis] + frame->side[axis]).text);
    (void)fputs("-0.5 0.5\nITEM: ATOMS ", file);
    bp_line_format line = {.type_shift = frame->extras.lowest_type == 0, .inside_box = true};
    bp_frame_add_columns(file, &line, "id type x y z vx vy vz radius mass", "i T x y 0 u v 0 r m");
    if (line.type_shift)
        bp_frame_add_columns(file, &line, " i_type", " t");
    if (frame->extras.coloured)
        bp_frame_add_columns(file, &line, " i_colour", " C");
    if (frame->extras.unwrapped)
        bp_frame_add_columns(file, &line, " xu yu zu", " X Y 0");
    (void)fputc('\n', file);
    return bp_frame_write_balls(file, frame, &line);
}

const bp_format bp_lammps_dump_format = {
    {".dump", ".lammpstrj"}, .has_frames = true, .recognise = recognise_dump, .read = read_dump, .write = write_dump};
