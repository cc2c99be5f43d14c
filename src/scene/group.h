// A group is a set of balls that are generated from the same settings and placed together. In a scene file it is one
// section, and its settings are that section's keys, which are described in docs/formats.md. A key that the group does
// not set is taken from the scene's options (sizing.h), and a group with no region, circle or position is spread over
// the whole box.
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
    uint32_t given; // a bit for each bp_group_key that has been set
    uint64_t count;
    double packing;
    double region[4], circle[3], position[2]; // at most one is set; measured from the box's lower left corner
    bp_spread radius, mass;
    double radius_power;
    bp_start_speeds speeds;
    double temperature;
    double velocity[2]; // of the group as a whole; it is added to each ball's thermal velocity
    uint32_t colour;
    uint64_t type;

    // Only built-in scenes set these. `adjust`, unless it is NULL, is called on each new ball.
    bool may_overlap;
    void (*adjust)(bp_ball *ball, uint64_t seed); // must not change the position or the radius
} bp_group;

extern const bp_option bp_group_table[BP_GROUP_KEYS + 1];

// Parses `text` as the value of the key `name`. Errors: ARGUMENT, which leaves the group unchanged.
bp_status bp_group_set(bp_group *group, const char *name, const char *text);

static inline bool bp_group_given(const bp_group *group, bp_group_key key)
{
    return group->given >> key & 1;
}

// Records that a key is set, after its member has been assigned directly.
static inline void bp_group_set_given(bp_group *group, bp_group_key key)
{
    group->given |= 1U << key;
}

// All balls of a group with a position start on that one point, and the other groups are placed around them.
static inline bool bp_group_has_position(const bp_group *group)
{
    return bp_group_given(group, BP_GROUP_POSITION);
}

static inline bool bp_group_has_region(const bp_group *group)
{
    return bp_group_given(group, BP_GROUP_REGION) || bp_group_given(group, BP_GROUP_CIRCLE);
}

// Returns whether the group has balls for which positions must be found.
static inline bool bp_group_needs_placing(const bp_group *group)
{
    return group->count > 0 && !bp_group_has_position(group);
}

// Puts the group's name, if it has one, in front of the current error message. Returns `status`.
bp_status bp_group_prefix_error(const bp_group *group, bp_status status);

#endif
