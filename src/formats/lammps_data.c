// LAMMPS's data files, of atom_style sphere: a title, a header of counts and bounds, then sections. The format has no
// boundary, and no id or type 0. We note the first, and any shift of the others, in the title, which LAMMPS skips.
#include "crew/crew.h"
#include "formats/cell.h"
#include "formats/dialects.h"
#include "formats/print.h"
#include "formats/row.h"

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

typedef struct reader {
    bp_intake *intake;
    size_t atoms; // as announced
    bool has_atoms, has_masses, styled;

    char *words[MAX_WORDS]; // of the present line
    size_t word_count;
    const char *comment;
} reader;

bool bp_lammps_data_recognise(const char *opening)
{
    const char *bounds = strstr(opening, "xlo");
    return bounds && strstr(bounds, "xhi") && strstr(opening, "atoms");
}

// Returns whether we wrote the file.
static bool read_title(bp_intake *intake, const char *title)
{
    if (strncmp(title, TITLE, strlen(TITLE)) != 0)
        return false;
    bool periodic = strstr(title, PERIODIC);
    if (periodic || strstr(title, WALLS))
        bp_intake_set_periodic(intake, periodic, periodic);
    intake->sheet.id_shift = strstr(title, IDS_SHIFTED) != NULL;
    intake->sheet.type_shift = strstr(title, TYPES_SHIFTED) != NULL;
    return true;
}

