// Decodes single tokens (values as text), then the values in a file's header, and then whole records (the tokens of one
// ball). The reader's schema gives each column a role, such as x or radius. A function here that returns a string
// returns NULL on success, and otherwise says what is wrong with the token.
#include "formats/text/decode.h"

#include "base/decimal.h"
#include "engine/state/boundary.h"
#include "formats/text/elements.h"
#include "options/parse.h"
#include "scene/properties.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

// Numbers that differ by less than this fraction count as equal, since a file may have only six significant digits.
static const double TOLERANCE = 1e-5;

static const char DIGITS[] = "0123456789";

enum { WHITE = 0xffffff, BLACK = 1 }; // a colour of 0 means none, so black is stored as 1

// ---- Tokens ---------------------------------------------------------------------------------------------------------

bool bp_decode_is_number(const char *token)
{
    return bp_decimal_read(token, &(double){0}, &(char){0});
}

// Returns whether a number's decimal mark could be a thousands separator, as in 1,234 or -12.500 but not 0,125 or 1,25.
static bool could_separate_thousands(const char *token)
{
    token += *token == '-' || *token == '+';
    size_t before = strspn(token, DIGITS);
    return *token != '0' && before >= 1 && before <= 3 && strspn(token + before + 1, DIGITS) == 3 &&
           token[before + 4] == '\0';
}

static const char *why_not_a_number(const char *token)
{
    token += *token == '-' || *token == '+';
    // The five escaped bytes are the no-break space and the narrow no-break space, in UTF-8.
    bool digits_and_separators = token[strspn(token, "0123456789.,'_ \xc2\xa0\xe2\x80\xaf")] == '\0';
    if (digits_and_separators && strpbrk(token, DIGITS) && token[strspn(token, DIGITS)])
        return "is not a number; save numbers without thousands separators";
    return "is not a finite number";
}

// Reads a real number, and checks that it has the same decimal mark as the file's earlier ones.
static const char *read_real(bp_reader *reader, const char *token, double *value)
{
    char mark = 0;
    if (!bp_decimal_read(token, value, &mark))
        return why_not_a_number(token);
    if (!mark)
        return NULL;
    if (mark == ',' && !reader->allow_decimal_comma)
        return "is not a number; this format needs a decimal point";
    if (!reader->decimal_mark) {
        reader->decimal_mark = mark;
        reader->decimal_mark_line = reader->stream.line_number;
        (void)snprintf(reader->ambiguous_number, sizeof reader->ambiguous_number, "%s", token);
    }
    if (mark == ',' && reader->decimal_mark == '.')
        return "has a comma where earlier numbers have a point; use one decimal mark, and no thousands separators";
    if (mark == '.' && reader->decimal_mark == ',')
        return "has a point where earlier numbers have a comma; use one decimal mark, and no thousands separators";
    if (*reader->ambiguous_number && !could_separate_thousands(token))
        *reader->ambiguous_number = '\0';
    return NULL;
}

const char *bp_decode_integer(bp_reader *reader, const char *token, uint64_t shift, uint64_t maximum, uint64_t *value)
{
    static const char too_large[] = "is out of range: ids are below 2^63, types below 2^32 and colours below 2^24";
    if (!bp_decimal_read_integer(token, value)) {
        double real = 0;
        if (read_real(reader, token, &real) || real < 0 || real != floor(real))
            return "is not a whole number from 0 up";
        if (real >= 0x1p53)
            return real >= 0x1p63 ? too_large : "has lost digits; save the column as whole numbers";
        *value = (uint64_t)real;
    }
    if (*value < shift || *value - shift > maximum)
        return too_large;
    *value -= shift;
    return NULL;
}

const char *bp_decode_type_name(bp_reader *reader, const char *token, uint64_t index)
{
    if (index >= BP_MAX_TYPE_NAMES || strlen(token) >= BP_TYPE_NAME_SIZE)
        return "is past the limit on names of types: 256 of them, each up to 63 bytes";
    memcpy(reader->type_names[index], token, strlen(token) + 1);
    reader->type_name_count = index < reader->type_name_count ? reader->type_name_count : index + 1;
    return NULL;
}

