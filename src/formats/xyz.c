// XYZ files. A frame is a line with the number of balls, a comment line, and a line for each ball.
//
// In extended XYZ, which ASE and OVITO write, the comment is a list of key=value pairs. Lattice, Origin and pbc give
// the box, and Properties names the columns, as in species:S:1:pos:R:3, with a name, a kind and a width for each
// property. In plain XYZ the comment may be anything, and the columns are guessed.
#include "formats/format.h"
#include "formats/text/decode.h"
#include "formats/text/elements.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MAX_VALUES = 9, KEY_SIZE = 2 * BP_COLUMN_NAME_SIZE, MAX_PEEKED = 256 };

// The columns of a property that is wider than 1 are called name.1, name.2 and so on. If a file has both momenta and
// velocities, the momenta are used: ASE keeps the momenta up to date, but passes any velocities through unchanged.
static const bp_role_aliases property_aliases[] = {
    {"pos.1 positions.1", BP_ROLE_X},
    {"pos.2 positions.2", BP_ROLE_Y},
    {"pos.3 positions.3", BP_ROLE_Z},
    {"velo.1 vel.1 velocity.1 velocities.1", BP_ROLE_VX},
    {"velo.2 vel.2 velocity.2 velocities.2", BP_ROLE_VY},
    {"velo.3 vel.3 velocity.3 velocities.3", BP_ROLE_VZ},
    {"momenta.1", BP_ROLE_MOMENTUM_X},
    {"momenta.2", BP_ROLE_MOMENTUM_Y},
    {"momenta.3", BP_ROLE_MOMENTUM_Z},
    {"radius radii", BP_ROLE_RADIUS},
    {"diameter diameters", BP_ROLE_DIAMETER},
    {"masses mass", BP_ROLE_MASS},
    {"color.1 colour.1", BP_ROLE_RED},
    {"color.2 colour.2", BP_ROLE_GREEN},
    {"color.3 colour.3", BP_ROLE_BLUE},
    {"id ids", BP_ROLE_ID},
    {"type types", BP_ROLE_TYPE},
    {"species element z", BP_ROLE_SPECIES},
    {0},
};

// The aliases for columns that are named in --header or in a plain comment. There, z is a position, whereas the
// property z above is an atomic number.
static const bp_role_aliases plain_aliases[] = {{"species element symbol atom", BP_ROLE_SPECIES}, {0}};

// The values of the comment line's keys that we use, or NULL for those that are missing.
typedef struct comment_keys {
    char *properties, *lattice, *origin, *pbc, *clocks[BP_CLOCK_KINDS];
    bool has_others; // the line also has other words or keys
} comment_keys;

// Returns whether a line starts with a word and two numbers, and has no commas or semicolons.
static bool looks_like_row(const char *line)
{
    char row[MAX_PEEKED];
    char *words[3];
    (void)snprintf(row, sizeof row, "%.*s", (int)strcspn(line, "\n"), line);
    return !strpbrk(row, ",;") && bp_words_split(row, words, 3) >= 3 && bp_decode_is_number(words[1]) &&
           bp_decode_is_number(words[2]);
}

// A file is XYZ if it starts with a count, and either has Properties or has one other line before the first ball.
static bool recognise_xyz(const char *head)
{
    size_t count_length = strspn(head, " \t0123456789");
    if (strspn(head, " \t") == count_length || head[count_length] != '\n')
        return false;
    const char *comment = head + count_length + 1;
    const char *comment_end = strchr(comment, '\n');
    return strstr(head, "Properties=") || (comment_end && !looks_like_row(comment) && looks_like_row(comment_end + 1));
}

// Returns the end of a value, which is a word or is enclosed in quotes or brackets.
static char *skip_value(char *text)
{
    char closer = (char)(*text == '[' ? ']' : *text == '{' ? '}' : *text);
    if (!*text || !strchr("\"'[{", *text))
        return text + strcspn(text, " \t");
    int depth = 1;
    char *at = text + 1;
    for (; *at && depth > 0; at++) {
        if (*at == '\\' && at[1])
            at++;
        else
            // A closer lowers the depth, and another opener raises it. A quote is its own closer.
            depth += *at == closer ? -1 : *at == *text;
    }
    return at;
}

// Finds the keys of a comment line, in place. Quotes, brackets and commas in their values become spaces.
static comment_keys find_keys(char *line)
{
    comment_keys found = {0};
    while (*(line += strspn(line, " \t"))) {
        char *key = line;
        char *key_end = *key == '"' ? skip_value(key) : key + strcspn(key, "= \t");
        line = key_end + strspn(key_end, " \t");
        found.has_others |= *line != '=';
        if (*line != '=')
            continue;
        char *value = line + 1 + strspn(line + 1, " \t");
        line = skip_value(value);
        if (*line)
            *line++ = '\0';
        *key_end = '\0';
        for (char *at = value; (at = strpbrk(at, "\"'[]{},"));)
            *at = ' ';
        if (bp_words_match(key, "Properties"))
            found.properties = value;
        else if (bp_words_match(key, "Lattice"))
            found.lattice = value;
        else if (bp_words_match(key, "Origin"))
            found.origin = value;
        else if (bp_words_match(key, "pbc"))
            found.pbc = value;
        else if (bp_words_match(key, "Step") || bp_words_match(key, "Timestep"))
            found.clocks[BP_CLOCK_STEP] = value;
        else if (bp_words_match(key, "Time"))
            found.clocks[BP_CLOCK_TIME] = value;
        else
            found.has_others = true;
    }
    return found;
}

