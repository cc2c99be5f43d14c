#include "cli/program.h"

#include "app/console.h"
#include "cli/help.h"
#include "options/nearest.h"
#include "scene/builtin/builtin.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

static int refuse_command(const bp_program *program, const char *name)
{
    bp_nearest nearest = {.word = name + strspn(name, "-")};
    for (const bp_command *const *command = program->commands; *command; command++)
        bp_nearest_offer(&nearest, (*command)->name);
    if (nearest.best)
        bp_console_error("unknown command '%s'; did you mean '%s'?", name, nearest.best);
    else if (*name == '-' || strchr(name, '.') || bp_builtin_find(name))
        bp_console_error("a command comes first, as in '%s run %s'", program->name, name);
    else
        bp_console_error("unknown command '%s'; '%s --help' lists them", name, program->name);
    return BP_EXIT_USAGE;
}

static int dispatch(const bp_program *program, int argc, const char **argv)
{
    if (argc < 2) {
        bp_help_program(program);
        return BP_EXIT_USAGE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("%s %s\n", program->name, bp_version());
        return BP_EXIT_OK;
    }
    bool help = strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 || strcmp(argv[1], "help") == 0;
    if (help && argc == 2) {
        bp_help_program(program);
        return BP_EXIT_OK;
    }
    const char *name = argv[help ? 2 : 1];
    for (const bp_command *const *command = program->commands; *command; command++) {
        if (strcmp(name, (*command)->name) != 0)
            continue;
        if (!help)
            return (*command)->run(argc - 1, argv + 1);
        bp_help_command(*command);
        return BP_EXIT_OK;
    }
    return refuse_command(program, name);
}

int bp_program_main(const bp_program *program, int argc, char **argv)
{
    // A closed pipe, or a file past its size limit, then fails a write like a full disk does, and is reported.
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    int status = dispatch(program, argc, (const char **)argv);
    return bp_console_finish() || status != BP_EXIT_OK ? status : BP_EXIT_FAILURE;
}
