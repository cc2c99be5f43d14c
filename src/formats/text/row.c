#include "formats/text/row.h"

#include "base/maths.h"
#include "formats/text/cell.h"
#include "formats/text/elements.h"
#include "scene/traits.h"

#include <math.h>
#include <string.h>

// Files are written to six digits or more, so figures that agree to this are the same.
static const double ROUNDING = 1e-5;

enum { WHITE = 0xffffff, BLACK = 1 }; // a colour of 0 is none

static const char *cell_of(const bp_reader *reader, char *const *cells, bp_meaning meaning)
{
    return cells[reader->sheet.columns.places[meaning].number - 1];
}

static bool has(const bp_reader *reader, bp_meaning meaning)
{
    return bp_columns_have(&reader->sheet.columns, meaning);
}

static bp_status complain(bp_reader *reader, char *const *cells, bp_meaning meaning, const char *complaint)
{
    if (!complaint)
        return BP_OK;
    const struct bp_place *place = &reader->sheet.columns.places[meaning];
    const char *cell = cell_of(reader, cells, meaning);
    if (*cell == '\0')
        return bp_text_fail(&reader->text, "column %zu (%s) is empty: the value is missing", place->number,
                            place->name);
    const char *guess = reader->sheet.guess;
    return bp_text_fail(&reader->text, "column %zu (%s): '%.40s' %s%s%s", place->number, place->name, cell, complaint,
                        *guess ? "; --header names the columns, which were taken to be " : "", guess);
}

bp_status bp_row_read(bp_reader *reader, char *const *cells, bp_meaning meaning, double *value)
{
    return complain(reader, cells, meaning, bp_cell_read_real(reader, cell_of(reader, cells, meaning), value));
}

static bp_status read_labels(bp_reader *reader, char *const *cells, bp_ball *ball, uint32_t *element)
{
    ball->id = reader->sheet.count + 1;
    for (bp_meaning meaning = BP_MEANS_ID; meaning < BP_MEANS_CLOCK; meaning++) {
        if (!has(reader, meaning))
            continue;
        const char *cell = cell_of(reader, cells, meaning);
        const char *complaint = NULL;
        if (meaning == BP_MEANS_ID) {
            complaint = bp_cell_read_whole(reader, cell, reader->sheet.id_shift, INT64_MAX, &ball->id);
        } else if (meaning == BP_MEANS_TYPE) {
            complaint = bp_cell_read_type(reader, cell, &ball->type);
        } else if (meaning == BP_MEANS_SPECIES) {
            complaint = bp_cell_read_species(reader, cell, element);
            ball->type = has(reader, BP_MEANS_TYPE) ? ball->type : *element;
        } else if (meaning == BP_MEANS_COLOUR) {
            complaint = bp_cell_read_colour(cell, &ball->colour);
        } else {
            uint64_t colour = 0;
            complaint = bp_cell_read_whole(reader, cell, 0, WHITE, &colour);
            ball->colour = (uint32_t)colour;
        }
        if (complaint)
            return complain(reader, cells, meaning, complaint);
    }
    return BP_OK;
}

// Channels run from 0 to 1, until one above 1 shows that they all run to 255. A negative red is no colour.
static bp_status mix_colour(bp_reader *reader, char *const *cells, const double *values, bp_ball *ball)
{
    const double *channels = values + BP_MEANS_RED;
    if (channels[0] < 0 ||
        (channels[0] == channels[1] && channels[1] == channels[2] && fabs(channels[0] - BP_ROW_NO_CHANNEL) < ROUNDING))
        return BP_OK;
    if (!reader->sheet.byte_colours && fmax(channels[0], fmax(channels[1], channels[2])) > 1) {
        reader->sheet.byte_colours = true;
        for (size_t i = 0; i < reader->sheet.kept; i++)
            if (reader->balls[i].colour > BLACK)
                reader->balls[i].colour = reader->balls[i].colour >> 7 & 0x010101;
    }
    for (int i = 0; i < 3; i++) {
        if (channels[i] < 0 || channels[i] > 255)
            return complain(reader, cells, (bp_meaning)(BP_MEANS_RED + i), "is not from 0 to 255");
        ball->colour = ball->colour << 8 | (uint32_t)lrint(channels[i] * (reader->sheet.byte_colours ? 1 : 255));
    }
    ball->colour = ball->colour ? ball->colour : BLACK;
    return BP_OK;
}