static bp_status read_numbers(bp_reader *reader, const char *key, char *value, size_t count, double *numbers)
{
    char *words[MAX_VALUES];
    if (bp_words_split(value, words, MAX_VALUES) != count)
        return bp_reader_fail(reader, "%s should have %zu numbers", key, count);
    for (size_t i = 0; i < count; i++)
        bp_decode_real(reader, words[i], &numbers[i]);
    return reader->stream.status;
}

static bp_status read_boundary(bp_reader *reader, char *pbc)
{
    if (!pbc) {
        bp_decode_set_periodic(reader, true, true);
        if (!bp_options_given(reader->options, BP_OPTION_BOUNDARY))
            bp_reader_note(reader, "assumed a periodic box, as the format does without pbc");
        return BP_OK;
    }
    char *words[3];
    // pbc has a flag for each axis, or one for all. So words[count > 1] is the flag for y.
    size_t count = bp_words_split(pbc, words, 3);
    if ((count != 1 && count != 3) || !strchr("TtFf10", *words[0]) || !strchr("TtFf10", *words[count > 1]))
        return bp_reader_fail(reader, "pbc should be three of T and F");
    bp_decode_set_periodic(reader, strchr("Tt1", *words[0]), strchr("Tt1", *words[count > 1]));
    return BP_OK;
}

// A Lattice is three vectors of three numbers, so the width and height are numbers 0 and 4. The third vector is
// ignored. ASE writes a lattice of zeros when there is no box.
static bp_status read_box(bp_reader *reader, const comment_keys *found)
{
    double vectors[MAX_VALUES] = {0};
    double origin[3] = {0};
    if ((found->lattice && read_numbers(reader, "Lattice", found->lattice, MAX_VALUES, vectors) != BP_OK) ||
        (found->origin && read_numbers(reader, "Origin", found->origin, 3, origin) != BP_OK))
        return reader->stream.status;
    static const int off_diagonal[] = {1, 2, 3, 5};
    for (size_t i = 0; i < sizeof off_diagonal / sizeof *off_diagonal; i++) {
        double tilt = vectors[off_diagonal[i]]; // This may be tiny rather than 0, if it came from cos(90 degrees).
        if (fabs(tilt) > 1e-12 * fmax(vectors[0], vectors[4]) && bp_decode_check_tilt(reader, tilt) != BP_OK)
            return reader->stream.status;
    }
    if (vectors[0] == 0 && vectors[4] == 0)
        return BP_OK;
    if (vectors[0] <= 0 || vectors[4] <= 0)
        return bp_reader_fail(reader, "the Lattice is %g by %g, and both must be positive", vectors[0], vectors[4]);
    reader->frame.has_box = true;
    for (size_t axis = 0; axis < 2; axis++) {
        reader->frame.corner[axis] = origin[axis];
        reader->frame.side[axis] = vectors[4 * axis];
    }
    return read_boundary(reader, found->pbc);
}

static void add_property(bp_schema *schema, const char *name, uint64_t width)
{
    for (uint64_t component = 1; component <= width; component++) {
        char key[KEY_SIZE];
        (void)snprintf(key, sizeof key, width > 1 ? "%.30s.%" PRIu64 : "%.30s", name, component);
        for (char *at = key; *at; at++)
            *at = bp_words_lower(*at);
        bp_schema_add(schema, property_aliases, key);
    }
}

static bp_status read_properties(bp_reader *reader, char *properties)
{
    bp_schema *schema = &reader->frame.schema;
    char *rest = NULL;
    for (char *name = strtok_r(properties, ": ", &rest); name; name = strtok_r(NULL, ": ", &rest)) {
        const char *kind = strtok_r(NULL, ": ", &rest);
        const char *width_text = kind ? strtok_r(NULL, ": ", &rest) : NULL;
        uint64_t width = 0;
        if (!width_text || !bp_decimal_read_integer(width_text, &width) || width > BP_MAX_COLUMNS - schema->count)
            return bp_reader_fail(reader,
                                  "the property %.40s should read name:kind:width, with at most %d "
                                  "columns in all",
                                  name, BP_MAX_COLUMNS);
        add_property(schema, name, width);
    }
    // Ignore the momenta if the file has velocities but no masses, since dividing by guessed masses is less reliable.
    if (bp_schema_has(schema, BP_ROLE_VX) && !bp_schema_has(schema, BP_ROLE_MASS))
        schema->columns[BP_ROLE_MOMENTUM_X].number = schema->columns[BP_ROLE_MOMENTUM_Y].number = 0;
    return BP_OK;
}

