// Reads scene files, and the files from which their groups take balls.
//
// Keys above the first section, or under [scene], are options. Any other section is a wall if it has a `line` or a
// `side`, a file group (whose balls come from another file) if it has a `file`, and otherwise a plain group of balls.
// The three kinds share some keys, so a section's keys stay pending until its kind is known.
//
// The inih library splits each line into a key and a value. Everything else is done here, because inih mistakes an
// indented line for a continuation and the tail of a long comment for a key, and does not report a section without
// keys. It also sees only the start of a long line, so each value is taken from the line itself.
#include "base/error.h"
#include "formats/format.h"
#include "formats/text/reader.h"
#include "options/nearest.h"
#include "scene/thermalise.h"

#include <ini.h>
#include <string.h>
#include <sys/stat.h>

typedef enum section_kind { OPTIONS, UNDECIDED, GROUP, FILE_GROUP, WALL } section_kind;

typedef struct pending_key {
    char name[BP_TEXT_SIZE], value[BP_TEXT_SIZE];
    uint64_t line;
} pending_key;

typedef struct ini_parser {
    bp_istream stream;
    bp_scene *scene;
    char *line;               // the current line, trimmed and without its comment
    const char *inih_line;    // inih's copy of the start of that line
    bool expecting_key;       // inih has been given the line, and has not reported a key in it
    bool comment_like_points; // the line's comment may have been meant as more points of a wall

    // The current section.
    section_kind kind;
    char name[BP_NAME_SIZE];
    uint64_t heading_line;
    bp_group *group;
    size_t pending_count;
    // A valid section is decided before this fills up, so a full array means that some key is wrong.
    pending_key pending[BP_GROUP_KEYS + 1];
} ini_parser;

// ---- Keys -----------------------------------------------------------------------------------------------------------

static bp_status refuse_repeat(const char *name)
{
    return bp_error_set(BP_ERROR_ARGUMENT, "'%s' is set twice", name);
}

static bool is_file_key(const char *name)
{
    return bp_words_match(name, "file");
}

static bp_status set_option(bp_options *options, const char *name, const char *value)
{
    if (is_file_key(name) || (!bp_option_find(bp_options_table, name) && bp_option_find(bp_group_table, name)))
        return bp_error_set(BP_ERROR_ARGUMENT,
                            "'%s' is a key of a group of balls: put it under a heading such as [gas]", name);
    if (!bp_option_find(bp_options_table, name) && bp_option_find(bp_scene_wall_table, name))
        return bp_error_set(BP_ERROR_ARGUMENT, "'%s' is a key of a wall: put it under a heading such as [funnel]",
                            name);
    // If setting an option adds no bit to the mask, the option was set before.
    uint64_t before = options->given;
    bp_status status = bp_options_set(options, name, value);
    return status == BP_OK && options->given == before ? refuse_repeat(name) : status;
}

static bp_status set_group_key(bp_group *group, const char *name, const char *value)
{
    bool is_valid_key = bp_option_find(bp_group_table, name) || bp_option_find(bp_options_table, name);
    if (!is_valid_key && bp_option_find(bp_scene_wall_table, name))
        return bp_error_set(BP_ERROR_ARGUMENT, "'%s' is a key of a wall, and this section has no line and no side",
                            name);
    uint32_t before = group->given;
    bp_status status = bp_group_set(group, name, value);
    return status == BP_OK && group->given == before ? refuse_repeat(name) : status;
}

static bp_status set_wall_key(bp_scene_walls *walls, const char *name, const char *value, uint64_t line)
{
    bool is_valid_key = bp_option_find(bp_scene_wall_table, name);
    if (!is_valid_key && (bp_option_find(bp_group_table, name) || is_file_key(name)))
        return bp_error_set(BP_ERROR_ARGUMENT,
                            "'%s' is a key of a group of balls, and a section with a line or a side is a wall", name);
    if (!is_valid_key && bp_option_find(bp_options_table, name))
        return bp_error_set(BP_ERROR_ARGUMENT, "'%s' is an option of the whole scene, and belongs above the walls",
                            name);
    return bp_scene_walls_set(walls, name, value, line);
}