// Moves to the next line that has more than a comment.
static bool next_words(reader *data)
{
    bp_text *text = &data->intake->text;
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

static bool word_is(const reader *data, size_t place, const char *word)
{
    return place < data->word_count && strcmp(data->words[place], word) == 0;
}

// Rows may start with a type's name, but they also hold a number.
static bool at_heading(const reader *data)
{
    for (size_t i = 0; i < data->word_count && i < MAX_WORDS; i++)
        if (!isalpha((unsigned char)data->words[i][0]))
            return false;
    return true;
}

static void read_header_line(reader *data)
{
    bp_intake *intake = data->intake;
    if (word_is(data, 1, "atoms"))
        bp_intake_read_count(intake, data->words[0], &data->atoms);
    if (word_is(data, 2, "xlo") || word_is(data, 2, "ylo"))
        bp_intake_read_bounds(intake, word_is(data, 2, "ylo"), data->words[0], data->words[1]);
    if (word_is(data, 3, "avec"))
        bp_text_fail(&intake->text, "the box is general triclinic, and ballpit's boxes are rectangles along the axes");
    for (size_t i = 0; i < 3 && word_is(data, 3, "xy"); i++) {
        double tilt = 0;
        if (bp_cell_read_number(intake, data->words[i], &tilt) == BP_OK)
            bp_intake_check_tilt(intake, tilt);
    }
}

static bp_status next_row(reader *data, const char *section, size_t row)
{
    if (next_words(data) && !at_heading(data))
        return BP_OK;
    return bp_text_fail(&data->intake->text, "the %s section is cut off after %zu of %zu atoms", section, row,
                        data->atoms);
}

static bp_status read_atoms(reader *data)
{
    bp_intake *intake = data->intake;
    bp_text *text = &intake->text;
    size_t style_length = strcspn(data->comment, " \t");
    data->styled = style_length > 0;
    if (data->styled && (style_length != strlen("sphere") || strncmp(data->comment, "sphere", style_length) != 0))
        return bp_text_fail(text, "the atom_style is '%.40s', and only sphere gives diameters", data->comment);
    if (!data->styled)
        bp_intake_remark(intake, "assumed atom_style sphere");
    if (data->has_atoms)
        return bp_text_fail(text, "this is a second Atoms section");
    data->has_atoms = true;
    for (const bp_column_names *column = names; column->names; column++)
        bp_columns_add(&intake->sheet.columns, names, column->names, column->names);

    for (size_t row = 0; row < data->atoms && next_row(data, "Atoms", row) == BP_OK; row++) {
        if (data->word_count != ATOM_WORDS && data->word_count != ATOM_WORDS + IMAGE_WORDS)
            return bp_text_fail(text,
                                "the line has %zu columns, and atom_style sphere has 7 (id type diameter density x y "
                                "z), or 10 with image flags%s",
                                data->word_count, text->unended ? ": the file is cut off" : "");
        bp_row_add(intake, data->words);
    }
    return text->status;
}

static bp_status read_velocity(reader *data)
{
    bp_intake *intake = data->intake;
    bp_text *text = &intake->text;
    if (data->word_count != VELOCITY_WORDS && data->word_count != VELOCITY_WORDS + SPIN_WORDS)
        return bp_text_fail(text, "the line has %zu columns, and a sphere's velocity has 7 (id vx vy vz wx wy wz)%s",
                            data->word_count, text->unended ? ": the file is cut off" : "");
    uint64_t id = 0;
    bool whole = !bp_cell_read_whole(intake, data->words[0], intake->sheet.id_shift, INT64_MAX, &id);
    if (whole && bp_crew_keeper(id) != bp_crew_rank())
        return BP_OK;
    bp_ball *ball = whole ? bp_intake_find(intake, id) : NULL;
    if (!ball || !isnan(ball->vx))
        return bp_text_fail(text, "%s has the id %.40s", ball ? "an earlier velocity too" : "no atom", data->words[0]);
    double velocity[3];
    for (size_t axis = 0; axis < 3; axis++)
        if (bp_cell_read_number(intake, data->words[1 + axis], &velocity[axis]) != BP_OK)
            return text->status;
    ball->vx = velocity[0];
    ball->vy = velocity[1];
    return bp_row_check_flat(intake, velocity);
}

static bp_status read_velocities(reader *data)
{
    bp_intake *intake = data->intake;
    if (!data->has_atoms || intake->sheet.has_velocities)
        return bp_text_fail(&intake->text, "a Velocities section must come once, after the Atoms section");
    intake->sheet.has_velocities = true;
    if (bp_intake_index(intake) != BP_OK)
        return intake->text.status;
    for (size_t i = 0; i < intake->sheet.kept; i++)
        intake->balls[i].vx = NAN; // not yet met
    for (size_t row = 0; row < data->atoms && next_row(data, "Velocities", row) == BP_OK; row++)
        read_velocity(data);
    return intake->text.status;
}

// Leaves the reader on the next heading, or with no words.
static void read_section(reader *data)
{
    bool atoms = data->word_count == 1 && word_is(data, 0, "Atoms");
    bool velocities = data->word_count == 1 && word_is(data, 0, "Velocities");
    bp_text *text = &data->intake->text;
    data->has_masses |= word_is(data, 0, "Masses");
    if (atoms)
        read_atoms(data);
    else if (velocities)
        read_velocities(data);
    else if (text->unended)
        bp_text_fail(text, "the file is cut off at the start of a section");
    else
        bp_intake_remark(data->intake, "ignored the section %.20s", data->words[0]);
    while (next_words(data) && !at_heading(data))
        if (atoms || velocities)
            bp_text_fail(text, "the section has more lines than the header's %zu atoms", data->atoms);
}

bp_status bp_lammps_data_read(bp_intake *intake)
{
    bp_text *text = &intake->text;
    reader data = {.intake = intake, .atoms = SIZE_MAX};
    bool ours = bp_text_next(text) && read_title(intake, text->line);
    while (next_words(&data) && !at_heading(&data))
        read_header_line(&data);
    if (data.atoms == SIZE_MAX)
        return bp_text_fail(text, "no line of the header says 'N atoms'; the first line is a title, and is skipped");
    while (data.word_count > 0)
        read_section(&data);
    if (data.atoms > 0 && !data.has_atoms)
        return bp_text_fail(text, "the file is cut off: it has no Atoms section");
    if (data.atoms > 0 && ours && !intake->sheet.has_velocities)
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
