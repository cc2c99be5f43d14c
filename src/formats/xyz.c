// Extended XYZ, as ASE and OVITO write it: frames of a count, a line of key=value pairs, and a row for each ball. The
// key Properties names the columns, as name:kind:width:name:kind:width... In plain XYZ that line is any comment.
#include "formats/dialects.h"
#include "formats/text/cell.h"
#include "formats/text/elements.h"
#include "formats/text/print.h"
#include "formats/text/row.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum { MAX_VALUES = 9, KEY_SIZE = 2 * BP_COLUMN_NAME_SIZE, LONGEST_START = 256 };

// The parts of a property that is several columns wide are numbered. Where there are both, momenta are believed rather
// than velocities: ASE keeps them up to date, and only copies the others.
static const bp_column_names names[] = {
    {"pos.1 positions.1", BP_MEANS_X},
    {"pos.2 positions.2", BP_MEANS_Y},
    {"pos.3 positions.3", BP_MEANS_Z},
    {"velo.1 vel.1 velocity.1 velocities.1", BP_MEANS_VX},
    {"velo.2 vel.2 velocity.2 velocities.2", BP_MEANS_VY},
    {"velo.3 vel.3 velocity.3 velocities.3", BP_MEANS_VZ},
    {"momenta.1", BP_MEANS_MOMENTUM_X},
    {"momenta.2", BP_MEANS_MOMENTUM_Y},
    {"momenta.3", BP_MEANS_MOMENTUM_Z},
    {"radius radii", BP_MEANS_RADIUS},
    {"diameter diameters", BP_MEANS_DIAMETER},
    {"masses mass", BP_MEANS_MASS},
    {"color.1 colour.1", BP_MEANS_RED},
    {"color.2 colour.2", BP_MEANS_GREEN},
    {"color.3 colour.3", BP_MEANS_BLUE},
    {"id ids", BP_MEANS_ID},
    {"type types", BP_MEANS_TYPE},
    {"species element z", BP_MEANS_SPECIES},
    {0},
};

// For columns that are named one by one, where z is a position.
static const bp_column_names plain_names[] = {{"species element symbol atom", BP_MEANS_SPECIES}, {0}};

// The values of the keys that matter, or NULL.
typedef struct keys {
    char *properties, *lattice, *origin, *pbc, *clocks[BP_CLOCKS];
    bool others; // the line also has words or keys that we do not write
} keys;

// Whether the line that starts here has a word and then two numbers.
static bool looks_like_row(const char *line)
{
    char row[LONGEST_START];
    char *words[3];
    (void)snprintf(row, sizeof row, "%.*s", (int)strcspn(line, "\n"), line);
    return !strpbrk(row, ",;") && bp_words_split(row, words, 3) >= 3 && bp_cell_is_number(words[1]) &&
           bp_cell_is_number(words[2]);
}

// A plain file is known by its count, and the one line between that and the rows.
bool bp_xyz_recognise(const char *opening)
{
    size_t count_length = strspn(opening, " \t0123456789");
    if (strspn(opening, " \t") == count_length || opening[count_length] != '\n')
        return false;
    const char *comment = opening + count_length + 1;
    const char *comment_end = strchr(comment, '\n');
    return strstr(opening, "Properties=") ||
           (comment_end && !looks_like_row(comment) && looks_like_row(comment_end + 1));
}

// Takes a word, or a run in quotes or brackets, and returns where it ends.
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
            depth += *at == closer ? -1 : *at == *text;
    }
    return at;
}

static keys find_keys(char *line)
{
    keys found = {0};
    while (*(line += strspn(line, " \t"))) {
        char *key = line;
        char *key_end = *key == '"' ? skip_value(key) : key + strcspn(key, "= \t");
        line = key_end + strspn(key_end, " \t");
        found.others |= *line != '=';
        if (*line != '=')
            continue;
        char *value = line + 1 + strspn(line + 1, " \t");
        line = skip_value(value);
        if (*line)
            *line++ = '\0';
        *key_end = '\0';
        for (char *at = value; (at = strpbrk(at, "\"'[]{},"));)
            *at = ' ';
        if (strcasecmp(key, "Properties") == 0)
            found.properties = value;
        else if (strcasecmp(key, "Lattice") == 0)
            found.lattice = value;
        else if (strcasecmp(key, "Origin") == 0)
            found.origin = value;
        else if (strcasecmp(key, "pbc") == 0)
            found.pbc = value;
        else if (strcasecmp(key, "Step") == 0 || strcasecmp(key, "Timestep") == 0)
            found.clocks[BP_CLOCK_STEP] = value;
        else if (strcasecmp(key, "Time") == 0)
            found.clocks[BP_CLOCK_TIME] = value;
        else
            found.others = true;
    }
    return found;
}