// Looks up the name of a type, and adds it if it is new. The first name has the type `first`.
static const char *read_named_type(bp_reader *reader, const char *token, uint32_t first, uint32_t *type)
{
    uint32_t index = 0;
    while (index < reader->type_name_count && strcmp(reader->type_names[index], token) != 0)
        index++;
    *type = first + index;
    if (index < reader->type_name_count)
        return NULL;
    return reader->types_declared ? "is not among the file's names of types"
                                  : bp_decode_type_name(reader, token, index);
}

const char *bp_decode_type(bp_reader *reader, const char *token, uint32_t *type)
{
    // The first ball decides between numbers and names for all, unless the file has declared its names.
    if (reader->frame.count == 0 || reader->types_declared)
        reader->frame.numeric_types = bp_decode_is_number(token);
    if (!reader->frame.numeric_types)
        return *token ? read_named_type(reader, token, 1, type) : "is no type";
    uint64_t number = 0;
    const char *problem = bp_decode_integer(reader, token, reader->frame.type_shift, UINT32_MAX, &number);
    *type = (uint32_t)number;
    return problem;
}

// A chemical symbol gives its atomic number. Other names get the numbers that follow the last element's.
static const char *read_species(bp_reader *reader, const char *token, uint32_t *species)
{
    uint64_t number = 0;
    if (bp_decimal_read_integer(token, &number) && number <= UINT32_MAX) {
        *species = (uint32_t)number;
        return NULL;
    }
    for (*species = 0; *species < BP_ELEMENT_COUNT; ++*species)
        if (*token == *bp_elements[*species].symbol && strcmp(token, bp_elements[*species].symbol) == 0)
            return NULL;
    return read_named_type(reader, token, BP_ELEMENT_COUNT, species);
}

// ---- Headers --------------------------------------------------------------------------------------------------------

bp_status bp_decode_real(bp_reader *reader, const char *token, double *value)
{
    const char *problem = read_real(reader, token, value);
    return problem ? bp_reader_fail(reader, "'%.40s' %s", token, problem) : BP_OK;
}

bp_status bp_decode_count(bp_reader *reader, const char *token, size_t *count)
{
    uint64_t claimed = 0;
    if (!*token || token[strspn(token, DIGITS)])
        return bp_reader_fail(reader, "expected the number of balls, not '%.40s'", token);
    if (!bp_decimal_read_integer(token, &claimed) || claimed > BP_MAX_BALLS)
        return bp_reader_fail(reader, "it claims %.40s balls, and the limit is %d", token, BP_MAX_BALLS);
    *count = claimed;
    return BP_OK;
}

void bp_decode_clock(bp_reader *reader, bp_clock_kind clock, const char *token)
{
    reader->frame.has_clock[clock] = bp_decimal_read(token, &reader->frame.clocks[clock], &(char){0});
}

bp_status bp_decode_bounds(bp_reader *reader, int axis, const char *low, const char *high)
{
    bp_parsed_frame *frame = &reader->frame;
    double bounds[2];
    if (bp_decode_real(reader, low, &bounds[0]) != BP_OK || bp_decode_real(reader, high, &bounds[1]) != BP_OK)
        return reader->stream.status;
    double side = bounds[1] - bounds[0];
    if (!(side > 0 && isfinite(side)))
        return bp_reader_fail(reader, "the box cannot run from %g to %g", bounds[0], bounds[1]);
    // The side is rounded, so that a box from 0.1 to 64.1 is 64 wide, although those doubles differ by a little less.
    double rounding = bounds[0] == 0 ? 0 : 0x1p-52 * fmax(fabs(bounds[0]), fabs(bounds[1]));
    frame->corner[axis] = bounds[0];
    frame->side[axis] = bp_decimal_round(side, rounding);
    frame->has_box = frame->side[0] > 0 && frame->side[1] > 0;
    return BP_OK;
}

void bp_decode_set_periodic(bp_reader *reader, bool along_x, bool along_y)
{
    reader->frame.has_boundary = true;
    reader->frame.boundary = bp_boundary_of(along_x, along_y);
}

