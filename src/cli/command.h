// What a command is, and how it reads its arguments. Each command's file defines one bp_command, which the list of
// commands, --help and the man page all read.
#ifndef BP_CLI_COMMAND_H
#define BP_CLI_COMMAND_H

#include "options/options.h"

enum { BP_EXIT_OK = 0, BP_EXIT_FAILURE = 1, BP_EXIT_USAGE = 2 };

typedef struct bp_example {
    const char *line; // what follows "ballpit "
    const char *purpose;
} bp_example;

typedef struct bp_command {
    const char *name;
    const char *usage;                       // what follows the name; it takes a scene if this holds "SCENE"
    const char *summary;                     // one short line
    const char *description;                 // a paragraph or two, unwrapped
    unsigned topics;                         // the bp_topic bits of the common options that it takes
    const bp_option *options;                // its own, or NULL; one of these hides a common option of the same name
    const bp_example *examples;              // ends with a row that has no line
    int (*run)(int argc, const char **argv); // argv[0] is the command's name; returns the exit status
} bp_command;

extern const bp_command bp_run_entry, bp_view_entry, bp_render_entry, bp_bench_entry, bp_compare_entry,
    bp_validate_entry, bp_scenes_entry, bp_devices_entry;

// Whether a common option is among the command's topics, and not hidden by one of its own.
bool bp_command_takes(const bp_command *command, const bp_option *common);

typedef struct bp_arguments {
    const char *scene; // "gas" if none was named
    bool scene_given;
    bp_options typed;
    uint64_t own_given; // a bit for each row of the command's own options
    int exit_status;    // when there is nothing more to do
} bp_arguments;

// Reads the common options into `arguments`, and the command's own, after their fallbacks, into `own`. False means
// that it has printed the help or a complaint, and the command should return arguments->exit_status.
bool bp_command_parse(const bp_command *command, int argc, const char **argv, bp_arguments *arguments, void *own);

// Prints bp_error_message(), and returns the exit status of a failure to start: bad usage for ARGUMENT and LIMIT.
int bp_command_refuse(bp_status status);

// Prints bp_error_message(), and returns BP_EXIT_FAILURE.
int bp_command_fail(void);

#endif