bp_status bp_row_check_flat(bp_reader *reader, const double velocity[3])
{
    if (fabs(velocity[2]) <= ROUNDING * (fabs(velocity[0]) + fabs(velocity[1])))
        return BP_OK;
    return bp_text_fail(&reader->text, "the ball moves along z, and ballpit has two dimensions: set that part to 0");
}

static bp_status set_size(bp_reader *reader, char *const *cells, const double *values, bp_ball *ball)
{
    static const bp_meaning sizes[] = {BP_MEANS_RADIUS, BP_MEANS_DIAMETER, BP_MEANS_MASS, BP_MEANS_DENSITY};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        bp_option_id override = sizes[i] < BP_MEANS_MASS ? BP_OPTION_RADIUS : BP_OPTION_MASS;
        if (has(reader, sizes[i]) && values[sizes[i]] <= 0 && !bp_options_given(reader->typed, override))
            return complain(reader, cells, sizes[i], "must be positive");
    }
    double half = values[BP_MEANS_DIAMETER] / 2;
    ball->radius = has(reader, BP_MEANS_RADIUS) ? values[BP_MEANS_RADIUS] : has(reader, BP_MEANS_DIAMETER) ? half : 1;
    if (reader->sheet.columns.by_area && ball->radius > 0)
        ball->radius = sqrt(ball->radius / BP_PI);
    if (has(reader, BP_MEANS_DIAMETER) && fabs(half - ball->radius) > ROUNDING * fabs(half))
        return complain(reader, cells, BP_MEANS_DIAMETER, "is not twice the radius: remove one of the two columns");
    ball->mass = has(reader, BP_MEANS_MASS) ? values[BP_MEANS_MASS] : 1;
    // To LAMMPS, the density of a point is its mass.
    if (has(reader, BP_MEANS_DENSITY))
        ball->mass = values[BP_MEANS_DENSITY] * (half > 0 ? bp_row_sphere_volume(half) : 1);
    return BP_OK;
}

// ASE leaves the masses out when they are the elements' own, and its momenta mean nothing without them.
static bp_status set_velocity(bp_reader *reader, char *const *cells, const double *values, uint32_t element,
                              bp_ball *ball)
{
    if (!has(reader, BP_MEANS_MOMENTUM_X)) {
        ball->vx = values[BP_MEANS_VX];
        ball->vy = values[BP_MEANS_VY];
        return bp_row_check_flat(reader, values + BP_MEANS_VX);
    }
    if (!has(reader, BP_MEANS_MASS) && element >= BP_ELEMENT_COUNT)
        return complain(reader, cells, BP_MEANS_SPECIES, "is no element, and momenta need a column of masses");
    if (!has(reader, BP_MEANS_MASS))
        ball->mass = bp_elements[element].mass;
    ball->vx = values[BP_MEANS_MOMENTUM_X] / ball->mass;
    ball->vy = values[BP_MEANS_MOMENTUM_Y] / ball->mass;
    return bp_row_check_flat(reader, values + BP_MEANS_MOMENTUM_X);
}

static bp_status set_position(bp_reader *reader, char *const *cells, const double *values, bp_ball *ball)
{
    bp_sheet *sheet = &reader->sheet;
    bool scaled = !has(reader, BP_MEANS_X);
    ball->x = scaled ? sheet->corner[0] + values[BP_MEANS_SCALED_X] * sheet->side[0] : values[BP_MEANS_X];
    ball->y = scaled ? sheet->corner[1] + values[BP_MEANS_SCALED_Y] * sheet->side[1] : values[BP_MEANS_Y];
    if (sheet->count == 0)
        sheet->z = values[BP_MEANS_Z];
    if (fabs(values[BP_MEANS_Z] - sheet->z) > ROUNDING * fabs(ball->radius))
        return complain(reader, cells, BP_MEANS_Z, "is not the first ball's z, and ballpit has two dimensions");
    return BP_OK;
}