// If a call has failed, puts the file and line before its message.
static void report_at(ini_parser *ini, uint64_t line, bp_status status)
{
    if (status != BP_OK)
        bp_istream_fail_at(&ini->stream, line, "%s", bp_error_message());
}

static void set_key(ini_parser *ini, const char *name, const char *value, uint64_t line)
{
    if (ini->stream.status != BP_OK)
        return;
    report_at(ini, line,
              ini->kind == WALL         ? set_wall_key(&ini->scene->walls, name, value, line)
              : ini->kind == FILE_GROUP ? bp_file_groups_set(&ini->scene->file_groups, name, value)
              : ini->kind == GROUP      ? set_group_key(ini->group, name, value)
                                        : set_option(&ini->scene->options, name, value));
}

static bool is_wall_shape_key(const char *name)
{
    const bp_option *key = bp_option_find(bp_scene_wall_table, name);
    return key == &bp_scene_wall_table[BP_WALL_KEY_LINE] || key == &bp_scene_wall_table[BP_WALL_KEY_SIDE];
}

// ---- Sections -------------------------------------------------------------------------------------------------------

// Adds the current section to the scene as a wall or a group, and sets its pending keys.
static void decide_section(ini_parser *ini, section_kind kind)
{
    if (ini->stream.status != BP_OK)
        return;
    ini->kind = kind;
    if (kind == FILE_GROUP && ini->scene->file_groups.count == BP_MAX_GROUPS)
        bp_istream_fail_at(&ini->stream, ini->heading_line, "a scene has at most %d groups with files", BP_MAX_GROUPS);
    report_at(ini, ini->heading_line,
              kind == WALL         ? bp_scene_walls_add(&ini->scene->walls, ini->name, ini->heading_line)
              : kind == FILE_GROUP ? bp_file_groups_add(&ini->scene->file_groups, ini->name, ini->heading_line)
                                   : bp_scene_add_group(ini->scene, ini->name, &ini->group));
    for (const pending_key *key = ini->pending; key < ini->pending + ini->pending_count; key++)
        set_key(ini, key->name, key->value, key->line);
}

// Reports a key that looks like a misspelt `line`, `side` or `file`. Otherwise the section would be treated as a plain
// group, and the error might name one of its correct keys.
static void check_for_misspelt_kind(ini_parser *ini, const pending_key *key)
{
    bp_nearest nearest = {.word = key->name};
    if (bp_option_find(bp_group_table, key->name) || bp_option_find(bp_options_table, key->name))
        return;
    for (const bp_option *option = bp_group_table; option->name; option++)
        bp_nearest_consider(&nearest, option->name);
    for (const bp_option *option = bp_scene_wall_table; option->name; option++)
        bp_nearest_consider(&nearest, option->name);
    bp_nearest_consider(&nearest, "file");
    if (nearest.best && (is_wall_shape_key(nearest.best) || is_file_key(nearest.best)))
        bp_istream_fail_at(&ini->stream, key->line, "unknown key '%.80s'; did you mean '%s'?", key->name, nearest.best);
}

static void end_section(ini_parser *ini)
{
    if (ini->kind != UNDECIDED)
        return;
    if (ini->pending_count == 0)
        bp_istream_fail_at(&ini->stream, ini->heading_line, "the group [%s] has no keys: give it at least a count",
                           ini->name);
    for (size_t index = 0; index < ini->pending_count; index++)
        check_for_misspelt_kind(ini, &ini->pending[index]);
    decide_section(ini, GROUP);
}

static void start_section(ini_parser *ini, char *line)
{
    end_section(ini);
    char *end = strchr(line, ']');
    if (!end || end[1]) {
        bp_istream_fail(&ini->stream, "a section's heading should read [name]");
        return;
    }
    *end = '\0';
    (void)snprintf(ini->name, sizeof ini->name, "%s", bp_words_trim(line + 1));
    bp_words_make_printable(ini->name);
    ini->kind = bp_words_match(ini->name, "scene") ? OPTIONS : UNDECIDED;
    ini->heading_line = ini->stream.line_number;
    ini->pending_count = 0;
}

