#include "formats/row.h"

#include "formats/cell.h"
#include "formats/elements.h"
#include "scene/traits.h"

#include <math.h>
#include <string.h>

// Files are written to six digits or more, so figures that agree to this are the same.
static const double ROUNDING = 1e-5;

enum { WHITE = 0xffffff, BLACK = 1 }; // a colour of 0 is none

static const char *cell_of(const bp_intake *intake, char *const *cells, bp_meaning meaning)
{
    return cells[intake->sheet.columns.places[meaning].number - 1];
}

static bool has(const bp_intake *intake, bp_meaning meaning)
{
    return bp_columns_have(&intake->sheet.columns, meaning);
}

static bp_status complain(bp_intake *intake, char *const *cells, bp_meaning meaning, const char *complaint)
{
    if (!complaint)
        return BP_OK;
    const struct bp_place *place = &intake->sheet.columns.places[meaning];
    const char *cell = cell_of(intake, cells, meaning);
    if (*cell == '\0')
        return bp_text_fail(&intake->text, "column %zu (%s) is empty: the value is missing", place->number,
                            place->name);
    return bp_text_fail(&intake->text, "column %zu (%s): '%.40s' %s", place->number, place->name, cell, complaint);
}

bp_status bp_row_read(bp_intake *intake, char *const *cells, bp_meaning meaning, double *value)
{
    return complain(intake, cells, meaning, bp_cell_read_real(intake, cell_of(intake, cells, meaning), value));
}

static bp_status read_labels(bp_intake *intake, char *const *cells, bp_ball *ball, uint32_t *element)
{
    ball->id = intake->sheet.count + 1;
    for (bp_meaning meaning = BP_MEANS_ID; meaning < BP_MEANING_COUNT; meaning++) {
        if (!has(intake, meaning))
            continue;
        const char *cell = cell_of(intake, cells, meaning);
        const char *complaint = NULL;
        if (meaning == BP_MEANS_ID) {
            complaint = bp_cell_read_whole(intake, cell, intake->sheet.id_shift, INT64_MAX, &ball->id);
        } else if (meaning == BP_MEANS_TYPE) {
            complaint = bp_cell_read_type(intake, cell, &ball->type);
        } else if (meaning == BP_MEANS_SPECIES) {
            complaint = bp_cell_read_species(intake, cell, element);
            ball->type = has(intake, BP_MEANS_TYPE) ? ball->type : *element;
        } else if (meaning == BP_MEANS_COLOUR) {
            complaint = bp_cell_read_colour(cell, &ball->colour);
        } else {
            uint64_t colour = 0;
            complaint = bp_cell_read_whole(intake, cell, 0, WHITE, &colour);
            ball->colour = (uint32_t)colour;
        }
        if (complaint)
            return complain(intake, cells, meaning, complaint);
    }
    return BP_OK;
}

// Channels run from 0 to 1, until one above 1 shows that they all run to 255. A negative red is no colour.
static bp_status mix_colour(bp_intake *intake, char *const *cells, const double *values, bp_ball *ball)
{
    const double *channels = values + BP_MEANS_RED;
    if (channels[0] < 0)
        return BP_OK;
    if (!intake->sheet.byte_colours && fmax(channels[0], fmax(channels[1], channels[2])) > 1) {
        intake->sheet.byte_colours = true;
        for (size_t i = 0; i < intake->sheet.kept; i++)
            if (intake->balls[i].colour > BLACK)
                intake->balls[i].colour = intake->balls[i].colour >> 7 & 0x010101;
    }
    for (int i = 0; i < 3; i++) {
        if (channels[i] < 0 || channels[i] > 255)
            return complain(intake, cells, (bp_meaning)(BP_MEANS_RED + i), "is not from 0 to 255");
        ball->colour = ball->colour << 8 | (uint32_t)lrint(channels[i] * (intake->sheet.byte_colours ? 1 : 255));
    }
    ball->colour = ball->colour ? ball->colour : BLACK;
    return BP_OK;
}

bp_status bp_row_check_flat(bp_intake *intake, const double velocity[3])
{
    if (fabs(velocity[2]) <= ROUNDING * (fabs(velocity[0]) + fabs(velocity[1])))
        return BP_OK;
    return bp_text_fail(&intake->text, "the ball moves along z, and ballpit has two dimensions: set that part to 0");
}

static bp_status set_size(bp_intake *intake, char *const *cells, const double *values, bp_ball *ball)
{
    static const bp_meaning sizes[] = {BP_MEANS_RADIUS, BP_MEANS_DIAMETER, BP_MEANS_MASS, BP_MEANS_DENSITY};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        bp_option_id override = sizes[i] < BP_MEANS_MASS ? BP_OPTION_RADIUS : BP_OPTION_MASS;
        if (has(intake, sizes[i]) && values[sizes[i]] <= 0 && !bp_options_given(intake->typed, override))
            return complain(intake, cells, sizes[i], "must be positive");
    }
    double half = values[BP_MEANS_DIAMETER] / 2;
    ball->radius = has(intake, BP_MEANS_RADIUS) ? values[BP_MEANS_RADIUS] : has(intake, BP_MEANS_DIAMETER) ? half : 1;
    if (has(intake, BP_MEANS_DIAMETER) && fabs(half - ball->radius) > ROUNDING * fabs(half))
        return complain(intake, cells, BP_MEANS_DIAMETER, "is not twice the radius: remove one of the two columns");
    ball->mass = has(intake, BP_MEANS_MASS) ? values[BP_MEANS_MASS] : 1;
    // To LAMMPS, the density of a point is its mass.
    if (has(intake, BP_MEANS_DENSITY))
        ball->mass = values[BP_MEANS_DENSITY] * (half > 0 ? bp_row_sphere_volume(half) : 1);
    return BP_OK;
}

