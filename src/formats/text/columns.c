#include "formats/text/columns.h"

#include "options/option.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { FIRST_COMMON_RANK = 1024 };

// Without the spaces and punctuation that people put in them.
static const bp_column_names common[] = {
    {"x posx xpos positionx xposition rx xcoord xcoordinate centrex centerx", BP_MEANS_X},
    {"y posy ypos positiony yposition ry ycoord ycoordinate centrey centery", BP_MEANS_Y},
    {"z posz zpos positionz zposition rz zcoord zcoordinate centrez centerz", BP_MEANS_Z},
    {"vx velx xvel velocityx xvelocity speedx xspeed", BP_MEANS_VX},
    {"vy vely yvel velocityy yvelocity speedy yspeed", BP_MEANS_VY},
    {"vz velz zvel velocityz zvelocity speedz zspeed", BP_MEANS_VZ},
    {"radius radii rad r area", BP_MEANS_RADIUS},
    {"diameter diam dia d", BP_MEANS_DIAMETER},
    {"mass masses m", BP_MEANS_MASS},
    {"id ballid particleid particleidentifier particle", BP_MEANS_ID},
    {"type particletype species", BP_MEANS_TYPE},
    {"colour color", BP_MEANS_COLOUR},
    {"red colourr colorr", BP_MEANS_RED},
    {"green colourg colorg g", BP_MEANS_GREEN},
    {"blue colourb colorb b", BP_MEANS_BLUE},
    {"frame", BP_MEANS_FRAME},
    {"step timestep time t", BP_MEANS_CLOCK},
    {"index unnamed0", BP_MEANS_NOTHING},
    {0},
};

// "posx", for "Pos X (mm)".
typedef struct key {
    char text[BP_COLUMN_NAME_SIZE];
} key;

const char *bp_columns_unit(const char *name)
{
    return name + strcspn(name, "([/");
}

static key key_of(const char *name)
{
    key made = {""};
    size_t length = 0;
    for (const char *unit = bp_columns_unit(name); name < unit && length + 1 < sizeof made.text; name++)
        if (isalnum((unsigned char)*name) || (unsigned char)*name > 127)
            made.text[length++] = (char)tolower((unsigned char)*name);
    return made;
}

// Finds the row that has a name, and the name's place in that row.
static const bp_column_names *look_up(const bp_column_names *table, const char *name, size_t *place)
{
    for (; table && table->names; table++) {
        for (const char *known = table->names; *known; known += strspn(known, " ")) {
            size_t length = strcspn(known, " ");
            *place = (size_t)(known - table->names);
            if (length == strlen(name) && memcmp(known, name, length) == 0)
                return table;
            known += length;
        }
    }
    return NULL;
}

static void ignore(bp_columns *columns, const char *name)
{
    size_t used = strlen(columns->ignored);
    if (*name && used + BP_COLUMN_NAME_SIZE + 2 < sizeof columns->ignored)
        (void)snprintf(columns->ignored + used, BP_COLUMN_NAME_SIZE + 2, "%s%s", used ? ", " : "", name);
}