bp_status bp_decode_check_tilt(bp_reader *reader, double tilt)
{
    if (tilt == 0)
        return BP_OK;
    return bp_reader_fail(
        reader, "the box is tilted (triclinic) by %g, and ballpit's boxes are rectangles along the axes", tilt);
}

// ---- Records --------------------------------------------------------------------------------------------------------

static bool has_column(const bp_reader *reader, bp_role role)
{
    return bp_schema_has(&reader->frame.schema, role);
}

static const char *token_of(const bp_reader *reader, char *const *tokens, bp_role role)
{
    return tokens[reader->frame.schema.columns[role].number - 1];
}

static bp_status fail_in_column(bp_reader *reader, char *const *tokens, bp_role role, const char *problem)
{
    const bp_schema_column *column = &reader->frame.schema.columns[role];
    const char *token = token_of(reader, tokens, role);
    if (*token == '\0')
        return bp_reader_fail(reader, "column %zu (%s) is empty: the value is missing", column->number, column->name);
    const char *assumed = reader->frame.assumed_columns;
    return bp_reader_fail(reader, "column %zu (%s): '%.40s' %s%s%s", column->number, column->name, token, problem,
                          *assumed ? "; --header names the columns, which were taken to be " : "", assumed);
}

bp_status bp_decode_column(bp_reader *reader, char *const *tokens, bp_role role, double *value)
{
    const char *problem = read_real(reader, token_of(reader, tokens, role), value);
    return problem ? fail_in_column(reader, tokens, role, problem) : BP_OK;
}

// Reads the columns that are not real numbers: the id, type, species and colour.
static bp_status read_attributes(bp_reader *reader, char *const *tokens, bp_ball *ball, uint32_t *species)
{
    ball->id = reader->frame.count + 1;
    for (bp_role role = BP_ROLE_ID; role < BP_ROLE_CLOCK; role++) {
        if (!has_column(reader, role))
            continue;
        const char *token = token_of(reader, tokens, role);
        const char *problem = NULL;
        if (role == BP_ROLE_ID) {
            problem = bp_decode_integer(reader, token, reader->frame.id_shift, INT64_MAX, &ball->id);
        } else if (role == BP_ROLE_TYPE) {
            problem = bp_decode_type(reader, token, &ball->type);
        } else if (role == BP_ROLE_SPECIES) {
            problem = read_species(reader, token, species);
            ball->type = has_column(reader, BP_ROLE_TYPE) ? ball->type : *species;
        } else if (role == BP_ROLE_COLOUR_NUMBER) {
            uint64_t colour = 0;
            problem = bp_decode_integer(reader, token, 0, WHITE, &colour);
            ball->colour = (uint32_t)colour;
        } else if (*token && !bp_parse_colour(token, &ball->colour)) {
            problem = "is not a colour such as #ff8000 or orange; if the column holds something else, rename it with "
                      "--header";
        }
        if (problem)
            return fail_in_column(reader, tokens, role, problem);
    }
    return BP_OK;
}

// The set_ functions fill in a ball from `values`, which holds the record's real numbers indexed by role, and 0 for any
// role that has no column. Loops over roles, and pointers into `values`, rely on the order of bp_role.

static bp_status set_size(bp_reader *reader, char *const *tokens, const double *values, bp_ball *ball)
{
    for (bp_role role = BP_ROLE_RADIUS; role <= BP_ROLE_DENSITY; role++) {
        bp_option_id override = role < BP_ROLE_MASS ? BP_OPTION_RADIUS : BP_OPTION_MASS;
        if (has_column(reader, role) && values[role] <= 0 && !bp_options_given(reader->options, override))
            return fail_in_column(reader, tokens, role, "must be positive");
    }
    double half_diameter = values[BP_ROLE_DIAMETER] / 2;
    ball->radius = has_column(reader, BP_ROLE_RADIUS)     ? values[BP_ROLE_RADIUS]
                   : has_column(reader, BP_ROLE_DIAMETER) ? half_diameter
                                                          : 1;
    if (reader->frame.schema.radius_is_area && ball->radius > 0)
        ball->radius = sqrt(ball->radius / BP_PI);
    if (has_column(reader, BP_ROLE_DIAMETER) && fabs(half_diameter - ball->radius) > TOLERANCE * fabs(half_diameter))
        return fail_in_column(reader, tokens, BP_ROLE_DIAMETER,
                              "is not twice the radius: remove one of the two columns");
    ball->mass = has_column(reader, BP_ROLE_MASS) ? values[BP_ROLE_MASS] : 1;
    // In LAMMPS, the density of a particle with no diameter is its mass.
    if (has_column(reader, BP_ROLE_DENSITY))
        ball->mass = values[BP_ROLE_DENSITY] * (half_diameter > 0 ? bp_decode_sphere_volume(half_diameter) : 1);
    return BP_OK;
}

