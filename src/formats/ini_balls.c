// Reads the files from which a scene's groups take their balls. What a group says comes before its file, and the file
// before the scene's options.
#include "base/error.h"
#include "formats/dialects.h"
#include "formats/format.h"
#include "formats/text/settle.h"
#include "scene/reheat.h"

#include <stdlib.h>
#include <string.h>

// The keys of a group that stand for options of a file of balls.
static const struct {
    bp_group_key key;
    bp_option_id option;
    size_t size;
} overrides[] = {{BP_GROUP_RADIUS, BP_OPTION_RADIUS, sizeof(bp_spread)},
                 {BP_GROUP_MASS, BP_OPTION_MASS, sizeof(bp_spread)},
                 {BP_GROUP_SPEEDS, BP_OPTION_SPEEDS, sizeof(bp_start_speeds)},
                 {BP_GROUP_TEMPERATURE, BP_OPTION_TEMPERATURE, sizeof(double)}};

// Copies an option that `from` has and `reading` lacks, and returns whether it did.
static bool take_option(bp_options *reading, const bp_options *from, bp_option_id id)
{
    if (!bp_options_given(from, id) || bp_options_given(reading, id))
        return false;
    bp_option_copy(&bp_options_table[id], reading, from);
    bp_options_mark(reading, id);
    return true;
}

// As in any scene, a typed option overrides the groups if none would otherwise follow it.
static bp_options choose_reading(const bp_scene *scene, const bp_listed_group *group, const bp_options *typed)
{
    bp_options reading = group->reading;
    for (size_t index = 0; index < sizeof overrides / sizeof *overrides; index++) {
        bp_option_id id = overrides[index].option;
        if ((scene->group_count == 0 && take_option(&reading, typed, id)) ||
            !bp_group_given(&group->keys, overrides[index].key))
            continue;
        memcpy((char *)&reading + bp_options_table[id].offset,
               (const char *)&group->keys + bp_group_table[overrides[index].key].offset, overrides[index].size);
        bp_options_mark(&reading, id);
    }
    return reading;
}

// Only reading the file shows what it lacks, so it is read again if the scene's options give any of that.
static bp_status read_file(bp_reader *reader, const char *path, bp_options *reading, const bp_options *merged)
{
    const bp_format *format = NULL;
    if (bp_format_kind(path) != BP_FILE_BALLS)
        return bp_error_set(BP_ERROR_FORMAT,
                            "%s is a scene or a checkpoint: save its balls as text, as with -o "
                            "balls.csv",
                            path);
    bp_status status = bp_format_open_text(&reader->text, path, &format);
    if (status != BP_OK || (status = bp_text_mark(&reader->text)) != BP_OK || (status = format->read(reader)) != BP_OK)
        return status;
    if (bp_reader_lacks_velocities(reader)) {
        take_option(reading, merged, BP_OPTION_SPEEDS);
        take_option(reading, merged, BP_OPTION_TEMPERATURE);
    }
    bool again = bp_reader_lacks_radii(reader) && take_option(reading, merged, BP_OPTION_RADIUS);
    again |= bp_reader_lacks_masses(reader) && take_option(reading, merged, BP_OPTION_MASS);
    reader->index.count = 0;
    if (again && (status = bp_reader_restart(reader)) == BP_OK)
        status = format->read(reader);
    return status == BP_OK ? bp_settle_balls(reader) : status;
}

static void take_box(bp_options *options, const bp_options *merged, const bp_sheet *sheet)
{
    if (!sheet->boxed || bp_options_given(merged, BP_OPTION_BOX) || bp_options_given(options, BP_OPTION_BOX))
        return;
    bp_options own = {.box = {sheet->side[0], sheet->side[1]},
                      .origin = {sheet->corner[0], sheet->corner[1]},
                      .boundary = sheet->boundary,
                      .given = UINT64_MAX};
    take_option(options, &own, BP_OPTION_BOX);
    take_option(options, &own, BP_OPTION_ORIGIN);
    take_option(options, &own, BP_OPTION_BOUNDARY);
}

bp_status bp_format_read_listed(bp_scene *scene, size_t index, const bp_options *typed, char notes[BP_TEXT_SIZE])
{
    bp_listed_group *group = &scene->listed.list[index];
    bp_options merged = scene->options;
    bp_options_overlay(&merged, typed);
    bp_options reading = choose_reading(scene, group, typed);
    reading.seed = merged.seed + index; // so that two files do not get the same velocities
    bp_reader reader = {.typed = &reading, .part = scene->part};
    const bp_sheet *sheet = &reader.sheet;
    bp_status status = read_file(&reader, group->path, &reading, &merged);
    if (status == BP_OK) {
        take_box(&scene->options, &merged, sheet);
        group->balls = reader.balls;
        reader.balls = NULL;
        group->own_count = sheet->kept;
        group->count = sheet->count;
        group->lowest_id = sheet->lowest_id;
        group->highest_id = sheet->highest_id;
        for (int axis = 0; axis < 2; axis++)
            group->reach[axis] = sheet->extent.high[axis] + sheet->extent.largest_radius;
        size_t used = strlen(notes);
        if (*sheet->remarks && snprintf(notes + used, BP_TEXT_SIZE - used, "%s%.200s: %s", used ? ". " : "",
                                        group->path, sheet->remarks) < 0)
            notes[used] = '\0';
    }
    bp_reader_release(&reader);
    if (status == BP_OK &&
        (bp_options_given(&reading, BP_OPTION_SPEEDS) || bp_options_given(&reading, BP_OPTION_TEMPERATURE)))
        status = bp_reheat_balls(group->balls, group->own_count, &reading, &scene->part);
    return status;
}
