// Chooses the command, parses its options and catches signals. The popt library splits the command line into options
// and values, and options/option.h then converts and checks each value. The common options are those that commands
// share (options/options.h), and a command's own options are those that it declares itself.
#include "cli/command.h"

#include "app/console.h"
#include "base/error.h"
#include "base/platform.h"
#include "cli/help.h"
#include "job/job.h"
#include "options/nearest.h"
#include "scene/builtin/builtin.h"

#include <assert.h>
#include <popt.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// ---- Choosing the command -------------------------------------------------------------------------------------------

static int dispatch(const char *program, const bp_command *const *commands, int argc, const char **argv)
{
    bool help =
        argc < 2 || strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 || strcmp(argv[1], "help") == 0;
    if (help && argc <= 2) {
        bp_help_print_program(program, commands);
        return argc == 2 ? BP_EXIT_OK : BP_EXIT_USAGE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("%s %s\n", program, bp_version());
        return BP_EXIT_OK;
    }

    const char *name = argv[help ? 2 : 1];
    bp_nearest nearest = {.word = name + strspn(name, "-")};
    for (; *commands && strcmp(name, (*commands)->name) != 0; commands++)
        bp_nearest_consider(&nearest, (*commands)->name);
    if (*commands && help) {
        bp_help_print_command(*commands);
        return BP_EXIT_OK;
    }
    if (*commands)
        return (*commands)->run(argc - 1, argv + 1);

    if (nearest.best)
        bp_console_error("unknown command '%s'; did you mean '%s'?", name, nearest.best);
    else if (*name == '-' || strchr(name, '.') || bp_builtin_find(name)) // an option, a file or a scene
        bp_console_error("the first argument must be a command, as in '%s run %s'", program, name);
    else
        bp_console_error("unknown command '%s'; '%s --help' lists the commands", name, program);
    return BP_EXIT_USAGE;
}

int bp_command_main(const char *program, const bp_command *const *commands, int argc, char **argv)
{
    // With these signals ignored, a write to a closed pipe or past the file size limit fails and can be reported.
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    int status = dispatch(program, commands, argc, (const char **)argv);
    // A command that succeeded still fails if its results could not be written to stdout.
    return bp_console_finish() || status != BP_EXIT_OK ? status : BP_EXIT_FAILURE;
}

// ---- Options --------------------------------------------------------------------------------------------------------

enum { MAX_OWN_OPTIONS = 64 };

// The codes that poptGetNextOpt returns. An option's code is FIRST_COMMON or FIRST_OWN plus its index in its table.
// popt itself uses 0 for a positional argument (here always the scene), -1 for the end, and lower numbers for errors.
enum { END = -1, POSITIONAL = 0, HELP = 1, FIRST_COMMON = 2, FIRST_OWN = FIRST_COMMON + BP_OPTION_COUNT };

// A topic is a group of common options. Each option has one bp_topic bit, and a command has a mask of such bits.
bool bp_command_takes(const bp_command *command, const bp_option *common)
{
    return (command->topics & common->topic) && !bp_option_find(command->options, common->name);
}

// popt is told that every value is a string, because its own number parser would read 010 as 8 and accept nan.
static struct poptOption to_popt_row(const bp_option *option, int code)
{
    return (struct poptOption){.longName = option->name,
                               .shortName = option->letter,
                               .argInfo = option->type == BP_TYPE_FLAG ? POPT_ARG_NONE : POPT_ARG_STRING,
                               .val = code};
}

static void fill_popt_table(const bp_command *command, struct poptOption *rows)
{
    *rows++ = (struct poptOption){.longName = "help", .shortName = 'h', .val = HELP};
    for (int index = 0; command->options && command->options[index].name; index++) {
        assert(index < MAX_OWN_OPTIONS);
        *rows++ = to_popt_row(&command->options[index], FIRST_OWN + index);
    }
    for (int id = 0; id < BP_OPTION_COUNT; id++)
        if (bp_command_takes(command, &bp_options_table[id]))
            *rows++ = to_popt_row(&bp_options_table[id], FIRST_COMMON + id);
    *rows = (struct poptOption){0};
}