static bp_status set_position(bp_reader *reader, char *const *tokens, const double *values, bp_ball *ball)
{
    bp_parsed_frame *frame = &reader->frame;
    bool scaled = !has_column(reader, BP_ROLE_X);
    ball->x = scaled ? frame->corner[0] + values[BP_ROLE_SCALED_X] * frame->side[0] : values[BP_ROLE_X];
    ball->y = scaled ? frame->corner[1] + values[BP_ROLE_SCALED_Y] * frame->side[1] : values[BP_ROLE_Y];
    if (frame->count == 0)
        frame->z = values[BP_ROLE_Z];
    if (fabs(values[BP_ROLE_Z] - frame->z) > TOLERANCE * fabs(ball->radius))
        return fail_in_column(reader, tokens, BP_ROLE_Z, "is not the first ball's z, and ballpit has two dimensions");
    return BP_OK;
}

bp_status bp_decode_check_planar(bp_reader *reader, const double velocity[3])
{
    if (fabs(velocity[2]) <= TOLERANCE * (fabs(velocity[0]) + fabs(velocity[1])))
        return BP_OK;
    return bp_reader_fail(reader, "the ball moves along z, and ballpit has two dimensions: set that part to 0");
}

// ASE writes momenta, and leaves the masses out when they are those of the elements. In that case this function sets
// the mass too.
static bp_status set_velocity(bp_reader *reader, char *const *tokens, const double *values, uint32_t species,
                              bp_ball *ball)
{
    if (!has_column(reader, BP_ROLE_MOMENTUM_X)) {
        ball->vx = values[BP_ROLE_VX];
        ball->vy = values[BP_ROLE_VY];
        return bp_decode_check_planar(reader, values + BP_ROLE_VX);
    }
    if (!has_column(reader, BP_ROLE_MASS) && species >= BP_ELEMENT_COUNT)
        return fail_in_column(reader, tokens, BP_ROLE_SPECIES, "is no element, and momenta need a column of masses");
    if (!has_column(reader, BP_ROLE_MASS))
        ball->mass = bp_elements[species].mass;
    ball->vx = values[BP_ROLE_MOMENTUM_X] / ball->mass;
    ball->vy = values[BP_ROLE_MOMENTUM_Y] / ball->mass;
    return bp_decode_check_planar(reader, values + BP_ROLE_MOMENTUM_X);
}

// Red, green and blue are assumed to run from 0 to 1, until a value above 1 shows that they all run to 255. A negative
// red means no colour, and so does BP_NO_COLOUR_CHANNEL in all three.
static bp_status set_colour(bp_reader *reader, char *const *tokens, const double *values, bp_ball *ball)
{
    const double *rgb = values + BP_ROLE_RED;
    if (ball->colour || !has_column(reader, BP_ROLE_RED) || !has_column(reader, BP_ROLE_GREEN) ||
        !has_column(reader, BP_ROLE_BLUE))
        return BP_OK;
    if (rgb[0] < 0 || (rgb[0] == rgb[1] && rgb[1] == rgb[2] && fabs(rgb[0] - BP_NO_COLOUR_CHANNEL) < TOLERANCE))
        return BP_OK;
    if (!reader->frame.byte_colours && fmax(rgb[0], fmax(rgb[1], rgb[2])) > 1) {
        reader->frame.byte_colours = true;
        // The earlier balls' channels were wrongly multiplied by 255. The top bit of each byte gives back the file's
        // value, rounded to 0 or 1.
        for (size_t i = 0; i < reader->balls.count; i++) {
            uint32_t *colour = &reader->balls.items[i].colour, rescaled = *colour >> 7 & 0x010101;
            if (*colour)
                *colour = rescaled ? rescaled : BLACK;
        }
    }
    for (int i = 0; i < 3; i++) {
        if (rgb[i] < 0 || rgb[i] > 255)
            return fail_in_column(reader, tokens, (bp_role)(BP_ROLE_RED + i), "is not from 0 to 255");
        ball->colour = ball->colour << 8 | (uint32_t)lrint(rgb[i] * (reader->frame.byte_colours ? 1 : 255));
    }
    ball->colour = ball->colour ? ball->colour : BLACK;
    return BP_OK;
}

