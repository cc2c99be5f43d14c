#include "scene/group.h"

#include "base/error.h"

#define FIELD(TYPE, field) .type = BP_TYPE_##TYPE, .offset = offsetof(bp_group, field)
#define ANY_PLACE .minimum = -BP_MAX_SIDE, .maximum = BP_MAX_SIDE

const bp_option bp_group_table[BP_GROUP_KEYS + 1] = {
    [BP_GROUP_COUNT] = {"count", FIELD(COUNT, count), .maximum = BP_MAX_BALLS},
    [BP_GROUP_PACKING] = {"packing", FIELD(REAL, packing), .maximum = BP_CLOSEST_PACKING},
    [BP_GROUP_REGION] = {"region", FIELD(CORNERS, region), ANY_PLACE},
    [BP_GROUP_CIRCLE] = {"circle", FIELD(CIRCLE, circle), ANY_PLACE},
    [BP_GROUP_POSITION] = {"position", FIELD(PAIR, position), ANY_PLACE},
    [BP_GROUP_RADIUS] = {"radius", FIELD(SPREAD, radius), .minimum = BP_MIN_RADIUS, .maximum = BP_MAX_SIDE},
    [BP_GROUP_RADIUS_POWER] = {"radius-power", FIELD(REAL, radius_power), .minimum = -BP_MAX_POWER,
                               .maximum = BP_MAX_POWER},
    [BP_GROUP_MASS] = {"mass", FIELD(SPREAD, mass), .minimum = BP_MIN_MASS, .maximum = BP_MAX_MASS,
                       .choices = bp_options_area},
    [BP_GROUP_SPEEDS] = {"speeds", FIELD(CHOICE, speeds), .choices = bp_options_speeds},
    [BP_GROUP_TEMPERATURE] = {"temperature", FIELD(REAL, temperature), .maximum = BP_MAX_TEMPERATURE},
    [BP_GROUP_VELOCITY] = {"velocity", FIELD(PAIR, velocity), .minimum = -BP_MAX_SPEED, .maximum = BP_MAX_SPEED},
    [BP_GROUP_COLOUR] = {"colour", FIELD(COLOUR, colour)},
    [BP_GROUP_TYPE] = {"type", FIELD(COUNT, type), .maximum = UINT32_MAX},
};

static const bp_option *find_key(const char *name)
{
    static const bp_option other_names[] = {
        {"balls", .offset = BP_GROUP_COUNT}, {"color", .offset = BP_GROUP_COLOUR}, {0}};
    const bp_option *other = bp_option_find(other_names, name);
    return other ? &bp_group_table[other->offset] : bp_option_find(bp_group_table, name);
}

static bp_status check_place(const bp_group *group)
{
    if (bp_group_given(group, BP_GROUP_REGION) + bp_group_given(group, BP_GROUP_CIRCLE) + bp_group_is_pinned(group) > 1)
        return bp_error_set(BP_ERROR_ARGUMENT, "a group has only one of region, circle and position");
    if (bp_group_given(group, BP_GROUP_PACKING) && (bp_group_given(group, BP_GROUP_COUNT) || bp_group_is_pinned(group)))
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
    bp_group_mark(&changed, (bp_group_key)(key - bp_group_table));
    bp_status status = bp_option_parse(key, text, &changed);
    if (status == BP_OK)
        status = check_place(&changed);
    if (status == BP_OK)
        *group = changed;
    return status;
}

bp_status bp_group_blame(const bp_group *group, bp_status status)
{
    return *group->name ? bp_error_set(status, "group '%s': %s", group->name, bp_error_message()) : status;
}