// Sets the error message for popt's code `error`, which `word` of the command line caused. Returns BP_ERROR_ARGUMENT.
static bp_status explain_error(const bp_command *command, const struct poptOption *rows, const char *word, int error)
{
    if (error == POPT_ERROR_NOARG)
        return bp_error_set(BP_ERROR_ARGUMENT, "%s needs a value", word);
    if (error != POPT_ERROR_BADOPT)
        return bp_error_set(BP_ERROR_ARGUMENT, "%s: %s", word, poptStrerror(error));
    char name[BP_TEXT_SIZE];
    const char *after_dashes = word + strspn(word, "-");
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(after_dashes, "="), after_dashes);
    const bp_option *common = bp_option_find(bp_options_table, name);
    if (common && !(command->topics & common->topic) && !bp_option_find(command->options, name))
        return bp_error_set(BP_ERROR_ARGUMENT, "%s does not take --%s", command->name, common->name);
    bp_nearest nearest = {.word = name};
    for (; rows->longName; rows++)
        bp_nearest_consider(&nearest, rows->longName);
    if (nearest.best)
        return bp_error_set(BP_ERROR_ARGUMENT, "unknown option %s; did you mean --%s?", word, nearest.best);
    return bp_error_set(BP_ERROR_ARGUMENT, "unknown option %s; 'ballpit %s --help' lists the options", word,
                        command->name);
}

// Stores a common option in `overrides`, or one of the command's own options in the struct `own_values`. `value` is
// NULL for a flag. "-" becomes "/dev/stdout" in every common option of type text, since most name output files.
static bp_status store_option(const bp_command *command, int code, const char *value, bp_options *overrides,
                              void *own_values)
{
    bp_status status;
    if (code < FIRST_OWN) {
        const bp_option *option = &bp_options_table[code - FIRST_COMMON];
        bool is_dash = option->type == BP_TYPE_TEXT && value && strcmp(value, "-") == 0;
        status = bp_options_set(overrides, option->name, is_dash ? "/dev/stdout" : value);
    } else {
        status = bp_option_parse(&command->options[code - FIRST_OWN], value, own_values);
    }
    // The parser's message starts with the option's name, and only the dashes are missing.
    return status == BP_OK ? BP_OK : bp_error_set(status, "--%s", bp_error_message());
}

static bp_status store_scene(const bp_command *command, const char *word, bp_arguments *arguments)
{
    // A command accepts a scene only if its usage text contains the word SCENE.
    if (!strstr(command->usage, "SCENE"))
        return bp_error_set(BP_ERROR_ARGUMENT, "%s takes no scene, but was given '%s'", command->name, word);
    if (arguments->scene_given)
        return bp_error_set(BP_ERROR_ARGUMENT, "%s takes one scene, but was given both '%s' and '%s'", command->name,
                            arguments->scene, word);
    arguments->scene = strcmp(word, "-") == 0 ? "/dev/stdin" : word;
    arguments->scene_given = true;
    return BP_OK;
}

// Returns a copy of argv with '?' in place of each '!', or NULL if memory ran out. popt treats "!#:+" in any argument,
// even a file name, as a macro for another argument, and this cannot be turned off. So popt is given the copy, which
// has no such macro. The values are then taken from the same places in the real argv.
static const char **copy_for_popt(int argc, const char **argv)
{
    const char **copy = NULL;
    if (poptDupArgv(argc, argv, NULL, &copy) != 0)
        return NULL;
    for (int index = 0; index < argc; index++)
        for (char *found = (char *)copy[index]; (found = strchr(found, '!'));)
            *found = '?';
    return copy;
}

// Returns the original, in argv, of the word that popt has just read from `copy`. Despite its name, poptBadOption
// returns the word that was read last even if there was no error.
static const char *current_word(poptContext context, const char **copy, const char **argv)
{
    const char *word = poptBadOption(context, POPT_BADOPTION_NOALIAS);
    size_t index = 0;
    while (copy[index] != word && copy[index + 1])
        index++;
    return argv[index];
}

