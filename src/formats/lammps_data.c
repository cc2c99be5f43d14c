// LAMMPS's data files: a title, a header of counts and bounds, then sections. We write atom_style sphere. The format
// has no boundary, and no id or type 0. We note the first, and any shift of the others, in the title, which LAMMPS
// skips.
#include "formats/dialects.h"
#include "formats/lammps_styles.h"
#include "formats/lammps_types.h"
#include "formats/text/cell.h"
#include "formats/text/print.h"
#include "formats/text/row.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char TITLE[] = "LAMMPS data file via ballpit";
static const char BOUNDARY[] = ", boundary ";
static const char IDS_SHIFTED[] = ", 1 added to ids";
static const char TYPES_SHIFTED[] = ", 1 added to types";

typedef struct data_file {
    bp_lammps_lines lines;
    size_t atoms; // as announced
    bool has_atoms;
    bp_lammps_clues clues;
    bp_lammps_masses masses;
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
    const char *boundary = strstr(title, BOUNDARY);
    char x = 0;
    char y = 0;
    if (boundary && sscanf(boundary + strlen(BOUNDARY), "%c %c", &x, &y) == 2)
        bp_reader_set_periodic(reader, x == 'p', y == 'p');
    reader->sheet.id_shift = strstr(title, IDS_SHIFTED) != NULL;
    reader->sheet.type_shift = strstr(title, TYPES_SHIFTED) != NULL;
    return true;
}

static void read_header_line(data_file *data)
{
    const bp_lammps_lines *line = &data->lines;
    bp_reader *reader = line->reader;
    if (bp_lammps_lines_say(line, 1, "atoms"))
        bp_reader_read_count(reader, line->words[0], &data->atoms);
    if (bp_lammps_lines_say(line, 1, "atom types"))
        bp_decimal_read_whole(line->words[0], &data->clues.types);
    if (bp_lammps_lines_say(line, 1, "bonds") || bp_lammps_lines_say(line, 1, "bond types"))
        data->clues.molecules |= strcmp(line->words[0], "0") != 0;
    for (int axis = 0; axis < 2; axis++)
        if (bp_lammps_lines_say(line, 2, axis ? "ylo yhi" : "xlo xhi"))
            bp_reader_read_bounds(reader, axis, line->words[0], line->words[1]);
    if (bp_lammps_lines_say(line, 3, "avec"))
        bp_text_fail(&reader->text, "the box is general triclinic, and ballpit's boxes are rectangles along the axes");
    for (size_t i = 0; i < 3 && bp_lammps_lines_say(line, 3, "xy xz yz"); i++) {
        double tilt = 0;
        if (bp_cell_read_number(reader, line->words[i], &tilt) == BP_OK)
            bp_reader_check_tilt(reader, tilt);
    }
}

// Reads a section that has a row for each atom.
static void read_rows(data_file *data, const char *section, bp_status (*read_row)(const bp_lammps_lines *row))
{
    bp_text *text = &data->lines.reader->text;
    for (size_t row = 0; row < data->atoms && text->status == BP_OK; row++) {
        if (bp_lammps_lines_next_row(&data->lines))
            read_row(&data->lines);
        else
            bp_text_fail(text, "the %s section is cut off after %zu of %zu atoms", section, row, data->atoms);
    }
    if (bp_lammps_lines_next_row(&data->lines))
        bp_text_fail(text, "the section has more lines than the header's %zu atoms", data->atoms);
}

static bp_status read_atom(const bp_lammps_lines *row)
{
    bp_reader *reader = row->reader;
    size_t count = reader->sheet.columns.count;
    for (size_t flag = count; flag < row->count && flag < count + BP_LAMMPS_IMAGE_FLAGS; flag++)
        if (strcmp(row->words[flag], "0") != 0)
            reader->surplus = "its image flags";
    if (row->count == count || row->count == count + BP_LAMMPS_IMAGE_FLAGS)
        return bp_row_add(reader, row->words);
    return bp_text_fail(
        &reader->text, "the line has %zu columns, and should have %zu (%s), or %zu with image flags: %s", row->count,
        count, *reader->sheet.guess ? reader->sheet.guess : reader->typed->header, count + BP_LAMMPS_IMAGE_FLAGS,
        reader->text.unended ? "the file is cut off" : "--header names others");
}

static void read_atoms(data_file *data)
{
    if (data->has_atoms)
        bp_text_fail(&data->lines.reader->text, "this is a second Atoms section");
    else if (data->atoms > 0)
        bp_lammps_styles_name_columns(&data->lines, data->clues);
    data->has_atoms = true;
    read_rows(data, "Atoms", read_atom);
}

