// A group of balls that are made alike and placed together. What a group does not say, it takes from the scene's
// options; with no place it fills the box.
#ifndef BP_SCENE_GROUP_H
#define BP_SCENE_GROUP_H

#include "options/options.h"

// The rows of bp_group_table.
typedef enum bp_group_key {
    BP_GROUP_COUNT,
    BP_GROUP_PACKING,
    BP_GROUP_REGION,
    BP_GROUP_CIRCLE,
    BP_GROUP_POSITION,
    BP_GROUP_RADIUS,
    BP_GROUP_RADIUS_POWER,
    BP_GROUP_MASS,
    BP_GROUP_SPEEDS,
    BP_GROUP_TEMPERATURE,
    BP_GROUP_VELOCITY,
    BP_GROUP_COLOUR,
    BP_GROUP_TYPE,
    BP_GROUP_KEYS
} bp_group_key;

enum { BP_NAME_SIZE = 64 };

typedef struct bp_group {
    char name[BP_NAME_SIZE];
    uint32_t given; // a bit for each bp_group_key
    uint64_t count;
    double packing;
    double region[4], circle[3], position[2]; // at most one of them; measured from the box's lower left corner
    bp_spread radius, mass;
    double radius_power;
    bp_start_speeds speeds;
    double temperature;
    double velocity[2]; // of the group as a whole, on top of its heat
    uint32_t colour;
    uint64_t type;

    // For built-in scenes alone.
    bool may_overlap;
    void (*finish)(bp_ball *ball, uint64_t seed); // has the last word on all but a ball's place and radius
} bp_group;

extern const bp_option bp_group_table[BP_GROUP_KEYS + 1];

// As bp_options_set, for the keys of a group.
bp_status bp_group_set(bp_group *group, const char *name, const char *text);

static inline bool bp_group_given(const bp_group *group, bp_group_key key)
{
    return group->given >> key & 1;
}

// For a field that was assigned directly.
static inline void bp_group_mark(bp_group *group, bp_group_key key)
{
    group->given |= 1U << key;
}

// A group with a position is pinned: its balls stand on that point, and the other groups make room. The rest are
// loose.
static inline bool bp_group_is_pinned(const bp_group *group)
{
    return bp_group_given(group, BP_GROUP_POSITION);
}

// Puts the group's name, if it has one, in front of the error message.
bp_status bp_group_blame(const bp_group *group, bp_status status);

#endif