static void add(bp_columns *columns, const bp_column_names *own, const char *name, const char *common_key)
{
    size_t number = ++columns->count;
    size_t rank = 0;
    const bp_column_names *known = look_up(own, name, &rank);
    if (!known && (known = look_up(common, common_key, &rank)))
        rank += FIRST_COMMON_RANK;
    if (!known)
        ignore(columns, name);
    // pandas' index comes first, and only counts the rows.
    bool unused = known ? known->meaning == BP_MEANS_NOTHING || known->meaning == BP_MEANS_CLOCK : !*name;
    if (unused && (number > 1 || (known && known->meaning == BP_MEANS_CLOCK)))
        (void)snprintf(columns->unused, sizeof columns->unused, "%s", *name ? name : "one without a name");
    if (!known || known->meaning == BP_MEANS_NOTHING || number > BP_MAX_COLUMNS)
        return;

    if (known->meaning == BP_MEANS_CLOCK)
        columns->clocks[strstr(common_key, "step") ? BP_CLOCK_STEP : BP_CLOCK_TIME] = number;
    struct bp_place *place = &columns->places[known->meaning];
    struct bp_place rival = {.number = number, .rank = rank};
    (void)snprintf(rival.name, sizeof rival.name, "%s", name);
    if (place->number && place->rank == rank) {
        columns->originals[number - 1] = (uint16_t)place->number;
        columns->repeating = true;
        return;
    }
    bool wins = !place->number || rank < place->rank;
    const struct bp_place *loser = wins ? place : &rival;
    // A format's own names for one thing say the same, and so do clocks.
    if (loser->rank >= FIRST_COMMON_RANK && known->meaning != BP_MEANS_CLOCK)
        ignore(columns, loser->name);
    else if (place->number && known->meaning <= BP_MEANS_SCALED_Y) // unwrapped positions say more than the others
        memcpy(columns->unused, loser->name, sizeof columns->unused);
    *place = wins ? rival : *place;
    if (wins && known->meaning == BP_MEANS_RADIUS)
        columns->by_area = strcmp(common_key, "area") == 0;
    if (columns->by_area && bp_columns_have(columns, BP_MEANS_DIAMETER)) {
        bp_columns_drop(columns, BP_MEANS_RADIUS);
        columns->by_area = false;
    }
}

void bp_columns_add(bp_columns *columns, const bp_column_names *own, const char *name)
{
    add(columns, own, name, key_of(name).text);
}

static size_t find_last(char *const *names, size_t count, const char *wanted)
{
    while (count > 0 && strcmp(key_of(names[count - 1]).text, wanted) != 0)
        count--;
    return count;
}

void bp_columns_name(bp_columns *columns, const bp_column_names *own, char *const *names, size_t count)
{
    *columns = (bp_columns){0};
    size_t kept = count < BP_MAX_COLUMNS ? count : BP_MAX_COLUMNS;
    // Beside g and b, the last r is red.
    size_t red = find_last(names, kept, "g") && find_last(names, kept, "b") ? find_last(names, kept, "r") : 0;
    for (size_t i = 0; i < kept; i++)
        add(columns, own, names[i], i + 1 == red ? "red" : key_of(names[i]).text);
    columns->count = count;
}

void bp_columns_list(bp_columns *columns, const bp_column_names *own, const char *list)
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
    bp_columns_name(columns, own, names, count);
}

void bp_columns_pad(bp_columns *columns, size_t count)
{
    while (columns->count < count && columns->count <= BP_MAX_COLUMNS) {
        char name[BP_COLUMN_NAME_SIZE];
        (void)snprintf(name, sizeof name, "%zu", ++columns->count);
        ignore(columns, name);
    }
}

void bp_columns_drop(bp_columns *columns, bp_meaning meaning)
{
    ignore(columns, columns->places[meaning].name);
    columns->places[meaning] = (struct bp_place){0};
}

bp_status bp_columns_check(const bp_columns *columns, bp_text *text)
{
    if (columns->count > BP_MAX_COLUMNS)
        return bp_text_fail(text, "there are more columns than the limit of %d", BP_MAX_COLUMNS);
    static const bp_meaning vectors[] = {BP_MEANS_X, BP_MEANS_SCALED_X, BP_MEANS_VX, BP_MEANS_MOMENTUM_X};
    for (size_t i = 0; i < sizeof vectors / sizeof *vectors; i++) {
        const struct bp_place *pair = &columns->places[vectors[i]];
        if (!pair[0].number != !pair[1].number)
            return bp_text_fail(text, "there is a column %s, but none like it for the %c axis%s%s",
                                pair[!pair[0].number].name, pair[0].number ? 'y' : 'x',
                                columns->ignored[0] ? "; these were not understood: " : "", columns->ignored);
    }
    if (!bp_columns_have(columns, BP_MEANS_X) && !bp_columns_have(columns, BP_MEANS_SCALED_X))
        return bp_text_fail(text, "no columns hold the positions: --header must name an x and a y");
    return BP_OK;
}
