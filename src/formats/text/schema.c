// Matches the names of a table's columns to their roles, such as x or radius. A name is looked up by its key, which is
// the name in lower case without spaces, punctuation or unit: the key of "Pos X (mm)" is "posx".
#include "formats/text/schema.h"

#include "options/option.h"

#include <stdio.h>
#include <string.h>

enum { COMMON_PRECEDENCE = 1024 }; // ranks the common aliases after all of a format's aliases

static const bp_role_aliases common_aliases[] = {
    {"x posx xpos positionx xposition rx xcoord xcoordinate centrex centerx", BP_ROLE_X},
    {"y posy ypos positiony yposition ry ycoord ycoordinate centrey centery", BP_ROLE_Y},
    {"z posz zpos positionz zposition rz zcoord zcoordinate centrez centerz", BP_ROLE_Z},
    {"vx velx xvel velocityx xvelocity speedx xspeed", BP_ROLE_VX},
    {"vy vely yvel velocityy yvelocity speedy yspeed", BP_ROLE_VY},
    {"vz velz zvel velocityz zvelocity speedz zspeed", BP_ROLE_VZ},
    {"radius radii rad r area", BP_ROLE_RADIUS},
    {"diameter diam dia d", BP_ROLE_DIAMETER},
    {"mass masses m", BP_ROLE_MASS},
    {"id ballid particleid particleidentifier particle", BP_ROLE_ID},
    {"type particletype species", BP_ROLE_TYPE},
    {"colour color", BP_ROLE_COLOUR},
    {"red colourr colorr", BP_ROLE_RED},
    {"green colourg colorg g", BP_ROLE_GREEN},
    {"blue colourb colorb b", BP_ROLE_BLUE},
    {"frame", BP_ROLE_FRAME},
    {"step timestep time t", BP_ROLE_CLOCK},
    {"index unnamed0", BP_ROLE_NONE},
    {0},
};

typedef struct key {
    char text[BP_COLUMN_NAME_SIZE];
} key;

const char *bp_schema_unit(const char *name)
{
    return name + strcspn(name, "([/");
}

static key key_of(const char *name)
{
    key result = {""};
    size_t length = 0;
    for (const char *unit = bp_schema_unit(name); name < unit && length + 1 < sizeof result.text; name++) {
        char lower = bp_words_lower(*name);
        if ((lower >= 'a' && lower <= 'z') || (lower >= '0' && lower <= '9') || (unsigned char)lower > 127)
            result.text[length++] = lower;
    }
    return result;
}

// Returns the entry that lists a name, or NULL. *offset gets the name's byte offset in that entry's list, which serves
// as its precedence.
static const bp_role_aliases *find_alias(const bp_role_aliases *table, const char *name, size_t *offset)
{
    for (; table && table->names; table++) {
        for (const char *alias = table->names; *alias; alias += strspn(alias, " ")) {
            size_t length = strcspn(alias, " ");
            *offset = (size_t)(alias - table->names);
            if (length == strlen(name) && memcmp(alias, name, length) == 0)
                return table;
            alias += length;
        }
    }
    return NULL;
}

// Appends a name to the list of ignored columns, if it fits.
static void ignore(bp_schema *schema, const char *name)
{
    size_t used = strlen(schema->ignored);
    if (*name && used + BP_COLUMN_NAME_SIZE + 2 < sizeof schema->ignored)
        (void)snprintf(schema->ignored + used, BP_COLUMN_NAME_SIZE + 2, "%s%s", used ? ", " : "", name);
}

// Gives a role to a new column, unless an earlier column has a better name for it. Returns whether the new column got
// the role.
static bool assign_role(bp_schema *schema, bp_role role, const bp_schema_column *column)
{
    bp_schema_column *holder = &schema->columns[role];
    if (holder->number && holder->precedence == column->precedence) {
        schema->duplicate_of[column->number - 1] = (uint16_t)holder->number;
        schema->has_duplicates = true;
        return false;
    }
    bool wins = !holder->number || column->precedence < holder->precedence;
    const bp_schema_column *loser = wins ? holder : column;
    // The losing column is reported as ignored, unless it is a second clock or was matched by one of the format's
    // aliases, which repeat the same data. An unreported position column still counts as surplus (data that saving
    // would lose), since it may be unwrapped. The roles up to BP_ROLE_SCALED_Y are the positions.
    if (loser->precedence >= COMMON_PRECEDENCE && role != BP_ROLE_CLOCK)
        ignore(schema, loser->name);
    else if (holder->number && role <= BP_ROLE_SCALED_Y)
        memcpy(schema->surplus, loser->name, sizeof schema->surplus);
    if (wins)
        *holder = *column;
    return wins;
}

