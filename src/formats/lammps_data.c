// LAMMPS's data files, of atom_style sphere: a title, a header of counts and bounds, then sections. The format has no
// boundary, and no id or type 0. We note the first, and any shift of the others, in the title, which LAMMPS skips.
#include "formats/dialects.h"
#include "formats/text/cell.h"
#include "formats/text/print.h"
#include "formats/text/row.h"
#include "job/job.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MAX_WORDS = 12, ATOM_WORDS = 7, IMAGE_WORDS = 3, VELOCITY_WORDS = 4, SPIN_WORDS = 3 };

static const char TITLE[] = "LAMMPS data file via ballpit";
static const char WALLS[] = ", boundary f f p";
static const char PERIODIC[] = ", boundary p p p";
static const char IDS_SHIFTED[] = ", 1 added to ids";
static const char TYPES_SHIFTED[] = ", 1 added to types";

// In the order of an Atoms line.
static const bp_column_names names[] = {
    {"id", BP_MEANS_ID},
    {"type", BP_MEANS_TYPE},
    {"diameter", BP_MEANS_DIAMETER},
    {"density", BP_MEANS_DENSITY},
    {"x", BP_MEANS_X},
    {"y", BP_MEANS_Y},
    {"z", BP_MEANS_Z},
    {0},
};

typedef struct data_file {
    bp_reader *reader;
    size_t atoms; // as announced
    bool has_atoms, has_masses, styled;

    char *words[MAX_WORDS]; // of the present line
    size_t word_count;
    const char *comment;
} data_file;

bool bp_lammps_data_recognise(const char *opening)
{
    const char *bounds = strstr(opening, "xlo");
    return bounds && strstr(bounds, "xhi") && strstr(opening, "atoms");
}

// Returns whether we wrote the file.
static bool read_title(bp_reader *reader, const char *title)
{
    if (strncmp(title, TITLE, strlen(TITLE)) != 0)
        return false;
    bool periodic = strstr(title, PERIODIC);
    if (periodic || strstr(title, WALLS))
        bp_reader_set_periodic(reader, periodic, periodic);
    reader->sheet.id_shift = strstr(title, IDS_SHIFTED) != NULL;
    reader->sheet.type_shift = strstr(title, TYPES_SHIFTED) != NULL;
    return true;
}

// Moves to the next line that has more than a comment.
static bool next_words(data_file *data)
{
    bp_text *text = &data->reader->text;
    while (bp_text_next(text)) {
        char *sign = strchr(text->line, '#');
        data->comment = sign ? bp_text_trim(sign + 1) : "";
        if (sign)
            *sign = '\0';
        if ((data->word_count = bp_text_split(text->line, data->words, MAX_WORDS)) > 0)
            return true;
    }
    data->word_count = 0;
    return false;
}

static bool word_is(const data_file *data, size_t place, const char *word)
{
    return place < data->word_count && strcmp(data->words[place], word) == 0;
}

// Rows may start with a type's name, but they also hold a number.
static bool at_heading(const data_file *data)
{
    for (size_t i = 0; i < data->word_count && i < MAX_WORDS; i++)
        if (!isalpha((unsigned char)data->words[i][0]))
            return false;
    return true;
}

static void read_header_line(data_file *data)
{
    bp_reader *reader = data->reader;
    if (word_is(data, 1, "atoms"))
        bp_reader_read_count(reader, data->words[0], &data->atoms);
    if (word_is(data, 2, "xlo") || word_is(data, 2, "ylo"))
        bp_reader_read_bounds(reader, word_is(data, 2, "ylo"), data->words[0], data->words[1]);
    if (word_is(data, 3, "avec"))
        bp_text_fail(&reader->text, "the box is general triclinic, and ballpit's boxes are rectangles along the axes");
    for (size_t i = 0; i < 3 && word_is(data, 3, "xy"); i++) {
        double tilt = 0;
        if (bp_cell_read_number(reader, data->words[i], &tilt) == BP_OK)
            bp_reader_check_tilt(reader, tilt);
    }
}

static bp_status next_row(data_file *data, const char *section, size_t row)
{
    if (next_words(data) && !at_heading(data))
        return BP_OK;
    return bp_text_fail(&data->reader->text, "the %s section is cut off after %zu of %zu atoms", section, row,
                        data->atoms);
}

static bp_status read_atoms(data_file *data)
{
    bp_reader *reader = data->reader;
    bp_text *text = &reader->text;
    size_t style_length = strcspn(data->comment, " \t");
    data->styled = style_length > 0;
    if (data->styled && (style_length != strlen("sphere") || strncmp(data->comment, "sphere", style_length) != 0))
        return bp_text_fail(text, "the atom_style is '%.40s', and only sphere gives diameters", data->comment);
    if (!data->styled)
        bp_reader_remark(reader, "assumed atom_style sphere");
    if (data->has_atoms)
        return bp_text_fail(text, "this is a second Atoms section");
    data->has_atoms = true;
    for (const bp_column_names *column = names; column->names; column++)
        bp_columns_add(&reader->sheet.columns, names, column->names, column->names);

    for (size_t row = 0; row < data->atoms && next_row(data, "Atoms", row) == BP_OK; row++) {
        if (data->word_count != ATOM_WORDS && data->word_count != ATOM_WORDS + IMAGE_WORDS)
            return bp_text_fail(text,
                                "the line has %zu columns, and atom_style sphere has 7 (id type diameter density x y "
                                "z), or 10 with image flags%s",
                                data->word_count, text->unended ? ": the file is cut off" : "");
        bp_row_add(reader, data->words);
    }
    return text->status;
}

