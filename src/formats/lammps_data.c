// LAMMPS data files. A file has a title line, a header of counts and bounds, and then sections. A section is a heading
// such as "Atoms", one line that is skipped, and rows. A # starts a comment.
//
// The columns of the Atoms section depend on the atom_style, which LAMMPS takes from its input script and not from the
// file. We take the columns from --header if that is given, and otherwise from the comment that LAMMPS writes after the
// heading. With neither, we guess the style from the rows. We write atom_style sphere.
//
// The format cannot say whether the box is periodic, and allows no id or type 0. So the title of our files, which
// LAMMPS skips, gives the boundary and says whether 1 was added to the ids or types.
#include "base/error.h"
#include "formats/format.h"
#include "formats/text/decode.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char TITLE[] = "LAMMPS data file via ballpit";
static const char BOUNDARY[] = ", boundary ";
static const char IDS_SHIFTED[] = ", 1 added to ids";
static const char TYPES_SHIFTED[] = ", 1 added to types";

enum { IMAGE_FLAGS = 3 }; // optional last columns in any style, which count an atom's crossings of a periodic box

typedef struct type_mass {
    uint32_t type;
    double mass;
} type_mass;

typedef struct data_file {
    bp_reader *reader;
    char *words[BP_MAX_COLUMNS]; // of the current line, without its comment
    size_t word_count;           // may exceed BP_MAX_COLUMNS; 0 at the end of the file
    const char *comment;         // of the current line

    size_t atom_count;   // from the header; SIZE_MAX until it is given
    uint64_t type_count; // from the header; UINT32_MAX until it is given
    bool has_bonds, has_atoms_section, has_masses_section;
    BP_LIST(type_mass) masses;
} data_file;

// ---- Lines ----------------------------------------------------------------------------------------------------------

static size_t split_without_comment(char *line, char **words, size_t capacity)
{
    line[strcspn(line, "#")] = '\0';
    return bp_words_split(line, words, capacity);
}

// Moves to the next line that has more than a comment, and splits it. Returns false at the end.
static bool next_line(data_file *data)
{
    bp_istream *stream = &data->reader->stream;
    for (data->word_count = 0; data->word_count == 0 && bp_istream_next(stream);) {
        char *hash = strchr(stream->line, '#');
        data->comment = hash ? bp_words_trim(hash + 1) : "";
        data->word_count = split_without_comment(stream->line, data->words, BP_MAX_COLUMNS);
    }
    return data->word_count > 0;
}

// Moves to the next line, and returns whether it is a row rather than a heading or the end. A row is recognised by
// having a number, which need not come first, since a row may start with a type's label. A single word is a heading,
// since the section of a LAMMPS "fix" is headed by the fix's id, which may be any word.
static bool next_row(data_file *data)
{
    if (!next_line(data) || data->word_count == 1)
        return false;
    for (size_t i = 0; i < data->word_count && i < BP_MAX_COLUMNS; i++)
        if (strchr("0123456789+-.", data->words[i][0]))
            return true;
    return false;
}

// Skips the line after a heading. LAMMPS does so whatever the line says, but we keep it if it is plainly a row.
static void enter_section(data_file *data)
{
    bp_istream *stream = &data->reader->stream;
    char line[BP_TEXT_SIZE];
    char *words[BP_MAX_COLUMNS];
    if (!bp_istream_next(stream))
        return;
    (void)snprintf(line, sizeof line, "%s", stream->line);
    size_t count = split_without_comment(line, words, BP_MAX_COLUMNS);
    if (count > 1 && (bp_decode_is_number(words[count - 1]) || (count == 2 && bp_decode_is_number(words[0]))))
        bp_istream_unread(stream);
}

// Returns whether the current line's words, from the one at `index` to the last, are those of `phrase`.
static bool words_are(const data_file *data, size_t index, const char *phrase)
{
    for (; *phrase; index++) {
        size_t length = strcspn(phrase, " ");
        if (index >= data->word_count || strlen(data->words[index]) != length ||
            memcmp(data->words[index], phrase, length) != 0)
            return false;
        phrase += length + (phrase[length] == ' ');
    }
    return index == data->word_count;
}

