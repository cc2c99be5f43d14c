// Saves a world as a scene file that can be edited. Its settings and walls become keys, and its balls go to a CSV file
// beside it, which the scene file names in its section [balls]. The scene's clock starts at 0, so a wall's times are
// counted from the moment of saving.
#include "base/error.h"
#include "base/words.h"
#include "engine/inspect.h"
#include "formats/format.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

enum {
    POINTS_PER_KEY = 6, // a longer polyline is continued in another `line` key
    MAX_STEM = 200      // the most bytes of the scene file's name that go into the CSV file's
};

// ---- Keys -----------------------------------------------------------------------------------------------------------

static void write_numbers(FILE *file, const char *key, const char *separator, const double *values, size_t count)
{
    (void)fprintf(file, "%s = ", key);
    for (size_t index = 0; index < count; index++)
        (void)fprintf(file, "%s%s", index ? separator : "", bp_decimal_exact(values[index]).text);
    (void)fputc('\n', file);
}

static void write_number(FILE *file, const char *key, double value, bool wanted)
{
    if (wanted)
        write_numbers(file, key, "", &value, 1);
}

static void write_pair(FILE *file, const char *key, double x, double y, bool wanted)
{
    if (wanted)
        write_numbers(file, key, ",", (double[]){x, y}, 2);
}

static void write_choice(FILE *file, bp_option_id id, int value)
{
    (void)fprintf(file, "%s = %s\n", bp_options_table[id].name, bp_options_choice_name(id, value));
}

// The settings that people change most are written even at their defaults, so that they are there to edit.
static void write_settings(FILE *file, const bp_world *world, const bp_frame *frame)
{
    double gravity[2];
    double restitution = bp_world_get_restitution(world), wall_restitution = bp_world_get_wall_restitution(world);
    bp_world_get_gravity(world, &gravity[0], &gravity[1]);
    write_numbers(file, "box", "x", frame->side, 2);
    write_pair(file, "origin", frame->corner[0], frame->corner[1], frame->corner[0] != 0 || frame->corner[1] != 0);
    write_choice(file, BP_OPTION_BOUNDARY, (int)bp_world_get_boundary(world));
    write_choice(file, BP_OPTION_MODE, (int)bp_world_get_mode(world));
    write_choice(file, BP_OPTION_SEPARATION, (int)bp_world_get_separation(world));
    write_number(file, "restitution", restitution, true);
    write_number(file, "wall-restitution", wall_restitution, wall_restitution != restitution);
    write_pair(file, "gravity", gravity[0], gravity[1], true);
    write_number(file, "dt", bp_world_get_dt(world), true);
    write_number(file, "substeps", bp_world_get_substeps(world), bp_world_get_substeps(world) != 0);
    write_number(file, "squash", bp_world_get_squash(world), bp_world_get_squash(world) != 0);
    write_number(file, "lifespan", bp_world_get_lifespan(world), bp_world_get_lifespan(world) != 0);
    write_number(file, "nudge", bp_world_get_nudge(world), bp_world_get_nudge(world) != 0);
    if (bp_world_get_seed(world) != 1)
        (void)fprintf(file, "seed = %" PRIu64 "\n", bp_world_get_seed(world));
    if (bp_world_get_unwrapping(world))
        (void)fputs("unwrapped = yes\n", file);
}

// ---- Walls ----------------------------------------------------------------------------------------------------------

// Replaces control characters, and the `forbidden` ones that would mean something in a scene file, by underscores.
static void sanitise(char *text, const char *forbidden)
{
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || strchr(forbidden, *text))
            *text = '_';
}

// Returns a coordinate relative to the box's lower left corner. It is rounded to fewer digits if adding the corner back
// still gives exactly `value`.
static double from_corner(double value, double corner)
{
    double rounded = bp_decimal_round(value - corner, 0x1p-52 * fmax(fabs(value), fabs(corner)));
    return corner + rounded == value ? rounded : value - corner;
}

static void write_point(FILE *file, const char *before, double x, double y, const double corner[2])
{
    (void)fprintf(file, "%s%s,%s", before, bp_decimal_exact(from_corner(x, corner[0])).text,
                  bp_decimal_exact(from_corner(y, corner[1])).text);
}

// Writes a wall's line segments. Those that join end to start share one key, and a segment of no length is one point.
static void write_lines(FILE *file, const bp_line *lines, size_t count, const double corner[2])
{
    for (size_t index = 0; index < count;) {
        const bp_line *line = &lines[index++];
        write_point(file, "line = ", line->x1, line->y1, corner);
        // The loop is skipped if the first segment has no length. Otherwise only the break ends it.
        for (int points = 2; points > 2 || line->x1 != line->x2 || line->y1 != line->y2; points++) {
            write_point(file, ", ", line->x2, line->y2, corner);
            if (points == POINTS_PER_KEY || index == count || lines[index].x1 != line->x2 ||
                lines[index].y1 != line->y2)
                break;
            line = &lines[index++];
        }
        (void)fputc('\n', file);
    }
}

