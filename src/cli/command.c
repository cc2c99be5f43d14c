#include "cli/command.h"

#include "app/console.h"
#include "base/error.h"
#include "cli/help.h"
#include "options/nearest.h"

#include <assert.h>
#include <popt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// What popt returns for each word.
enum { MOST_OWN = 64, SCENE = 0, HELP = 1, FIRST_COMMON = 2, FIRST_OWN = FIRST_COMMON + BP_OPTION_COUNT };

bool bp_command_takes(const bp_command *command, const bp_option *common)
{
    return (command->topics & common->topic) && !bp_option_find(command->options, common->name);
}

// Every value is taken as text: popt's own numbers would read 010 as 8, and accept nan.
static struct poptOption row_for(const bp_option *option, int code)
{
    return (struct poptOption){.longName = option->name,
                               .shortName = option->letter,
                               .argInfo = option->type == BP_TYPE_FLAG ? POPT_ARG_NONE : POPT_ARG_STRING,
                               .val = code};
}

static void list_options(const bp_command *command, struct poptOption *rows)
{
    *rows++ = (struct poptOption){.longName = "help", .shortName = 'h', .val = HELP};
    for (int index = 0; command->options && command->options[index].name; index++) {
        assert(index < MOST_OWN);
        *rows++ = row_for(&command->options[index], FIRST_OWN + index);
    }
    for (int id = 0; id < BP_OPTION_COUNT; id++)
        if (bp_command_takes(command, &bp_options_table[id]))
            *rows++ = row_for(&bp_options_table[id], FIRST_COMMON + id);
    *rows = (struct poptOption){0};
}

static bp_status refuse_option(const bp_command *command, const struct poptOption *rows, const char *typed, int fault)
{
    if (fault == POPT_ERROR_NOARG)
        return bp_error_set(BP_ERROR_ARGUMENT, "%s needs a value", typed);
    if (fault != POPT_ERROR_BADOPT)
        return bp_error_set(BP_ERROR_ARGUMENT, "%s: %s", typed, poptStrerror(fault));
    char name[BP_TEXT_SIZE];
    const char *bare = typed + strspn(typed, "-");
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(bare, "="), bare);
    const bp_option *common = bp_option_find(bp_options_table, name);
    if (common && !(command->topics & common->topic) && !bp_option_find(command->options, name))
        return bp_error_set(BP_ERROR_ARGUMENT, "%s does not take --%s", command->name, common->name);
    bp_nearest nearest = {.word = name};
    for (; rows->longName; rows++)
        bp_nearest_offer(&nearest, rows->longName);
    if (nearest.best)
        return bp_error_set(BP_ERROR_ARGUMENT, "unknown option %s; did you mean --%s?", typed, nearest.best);
    return bp_error_set(BP_ERROR_ARGUMENT, "unknown option %s; 'ballpit %s --help' lists them", typed, command->name);
}

static bp_status take_option(const bp_command *command, int code, const char *text, bp_arguments *arguments, void *own)
{
    bp_status status;
    if (code < FIRST_OWN) {
        const bp_option *option = &bp_options_table[code - FIRST_COMMON];
        bool dash = option->type == BP_TYPE_TEXT && text && strcmp(text, "-") == 0;
        status = bp_options_set(&arguments->typed, option->name, dash ? "/dev/stdout" : text);
    } else {
        status = bp_option_parse(&command->options[code - FIRST_OWN], text, own);
        arguments->own_given |= UINT64_C(1) << (code - FIRST_OWN);
    }
    return status == BP_OK ? BP_OK : bp_error_set(status, "--%s", bp_error_message());
}

static bp_status take_scene(const bp_command *command, const char *word, bp_arguments *arguments)
{
    if (!strstr(command->usage, "SCENE"))
        return bp_error_set(BP_ERROR_ARGUMENT, "%s takes no scene, but was given '%s'", command->name, word);
    if (arguments->scene_given)
        return bp_error_set(BP_ERROR_ARGUMENT, "%s takes one scene, but was given both '%s' and '%s'", command->name,
                            arguments->scene, word);
    arguments->scene = strcmp(word, "-") == 0 ? "/dev/stdin" : word;
    arguments->scene_given = true;
    return BP_OK;
}

// popt replaces "!#:+" in a value with another word, and cannot be told not to. So it gets a copy of the words with no
// '!' in it, and values are taken from the words as they were typed.
static const char **copy_words(int argc, const char **argv)
{
    const char **copy = NULL;
    if (poptDupArgv(argc, argv, NULL, &copy) != 0)
        return NULL;
    for (int index = 0; index < argc; index++)
        for (char *mark = (char *)copy[index]; (mark = strchr(mark, '!'));)
            *mark = '?';
    return copy;
}

// The word that popt has just read, as it was typed.
static const char *last_word(poptContext context, const char **copy, const char **argv)
{
    const char *word = poptBadOption(context, POPT_BADOPTION_NOALIAS);
    size_t index = 0;
    while (copy[index] != word && copy[index + 1])
        index++;
    return argv[index];
}

bool bp_command_parse(const bp_command *command, int argc, const char **argv, bp_arguments *arguments, void *own)
{
    *arguments = (bp_arguments){.scene = "gas", .typed = bp_options_default()};
    bp_option_reset(command->options, own);
    struct poptOption rows[FIRST_OWN + MOST_OWN];
    list_options(command, rows);
    const char **copy = copy_words(argc, argv);
    if (!copy) {
        arguments->exit_status = bp_command_refuse(bp_error_set(BP_ERROR_MEMORY, "out of memory"));
        return false;
    }
    poptContext context = poptGetContext(command->name, argc, copy, rows, POPT_CONTEXT_NO_EXEC | POPT_CONTEXT_ARG_OPTS);

    bp_status status = BP_OK;
    int code = 0;
    while (status == BP_OK && (code = poptGetNextOpt(context)) >= SCENE && code != HELP) {
        const char *word = last_word(context, copy, argv);
        char *ending = poptGetOptArg(context);
        const char *text = ending ? word + strlen(word) - strlen(ending) : NULL;
        status =
            code == SCENE ? take_scene(command, word, arguments) : take_option(command, code, text, arguments, own);
        free(ending);
    }
    if (code == HELP)
        bp_help_command(command);
    else if (code < -1)
        status = refuse_option(command, rows, last_word(context, copy, argv), code);
    poptFreeContext(context);
    free((void *)copy);
    arguments->exit_status = status == BP_OK ? BP_EXIT_OK : bp_command_refuse(status);
    return status == BP_OK && code != HELP;
}

int bp_command_refuse(bp_status status)
{
    bp_console_error("%s", bp_error_message());
    return status == BP_ERROR_ARGUMENT || status == BP_ERROR_LIMIT ? BP_EXIT_USAGE : BP_EXIT_FAILURE;
}

int bp_command_fail(void)
{
    bp_console_error("%s", bp_error_message());
    return BP_EXIT_FAILURE;
}
