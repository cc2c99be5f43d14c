// What all commands share: finding the command that the user named, parsing its options, reporting a failure, and
// stopping on a signal. A command is a word such as `run` or `view`. Each file in commands/ defines one bp_command,
// which also supplies the text of --help and of the man page.
//
// A command has two kinds of option. The common options are in options/options.h, and mean the same in every command.
// They are in groups called topics, and a command accepts whole topics. A command's own options are declared in a table
// in its file, and are parsed into a struct that it defines.
#ifndef BP_CLI_COMMAND_H
#define BP_CLI_COMMAND_H

#include "options/options.h"

enum { BP_EXIT_OK = 0, BP_EXIT_FAILURE = 1, BP_EXIT_USAGE = 2 };

typedef struct bp_example {
    const char *line; // the command line, without "ballpit "
    const char *purpose;
} bp_example;

typedef struct bp_command {
    const char *name;
    const char *usage;                       // the synopsis; a scene is accepted only if this contains "SCENE"
    const char *summary;                     // one short line, for the list of commands
    const char *description;                 // a paragraph or two, which --help wraps
    unsigned topics;                         // the bp_topic bits of the common options that the command takes
    const bp_option *options;                // its own options, or NULL; each hides a common option of the same name
    const bp_example *examples;              // ends with a zeroed row; may be NULL
    int (*run)(int argc, const char **argv); // argv[0] is the command's name; returns the exit status
} bp_command;

extern const bp_command bp_run_command, bp_view_command, bp_render_command, bp_bench_command, bp_compare_command,
    bp_validate_command, bp_scenes_command, bp_devices_command;

// The commands of `ballpit`, in the order of its help and its man page. `ballpit-mpi` links only two of them.
#define BP_ALL_COMMANDS                                                                                                \
    &bp_run_command, &bp_view_command, &bp_render_command, &bp_bench_command, &bp_compare_command,                     \
        &bp_validate_command, &bp_scenes_command, &bp_devices_command

// Runs the command that argv[1] names, or prints the help or the version, and returns the program's exit status.
// `program` is the program's name for messages, and `commands` ends with NULL.
int bp_command_main(const char *program, const bp_command *const *commands, int argc, char **argv);

// ---- Options --------------------------------------------------------------------------------------------------------

typedef struct bp_arguments {
    const char *scene; // "gas" if none was named
    bool scene_given;
    bp_options overrides; // the common options; those that the user typed are flagged as given
    int exit_status;      // what the command must return if bp_command_parse returns false
} bp_arguments;

// Parses the scene and the common options into `arguments`, and the command's own options into the struct `own_values`,
// which is first filled with their defaults. Returns false if the command should end, because the help or an error has
// been printed.
bool bp_command_parse(const bp_command *command, int argc, const char **argv, bp_arguments *arguments,
                      void *own_values);

// Returns whether a common option is in one of the command's topics, and is not hidden by one of its own options.
bool bp_command_takes(const bp_command *command, const bp_option *common);

// ---- Failures -------------------------------------------------------------------------------------------------------

// Prints bp_error_message(), and returns BP_EXIT_FAILURE.
int bp_command_fail(void);

// Prints bp_error_message() for an error that came before the work began, and returns the exit status. At that stage
// the errors ARGUMENT and LIMIT are caused by the command line, so they give BP_EXIT_USAGE.
int bp_command_fail_to_start(bp_status status);

// ---- Signals --------------------------------------------------------------------------------------------------------

// Makes SIGINT, SIGTERM and SIGHUP set a flag instead of ending the program, so that a command can finish its step and
// write its files. A second SIGINT or SIGTERM ends the program at once. If SIGHUP is ignored (nohup), it stays ignored.
void bp_command_catch_signals(void);

// Returns the number of the signal that this process has caught, or 0.
int bp_command_caught_signal(void);

// Returns whether any rank (process of an MPI run) has caught a signal. The call is collective: all ranks must make it,
// and so all stop at the same step.
bool bp_command_is_interrupted(void);

#endif
