// Scene files. Keys above the first section, or under [scene], are options; any other section is a group of balls.
// inih parses the keys. It is handed lines that are already trimmed and bare of comments, because it would take an
// indented line for a continuation and the tail of a long comment for a key; and it does not report sections.
#include "base/error.h"
#include "formats/format.h"
#include "formats/text/text.h"

#include <ini.h>
#include <string.h>
#include <strings.h>

typedef struct reader {
    bp_text text;
    bp_scene *scene;
    bp_group *group; // NULL among the options
    uint64_t group_line;
    bool awaited; // the last line should have set a key
} reader;

// A comment starts with ; or # at the start of a line or after a blank, but for the # that starts a value: a colour.
static void cut_comment(char *line)
{
    char last = '\0'; // that was not a blank
    for (char *at = line; *at; at++) {
        bool apart = at == line || at[-1] == ' ' || at[-1] == '\t';
        if (apart && (*at == ';' || (*at == '#' && last != '=' && last != ':'))) {
            *at = '\0';
            return;
        }
        if (*at != ' ' && *at != '\t')
            last = *at;
    }
}

static void end_group(reader *ini)
{
    if (ini->group && !ini->group->given)
        bp_text_fail_at(&ini->text, ini->group_line, "the group [%s] has no keys: give it at least a count",
                        ini->group->name);
    ini->group = NULL;
}

static void start_section(reader *ini, char *line)
{
    end_group(ini);
    char *end = strchr(line, ']');
    if (!end || end[1]) {
        bp_text_fail(&ini->text, "a section's heading should read [name]");
        return;
    }
    *end = '\0';
    char *name = bp_words_trim(line + 1);
    bp_words_make_printable(name);
    if (ini->text.status != BP_OK || strcasecmp(name, "scene") == 0)
        return;
    if (bp_scene_add_group(ini->scene, name, &ini->group) != BP_OK)
        bp_text_fail(&ini->text, "%s", bp_error_message());
    ini->group_line = ini->text.number;
}

static char *next_key_line(char *buffer, int size, void *context)
{
    reader *ini = context;
    if (ini->awaited)
        bp_text_fail(&ini->text, "expected key = value, or [name]");
    while (bp_text_next(&ini->text)) {
        cut_comment(ini->text.line);
        char *line = bp_words_trim(ini->text.line);
        if (*line == '[') {
            start_section(ini, line);
        } else if (strlen(line) >= (size_t)size) {
            bp_text_fail(&ini->text, "the line is longer than the limit of %d characters", size - 1);
        } else if (*line) {
            ini->awaited = true;
            return memcpy(buffer, line, strlen(line) + 1);
        }
    }
    return NULL;
}

static uint64_t keys_given(const reader *ini)
{
    return ini->group ? ini->group->given : ini->scene->options.given;
}

static bp_status set_key(reader *ini, const char *name, const char *value)
{
    if (!ini->group && !bp_option_find(bp_options_table, name) && bp_option_find(bp_group_table, name))
        return bp_text_fail(&ini->text, "'%s' is a key of a group of balls: put it under a heading such as [gas]",
                            name);
    uint64_t before = keys_given(ini);
    if ((ini->group ? bp_group_set(ini->group, name, value) : bp_options_set(&ini->scene->options, name, value)) !=
        BP_OK)
        return bp_text_fail(&ini->text, "%s", bp_error_message());
    return keys_given(ini) == before ? bp_text_fail(&ini->text, "'%s' is set twice", name) : BP_OK;
}

// Without the blanks and quotes around it.
static const char *copy_bare(char buffer[BP_TEXT_SIZE], const char *words)
{
    (void)snprintf(buffer, BP_TEXT_SIZE, "%s", words);
    char *bare = bp_words_trim(buffer);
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
    char text[BP_TEXT_SIZE];
    return set_key(ini, copy_bare(key, name + strspn(name, "-")), copy_bare(text, value)) == BP_OK;
}

bp_status bp_format_read_scene(const char *path, bp_scene *scene)
{
    memset(scene, 0, sizeof *scene);
    scene->options = bp_options_default();
    reader ini = {.scene = scene};
    if (bp_text_open(&ini.text, path) == BP_OK) {
        if (ini_parse_stream(next_key_line, &ini, take_key, &ini) != 0)
            bp_text_fail_at(&ini.text, 0, "it could not be parsed");
        end_group(&ini);
        if (!scene->options.given && scene->group_count == 0)
            bp_text_fail_at(&ini.text, 0, "the file is empty: it sets no option and has no group");
    }
    bp_text_close(&ini.text);
    return ini.text.status;
}
