// Scene files. Keys above the first section, or under [scene], are options. Any other section is a wall if it has a
// line or a side, and otherwise a group of balls, which may be listed in a file; they share some keys, so keys are held
// back until that is known.
//
// inih parses the keys. It is handed lines that are already trimmed and bare of comments, because it would take an
// indented line for a continuation and the tail of a long comment for a key; and it does not report sections. It sees
// only the start of a long line, so values are taken from the line itself.
#include "base/error.h"
#include "formats/format.h"
#include "formats/ini_save.h"
#include "formats/text/text.h"
#include "options/nearest.h"

#include <ini.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

typedef enum section_kind { OPTIONS, UNDECIDED, GROUP, LISTED, WALL } section_kind;

typedef struct held_key {
    char name[BP_TEXT_SIZE], value[BP_TEXT_SIZE];
    uint64_t line;
} held_key;

typedef struct reader {
    bp_text text;
    bp_scene *scene;
    char *line;         // the whole of the last line,
    const char *handed; // and inih's copy of its start
    bool awaited;       // it should have set a key
    bool hides_points;  // its comment may have been meant as more points

    section_kind kind;
    char name[BP_NAME_SIZE];
    uint64_t heading_line;
    bp_group *group;
    size_t held_count;
    held_key held[BP_GROUP_KEYS + 1]; // with more than a group has, one of them is at fault whatever the section is
} reader;

// ---- Keys -----------------------------------------------------------------------------------------------------------

static bp_status refuse_twice(const char *name)
{
    return bp_error_set(BP_ERROR_ARGUMENT, "'%s' is set twice", name);
}

static bool names_a_file(const char *name)
{
    return strcasecmp(name, "file") == 0;
}

static bp_status set_option(bp_options *options, const char *name, const char *value)
{
    if (names_a_file(name) || (!bp_option_find(bp_options_table, name) && bp_option_find(bp_group_table, name)))
        return bp_error_set(BP_ERROR_ARGUMENT,
                            "'%s' is a key of a group of balls: put it under a heading such as [gas]", name);
    if (!bp_option_find(bp_options_table, name) && bp_option_find(bp_scene_wall_table, name))
        return bp_error_set(BP_ERROR_ARGUMENT, "'%s' is a key of a wall: put it under a heading such as [funnel]",
                            name);
    uint64_t before = options->given;
    bp_status status = bp_options_set(options, name, value);
    return status == BP_OK && options->given == before ? refuse_twice(name) : status;
}

static bp_status set_group_key(bp_group *group, const char *name, const char *value)
{
    bool known = bp_option_find(bp_group_table, name) || bp_option_find(bp_options_table, name);
    if (!known && bp_option_find(bp_scene_wall_table, name))
        return bp_error_set(BP_ERROR_ARGUMENT, "'%s' is a key of a wall, and this section has no line and no side",
                            name);
    uint32_t before = group->given;
    bp_status status = bp_group_set(group, name, value);
    return status == BP_OK && group->given == before ? refuse_twice(name) : status;
}

static bp_status set_wall_key(bp_scene_walls *walls, const char *name, const char *value, uint64_t line)
{
    bool known = bp_option_find(bp_scene_wall_table, name);
    if (!known && (bp_option_find(bp_group_table, name) || names_a_file(name)))
        return bp_error_set(BP_ERROR_ARGUMENT,
                            "'%s' is a key of a group of balls, and a section with a line or a side is a wall", name);
    if (!known && bp_option_find(bp_options_table, name))
        return bp_error_set(BP_ERROR_ARGUMENT, "'%s' is an option of the whole scene, and belongs above the walls",
                            name);
    return bp_scene_walls_set(walls, name, value, line);
}

static void blame(reader *ini, uint64_t line, bp_status status)
{
    if (status != BP_OK)
        bp_text_fail_at(&ini->text, line, "%s", bp_error_message());
}

static void set_key(reader *ini, const char *name, const char *value, uint64_t line)
{
    if (ini->text.status != BP_OK)
        return;
    blame(ini, line,
          ini->kind == WALL     ? set_wall_key(&ini->scene->walls, name, value, line)
          : ini->kind == LISTED ? bp_listed_set(&ini->scene->listed, name, value)
          : ini->kind == GROUP  ? set_group_key(ini->group, name, value)
                                : set_option(&ini->scene->options, name, value));
}