// Applies --radius and --mass. Either may be a range, from which a ball gets a random value that depends on its id.
static void override_size(const bp_reader *reader, bp_ball *ball)
{
    const bp_options *options = reader->options;
    bool radius = bp_options_given(options, BP_OPTION_RADIUS);
    bool mass = bp_options_given(options, BP_OPTION_MASS);
    if (!radius && !mass)
        return;
    bp_draw draw = bp_random_draw((bp_stream){options->seed, 0}, BP_PURPOSE_MASS, ball->id, 0);
    if (radius)
        ball->radius = bp_properties_sample(&options->radius, reader->frame.count, draw.uniform[0]);
    if (mass && options->mass.kind == BP_SPREAD_AREA)
        ball->mass = ball->radius * ball->radius;
    else if (mass)
        ball->mass = bp_properties_sample(&options->mass, reader->frame.count, draw.uniform[1]);
}

bp_status bp_decode_record(bp_reader *reader, char *const *tokens)
{
    const bp_schema *schema = &reader->frame.schema;
    // Two columns may share a name if they agree, because pandas saves an index even beside a column of its name.
    for (size_t i = 0; schema->has_duplicates && i < schema->count; i++)
        if (schema->duplicate_of[i] && strcmp(tokens[i], tokens[schema->duplicate_of[i] - 1]) != 0)
            return bp_reader_fail(reader, "columns %d and %zu have the same name, and differ: rename one with --header",
                                  schema->duplicate_of[i], i + 1);
    for (bp_clock_kind clock = 0; clock < BP_CLOCK_KINDS && reader->frame.count == 0; clock++)
        if (schema->clock_columns[clock] && !reader->frame.has_clock[clock])
            bp_decode_clock(reader, clock, tokens[schema->clock_columns[clock] - 1]);
    double values[BP_ROLE_ID] = {0};
    for (bp_role role = 0; role < BP_ROLE_ID; role++)
        if (has_column(reader, role) && bp_decode_column(reader, tokens, role, &values[role]) != BP_OK)
            return reader->stream.status;

    bp_ball ball = {0};
    uint32_t species = 0;
    if (read_attributes(reader, tokens, &ball, &species) != BP_OK || set_size(reader, tokens, values, &ball) != BP_OK ||
        set_position(reader, tokens, values, &ball) != BP_OK ||
        set_velocity(reader, tokens, values, species, &ball) != BP_OK ||
        set_colour(reader, tokens, values, &ball) != BP_OK)
        return reader->stream.status;
    override_size(reader, &ball);
    return bp_reader_add_ball(reader, &ball);
}

bp_status bp_decode_lines(bp_reader *reader, size_t count, bool wanted)
{
    bp_istream *stream = &reader->stream;
    size_t columns = reader->frame.schema.count;
    for (size_t record = 0; record < count; record++) {
        if (!bp_istream_next_nonblank(stream))
            return bp_reader_fail(reader, "the file is cut off after %zu of %zu balls", record, count);
        if (!wanted)
            continue;
        char *tokens[BP_MAX_COLUMNS];
        size_t found = bp_words_split(stream->line, tokens, BP_MAX_COLUMNS);
        if (found != columns)
            return bp_reader_fail(reader, "ball %zu of %zu should have %zu columns, not %zu%s", record + 1, count,
                                  columns, found, stream->unterminated ? ": the file is cut off" : "");
        if (bp_decode_record(reader, tokens) != BP_OK)
            break;
    }
    return stream->status;
}