static void add_column(bp_schema *schema, const bp_role_aliases *format_aliases, const char *name, const char *name_key)
{
    bp_schema_column column = {.number = ++schema->count};
    (void)snprintf(column.name, sizeof column.name, "%s", name);
    const bp_role_aliases *alias = find_alias(format_aliases, name, &column.precedence);
    if (!alias && (alias = find_alias(common_aliases, name_key, &column.precedence)))
        column.precedence += COMMON_PRECEDENCE;
    bp_role role = alias ? alias->role : BP_ROLE_NONE;
    // An unknown name is reported as ignored. A clock, or a column that is skipped silently, counts as surplus. The
    // exception is a skipped first column, which is pandas' index and only numbers the records.
    if (!alias && *name)
        ignore(schema, name);
    else if (role == BP_ROLE_CLOCK || (role == BP_ROLE_NONE && column.number > 1))
        (void)snprintf(schema->surplus, sizeof schema->surplus, "%s", *name ? name : "one without a name");
    if (role == BP_ROLE_NONE || column.number > BP_MAX_COLUMNS)
        return;

    if (role == BP_ROLE_CLOCK)
        schema->clock_columns[strstr(name_key, "step") ? BP_CLOCK_STEP : BP_CLOCK_TIME] = column.number;
    if (assign_role(schema, role, &column) && role == BP_ROLE_RADIUS)
        schema->radius_is_area = strcmp(name_key, "area") == 0;
    // An area is used only if no other column gives the size.
    if (schema->radius_is_area && bp_schema_has(schema, BP_ROLE_DIAMETER)) {
        bp_schema_drop(schema, BP_ROLE_RADIUS);
        schema->radius_is_area = false;
    }
}

void bp_schema_add(bp_schema *schema, const bp_role_aliases *format_aliases, const char *name)
{
    add_column(schema, format_aliases, name, key_of(name).text);
}

// Returns the number of the last column with the key `wanted`, or 0.
static size_t find_last(char *const *names, size_t count, const char *wanted)
{
    while (count > 0 && strcmp(key_of(names[count - 1]).text, wanted) != 0)
        count--;
    return count;
}

void bp_schema_set(bp_schema *schema, const bp_role_aliases *format_aliases, char *const *names, size_t count)
{
    *schema = (bp_schema){0};
    size_t stored = count < BP_MAX_COLUMNS ? count : BP_MAX_COLUMNS;
    // If there are columns g and b, the last r means red and not radius.
    size_t red = find_last(names, stored, "g") && find_last(names, stored, "b") ? find_last(names, stored, "r") : 0;
    for (size_t i = 0; i < stored; i++)
        add_column(schema, format_aliases, names[i], i + 1 == red ? "red" : key_of(names[i]).text);
    schema->count = count;
}

void bp_schema_parse(bp_schema *schema, const bp_role_aliases *format_aliases, const char *list)
{
    char copy[BP_TEXT_SIZE];
    char *names[BP_TEXT_SIZE];
    (void)snprintf(copy, sizeof copy, "%s", list);
    bool commas = strchr(copy, ',');
    size_t count = commas ? 0 : bp_words_split(copy, names, BP_TEXT_SIZE);
    for (char *name = copy, *next = NULL; commas && name; name = next) {
        if ((next = strchr(name, ',')))
            *next++ = '\0';
        names[count++] = bp_words_trim(name);
    }
    bp_schema_set(schema, format_aliases, names, count);
}

void bp_schema_pad(bp_schema *schema, size_t count)
{
    while (schema->count < count && schema->count <= BP_MAX_COLUMNS) {
        char name[BP_COLUMN_NAME_SIZE];
        (void)snprintf(name, sizeof name, "%zu", ++schema->count);
        ignore(schema, name);
    }
}

void bp_schema_drop(bp_schema *schema, bp_role role)
{
    ignore(schema, schema->columns[role].name);
    schema->columns[role] = (bp_schema_column){0};
}

bp_status bp_schema_check(const bp_schema *schema, bp_istream *stream, uint64_t line)
{
    if (schema->count > BP_MAX_COLUMNS)
        return bp_istream_fail_at(stream, line, "there are more columns than the limit of %d", BP_MAX_COLUMNS);
    static const bp_role vectors[] = {BP_ROLE_X, BP_ROLE_SCALED_X, BP_ROLE_VX, BP_ROLE_MOMENTUM_X};
    for (size_t i = 0; i < sizeof vectors / sizeof *vectors; i++) {
        const bp_schema_column *x = &schema->columns[vectors[i]], *y = x + 1;
        if (!x->number != !y->number)
            return bp_istream_fail_at(stream, line, "there is a column %s, but none like it for the %c axis%s%s",
                                      x->number ? x->name : y->name, x->number ? 'y' : 'x',
                                      *schema->ignored ? "; these were not understood: " : "", schema->ignored);
    }
    if (!bp_schema_has(schema, BP_ROLE_X) && !bp_schema_has(schema, BP_ROLE_SCALED_X))
        return bp_istream_fail_at(stream, line, "no columns hold the positions: --header must name an x and a y");
    return BP_OK;
}