static bool makes_a_wall(const char *name)
{
    const bp_option *key = bp_option_find(bp_scene_wall_table, name);
    return key == &bp_scene_wall_table[BP_WALL_KEY_LINE] || key == &bp_scene_wall_table[BP_WALL_KEY_SIDE];
}

// ---- Sections -------------------------------------------------------------------------------------------------------

static void decide_section(reader *ini, section_kind kind)
{
    if (ini->text.status != BP_OK)
        return;
    ini->kind = kind;
    if (kind == LISTED && ini->scene->listed.count == BP_MAX_GROUPS)
        bp_text_fail_at(&ini->text, ini->heading_line, "a scene has at most %d groups with files", BP_MAX_GROUPS);
    blame(ini, ini->heading_line,
          kind == WALL     ? bp_scene_walls_add(&ini->scene->walls, ini->name, ini->heading_line)
          : kind == LISTED ? bp_listed_add(&ini->scene->listed, ini->name, ini->heading_line)
                           : bp_scene_add_group(ini->scene, ini->name, &ini->group));
    for (const held_key *key = ini->held; key < ini->held + ini->held_count; key++)
        set_key(ini, key->name, key->value, key->line);
}

// Or a wall, or a group with a file, would be taken for a plain group, and its other keys be blamed.
static void check_for_misspelt_kind(reader *ini, const held_key *key)
{
    bp_nearest nearest = {.word = key->name};
    if (bp_option_find(bp_group_table, key->name) || bp_option_find(bp_options_table, key->name))
        return;
    for (const bp_option *option = bp_group_table; option->name; option++)
        bp_nearest_offer(&nearest, option->name);
    for (const bp_option *option = bp_scene_wall_table; option->name; option++)
        bp_nearest_offer(&nearest, option->name);
    bp_nearest_offer(&nearest, "file");
    if (nearest.best && (makes_a_wall(nearest.best) || names_a_file(nearest.best)))
        bp_text_fail_at(&ini->text, key->line, "unknown key '%.80s'; did you mean '%s'?", key->name, nearest.best);
}

static void end_section(reader *ini)
{
    if (ini->kind != UNDECIDED)
        return;
    if (ini->held_count == 0)
        bp_text_fail_at(&ini->text, ini->heading_line, "the group [%s] has no keys: give it at least a count",
                        ini->name);
    for (size_t index = 0; index < ini->held_count; index++)
        check_for_misspelt_kind(ini, &ini->held[index]);
    decide_section(ini, GROUP);
}

static void start_section(reader *ini, char *line)
{
    end_section(ini);
    char *end = strchr(line, ']');
    if (!end || end[1]) {
        bp_text_fail(&ini->text, "a section's heading should read [name]");
        return;
    }
    *end = '\0';
    (void)snprintf(ini->name, sizeof ini->name, "%s", bp_words_trim(line + 1));
    bp_words_make_printable(ini->name);
    ini->kind = strcasecmp(ini->name, "scene") == 0 ? OPTIONS : UNDECIDED;
    ini->heading_line = ini->text.number;
    ini->held_count = 0;
}

static void hold_key(reader *ini, const char *name, const char *value)
{
    held_key *key = &ini->held[ini->held_count++];
    (void)snprintf(key->name, sizeof key->name, "%s", name);
    (void)snprintf(key->value, sizeof key->value, "%s", value);
    key->line = ini->text.number;
    if (ini->held_count == sizeof ini->held / sizeof *ini->held)
        end_section(ini);
}

// ---- Lines ----------------------------------------------------------------------------------------------------------

// A comment starts with ; or # at the start of a line or after a blank, but for the # that starts a value: a colour.
// A section's name has none. Without a comment, this finds the end of the line.
static char *find_comment(char *line)
{
    char *at = line + strspn(line, " \t");
    if (*at == '[')
        at += strcspn(at, "]");
    for (char last = '\0'; *at; at++) { // the last that was not a blank
        bool apart = at == line || at[-1] == ' ' || at[-1] == '\t';
        if (apart && (*at == ';' || (*at == '#' && last != '=' && last != ':')))
            break;
        if (*at != ' ' && *at != '\t')
            last = *at;
    }
    return at;
}

// As in "line = 0,0 ; 9,9", which would silently make a peg.
static bool looks_like_points(const char *comment)
{
    size_t length = strspn(comment, "0123456789+-.eE,; \t");
    return *comment == ';' && (!comment[length] || comment[length] == '#') && strcspn(comment, "0123456789") < length;
}