static bp_status read_velocity(data_file *data)
{
    bp_reader *reader = data->reader;
    bp_text *text = &reader->text;
    if (data->word_count != VELOCITY_WORDS && data->word_count != VELOCITY_WORDS + SPIN_WORDS)
        return bp_text_fail(text, "the line has %zu columns, and a sphere's velocity has 7 (id vx vy vz wx wy wz)%s",
                            data->word_count, text->unended ? ": the file is cut off" : "");
    uint64_t id = 0;
    bool whole = !bp_cell_read_whole(reader, data->words[0], reader->sheet.id_shift, INT64_MAX, &id);
    if (whole && bp_job_keeper(id) != bp_job_rank())
        return BP_OK;
    bp_ball *ball = whole ? bp_reader_find(reader, id) : NULL;
    if (!ball || !isnan(ball->vx))
        return bp_text_fail(text, "%s has the id %.40s", ball ? "an earlier velocity too" : "no atom", data->words[0]);
    double velocity[3];
    for (size_t axis = 0; axis < 3; axis++)
        if (bp_cell_read_number(reader, data->words[1 + axis], &velocity[axis]) != BP_OK)
            return text->status;
    ball->vx = velocity[0];
    ball->vy = velocity[1];
    return bp_row_check_flat(reader, velocity);
}

static bp_status read_velocities(data_file *data)
{
    bp_reader *reader = data->reader;
    if (!data->has_atoms || reader->sheet.has_velocities)
        return bp_text_fail(&reader->text, "a Velocities section must come once, after the Atoms section");
    reader->sheet.has_velocities = true;
    if (bp_reader_index(reader) != BP_OK)
        return reader->text.status;
    for (size_t i = 0; i < reader->sheet.kept; i++)
        reader->balls[i].vx = NAN; // not yet met
    for (size_t row = 0; row < data->atoms && next_row(data, "Velocities", row) == BP_OK; row++)
        read_velocity(data);
    return reader->text.status;
}

// Leaves the reader on the next heading, or with no words.
static void read_section(data_file *data)
{
    bool atoms = data->word_count == 1 && word_is(data, 0, "Atoms");
    bool velocities = data->word_count == 1 && word_is(data, 0, "Velocities");
    bp_text *text = &data->reader->text;
    data->has_masses |= word_is(data, 0, "Masses");
    if (atoms)
        read_atoms(data);
    else if (velocities)
        read_velocities(data);
    else if (text->unended)
        bp_text_fail(text, "the file is cut off at the start of a section");
    else
        bp_reader_remark(data->reader, "ignored the section %.20s", data->words[0]);
    while (next_words(data) && !at_heading(data))
        if (atoms || velocities)
            bp_text_fail(text, "the section has more lines than the header's %zu atoms", data->atoms);
}

bp_status bp_lammps_data_read(bp_reader *reader)
{
    bp_text *text = &reader->text;
    data_file data = {.reader = reader, .atoms = SIZE_MAX};
    bool ours = bp_text_next(text) && read_title(reader, text->line);
    while (next_words(&data) && !at_heading(&data))
        read_header_line(&data);
    if (data.atoms == SIZE_MAX)
        return bp_text_fail(text, "no line of the header says 'N atoms'; the first line is a title, and is skipped");
    while (data.word_count > 0)
        read_section(&data);
    if (data.atoms > 0 && !data.has_atoms)
        return bp_text_fail(text, "the file is cut off: it has no Atoms section");
    if (data.atoms > 0 && ours && !reader->sheet.has_velocities)
        return bp_text_fail(text,
                            "the file is cut off: its title says that ballpit wrote it, but it has no Velocities");
    if (data.has_masses && data.has_atoms && !data.styled)
        return bp_text_fail_at(text, 0, "it has a Masses section, so its atom_style is not sphere");
    return text->status;
}

bp_status bp_lammps_data_write(FILE *file, const bp_frame *frame, uint64_t number)
{
    (void)number;
    bp_pattern atoms = {"i T d D x y 0", frame->extras.lowest_id == 0, frame->extras.lowest_type == 0, NULL};
    bp_pattern velocities = {"i u v 0 0 0 0", atoms.id_shift, 0, NULL};
    (void)fprintf(file, "%s, timestep = %" PRIu64 "%s%s%s\n\n%zu atoms\n%" PRIu64 " atom types\n\n", TITLE, frame->step,
                  frame->boundary == BP_BOUNDARY_PERIODIC ? PERIODIC : WALLS, atoms.id_shift ? IDS_SHIFTED : "",
                  atoms.type_shift ? TYPES_SHIFTED : "", frame->count, frame->extras.highest_type + atoms.type_shift);
    for (int axis = 0; axis < 2; axis++)
        (void)fprintf(file, "%s %s %s\n", bp_print_exact(frame->corner[axis]).text,
                      bp_print_exact(frame->corner[axis] + frame->side[axis]).text, axis ? "ylo yhi" : "xlo xhi");
    (void)fputs("-0.5 0.5 zlo zhi\n", file);
    if (frame->count == 0)
        return BP_OK;
    (void)fputs("\nAtoms # sphere\n\n", file);
    bp_status status = bp_print_rows(file, frame, &atoms);
    (void)fputs("\nVelocities\n\n", file);
    return status == BP_OK ? bp_print_rows(file, frame, &velocities) : status;
}