// ASE leaves the masses out when they are the elements' own, and its momenta mean nothing without them.
static bp_status set_velocity(bp_intake *intake, char *const *cells, const double *values, uint32_t element,
                              bp_ball *ball)
{
    if (!has(intake, BP_MEANS_MOMENTUM_X)) {
        ball->vx = values[BP_MEANS_VX];
        ball->vy = values[BP_MEANS_VY];
        return bp_row_check_flat(intake, values + BP_MEANS_VX);
    }
    if (!has(intake, BP_MEANS_MASS) && element >= BP_ELEMENT_COUNT)
        return complain(intake, cells, BP_MEANS_SPECIES, "is no element, and momenta need a column of masses");
    if (!has(intake, BP_MEANS_MASS))
        ball->mass = bp_elements[element].mass;
    ball->vx = values[BP_MEANS_MOMENTUM_X] / ball->mass;
    ball->vy = values[BP_MEANS_MOMENTUM_Y] / ball->mass;
    return bp_row_check_flat(intake, values + BP_MEANS_MOMENTUM_X);
}

static bp_status set_position(bp_intake *intake, char *const *cells, const double *values, bp_ball *ball)
{
    bp_sheet *sheet = &intake->sheet;
    bool scaled = !has(intake, BP_MEANS_X);
    ball->x = scaled ? sheet->corner[0] + values[BP_MEANS_SCALED_X] * sheet->side[0] : values[BP_MEANS_X];
    ball->y = scaled ? sheet->corner[1] + values[BP_MEANS_SCALED_Y] * sheet->side[1] : values[BP_MEANS_Y];
    if (sheet->count == 0)
        sheet->z = values[BP_MEANS_Z];
    if (fabs(values[BP_MEANS_Z] - sheet->z) > ROUNDING * fabs(ball->radius))
        return complain(intake, cells, BP_MEANS_Z, "is not the first ball's z, and ballpit has two dimensions");
    return BP_OK;
}

static void override_size(const bp_intake *intake, bp_ball *ball)
{
    const bp_options *typed = intake->typed;
    bool radius = bp_options_given(typed, BP_OPTION_RADIUS);
    bool mass = bp_options_given(typed, BP_OPTION_MASS);
    if (!radius && !mass)
        return;
    bp_draw draw = bp_random_draw((bp_stream){typed->seed, 0}, BP_PURPOSE_MASS, ball->id, 0);
    if (radius)
        ball->radius = bp_traits_deal(&typed->radius, intake->sheet.count, draw.uniform[0]);
    if (mass && typed->mass.kind == BP_SPREAD_AREA)
        ball->mass = ball->radius * ball->radius;
    else if (mass)
        ball->mass = bp_traits_deal(&typed->mass, intake->sheet.count, draw.uniform[1]);
}

bp_status bp_row_add(bp_intake *intake, char *const *cells)
{
    double values[BP_MEANS_ID] = {0};
    for (bp_meaning meaning = 0; meaning < BP_MEANS_ID; meaning++)
        if (has(intake, meaning) && bp_row_read(intake, cells, meaning, &values[meaning]) != BP_OK)
            return intake->text.status;
    bp_ball *ball = &(bp_ball){0};
    uint32_t element = 0;
    if (read_labels(intake, cells, ball, &element) != BP_OK)
        return intake->text.status;

    bool mixed =
        !ball->colour && has(intake, BP_MEANS_RED) && has(intake, BP_MEANS_GREEN) && has(intake, BP_MEANS_BLUE);
    if (set_size(intake, cells, values, ball) != BP_OK || set_position(intake, cells, values, ball) != BP_OK ||
        set_velocity(intake, cells, values, element, ball) != BP_OK ||
        (mixed && mix_colour(intake, cells, values, ball) != BP_OK))
        return intake->text.status;
    override_size(intake, ball);
    return bp_intake_add(intake, ball);
}

bp_status bp_row_add_lines(bp_intake *intake, size_t count, bool wanted)
{
    bp_text *text = &intake->text;
    size_t columns = intake->sheet.columns.count;
    for (size_t row = 0; row < count; row++) {
        if (!bp_text_next_filled(text))
            return bp_text_fail(text, "the file is cut off after %zu of %zu balls", row, count);
        if (!wanted)
            continue;
        char *words[BP_MAX_COLUMNS];
        size_t found = bp_text_split(text->line, words, BP_MAX_COLUMNS);
        if (found != columns)
            return bp_text_fail(text, "ball %zu of %zu should have %zu columns, not %zu%s", row + 1, count, columns,
                                found, text->unended ? ": the file is cut off" : "");
        if (bp_row_add(intake, words) != BP_OK)
            break;
    }
    return text->status;
}