// ---- Atom styles ----------------------------------------------------------------------------------------------------

static const bp_role_aliases aliases[] = {{"density", BP_ROLE_DENSITY}, {"mol q mux muy muz", BP_ROLE_NONE}, {0}};

// Indices into `styles`. Those before GUESSABLE are tried on a file that names no style.
enum { ATOMIC, CHARGE, MOLECULAR, SPHERE, FULL, GUESSABLE, HYBRID = GUESSABLE };

static const struct style {
    const char *names;   // separated by spaces
    const char *columns; // NULL for styles whose atoms are not plain balls
} styles[] = {
    [ATOMIC] = {"atomic", "id,type,x,y,z"},
    [CHARGE] = {"charge", "id,type,q,x,y,z"},
    [MOLECULAR] = {"molecular bond angle", "id,mol,type,x,y,z"},
    [SPHERE] = {"sphere granular", "id,type,diameter,density,x,y,z"},
    [FULL] = {"full", "id,mol,type,q,x,y,z"},
    [HYBRID] = {"hybrid", "id,type,x,y,z"},
    {"bpm/sphere", "id,mol,type,diameter,density,x,y,z"},
    {"dipole", "id,type,q,x,y,z,mux,muy,muz"},
    {"body dielectric dpd edpd electron ellipsoid line mdpd meso peri smd sph spin tdpd template tri wavepacket", NULL},
    {0},
};

// Returns the style named by the first word of `text`, or NULL. The name may have a suffix, as in sphere/kk, which is
// added by LAMMPS's accelerator packages.
static const struct style *find_style(const char *text)
{
    for (const struct style *style = styles; style->names; style++) {
        for (const char *name = style->names; *name; name += strspn(name, " ")) {
            size_t length = strcspn(name, " ");
            if (strncmp(text, name, length) == 0 && strchr("/ \t", text[length]))
                return style;
            name += length;
        }
    }
    return NULL;
}

// Lists the columns of a hybrid style from a comment such as "hybrid charge sphere". The columns common to all hybrids
// come first, and then those of each substyle in turn, without repeats. LAMMPS itself writes only "hybrid".
static void list_hybrid_columns(char list[BP_NAME_LIST_SIZE], const char *comment)
{
    (void)snprintf(list, BP_NAME_LIST_SIZE, "%s", styles[HYBRID].columns);
    for (const struct style *style = NULL;;) {
        comment += strcspn(comment, " \t");
        comment += strspn(comment, " \t");
        if (!(style = find_style(comment)) || !style->columns)
            return;
        for (const char *column = strchr(style->columns, ','); column; column = strchr(column + 1, ',')) {
            char name[BP_COLUMN_NAME_SIZE];
            (void)snprintf(name, sizeof name, "%.*s", 1 + (int)strcspn(column + 1, ","), column);
            if (!strstr(list, name))
                (void)snprintf(list + strlen(list), BP_NAME_LIST_SIZE - strlen(list), "%s", name);
        }
    }
}

// Adds ignored columns to the schema, if a hybrid's first row has more columns than are known. They belong to substyles
// that the comment leaves out. But if the comment does list substyles, and the row has exactly three more columns,
// those are assumed to be image flags.
static void pad_hybrid(bp_reader *reader)
{
    bp_parsed_frame *frame = &reader->frame;
    char row[BP_TEXT_SIZE];
    if (!bp_istream_next_nonblank(&reader->stream))
        return;
    (void)snprintf(row, sizeof row, "%s", reader->stream.line);
    bp_istream_unread(&reader->stream);
    size_t count = split_without_comment(row, NULL, 0);
    bool has_substyles = strcmp(frame->assumed_columns, styles[HYBRID].columns) != 0;
    if (count <= frame->schema.count || (has_substyles && count == frame->schema.count + IMAGE_FLAGS))
        return;
    bp_reader_note(reader, "knew only the columns %s of this hybrid (see --header)", frame->assumed_columns);
    bp_schema_pad(&frame->schema, count);
}

