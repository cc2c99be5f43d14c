#include "formats/text/columns.h"

#include <stdio.h>
#include <string.h>

static const char *find_name(const char *names, const char *key)
{
    while (*names) {
        size_t length = strcspn(names, " ");
        if (length == strlen(key) && memcmp(names, key, length) == 0)
            return names;
        names += length + (names[length] == ' ');
    }
    return NULL;
}

static void ignore(bp_columns *columns, const char *name)
{
    size_t used = strlen(columns->ignored);
    if (*name && used + BP_COLUMN_NAME_SIZE + 2 < sizeof columns->ignored)
        (void)snprintf(columns->ignored + used, BP_COLUMN_NAME_SIZE + 2, "%s%s", used ? ", " : "", name);
}

bp_meaning bp_columns_add(bp_columns *columns, const bp_column_names *table, const char *key, const char *name)
{
    size_t number = ++columns->count;
    const char *known_as = NULL;
    while (table->names && !(known_as = find_name(table->names, key)))
        table++;
    if (!known_as)
        ignore(columns, name);
    if (!known_as || table->meaning == BP_MEANS_NOTHING)
        return BP_MEANS_NOTHING;

    struct bp_place *place = &columns->places[table->meaning];
    if (place->known_as == known_as) {
        columns->twins[0] = place->number;
        columns->twins[1] = number;
    } else if (place->known_as && place->known_as < known_as) {
        ignore(columns, name);
        return BP_MEANS_NOTHING;
    }
    ignore(columns, place->name);
    *place = (struct bp_place){.number = number, .known_as = known_as};
    (void)snprintf(place->name, sizeof place->name, "%s", name);
    return table->meaning;
}

bp_status bp_columns_check(const bp_columns *columns, bp_text *text)
{
    if (columns->count > BP_MAX_COLUMNS)
        return bp_text_fail(text, "there are more columns than the limit of %d", BP_MAX_COLUMNS);
    if (columns->twins[0])
        return bp_text_fail(text, "columns %zu and %zu have the same name: rename or remove one", columns->twins[0],
                            columns->twins[1]);
    static const bp_meaning vectors[] = {BP_MEANS_X, BP_MEANS_SCALED_X, BP_MEANS_VX, BP_MEANS_MOMENTUM_X};
    for (size_t i = 0; i < sizeof vectors / sizeof *vectors; i++) {
        const struct bp_place *pair = &columns->places[vectors[i]];
        if (!pair[0].number != !pair[1].number)
            return bp_text_fail(text, "there is a column %s, but none like it for the %c axis%s%s",
                                pair[!pair[0].number].name, pair[0].number ? 'y' : 'x',
                                columns->ignored[0] ? "; these were not understood: " : "", columns->ignored);
    }
    if (!bp_columns_have(columns, BP_MEANS_X) && !bp_columns_have(columns, BP_MEANS_SCALED_X))
        return bp_text_fail(text, "no columns hold the positions");
    return BP_OK;
}
