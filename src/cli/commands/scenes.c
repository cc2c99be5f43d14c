// `ballpit scenes`: lists the built-in scenes (scene/builtin/), grouped by family, as text or as JSON.
#include "cli/help.h"
#include "report/json.h"
#include "scene/builtin/builtin.h"

enum { SUMMARY_INDENT = 20 };

static const struct {
    const char *key, *title; // for the JSON, and for the text
} families[BP_FAMILY_COUNT] = {
    [BP_FAMILY_GAS] = {"gas", "Gases"},
    [BP_FAMILY_CLASSIC] = {"classic", "The classic demos"},
    [BP_FAMILY_SHOWPIECE] = {"showpiece", "Showpieces"},
    [BP_FAMILY_HARD] = {"hard", "Hard worlds, which stress the engine"},
};

static void print_text(void)
{
    for (bp_family family = 0; family < BP_FAMILY_COUNT; family++) {
        printf("%s%s:\n", family ? "\n" : "", families[family].title);
        for (const bp_builtin *builtin = bp_builtin_table; builtin->name; builtin++)
            if (builtin->family == family)
                bp_help_print_item(builtin->name, builtin->summary, SUMMARY_INDENT);
    }
}

static bp_status print_json(void)
{
    json_t *scenes = json_array();
    for (const bp_builtin *builtin = bp_builtin_table; builtin->name; builtin++)
        json_array_append_new(scenes, json_pack("{ss ss ss}", "name", builtin->name, "family",
                                                families[builtin->family].key, "summary", builtin->summary));
    return bp_json_print(json_pack("{so}", "scenes", scenes));
}

static int list_scenes(int argc, const char **argv)
{
    bp_arguments arguments;
    if (!bp_command_parse(&bp_scenes_command, argc, argv, &arguments, NULL))
        return arguments.exit_status;
    if (arguments.overrides.json)
        return print_json() == BP_OK ? BP_EXIT_OK : bp_command_fail();
    print_text();
    return BP_EXIT_OK;
}

const bp_command bp_scenes_command = {
    .name = "scenes",
    .usage = "[--json]",
    .summary = "list the built-in scenes",
    .description = "Lists the built-in scenes. Any of their names can be the SCENE of another command, whose options "
                   "then override the scene's settings.",
    .topics = BP_TOPIC_JSON,
    .run = list_scenes,
};
