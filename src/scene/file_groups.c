// Parses the keys of the groups that take their balls from files, and adds those balls to a world.
#include "scene/file_groups.h"

#include "base/error.h"
#include "base/words.h"
#include "engine/build.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK = 512 }; // balls that are added to the world at a time

bp_status bp_file_groups_add(bp_file_groups *groups, const char *name, uint64_t source_line)
{
    bp_file_group *list = realloc(groups->items, (groups->count + 1) * sizeof *list);
    if (!list)
        return bp_error_set(BP_ERROR_MEMORY, "out of memory for the scene's groups");
    groups->items = list;
    bp_file_group *group = &list[groups->count++];
    *group = (bp_file_group){.source_line = source_line, .read_options = bp_options_default()};
    (void)snprintf(group->keys.name, sizeof group->keys.name, "%s", name);
    return BP_OK;
}

// Returns a number that rises whenever a key is set for the first time, so that a repeated key can be detected. It is a
// sum of bit masks, and not a count.
static uint64_t keys_signature(const bp_file_group *group)
{
    return group->read_options.given + group->keys.given + (*group->path != '\0');
}

bp_status bp_file_groups_set(bp_file_groups *groups, const char *name, const char *text)
{
    static const bp_group_key forbidden[] = {BP_GROUP_COUNT,  BP_GROUP_PACKING,  BP_GROUP_REGION,
                                             BP_GROUP_CIRCLE, BP_GROUP_POSITION, BP_GROUP_RADIUS_POWER};
    bp_file_group *group = &groups->items[groups->count - 1];
    const bp_option *option = bp_option_find(bp_options_table, name);
    uint64_t before = keys_signature(group);
    bp_status status = BP_OK;
    if (bp_words_match(name, "file")) {
        if (!*text)
            return bp_error_set(BP_ERROR_ARGUMENT, "file must be the name of a file of balls");
        (void)snprintf(group->path, sizeof group->path, "%s", text);
    } else if (option == &bp_options_table[BP_OPTION_FRAME] || option == &bp_options_table[BP_OPTION_HEADER]) {
        status = bp_options_set(&group->read_options, name, text);
    } else {
        status = bp_group_set(&group->keys, name, text);
    }
    for (size_t index = 0; index < sizeof forbidden / sizeof *forbidden && status == BP_OK; index++)
        if (bp_group_given(&group->keys, forbidden[index]))
            return bp_error_set(BP_ERROR_ARGUMENT, "a group with a file has no %s, since the file lists its balls",
                                bp_group_table[forbidden[index]].name);
    if (status == BP_OK && keys_signature(group) == before)
        return bp_error_set(BP_ERROR_ARGUMENT, "'%s' is set twice", name);
    return status;
}

bool bp_file_groups_use_path(const bp_file_groups *groups, const char *path)
{
    for (size_t index = 0; index < groups->count; index++)
        if (bp_path_same_file(groups->items[index].path, path))
            return true;
    return false;
}

uint64_t bp_file_groups_count_balls(const bp_file_groups *groups)
{
    uint64_t count = 0;
    for (size_t index = 0; index < groups->count; index++)
        count += groups->items[index].count;
    return count;
}

static bp_ball apply_keys(const bp_group *keys, bp_ball ball)
{
    if (bp_group_given(keys, BP_GROUP_VELOCITY)) {
        ball.vx += keys->velocity[0];
        ball.vy += keys->velocity[1];
    }
    ball.colour = bp_group_given(keys, BP_GROUP_COLOUR) ? keys->colour : ball.colour;
    ball.type = bp_group_given(keys, BP_GROUP_TYPE) ? (uint32_t)keys->type : ball.type;
    return ball;
}

static bp_status add_group(const bp_file_group *group, uint64_t id_shift, bp_world *world)
{
    bp_status status = BP_OK;
    for (size_t first = 0; first < group->own_count && status == BP_OK; first += CHUNK) {
        bp_ball balls[CHUNK];
        size_t count = group->own_count - first < CHUNK ? group->own_count - first : CHUNK;
        for (size_t i = 0; i < count; i++) {
            balls[i] = apply_keys(&group->keys, group->balls[first + i]);
            if ((status = bp_build_check_ball(world, &balls[i])) != BP_OK)
                return bp_error_set(status, "ball %" PRIu64 " of %s: %s", balls[i].id, group->path, bp_error_message());
            balls[i].id += id_shift;
        }
        status = bp_build_add_distinct(world, balls, count);
    }
    return status;
}

bp_status bp_file_groups_add_to_world(const bp_file_groups *groups, bp_world *world, uint64_t *next_id)
{
    uint64_t free_id = 0;
    bp_status status = BP_OK;
    for (size_t index = 0; index < groups->count && status == BP_OK; index++) {
        const bp_file_group *group = &groups->items[index];
        uint64_t shift = free_id > group->lowest_id ? free_id - group->lowest_id : 0;
        if (group->count == 0)
            continue;
        status = shift > INT64_MAX - group->highest_id
                     ? bp_error_set(BP_ERROR_LIMIT, "its ids cannot follow those of the earlier files, below 2^63")
                     : add_group(group, shift, world);
        if (status != BP_OK)
            bp_group_prefix_error(&group->keys, status);
        free_id = group->highest_id + shift + 1;
    }
    *next_id = free_id > 0 ? free_id : 1;
    return status;
}

void bp_file_groups_free(bp_file_groups *groups)
{
    for (size_t index = 0; index < groups->count; index++)
        free(groups->items[index].balls);
    free(groups->items);
    *groups = (bp_file_groups){0};
}