bool bp_command_parse(const bp_command *command, int argc, const char **argv, bp_arguments *arguments, void *own_values)
{
    *arguments = (bp_arguments){.scene = "gas", .overrides = bp_options_default()};
    bp_option_reset(command->options, own_values);
    struct poptOption rows[FIRST_OWN + MAX_OWN_OPTIONS];
    fill_popt_table(command, rows);
    const char **copy = copy_for_popt(argc, argv);
    if (!copy) {
        arguments->exit_status = bp_command_fail_to_start(bp_error_set(BP_ERROR_MEMORY, "out of memory"));
        return false;
    }
    poptContext context = poptGetContext(command->name, argc, copy, rows, POPT_CONTEXT_NO_EXEC | POPT_CONTEXT_ARG_OPTS);

    bp_status status = BP_OK;
    int code = END;
    while (status == BP_OK && (code = poptGetNextOpt(context)) > END && code != HELP) {
        // popt's value comes from the copy, so only its length is used. The real value is that many characters at the
        // end of the original word, whether the word is "a.csv", "--log=a.csv" or "-oa.csv".
        const char *word = current_word(context, copy, argv);
        char *popt_value = poptGetOptArg(context);
        const char *value = popt_value ? word + strlen(word) - strlen(popt_value) : NULL;
        status = code == POSITIONAL ? store_scene(command, word, arguments)
                                    : store_option(command, code, value, &arguments->overrides, own_values);
        free(popt_value);
    }
    if (code == HELP)
        bp_help_print_command(command);
    else if (code < END)
        status = explain_error(command, rows, current_word(context, copy, argv), code);
    poptFreeContext(context);
    free((void *)copy);
    arguments->exit_status = status == BP_OK ? BP_EXIT_OK : bp_command_fail_to_start(status);
    return status == BP_OK && code != HELP;
}

// ---- Failures -------------------------------------------------------------------------------------------------------

int bp_command_fail(void)
{
    bp_console_error("%s", bp_error_message());
    return BP_EXIT_FAILURE;
}

int bp_command_fail_to_start(bp_status status)
{
    bp_console_error("%s", bp_error_message());
    return status == BP_ERROR_ARGUMENT || status == BP_ERROR_LIMIT ? BP_EXIT_USAGE : BP_EXIT_FAILURE;
}

// ---- Signals --------------------------------------------------------------------------------------------------------

// Signals this close together count as one, because tools such as timeout signal both a process and its group.
enum { SAME_SIGNAL_MILLISECONDS = 200 };

static atomic_int first_signal;
static atomic_llong first_signal_time; // in milliseconds; 0 until a signal has come

// The first signal is only recorded, and the command stops when it notices. A later SIGINT or SIGTERM kills the program
// at once. A later SIGHUP does not, because closing a terminal sends two of them: one from the shell, and one from the
// terminal once the shell has exited.
static void handle_signal(int number)
{
    long long now = (long long)(1000 * bp_platform_seconds()); // clock_gettime is safe in a handler
    long long first_time = 0;
    if (atomic_compare_exchange_strong(&first_signal_time, &first_time, now)) {
        first_signal = number;
    } else if (now - first_time > SAME_SIGNAL_MILLISECONDS && number != SIGHUP) {
        (void)signal(number, SIG_DFL);
        (void)raise(number);
    }
}

void bp_command_catch_signals(void)
{
    struct sigaction action = {.sa_handler = handle_signal, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    // If SIGHUP is being ignored, as under nohup, it stays ignored.
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        sigaction(SIGHUP, &action, NULL);
}

int bp_command_caught_signal(void)
{
    return first_signal;
}

// This call is collective: under MPI every rank (process) must make it, and all learn whether any has caught a signal.
bool bp_command_is_interrupted(void)
{
    return bp_job_any(first_signal != 0);
}