// Returns whether a word could be a type: a number up to the header's count of types, or a label.
static bool could_be_type(const data_file *data, const char *word)
{
    uint64_t type = 0;
    return bp_decimal_read_integer(word, &type) ? type >= 1 && type <= data->type_count : !bp_decode_is_number(word);
}

static bool row_fits_style(const data_file *data, int style)
{
    char *const *words = data->words;
    // These are the lengths of the column lists in `styles`. This depends on the order of the enum.
    size_t columns = style == ATOMIC ? 5 : style < SPHERE ? 6 : 7;
    if (data->word_count != columns && data->word_count != columns + IMAGE_FLAGS)
        return false;
    uint64_t integer = 0;
    for (size_t flag = columns; flag < data->word_count; flag++)
        if (!bp_decimal_read_integer(words[flag] + (*words[flag] == '-'), &integer))
            return false;
    if (style == MOLECULAR || style == FULL)
        return bp_decimal_read_integer(words[1], &integer) && could_be_type(data, words[2]);
    return !data->has_bonds && could_be_type(data, words[1]) && (style == ATOMIC || bp_decode_is_number(words[2]));
}

// Reads ahead, and returns the style that fits the most rows, or NULL after an error. If some rows do not fit that
// style, reading them will report it.
static const struct style *guess_style(data_file *data)
{
    bp_istream *stream = &data->reader->stream;
    uint64_t first_line = stream->line_number;
    size_t votes[GUESSABLE] = {0};
    bool columns_equal = true; // the second and third columns agree, so it does not matter which is the type
    if (bp_istream_mark(stream) != BP_OK)
        return NULL;
    while (next_row(data)) {
        for (int style = 0; style < GUESSABLE; style++)
            votes[style] += row_fits_style(data, style);
        columns_equal &= data->word_count > 2 && strcmp(data->words[1], data->words[2]) == 0;
    }
    // If `sphere` and `full` tie, a Masses section anywhere in the file decides for `full`, since spheres need none.
    bool has_masses = data->has_masses_section;
    for (; votes[SPHERE] == votes[FULL] && !has_masses && data->word_count > 0; next_line(data))
        has_masses = words_are(data, 0, "Masses");
    if (stream->status != BP_OK || bp_istream_rewind(stream) != BP_OK)
        return NULL;

    int best = 0;
    for (int style = 1; style < GUESSABLE; style++)
        best = votes[style] > votes[best] ? style : best;
    if (best == SPHERE && votes[FULL] == votes[SPHERE] && has_masses)
        best = FULL;
    if (votes[best] == 0)
        bp_istream_fail_at(stream, first_line,
                           "the Atoms are of no atom_style that we can tell: name their columns, as in --header %s",
                           styles[SPHERE].columns);
    else if (best == CHARGE && votes[MOLECULAR] == votes[CHARGE] && !columns_equal)
        bp_istream_fail_at(stream, first_line,
                           "the atom_style could be charge or molecular: choose with --header %s or --header %s",
                           styles[CHARGE].columns, styles[MOLECULAR].columns);
    else
        bp_reader_note(data->reader, "assumed atom_style %.*s (see --header)", (int)strcspn(styles[best].names, " "),
                       styles[best].names);
    return stream->status == BP_OK ? &styles[best] : NULL;
}

// Sets the schema, starting from the heading of the Atoms section, and leaves the stream before the first row.
static bp_status choose_atom_columns(data_file *data)
{
    bp_reader *reader = data->reader;
    bool from_option = bp_reader_use_header_option(reader, aliases);
    const struct style *style = find_style(data->comment);
    if (!from_option && style && !style->columns)
        return bp_reader_fail(reader,
                              "the atom_style is '%.40s', whose atoms are not plain balls: to read it all the same, "
                              "name its columns with --header",
                              data->comment);
    char hybrid_columns[BP_NAME_LIST_SIZE];
    // This must be done now, because reading the next line may overwrite the comment.
    list_hybrid_columns(hybrid_columns, data->comment);
    enter_section(data);
    if (!from_option && (style || (style = guess_style(data)))) {
        bp_reader_assume_columns(reader, aliases, style == &styles[HYBRID] ? hybrid_columns : style->columns);
        if (style == &styles[HYBRID])
            pad_hybrid(reader);
    }
    return bp_schema_check(&reader->frame.schema, &reader->stream, reader->stream.line_number);
}