// Writes a section for each obstacle, and for each side of the box that has a name or a setting. A side is a wall with
// no lines, and a negative restitution means that the wall has none of its own.
static void write_walls(FILE *file, const bp_world *world, const bp_frame *frame)
{
    bp_wall wall;
    for (size_t cursor = 0; bp_inspect_next_wall(world, &cursor, &wall);) {
        if (wall.lines == 0 && !*wall.name && wall.restitution < 0 && wall.temperature == 0)
            continue;
        sanitise(wall.name, "]");
        const char *name = bp_words_trim(wall.name);
        // The heading [scene] is reserved for options, so a wall of that name gets an underscore.
        (void)fprintf(file, "\n[%s%s]\n", name, bp_words_match(name, "scene") ? "_" : "");
        if (wall.lines == 0)
            (void)fprintf(file, "side = %s\n", bp_scene_wall_table[BP_WALL_KEY_SIDE].choices[wall.id]);
        bp_wall_detail detail = bp_inspect_wall_detail(world, wall.id);
        write_lines(file, detail.lines, wall.lines, frame->corner);
        write_number(file, "thickness", wall.thickness, wall.thickness > 0);
        write_pair(file, "offset", wall.x, wall.y, wall.x != 0 || wall.y != 0);
        write_pair(file, "velocity", wall.vx, wall.vy, wall.vx != 0 || wall.vy != 0);
        if (wall.lines > 0 && wall.shake_period > 0) {
            write_numbers(file, "shake", ",", (double[]){wall.shake_x, wall.shake_y, wall.shake_period}, 3);
            write_number(file, "phase", detail.phase, detail.phase > 0);
        }
        write_number(file, "until", fmax(wall.until - frame->time, 0),
                     wall.lines > 0 && wall.until <= bp_scene_wall_table[BP_WALL_KEY_UNTIL].maximum);
        write_number(file, "restitution", wall.restitution, wall.restitution >= 0);
        write_number(file, "temperature", wall.temperature, wall.temperature > 0);
    }
}

// ---- The two files --------------------------------------------------------------------------------------------------

bp_status bp_ini_balls_path(const char *path, char balls[BP_PATH_SIZE])
{
    char stem[BP_PATH_SIZE];
    if (!bp_path_resolve(stem, path) || strlen(stem) + sizeof ".balls-2147483647.csv" > BP_PATH_SIZE)
        return bp_error_set(BP_ERROR_IO, "cannot write %.60s: the name is too long, or its links go round", path);
    char *name = stem + bp_path_folder_length(stem), *dot = strrchr(name, '.');
    size_t length = dot ? (size_t)(dot - name) : strlen(name);
    name[length < MAX_STEM ? length : MAX_STEM] = '\0';
    sanitise(name, "#;\"'");
    for (char *blank = name; *blank == ' '; blank++)
        *blank = '_';

    bp_scene old;
    struct stat info;
    bp_ini_try_read(path, &old);
    char *end = stpcpy(stpcpy(balls, stem), ".balls");
    memcpy(end, ".csv", sizeof ".csv");
    for (int number = 2; lstat(balls, &info) == 0 && !bp_file_groups_use_path(&old.file_groups, balls); number++)
        (void)snprintf(end, sizeof "-2147483647.csv", "-%d.csv", number);
    bp_scene_free(&old);
    return BP_OK;
}

// Both files are written out before either replaces an older one.
bp_status bp_ini_save(const char *path, const bp_world *world, const bp_frame *frame)
{
    char name[BP_PATH_SIZE];
    bp_atomic_file scene = {0}, balls = {0};
    bp_frame wrapped = *frame;
    wrapped.extras.unwrapped = false;
    bp_status status = bp_ini_balls_path(path, name);
    if (status == BP_OK && (status = bp_atomic_file_open(&scene, path)) == BP_OK) {
        (void)fputs(BP_INI_TITLE "\n", scene.file);
        write_settings(scene.file, world, frame);
        (void)fprintf(scene.file, "\n[balls]\nfile = %s\n", name + bp_path_folder_length(name));
        write_walls(scene.file, world, frame);
        status = bp_atomic_file_flush(&scene);
    }
    if (status == BP_OK && (status = bp_atomic_file_open(&balls, name)) == BP_OK)
        status = bp_csv_format.write(balls.file, &wrapped);
    return bp_atomic_file_finish(&scene, bp_atomic_file_finish(&balls, status));
}

const char *bp_ini_find_surplus(const bp_scene *scene)
{
    if (scene->group_count > 0 || scene->file_groups.count != 1 || scene->file_groups.items->keys.given ||
        scene->file_groups.items->read_options.given)
        return "how it describes its balls";
    for (bp_option_id id = 0; id < BP_OPTION_COUNT; id++)
        if (bp_options_given(&scene->options, id) && bp_options_table[id].topic != BP_TOPIC_PHYSICS &&
            id != BP_OPTION_BOX && id != BP_OPTION_ORIGIN && id != BP_OPTION_BOUNDARY && id != BP_OPTION_SEED)
            return "its keys that are no part of a world";
    return scene->has_comments ? "its comments" : NULL;
}
