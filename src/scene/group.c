// The table of a group's keys, and the checks that the keys agree with each other.
#include "scene/group.h"

#include "base/error.h"

#define MEMBER(TYPE, member) .type = BP_TYPE_##TYPE, .offset = offsetof(bp_group, member)
#define ANY_COORDINATE .minimum = -BP_MAX_SIDE, .maximum = BP_MAX_SIDE

const bp_option bp_group_table[BP_GROUP_KEYS + 1] = {
    [BP_GROUP_COUNT] = {"count", MEMBER(COUNT, count), .maximum = BP_MAX_BALLS},
    [BP_GROUP_PACKING] = {"packing", MEMBER(REAL, packing), .maximum = BP_CLOSEST_PACKING},
    [BP_GROUP_REGION] = {"region", MEMBER(CORNERS, region), ANY_COORDINATE},
    [BP_GROUP_CIRCLE] = {"circle", MEMBER(CIRCLE, circle), ANY_COORDINATE},
    [BP_GROUP_POSITION] = {"position", MEMBER(PAIR, position), ANY_COORDINATE},
    [BP_GROUP_RADIUS] = {"radius", MEMBER(SPREAD, radius), .minimum = BP_MIN_RADIUS, .maximum = BP_MAX_SIDE},
    [BP_GROUP_RADIUS_POWER] = {"radius-power", MEMBER(REAL, radius_power), .minimum = -BP_MAX_POWER,
                               .maximum = BP_MAX_POWER},
    [BP_GROUP_MASS] = {"mass", MEMBER(SPREAD, mass), .minimum = BP_MIN_MASS, .maximum = BP_MAX_MASS,
                       .choices = bp_options_area},
    [BP_GROUP_SPEEDS] = {"speeds", MEMBER(CHOICE, speeds), .choices = bp_options_speeds},
    [BP_GROUP_TEMPERATURE] = {"temperature", MEMBER(REAL, temperature), .maximum = BP_MAX_TEMPERATURE},
    [BP_GROUP_VELOCITY] = {"velocity", MEMBER(PAIR, velocity), .minimum = -BP_MAX_SPEED, .maximum = BP_MAX_SPEED},
    [BP_GROUP_COLOUR] = {"colour", MEMBER(COLOUR, colour)},
    [BP_GROUP_TYPE] = {"type", MEMBER(COUNT, type), .maximum = UINT32_MAX},
};

// Returns the row for a key or its alias, or NULL. An alias keeps the index of its key in `offset`.
static const bp_option *find_key(const char *name)
{
    static const bp_option aliases[] = {{"balls", .offset = BP_GROUP_COUNT}, {"color", .offset = BP_GROUP_COLOUR}, {0}};
    const bp_option *alias = bp_option_find(aliases, name);
    return alias ? &bp_group_table[alias->offset] : bp_option_find(bp_group_table, name);
}

static bp_status check_keys(const bp_group *group)
{
    if (bp_group_given(group, BP_GROUP_REGION) + bp_group_given(group, BP_GROUP_CIRCLE) + bp_group_has_position(group) >
        1)
        return bp_error_set(BP_ERROR_ARGUMENT, "a group has only one of region, circle and position");
    if (bp_group_given(group, BP_GROUP_PACKING) &&
        (bp_group_given(group, BP_GROUP_COUNT) || bp_group_has_position(group)))
        return bp_error_set(BP_ERROR_ARGUMENT, "a group with a packing has no count and no position");
    const double *region = group->region;
    if (bp_group_given(group, BP_GROUP_REGION) && !(region[0] < region[2] && region[1] < region[3]))
        return bp_error_set(BP_ERROR_ARGUMENT, "region must be the lower left corner and then the upper right one, "
                                               "X0,Y0,X1,Y1");
    if (bp_group_given(group, BP_GROUP_CIRCLE) && group->circle[2] <= 0)
        return bp_error_set(BP_ERROR_ARGUMENT, "circle must have a positive radius, not %g", group->circle[2]);
    return BP_OK;
}

bp_status bp_group_set(bp_group *group, const char *name, const char *text)
{
    const bp_option *key = find_key(name);
    if (!key && bp_option_find(bp_options_table, name))
        return bp_error_set(BP_ERROR_ARGUMENT, "'%s' is an option of the whole scene, and belongs above the groups",
                            name);
    if (!key)
        return bp_option_refuse_name(bp_group_table, "key", name);
    bp_group changed = *group;
    bp_group_set_given(&changed, (bp_group_key)(key - bp_group_table));
    bp_status status = bp_option_parse(key, text, &changed);
    if (status == BP_OK)
        status = check_keys(&changed);
    if (status == BP_OK)
        *group = changed;
    return status;
}

bp_status bp_group_prefix_error(const bp_group *group, bp_status status)
{
    return *group->name ? bp_error_set(status, "group '%s': %s", group->name, bp_error_message()) : status;
}