// ---- Sections -------------------------------------------------------------------------------------------------------

// Reads a section that has a row for each atom.
static void read_atom_rows(data_file *data, const char *section, bp_status (*read_row)(data_file *data))
{
    for (size_t row = 0; row < data->atom_count && data->reader->stream.status == BP_OK; row++) {
        if (next_row(data))
            read_row(data);
        else
            bp_reader_fail(data->reader, "the %s section is cut off after %zu of %zu atoms", section, row,
                           data->atom_count);
    }
    if (next_row(data))
        bp_reader_fail(data->reader, "the section has more lines than the header's %zu atoms", data->atom_count);
}

static bp_status read_atom(data_file *data)
{
    bp_reader *reader = data->reader;
    size_t columns = reader->frame.schema.count;
    for (size_t flag = columns; flag < data->word_count && flag < columns + IMAGE_FLAGS; flag++)
        if (strcmp(data->words[flag], "0") != 0)
            reader->surplus = "its image flags";
    if (data->word_count == columns || data->word_count == columns + IMAGE_FLAGS)
        return bp_decode_record(reader, data->words);
    const char *names = *reader->frame.assumed_columns ? reader->frame.assumed_columns : reader->options->header;
    return bp_reader_fail(reader, "the line has %zu columns, and should have %zu (%s), or %zu with image flags: %s",
                          data->word_count, columns, names, columns + IMAGE_FLAGS,
                          reader->stream.unterminated ? "the file is cut off" : "--header names others");
}

static void read_atoms(data_file *data)
{
    if (data->has_atoms_section)
        bp_reader_fail(data->reader, "this is a second Atoms section");
    else if (data->atom_count > 0)
        choose_atom_columns(data);
    data->has_atoms_section = true;
    read_atom_rows(data, "Atoms", read_atom);
}

// Reads "id vx vy vz". Any columns that the style adds, such as a sphere's spin, are dropped.
static bp_status read_velocity(data_file *data)
{
    bp_reader *reader = data->reader;
    char *const *words = data->words;
    if (data->word_count < 4)
        return bp_reader_fail(reader, "the line has %zu columns, and a velocity has at least 4 (id vx vy vz)%s",
                              data->word_count, reader->stream.unterminated ? ": the file is cut off" : "");
    uint64_t id = 0;
    bool is_id = !bp_decode_integer(reader, words[0], reader->frame.id_shift, INT64_MAX, &id);
    if (is_id && bp_part_owner(&reader->part, id) != reader->part.index)
        return BP_OK;
    bp_ball *ball = is_id ? bp_reader_find_ball(reader, id) : NULL;
    if (!ball || !isnan(ball->vx))
        return bp_reader_fail(reader, "%s has the id %.40s", ball ? "an earlier velocity too" : "no atom", words[0]);
    double velocity[3];
    for (size_t axis = 0; axis < 3; axis++)
        if (bp_decode_real(reader, words[1 + axis], &velocity[axis]) != BP_OK)
            return reader->stream.status;
    for (size_t spin = 4; spin < data->word_count && spin < 7; spin++)
        // A word with any other character than these is not a zero.
        if (words[spin][strspn(words[spin], "0.e+-")])
            reader->surplus = "its spins";
    ball->vx = velocity[0];
    ball->vy = velocity[1];
    return bp_decode_check_planar(reader, velocity);
}

static void read_velocities(data_file *data)
{
    bp_reader *reader = data->reader;
    if (!data->has_atoms_section || reader->frame.has_velocities)
        bp_reader_fail(reader, "a Velocities section must come once, after the Atoms section");
    else
        bp_reader_hash_ids(reader);
    reader->frame.has_velocities = true;
    for (size_t i = 0; i < reader->balls.count; i++)
        // NaN means that the ball's row has not come yet, so that a second row for it is noticed.
        reader->balls.items[i].vx = NAN;
    enter_section(data);
    read_atom_rows(data, "Velocities", read_velocity);
}