static void defer_key(ini_parser *ini, const char *name, const char *value)
{
    pending_key *key = &ini->pending[ini->pending_count++];
    (void)snprintf(key->name, sizeof key->name, "%s", name);
    (void)snprintf(key->value, sizeof key->value, "%s", value);
    key->line = ini->stream.line_number;
    if (ini->pending_count == sizeof ini->pending / sizeof *ini->pending)
        end_section(ini);
}

// ---- Lines ----------------------------------------------------------------------------------------------------------

// Returns the start of a line's comment, or the end of the line. A comment starts with ; or # at the start of a line or
// after a blank. A # at the start of a value is a colour instead, and a section's name holds no comment.
static char *find_comment(char *line)
{
    char *at = line + strspn(line, " \t");
    if (*at == '[')
        at += strcspn(at, "]");
    for (char last_nonblank = '\0'; *at; at++) {
        bool after_blank = at == line || at[-1] == ' ' || at[-1] == '\t';
        if (after_blank && (*at == ';' || (*at == '#' && last_nonblank != '=' && last_nonblank != ':')))
            break;
        if (*at != ' ' && *at != '\t')
            last_nonblank = *at;
    }
    return at;
}

// Returns whether a comment is only numbers after a ";". In "line = 0,0 ; 9,9" such a comment would silently reduce the
// wall to a single point.
static bool looks_like_points(const char *comment)
{
    size_t length = strspn(comment, "0123456789+-.eE,; \t");
    return *comment == ';' && (!comment[length] || comment[length] == '#') && strcspn(comment, "0123456789") < length;
}

// inih's callback for reading a line, as fgets does. Blank lines, comments and headings are handled here, and never
// reach inih.
static char *next_key_line(char *buffer, int size, void *context)
{
    ini_parser *ini = context;
    if (ini->expecting_key)
        bp_istream_fail(&ini->stream, "expected key = value, or [name]");
    while (bp_istream_next(&ini->stream)) {
        char *comment = find_comment(ini->stream.line);
        ini->comment_like_points = looks_like_points(comment);
        ini->scene->has_comments |= *comment && strcmp(comment, BP_INI_TITLE) != 0;
        *comment = '\0';
        ini->line = bp_words_trim(ini->stream.line);
        if (*ini->line == '[') {
            start_section(ini, ini->line);
        } else if (*ini->line) {
            ini->expecting_key = true;
            ini->inih_line = buffer;
            // One byte is left unused, because inih treats a full buffer as a line that was cut short.
            (void)snprintf(buffer, (size_t)size - 1, "%s", ini->line);
            return buffer;
        }
    }
    return NULL;
}

// Removes the blanks round a string, and then a pair of quotes, in place.
static const char *unquote(char *text)
{
    char *bare = bp_words_trim(text);
    size_t length = strlen(bare);
    if (length < 2 || !strchr("\"'", *bare) || bare[length - 1] != *bare)
        return bare;
    bare[length - 1] = '\0';
    return bare + 1;
}

// inih's callback for a key and its value. Returns 0 after an error.
static int on_key(void *context, const char *section, const char *name, const char *value)
{
    (void)section;
    ini_parser *ini = context;
    ini->expecting_key = false;
    char key[BP_TEXT_SIZE];
    (void)snprintf(key, sizeof key, "%s", name + strspn(name, "-")); // An option may be written with its dashes.
    name = unquote(key);
    // inih's copy may be truncated, so take the value from the same offset in the full line.
    value = unquote(ini->line + (value - ini->inih_line));
    if (strlen(value) >= BP_TEXT_SIZE && !is_wall_shape_key(name))
        bp_istream_fail(&ini->stream, "the value is longer than the limit of %d characters", BP_TEXT_SIZE - 1);
    if (ini->comment_like_points && bp_option_find(bp_scene_wall_table, name) == &bp_scene_wall_table[BP_WALL_KEY_LINE])
        bp_istream_fail(&ini->stream,
                        "numbers follow a ';', which starts a comment: separate the points with commas, or start "
                        "the comment with #");
    if (ini->kind == UNDECIDED && is_wall_shape_key(name))
        decide_section(ini, WALL);
    if (ini->kind == UNDECIDED && is_file_key(name))
        decide_section(ini, FILE_GROUP);
    if (ini->kind == UNDECIDED)
        defer_key(ini, name, value);
    else
        set_key(ini, name, value, ini->stream.line_number);
    return ini->stream.status == BP_OK;
}