static bp_status read_numbers(bp_reader *reader, const char *key, char *value, size_t count, double *numbers)
{
    char *words[MAX_VALUES];
    if (bp_words_split(value, words, MAX_VALUES) != count)
        return bp_text_fail(&reader->text, "%s should have %zu numbers", key, count);
    for (size_t i = 0; i < count; i++)
        bp_cell_read_number(reader, words[i], &numbers[i]);
    return reader->text.status;
}

static bp_status read_boundary(bp_reader *reader, char *pbc)
{
    if (!pbc) {
        bp_reader_set_periodic(reader, true, true);
        if (!bp_options_given(reader->typed, BP_OPTION_BOUNDARY))
            bp_reader_remark(reader, "assumed a periodic box, as the format does without pbc");
        return BP_OK;
    }
    char *words[3];
    size_t count = bp_words_split(pbc, words, 3);
    if ((count != 1 && count != 3) || !strchr("TtFf10", *words[0]) || !strchr("TtFf10", *words[count > 1]))
        return bp_text_fail(&reader->text, "pbc should be three of T and F");
    bp_reader_set_periodic(reader, strchr("Tt1", *words[0]), strchr("Tt1", *words[count > 1]));
    return BP_OK;
}

// The third vector plays no part. ASE's way to say that there is no box is a lattice of zeros.
static bp_status read_box(bp_reader *reader, const keys *found)
{
    double vectors[MAX_VALUES] = {0};
    double origin[3] = {0};
    if ((found->lattice && read_numbers(reader, "Lattice", found->lattice, MAX_VALUES, vectors) != BP_OK) ||
        (found->origin && read_numbers(reader, "Origin", found->origin, 3, origin) != BP_OK))
        return reader->text.status;
    static const int off_diagonal[] = {1, 2, 3, 5};
    for (size_t i = 0; i < sizeof off_diagonal / sizeof *off_diagonal; i++) {
        double tilt = vectors[off_diagonal[i]]; // a right angle may come through a cosine
        if (fabs(tilt) > 1e-12 * fmax(vectors[0], vectors[4]) && bp_reader_check_tilt(reader, tilt) != BP_OK)
            return reader->text.status;
    }
    if (vectors[0] == 0 && vectors[4] == 0)
        return BP_OK;
    if (vectors[0] <= 0 || vectors[4] <= 0)
        return bp_text_fail(&reader->text, "the Lattice is %g by %g, and both must be positive", vectors[0],
                            vectors[4]);
    reader->sheet.boxed = true;
    for (size_t axis = 0; axis < 2; axis++) {
        reader->sheet.corner[axis] = origin[axis];
        reader->sheet.side[axis] = vectors[4 * axis];
    }
    return read_boundary(reader, found->pbc);
}

static void add_property(bp_columns *columns, const char *name, uint64_t width)
{
    for (uint64_t part = 1; part <= width; part++) {
        char key[KEY_SIZE];
        (void)snprintf(key, sizeof key, width > 1 ? "%.30s.%" PRIu64 : "%.30s", name, part);
        for (char *at = key; *at; at++)
            *at = (char)tolower((unsigned char)*at);
        bp_columns_add(columns, names, key);
    }
}

static bp_status read_properties(bp_reader *reader, char *properties)
{
    bp_columns *columns = &reader->sheet.columns;
    char *rest = NULL;
    for (char *name = strtok_r(properties, ": ", &rest); name; name = strtok_r(NULL, ": ", &rest)) {
        const char *kind = strtok_r(NULL, ": ", &rest);
        const char *width_text = kind ? strtok_r(NULL, ": ", &rest) : NULL;
        uint64_t width = 0;
        if (!width_text || !bp_decimal_read_whole(width_text, &width) || width > BP_MAX_COLUMNS - columns->count)
            return bp_text_fail(&reader->text,
                                "the property %.40s should read name:kind:width, with at most %d "
                                "columns in all",
                                name, BP_MAX_COLUMNS);
        add_property(columns, name, width);
    }
    // Without masses, the velocities are surer than what can be made of the momenta.
    if (bp_columns_have(columns, BP_MEANS_VX) && !bp_columns_have(columns, BP_MEANS_MASS))
        columns->places[BP_MEANS_MOMENTUM_X].number = columns->places[BP_MEANS_MOMENTUM_Y].number = 0;
    return BP_OK;
}