// Guesses the columns of plain XYZ from the next line, unless the comment has named columns that fit that line. The
// first column is a species if it is not a number, or if it has no decimal point and at least two columns follow. Then
// come x, y and, if there is another column, z.
static void guess_columns(bp_reader *reader)
{
    bp_schema *schema = &reader->frame.schema;
    char row[BP_TEXT_SIZE] = "";
    char *first = row;
    if (!bp_istream_next_nonblank(&reader->stream))
        return;
    (void)snprintf(row, sizeof row, "%s", reader->stream.line);
    bp_istream_unread(&reader->stream);
    size_t count = bp_words_split(row, &first, 1);
    if (bp_schema_has_positions(schema) && schema->count == count)
        return;
    static const char *const lists[2][2] = {{"x,y", "x,y,z"}, {"species,x,y", "species,x,y,z"}};
    bool has_species = !bp_decode_is_number(first) || (count > 2 && !strchr(first, '.'));
    bp_reader_assume_columns(reader, plain_aliases, lists[has_species][count > 2U + has_species]);
    bp_schema_pad(schema, count);
    if (!has_species || count != 4)
        bp_reader_note(reader, "assumed the columns %s (see --header)", reader->frame.assumed_columns);
}

static bp_status read_comment(bp_reader *reader, size_t count)
{
    bp_istream *stream = &reader->stream;
    bp_schema *schema = &reader->frame.schema;
    // The comment is tried as a list of column names first, because find_keys modifies the line.
    bp_schema from_comment;
    bp_schema_parse(&from_comment, plain_aliases, stream->line + strspn(stream->line, "# "));
    comment_keys found = find_keys(stream->line);
    for (bp_clock_kind clock = 0; clock < BP_CLOCK_KINDS; clock++)
        if (found.clocks[clock])
            bp_decode_clock(reader, clock, bp_words_trim(found.clocks[clock]));
    if (found.has_others)
        reader->surplus = "its comment";
    if (read_box(reader, &found) != BP_OK)
        return stream->status;
    if (bp_reader_use_header_option(reader, plain_aliases))
        return bp_schema_check(schema, stream, stream->line_number);
    if (found.properties) {
        read_properties(reader, found.properties);
    } else if (count > 0) {
        *schema = from_comment;
        guess_columns(reader);
    }
    return count > 0 ? bp_schema_check(schema, stream, stream->line_number) : stream->status;
}

static bp_status read_frame(bp_reader *reader, bool wanted)
{
    bp_istream *stream = &reader->stream;
    size_t count = 0;
    if (!bp_istream_next(stream) || bp_decode_count(reader, bp_words_trim(stream->line), &count) != BP_OK)
        return stream->status;
    if (!bp_istream_next(stream))
        return bp_reader_fail(reader, "the file is cut off after the number of balls");
    if (wanted && read_comment(reader, count) != BP_OK)
        return stream->status;
    return bp_decode_lines(reader, count, wanted);
}

static bp_status read_xyz(bp_reader *reader)
{
    return bp_reader_read_frames(reader, read_frame);
}

// Masses and velocities are written twice, because ASE reads `masses` and `momenta`, and OVITO `mass` and `velo`. ASE
// needs a species that is an element. OVITO takes its types from whichever of `species` and `type` comes first, so
// `type` goes first when some types have no element. The letters that stand for the values are explained in frame.h.
static bp_status write_xyz(FILE *file, const bp_frame *frame)
{
    (void)fprintf(file, "%zu\nLattice=\"%s 0 0 0 %s 0 0 0 1\" Origin=\"%s %s -0.5\" ", frame->count,
                  bp_decimal_exact(frame->side[0]).text, bp_decimal_exact(frame->side[1]).text,
                  bp_decimal_exact(frame->corner[0]).text, bp_decimal_exact(frame->corner[1]).text);
    bp_line_format line = {0};
    if (frame->extras.highest_type < BP_ELEMENT_COUNT)
        bp_frame_add_columns(file, &line, "Properties=species:S:1:pos:R:3:id:I:1:type:I:1", "s x y 0 i t");
    else
        bp_frame_add_columns(file, &line, "Properties=type:I:1:pos:R:3:id:I:1:species:S:1", "t x y 0 i s");
    bp_frame_add_columns(file, &line, ":radius:R:1:masses:R:1:momenta:R:3:velo:R:3", " r m p q 0 u v 0");
    if (frame->extras.coloured)
        bp_frame_add_columns(file, &line, ":color:R:3", " R G B");
    if (frame->extras.unwrapped)
        bp_frame_add_columns(file, &line, ":unwrapped:R:3", " X Y 0");
    bp_frame_add_columns(file, &line, ":mass:R:1", " m");
    (void)fprintf(file, " pbc=\"%c %c F\" Step=%" PRIu64 " Time=%s\n", frame->periodic[0] ? 'T' : 'F',
                  frame->periodic[1] ? 'T' : 'F', frame->step, bp_frame_time_string(frame).text);
    return bp_frame_write_balls(file, frame, &line);
}

const bp_format bp_xyz_format = {
    {".xyz", ".extxyz"}, .has_frames = true, .recognise = recognise_xyz, .read = read_xyz, .write = write_xyz};
