#include "scene/hints.h"

#include <stdio.h>

static void name_type(bp_hints *hints, uint32_t type, const char *name)
{
    if (!*name || hints->type_count == BP_MAX_NAMED_TYPES || bp_hints_type_name(hints, type))
        return;
    struct bp_type_name *entry = &hints->types[hints->type_count++];
    entry->type = type;
    (void)snprintf(entry->name, sizeof entry->name, "%s", name);
}

void bp_hints_complete(bp_hints *hints, const bp_group *groups, size_t count, bp_world *world)
{
    hints->all_counted = true;
    for (size_t index = 0; index < count; index++) {
        name_type(hints, (uint32_t)groups[index].type, groups[index].name);
        hints->all_counted &= bp_group_given(&groups[index], BP_GROUP_COUNT);
    }
    (void)world;
}

const char *bp_hints_type_name(const bp_hints *hints, uint32_t type)
{
    for (size_t index = 0; index < hints->type_count; index++)
        if (hints->types[index].type == type)
            return hints->types[index].name;
    return NULL;
}