// Plain XYZ names no columns, unless its comment happens to. They are then a species, which a fraction cannot be, and
// as much of x, y and z as the first row has.
static void guess_columns(bp_reader *reader)
{
    bp_columns *columns = &reader->sheet.columns;
    char row[BP_TEXT_SIZE] = "";
    char *first = row;
    if (!bp_text_next_filled(&reader->text))
        return;
    (void)snprintf(row, sizeof row, "%s", reader->text.line);
    bp_text_hold(&reader->text);
    size_t count = bp_words_split(row, &first, 1);
    if (bp_columns_have_positions(columns) && columns->count == count)
        return;
    static const char *const lists[2][2] = {{"x,y", "x,y,z"}, {"species,x,y", "species,x,y,z"}};
    bool species = !bp_cell_is_number(first) || (count > 2 && !strchr(first, '.'));
    bp_reader_guess_columns(reader, plain_names, lists[species][count > 2U + species]);
    bp_columns_pad(columns, count);
    if (!species || count != 4)
        bp_reader_remark(reader, "assumed the columns %s (see --header)", reader->sheet.guess);
}

static bp_status read_comment(bp_reader *reader, size_t count)
{
    bp_text *text = &reader->text;
    bp_columns *columns = &reader->sheet.columns;
    bp_columns mentioned;
    bp_columns_list(&mentioned, plain_names, text->line + strspn(text->line, "# "));
    keys found = find_keys(text->line);
    for (bp_clock_kind clock = 0; clock < BP_CLOCKS; clock++)
        if (found.clocks[clock])
            bp_reader_read_clock(reader, clock, bp_words_trim(found.clocks[clock]));
    if (found.others)
        reader->surplus = "its comment";
    if (read_box(reader, &found) != BP_OK)
        return text->status;
    if (bp_reader_heed_header(reader, plain_names))
        return bp_columns_check(columns, text);
    if (found.properties) {
        read_properties(reader, found.properties);
    } else if (count > 0) {
        *columns = mentioned;
        guess_columns(reader);
    }
    return count > 0 ? bp_columns_check(columns, text) : text->status;
}

static bp_status read_frame(bp_reader *reader, bool wanted)
{
    bp_text *text = &reader->text;
    size_t count = 0;
    if (!bp_text_next(text) || bp_reader_read_count(reader, bp_words_trim(text->line), &count) != BP_OK)
        return text->status;
    if (!bp_text_next(text))
        return bp_text_fail(text, "the file is cut off after the number of balls");
    if (wanted && read_comment(reader, count) != BP_OK)
        return text->status;
    return bp_row_add_lines(reader, count, wanted);
}

bp_status bp_xyz_read(bp_reader *reader)
{
    return bp_reader_read_frames(reader, read_frame);
}

// ASE takes masses and momenta, and OVITO mass and velo. ASE needs a species that is an element. OVITO takes its types
// from the first of species and type, so type must come first where species cannot tell the types apart.
bp_status bp_xyz_write(FILE *file, const bp_frame *frame, uint64_t number)
{
    (void)number;
    (void)fprintf(file, "%zu\nLattice=\"%s 0 0 0 %s 0 0 0 1\" Origin=\"%s %s -0.5\" ", frame->count,
                  bp_print_exact(frame->side[0]).text, bp_print_exact(frame->side[1]).text,
                  bp_print_exact(frame->corner[0]).text, bp_print_exact(frame->corner[1]).text);
    bp_pattern pattern = {0};
    if (frame->extras.highest_type < BP_ELEMENT_COUNT)
        bp_print_add_columns(file, &pattern, "Properties=species:S:1:pos:R:3:id:I:1:type:I:1", "s x y 0 i t");
    else
        bp_print_add_columns(file, &pattern, "Properties=type:I:1:pos:R:3:id:I:1:species:S:1", "t x y 0 i s");
    bp_print_add_columns(file, &pattern, ":radius:R:1:masses:R:1:momenta:R:3:velo:R:3", " r m p q 0 u v 0");
    if (frame->extras.coloured)
        bp_print_add_columns(file, &pattern, ":color:R:3", " R G B");
    if (frame->extras.unwrapped)
        bp_print_add_columns(file, &pattern, ":unwrapped:R:3", " X Y 0");
    bp_print_add_columns(file, &pattern, ":mass:R:1", " m");
    (void)fprintf(file, " pbc=\"%c %c F\" Step=%" PRIu64 " Time=%s\n", frame->periodic[0] ? 'T' : 'F',
                  frame->periodic[1] ? 'T' : 'F', frame->step, bp_print_time(frame).text);
    return bp_print_rows(file, frame, &pattern);
}
