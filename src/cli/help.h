// The text of --help, made from the tables of commands, options and scenes.
#ifndef BP_CLI_HELP_H
#define BP_CLI_HELP_H

#include "cli/program.h"

typedef struct bp_heading {
    unsigned topics;
    const char *title;
} bp_heading;

// The headings under which the common options are listed. The last has no title.
extern const bp_heading bp_help_headings[];

extern const char bp_help_introduction[];

// An option as "-o, --output FILE", and what it does with its default.
typedef struct bp_option_text {
    char form[256], meaning[512];
} bp_option_text;

bp_option_text bp_help_describe(const bp_option *option);

// Prints to stdout in lines of at most 100 columns. The cursor is at `column`, and later lines start at `indent`.
void bp_help_wrap(const char *text, int column, int indent);

// A term, and its meaning in a column that starts at `indent`.
void bp_help_entry(const char *term, const char *meaning, int indent);

void bp_help_command(const bp_command *command);
void bp_help_program(const bp_program *program);

#endif