static char *next_key_line(char *buffer, int size, void *context)
{
    reader *ini = context;
    if (ini->awaited)
        bp_text_fail(&ini->text, "expected key = value, or [name]");
    while (bp_text_next(&ini->text)) {
        char *comment = find_comment(ini->text.line);
        ini->hides_points = looks_like_points(comment);
        ini->scene->commented |= *comment && strcmp(comment, BP_INI_TITLE) != 0;
        *comment = '\0';
        ini->line = bp_words_trim(ini->text.line);
        if (*ini->line == '[') {
            start_section(ini, ini->line);
        } else if (*ini->line) {
            ini->awaited = true;
            ini->handed = buffer;
            (void)snprintf(buffer, (size_t)size - 1, "%s", ini->line); // a full buffer would stand for a cut line
            return buffer;
        }
    }
    return NULL;
}

// Cuts off the blanks and quotes around it.
static const char *make_bare(char *words)
{
    char *bare = bp_words_trim(words);
    size_t length = strlen(bare);
    if (length < 2 || !strchr("\"'", *bare) || bare[length - 1] != *bare)
        return bare;
    bare[length - 1] = '\0';
    return bare + 1;
}

static int take_key(void *context, const char *section, const char *name, const char *value)
{
    (void)section;
    reader *ini = context;
    ini->awaited = false;
    char key[BP_TEXT_SIZE];
    (void)snprintf(key, sizeof key, "%s", name + strspn(name, "-"));
    name = make_bare(key);
    value = make_bare(ini->line + (value - ini->handed));
    if (strlen(value) >= BP_TEXT_SIZE && !makes_a_wall(name))
        bp_text_fail(&ini->text, "the value is longer than the limit of %d characters", BP_TEXT_SIZE - 1);
    if (ini->hides_points && bp_option_find(bp_scene_wall_table, name) == &bp_scene_wall_table[BP_WALL_KEY_LINE])
        bp_text_fail(&ini->text, "numbers follow a ';', which starts a comment: part the points with commas, or start "
                                 "the comment with #");
    if (ini->kind == UNDECIDED && makes_a_wall(name))
        decide_section(ini, WALL);
    if (ini->kind == UNDECIDED && names_a_file(name))
        decide_section(ini, LISTED);
    if (ini->kind == UNDECIDED)
        hold_key(ini, name, value);
    else
        set_key(ini, name, value, ini->text.number);
    return ini->text.status == BP_OK;
}

// A group's file is found from the scene file's folder, so that the two can be moved together.
static void locate_files(reader *ini)
{
    char target[BP_PATH_SIZE], name[BP_PATH_SIZE];
    int folder = bp_path_resolve(target, ini->text.path) ? (int)bp_path_folder_length(target) : 0;
    for (size_t index = 0; index < ini->scene->listed.count; index++) {
        bp_listed_group *group = &ini->scene->listed.list[index];
        memcpy(name, group->path, sizeof name);
        if (snprintf(group->path, BP_PATH_SIZE, "%.*s%s", *name == '/' ? 0 : folder, target, name) >= BP_PATH_SIZE)
            bp_text_fail_at(&ini->text, group->source, "the path of the group's file is too long");
    }
}

bp_status bp_format_read_scene(const char *path, bp_scene *scene)
{
    memset(scene, 0, sizeof *scene);
    scene->options = bp_options_default();
    reader ini = {.scene = scene};
    if (bp_text_open(&ini.text, path) == BP_OK) {
        if (ini_parse_stream(next_key_line, &ini, take_key, &ini) != 0)
            bp_text_fail_at(&ini.text, 0, "it could not be parsed");
        end_section(&ini);
        locate_files(&ini);
        if (!scene->options.given && scene->group_count == 0 && scene->listed.count == 0 && scene->walls.count == 0)
            bp_text_fail_at(&ini.text, 0, "the file is empty: it sets no option and has no group");
    }
    bp_text_close(&ini.text);
    if (ini.text.status != BP_OK)
        bp_scene_free(scene);
    return ini.text.status;
}

bool bp_format_peek_scene(const char *path, bp_scene *scene)
{
    struct stat facts;
    scene->listed = (bp_listed_groups){0};
    scene->walls = (bp_scene_walls){0};
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode) && bp_format_kind(path) == BP_FILE_SCENE &&
           bp_format_read_scene(path, scene) == BP_OK;
}