static bp_status read_type_label(data_file *data)
{
    bp_reader *reader = data->reader;
    uint64_t index = 0;
    if (data->word_count != 2 || bp_decode_integer(reader, data->words[0], 1, UINT32_MAX, &index))
        return bp_reader_fail(reader, "expected a type's number, from 1, and its label");
    reader->types_declared = true;
    const char *problem = bp_decode_type_name(reader, data->words[1], index);
    return problem ? bp_reader_fail(reader, "'%.40s' %s", data->words[1], problem) : BP_OK;
}

static bp_status read_mass(data_file *data)
{
    bp_reader *reader = data->reader;
    type_mass entry = {0};
    const char *problem = bp_decode_type(reader, data->words[0], &entry.type);
    if (problem)
        return bp_reader_fail(reader, "the type '%.40s' %s", data->words[0], problem);
    if (bp_decode_real(reader, data->words[1], &entry.mass) != BP_OK || data->word_count != 2)
        return bp_reader_fail(reader, "expected a type and its mass");
    if (!BP_LIST_RESERVE(NULL, data->masses, 1))
        return reader->stream.status = bp_error_set(BP_ERROR_MEMORY, "%s: out of memory", reader->stream.path);
    data->masses.items[data->masses.count++] = entry;
    return BP_OK;
}

// Reads the Masses or the Atom Type Labels, and skips any other section.
static void read_other_section(data_file *data)
{
    bp_reader *reader = data->reader;
    bool masses = words_are(data, 0, "Masses");
    bool labels = words_are(data, 0, "Atom Type Labels");
    data->has_masses_section |= masses;
    if (reader->stream.unterminated)
        bp_reader_fail(reader, "the file is cut off at the start of a section");
    if (!masses && !labels) {
        bp_reader_note(reader, "ignored the section %.20s", data->words[0]);
        reader->surplus = "its sections other than Atoms and Velocities";
    }
    for (enter_section(data); next_row(data);) {
        if (masses)
            read_mass(data);
        if (labels)
            read_type_label(data);
    }
}

static int compare_types(const void *first, const void *second)
{
    const type_mass *a = first, *b = second;
    return (a->type > b->type) - (a->type < b->type);
}

// Gives each ball the mass of its type, unless its row or --mass has given it one.
static bp_status apply_type_masses(data_file *data)
{
    bp_reader *reader = data->reader;
    if (data->masses.count == 0 || !bp_reader_lacks_masses(reader))
        return BP_OK;
    reader->frame.has_masses = true;
    qsort(data->masses.items, data->masses.count, sizeof(type_mass), compare_types);
    for (size_t i = 0; i < reader->balls.count; i++) {
        bp_ball *ball = &reader->balls.items[i];
        type_mass key = {.type = ball->type};
        const type_mass *found = bsearch(&key, data->masses.items, data->masses.count, sizeof key, compare_types);
        if (!found)
            return bp_istream_fail_at(&reader->stream, reader->lines.items[i],
                                      "the Masses section has no type %" PRIu32, ball->type);
        ball->mass = found->mass;
    }
    return BP_OK;
}

// ---- The format -----------------------------------------------------------------------------------------------------

static bool recognise_data(const char *head)
{
    const char *bounds = strstr(head, "xlo");
    return bounds && strstr(bounds, "xhi") && strstr(head, "atoms");
}

// Returns whether ballpit wrote the file, and if so reads what the title says.
static bool read_title(bp_reader *reader, const char *title)
{
    if (strncmp(title, TITLE, strlen(TITLE)) != 0)
        return false;
    const char *boundary = strstr(title, BOUNDARY);
    char x = 0;
    char y = 0;
    if (boundary && sscanf(boundary + strlen(BOUNDARY), "%c %c", &x, &y) == 2)
        bp_decode_set_periodic(reader, x == 'p', y == 'p');
    reader->frame.id_shift = strstr(title, IDS_SHIFTED) != NULL;
    reader->frame.type_shift = strstr(title, TYPES_SHIFTED) != NULL;
    return true;
}