// A group's file is named relative to the scene file's folder, so that the two can be moved together.
static void resolve_group_paths(ini_parser *ini)
{
    char target[BP_PATH_SIZE], name[BP_PATH_SIZE];
    int folder = bp_path_resolve(target, ini->stream.path) ? (int)bp_path_folder_length(target) : 0;
    for (size_t index = 0; index < ini->scene->file_groups.count; index++) {
        bp_file_group *group = &ini->scene->file_groups.items[index];
        memcpy(name, group->path, sizeof name);
        if (snprintf(group->path, BP_PATH_SIZE, "%.*s%s", *name == '/' ? 0 : folder, target, name) >= BP_PATH_SIZE)
            bp_istream_fail_at(&ini->stream, group->source_line, "the path of the group's file is too long");
    }
}

bp_status bp_ini_read(const char *path, bp_scene *scene)
{
    memset(scene, 0, sizeof *scene);
    scene->options = bp_options_default();
    ini_parser ini = {.scene = scene};
    if (bp_istream_open(&ini.stream, path) == BP_OK) {
        if (ini_parse_stream(next_key_line, &ini, on_key, &ini) != 0)
            bp_istream_fail_at(&ini.stream, 0, "it could not be parsed");
        end_section(&ini);
        resolve_group_paths(&ini);
        if (!scene->options.given && scene->group_count == 0 && scene->file_groups.count == 0 &&
            scene->walls.count == 0)
            bp_istream_fail_at(&ini.stream, 0, "the file is empty: it sets no option and has no group");
    }
    bp_istream_close(&ini.stream);
    if (ini.stream.status != BP_OK)
        bp_scene_free(scene);
    return ini.stream.status;
}

bool bp_ini_try_read(const char *path, bp_scene *scene)
{
    struct stat info;
    scene->file_groups = (bp_file_groups){0};
    scene->walls = (bp_scene_walls){0};
    return stat(path, &info) == 0 && S_ISREG(info.st_mode) && bp_format_kind(path) == BP_FILE_SCENE &&
           bp_ini_read(path, scene) == BP_OK;
}

// ---- Groups' files --------------------------------------------------------------------------------------------------

// The keys of a file group that act on its file as the options of the same name would.
static const struct {
    bp_group_key key;
    bp_option_id option;
    size_t size;
} file_keys[] = {{BP_GROUP_RADIUS, BP_OPTION_RADIUS, sizeof(bp_spread)},
                 {BP_GROUP_MASS, BP_OPTION_MASS, sizeof(bp_spread)},
                 {BP_GROUP_SPEEDS, BP_OPTION_SPEEDS, sizeof(bp_start_speeds)},
                 {BP_GROUP_TEMPERATURE, BP_OPTION_TEMPERATURE, sizeof(double)}};

// Copies an option that is given in `from` and not in `to`, and returns whether it did.
static bool inherit_option(bp_options *to, const bp_options *from, bp_option_id id)
{
    if (!bp_options_given(from, id) || bp_options_given(to, id))
        return false;
    bp_option_copy(&bp_options_table[id], to, from);
    bp_options_set_given(to, id);
    return true;
}

// Returns the options with which to read a group's file. The group's keys override the file. If the scene has no plain
// group, the options from the command line (`overrides`) replace both, since they might otherwise have no effect.
static bp_options options_for_file(const bp_scene *scene, const bp_file_group *group, const bp_options *overrides)
{
    bp_options read_options = group->read_options;
    for (size_t index = 0; index < sizeof file_keys / sizeof *file_keys; index++) {
        bp_option_id id = file_keys[index].option;
        if ((scene->group_count == 0 && inherit_option(&read_options, overrides, id)) ||
            !bp_group_given(&group->keys, file_keys[index].key))
            continue;
        memcpy((char *)&read_options + bp_options_table[id].offset,
               (const char *)&group->keys + bp_group_table[file_keys[index].key].offset, file_keys[index].size);
        bp_options_set_given(&read_options, id);
    }
    return read_options;
}