static void override_size(const bp_reader *reader, bp_ball *ball)
{
    const bp_options *typed = reader->typed;
    bool radius = bp_options_given(typed, BP_OPTION_RADIUS);
    bool mass = bp_options_given(typed, BP_OPTION_MASS);
    if (!radius && !mass)
        return;
    bp_draw draw = bp_random_draw((bp_stream){typed->seed, 0}, BP_PURPOSE_MASS, ball->id, 0);
    if (radius)
        ball->radius = bp_traits_deal(&typed->radius, reader->sheet.count, draw.uniform[0]);
    if (mass && typed->mass.kind == BP_SPREAD_AREA)
        ball->mass = ball->radius * ball->radius;
    else if (mass)
        ball->mass = bp_traits_deal(&typed->mass, reader->sheet.count, draw.uniform[1]);
}

// pandas saves an index under its name, even beside a column of that name.
static bp_status check_repeats(bp_reader *reader, char *const *cells)
{
    const bp_columns *columns = &reader->sheet.columns;
    for (size_t i = 0; columns->repeating && i < columns->count; i++)
        if (columns->originals[i] && strcmp(cells[i], cells[columns->originals[i] - 1]) != 0)
            return bp_text_fail(&reader->text,
                                "columns %d and %zu have the same name, and differ: rename one with --header",
                                columns->originals[i], i + 1);
    return BP_OK;
}

bp_status bp_row_add(bp_reader *reader, char *const *cells)
{
    if (check_repeats(reader, cells) != BP_OK)
        return reader->text.status;
    const size_t *clocks = reader->sheet.columns.clocks;
    for (bp_clock_kind clock = 0; clock < BP_CLOCKS && reader->sheet.count == 0; clock++)
        if (clocks[clock] && !reader->sheet.has_clock[clock])
            bp_reader_read_clock(reader, clock, cells[clocks[clock] - 1]);
    double values[BP_MEANS_ID] = {0};
    for (bp_meaning meaning = 0; meaning < BP_MEANS_ID; meaning++)
        if (has(reader, meaning) && bp_row_read(reader, cells, meaning, &values[meaning]) != BP_OK)
            return reader->text.status;
    bp_ball *ball = &(bp_ball){0};
    uint32_t element = 0;
    if (read_labels(reader, cells, ball, &element) != BP_OK)
        return reader->text.status;

    bool mixed =
        !ball->colour && has(reader, BP_MEANS_RED) && has(reader, BP_MEANS_GREEN) && has(reader, BP_MEANS_BLUE);
    if (set_size(reader, cells, values, ball) != BP_OK || set_position(reader, cells, values, ball) != BP_OK ||
        set_velocity(reader, cells, values, element, ball) != BP_OK ||
        (mixed && mix_colour(reader, cells, values, ball) != BP_OK))
        return reader->text.status;
    override_size(reader, ball);
    return bp_reader_add(reader, ball);
}

bp_status bp_row_add_lines(bp_reader *reader, size_t count, bool wanted)
{
    bp_text *text = &reader->text;
    size_t columns = reader->sheet.columns.count;
    for (size_t row = 0; row < count; row++) {
        if (!bp_text_next_filled(text))
            return bp_text_fail(text, "the file is cut off after %zu of %zu balls", row, count);
        if (!wanted)
            continue;
        char *words[BP_MAX_COLUMNS];
        size_t found = bp_words_split(text->line, words, BP_MAX_COLUMNS);
        if (found != columns)
            return bp_text_fail(text, "ball %zu of %zu should have %zu columns, not %zu%s", row + 1, count, columns,
                                found, text->unended ? ": the file is cut off" : "");
        if (bp_row_add(reader, words) != BP_OK)
            break;
    }
    return text->status;
}
