// Prints --help from the tables of commands and options. The man page (manual.c) is made from the same text.
#ifndef BP_CLI_HELP_H
#define BP_CLI_HELP_H

#include "cli/command.h"

// The common options are listed in sections. A section holds the options of one or more topics (groups of options).
typedef struct bp_help_section {
    unsigned topics; // bp_topic bits
    const char *title;
} bp_help_section;

extern const bp_help_section bp_help_sections[]; // ends with a zeroed row

// The opening paragraphs of `ballpit --help`.
extern const char bp_help_introduction[];

typedef struct bp_option_text {
    char syntax[256];  // such as "-o, --output FILE"
    char meaning[512]; // the option's help, followed by its default
} bp_option_text;

bp_option_text bp_help_describe(const bp_option *option);

// Prints text and a newline, wrapped to 100 columns. The cursor must be at `column`, and later lines start at `indent`.
void bp_help_wrap(const char *text, int column, int indent);

// Prints one item of a definition list: a term, and its meaning wrapped in a column that starts at `indent`.
void bp_help_print_item(const char *term, const char *meaning, int indent);

// Print `ballpit COMMAND --help`, and `ballpit --help`. `commands` ends with NULL.
void bp_help_print_command(const bp_command *command);
void bp_help_print_program(const char *program, const bp_command *const *commands);

#endif