// Reads a group's file. The scene's options, `merged` with the command line, supply only what the file lacks. What it
// lacks is known only after reading it, so the file is read a second time if those options supply missing radii or
// masses.
static bp_status read_group_file(bp_reader *reader, const char *path, bp_options *read_options,
                                 const bp_options *merged)
{
    if (bp_format_kind(path) != BP_FILE_BALLS)
        return bp_error_set(BP_ERROR_FORMAT,
                            "%s is a scene or a checkpoint: save its balls as text, as with -o balls.csv", path);
    bp_status status = bp_format_open(reader, path);
    if (status != BP_OK || (status = bp_istream_mark(&reader->stream)) != BP_OK ||
        (status = reader->format->read(reader)) != BP_OK)
        return status;
    if (bp_reader_lacks_velocities(reader)) {
        inherit_option(read_options, merged, BP_OPTION_SPEEDS);
        inherit_option(read_options, merged, BP_OPTION_TEMPERATURE);
    }
    bool again = bp_reader_lacks_radii(reader) && inherit_option(read_options, merged, BP_OPTION_RADIUS);
    again |= bp_reader_lacks_masses(reader) && inherit_option(read_options, merged, BP_OPTION_MASS);
    reader->index.count = 0;
    if (again && (status = bp_reader_restart(reader)) == BP_OK)
        status = reader->format->read(reader);
    return status == BP_OK ? bp_reader_finish_balls(reader) : status;
}

// If the scene has no box, copies a file's box to it. The file's origin and boundary are then copied too, unless the
// scene gives them.
static void inherit_box(bp_options *options, const bp_options *merged, const bp_parsed_frame *frame)
{
    if (!frame->has_box || bp_options_given(merged, BP_OPTION_BOX) || bp_options_given(options, BP_OPTION_BOX))
        return;
    bp_options of_file = {.box = {frame->side[0], frame->side[1]},
                          .origin = {frame->corner[0], frame->corner[1]},
                          .boundary = frame->boundary,
                          .given = UINT64_MAX};
    inherit_option(options, &of_file, BP_OPTION_BOX);
    inherit_option(options, &of_file, BP_OPTION_ORIGIN);
    inherit_option(options, &of_file, BP_OPTION_BOUNDARY);
}

bp_status bp_ini_read_file_group(bp_scene *scene, size_t index, const bp_options *overrides, char notes[BP_TEXT_SIZE])
{
    bp_file_group *group = &scene->file_groups.items[index];
    bp_options merged = scene->options;
    bp_options_overlay(&merged, overrides);
    bp_options read_options = options_for_file(scene, group, overrides);
    read_options.seed = merged.seed + index; // Two files must not get the same velocities.
    bp_reader reader = {.options = &read_options, .part = scene->part};
    const bp_parsed_frame *frame = &reader.frame;
    bp_status status = read_group_file(&reader, group->path, &read_options, &merged);
    if (status == BP_OK) {
        inherit_box(&scene->options, &merged, frame);
        group->balls = reader.balls.items;
        reader.balls.items = NULL;
        group->own_count = reader.balls.count;
        group->count = frame->count;
        group->lowest_id = frame->lowest_id;
        group->highest_id = frame->highest_id;
        for (int axis = 0; axis < 2; axis++)
            group->upper_corner[axis] = frame->bounds.high[axis] + frame->bounds.largest_radius;
        size_t used = strlen(notes);
        if (*frame->notes && snprintf(notes + used, BP_TEXT_SIZE - used, "%s%.200s: %s", used ? ". " : "", group->path,
                                      frame->notes) < 0)
            notes[used] = '\0';
    }
    bp_reader_close(&reader);
    if (status == BP_OK &&
        (bp_options_given(&read_options, BP_OPTION_SPEEDS) || bp_options_given(&read_options, BP_OPTION_TEMPERATURE)))
        status = bp_thermalise_balls(group->balls, group->own_count, &read_options, &scene->part);
    return status;
}