// What a style adds to the row, such as a sphere's spin, is dropped.
static bp_status read_velocity(const bp_lammps_lines *row)
{
    bp_reader *reader = row->reader;
    bp_text *text = &reader->text;
    if (row->count < 4)
        return bp_text_fail(text, "the line has %zu columns, and a velocity has at least 4 (id vx vy vz)%s", row->count,
                            text->unended ? ": the file is cut off" : "");
    uint64_t id = 0;
    bool whole = !bp_cell_read_whole(reader, row->words[0], reader->sheet.id_shift, INT64_MAX, &id);
    if (whole && bp_part_owner(&reader->part, id) != reader->part.index)
        return BP_OK;
    bp_ball *ball = whole ? bp_reader_find(reader, id) : NULL;
    if (!ball || !isnan(ball->vx))
        return bp_text_fail(text, "%s has the id %.40s", ball ? "an earlier velocity too" : "no atom", row->words[0]);
    double velocity[3];
    for (size_t axis = 0; axis < 3; axis++)
        if (bp_cell_read_number(reader, row->words[1 + axis], &velocity[axis]) != BP_OK)
            return text->status;
    for (size_t spin = 4; spin < row->count && spin < 7; spin++)
        if (row->words[spin][strspn(row->words[spin], "0.e+-")])
            reader->surplus = "its spins";
    ball->vx = velocity[0];
    ball->vy = velocity[1];
    return bp_row_check_flat(reader, velocity);
}

static void read_velocities(data_file *data)
{
    bp_reader *reader = data->lines.reader;
    if (!data->has_atoms || reader->sheet.has_velocities)
        bp_text_fail(&reader->text, "a Velocities section must come once, after the Atoms section");
    else
        bp_reader_index(reader);
    reader->sheet.has_velocities = true;
    for (size_t i = 0; i < reader->sheet.kept; i++)
        reader->balls[i].vx = NAN; // not yet met
    bp_lammps_lines_enter(&data->lines);
    read_rows(data, "Velocities", read_velocity);
}

static void read_other_section(data_file *data)
{
    bp_lammps_lines *lines = &data->lines;
    bool masses = bp_lammps_lines_say(lines, 0, "Masses");
    bool labels = bp_lammps_lines_say(lines, 0, "Atom Type Labels");
    data->clues.masses |= masses;
    if (lines->reader->text.unended)
        bp_text_fail(&lines->reader->text, "the file is cut off at the start of a section");
    if (!masses && !labels) {
        bp_reader_remark(lines->reader, "ignored the section %.20s", lines->words[0]);
        lines->reader->surplus = "its sections other than Atoms and Velocities";
    }
    for (bp_lammps_lines_enter(lines); bp_lammps_lines_next_row(lines);) {
        if (masses)
            bp_lammps_types_read_mass(lines, &data->masses);
        if (labels)
            bp_lammps_types_read_label(lines);
    }
}

static bp_status read_file(data_file *data)
{
    bp_reader *reader = data->lines.reader;
    bp_text *text = &reader->text;
    bool ours = bp_text_next(text) && read_title(reader, text->line);
    while (bp_lammps_lines_next_row(&data->lines))
        read_header_line(data);
    if (data->atoms == SIZE_MAX)
        return bp_text_fail(text, "no line of the header says 'N atoms'; the first line is a title, and is skipped");
    // Each section leaves the next heading as the present line.
    while (data->lines.count > 0 && text->status == BP_OK) {
        if (bp_lammps_lines_say(&data->lines, 0, "Atoms"))
            read_atoms(data);
        else if (bp_lammps_lines_say(&data->lines, 0, "Velocities"))
            read_velocities(data);
        else
            read_other_section(data);
    }
    if (data->atoms > 0 && !data->has_atoms)
        return bp_text_fail(text, "the file is cut off: it has no Atoms section");
    if (data->atoms > 0 && ours && !reader->sheet.has_velocities)
        return bp_text_fail(text,
                            "the file is cut off: its title says that ballpit wrote it, but it has no Velocities");
    return text->status == BP_OK ? bp_lammps_types_weigh(reader, &data->masses) : text->status;
}

bp_status bp_lammps_data_read(bp_reader *reader)
{
    data_file data = {.lines = {.reader = reader}, .atoms = SIZE_MAX, .clues = {.types = UINT32_MAX}};
    bp_status status = read_file(&data);
    free(data.masses.entries);
    return status;
}

bp_status bp_lammps_data_write(FILE *file, const bp_frame *frame, uint64_t number)
{
    (void)number;
    bp_pattern atoms = {"i T d D x y 0", frame->extras.lowest_id == 0, frame->extras.lowest_type == 0, NULL, true};
    bp_pattern velocities = {"i u v 0 0 0 0", atoms.id_shift, 0, NULL, true};
    (void)fprintf(file, "%s, timestep = %" PRIu64 "%s%c %c p%s%s\n\n%zu atoms\n%" PRIu64 " atom types\n\n", TITLE,
                  frame->step, BOUNDARY, frame->periodic[0] ? 'p' : 'f', frame->periodic[1] ? 'p' : 'f',
                  atoms.id_shift ? IDS_SHIFTED : "", atoms.type_shift ? TYPES_SHIFTED : "", frame->count,
                  frame->extras.highest_type + atoms.type_shift);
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