// A line of the header is some numbers and then their keywords, as in "0 10 xlo xhi".
static void read_header_line(data_file *data)
{
    bp_reader *reader = data->reader;
    if (words_are(data, 1, "atoms"))
        bp_decode_count(reader, data->words[0], &data->atom_count);
    if (words_are(data, 1, "atom types"))
        bp_decimal_read_integer(data->words[0], &data->type_count);
    if (words_are(data, 1, "bonds") || words_are(data, 1, "bond types"))
        data->has_bonds |= strcmp(data->words[0], "0") != 0;
    for (int axis = 0; axis < 2; axis++)
        if (words_are(data, 2, axis ? "ylo yhi" : "xlo xhi"))
            bp_decode_bounds(reader, axis, data->words[0], data->words[1]);
    if (words_are(data, 3, "avec"))
        bp_reader_fail(reader, "the box is general triclinic, and ballpit's boxes are rectangles along the axes");
    for (size_t i = 0; i < 3 && words_are(data, 3, "xy xz yz"); i++) {
        double tilt = 0;
        if (bp_decode_real(reader, data->words[i], &tilt) == BP_OK)
            bp_decode_check_tilt(reader, tilt);
    }
}

static bp_status read_data(bp_reader *reader)
{
    bp_istream *stream = &reader->stream;
    data_file data = {.reader = reader, .atom_count = SIZE_MAX, .type_count = UINT32_MAX};
    bool written_by_ballpit = bp_istream_next(stream) && read_title(reader, stream->line);
    while (next_row(&data))
        read_header_line(&data);
    if (data.atom_count == SIZE_MAX)
        bp_reader_fail(reader, "no line of the header says 'N atoms'; the first line is a title, and is skipped");
    // Reading a section leaves the next heading as the current line.
    while (data.word_count > 0 && stream->status == BP_OK) {
        if (words_are(&data, 0, "Atoms"))
            read_atoms(&data);
        else if (words_are(&data, 0, "Velocities"))
            read_velocities(&data);
        else
            read_other_section(&data);
    }
    if (data.atom_count > 0 && !data.has_atoms_section)
        bp_reader_fail(reader, "the file is cut off: it has no Atoms section");
    if (data.atom_count > 0 && written_by_ballpit && !reader->frame.has_velocities)
        bp_reader_fail(reader, "the file is cut off: its title says that ballpit wrote it, but it has no Velocities");
    if (stream->status == BP_OK)
        apply_type_masses(&data);
    free(data.masses.items);
    return stream->status;
}

static bp_status write_data(FILE *file, const bp_frame *frame)
{
    // The letters are explained in frame.h. The ids or types are shifted by 1 if any of them is 0.
    bp_line_format atoms = {"i T d D x y 0", .id_shift = frame->extras.lowest_id == 0,
                            .type_shift = frame->extras.lowest_type == 0, .inside_box = true};
    bp_line_format velocities = {"i u v 0 0 0 0", .id_shift = atoms.id_shift};
    (void)fprintf(file, "%s, timestep = %" PRIu64 "%s%c %c p%s%s\n\n%zu atoms\n%" PRIu64 " atom types\n\n", TITLE,
                  frame->step, BOUNDARY, frame->periodic[0] ? 'p' : 'f', frame->periodic[1] ? 'p' : 'f',
                  atoms.id_shift ? IDS_SHIFTED : "", atoms.type_shift ? TYPES_SHIFTED : "", frame->count,
                  frame->extras.highest_type + atoms.type_shift);
    for (int axis = 0; axis < 2; axis++)
        (void)fprintf(file, "%s %s %s\n", bp_decimal_exact(frame->corner[axis]).text,
                      bp_decimal_exact(frame->corner[axis] + frame->side[axis]).text, axis ? "ylo yhi" : "xlo xhi");
    (void)fputs("-0.5 0.5 zlo zhi\n", file);
    if (frame->count == 0)
        return BP_OK;
    (void)fputs("\nAtoms # sphere\n\n", file);
    bp_status status = bp_frame_write_balls(file, frame, &atoms);
    (void)fputs("\nVelocities\n\n", file);
    return status == BP_OK ? bp_frame_write_balls(file, frame, &velocities) : status;
}

const bp_format bp_lammps_data_format = {
    {".data", ".lmp"}, .recognise = recognise_data, .read = read_data, .write = write_data};
