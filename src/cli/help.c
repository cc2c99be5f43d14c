// Lays out the help as plain text on stdout.
#include "cli/help.h"

#include <stdio.h>
#include <string.h>

enum { PAGE_WIDTH = 100, OPTION_INDENT = 32, COMMAND_INDENT = 12 };

const bp_help_section bp_help_sections[] = {
    {BP_TOPIC_STEPS | BP_TOPIC_FILES | BP_TOPIC_JSON, "Steps and results"},
    {BP_TOPIC_START, "Balls and box"},
    {BP_TOPIC_PHYSICS, "Physics"},
    {BP_TOPIC_WORK, "How the work is done (none of these changes a result)"},
    {0},
};

const char bp_help_introduction[] =
    "ballpit collides thousands to hundreds of millions of balls in two dimensions, and gives identical results on any "
    "number of threads.\n\n"
    "SCENE is the name of a built-in scene (gas if left out) or a file: a scene file (.ini), a checkpoint (.ballpit), "
    "or a list of balls as CSV, LAMMPS data, a LAMMPS dump or extended XYZ. Options override the scene's settings, and "
    "mean the same in every command.";

bp_option_text bp_help_describe(const bp_option *option)
{
    char letter[8] = "";
    if (option->letter)
        (void)snprintf(letter, sizeof letter, "-%c, ", option->letter);
    char argument[200];
    bp_option_describe_argument(option, argument, sizeof argument);
    bp_option_text text;
    (void)snprintf(text.syntax, sizeof text.syntax, "%s--%s%s%s", letter, option->name, *argument ? " " : "", argument);
    if (option->default_text)
        (void)snprintf(text.meaning, sizeof text.meaning, "%s (default %s)", option->help, option->default_text);
    else
        (void)snprintf(text.meaning, sizeof text.meaning, "%s", option->help);
    return text;
}

void bp_help_wrap(const char *text, int column, int indent)
{
    for (bool at_line_start = true; *text;) {
        int length = (int)strcspn(text, " \n");
        if (*text == '\n' || (!at_line_start && column + 1 + length > PAGE_WIDTH)) {
            column = printf("\n%*s", indent, "") - 1; // the newline takes no column
            at_line_start = true;
        }
        if (length > 0) {
            column += printf("%s%.*s", at_line_start ? "" : " ", length, text);
            at_line_start = false;
        }
        text += length > 0 ? length : 1;
    }
    putchar('\n');
}

void bp_help_print_item(const char *term, const char *meaning, int indent)
{
    int column = printf("  %s", term);
    if (column + 2 > indent) {
        putchar('\n');
        column = 0;
    }
    printf("%*s", indent - column, "");
    bp_help_wrap(meaning, indent, indent);
}

// Prints an option. If *title is not NULL, the title is printed first and *title is set to NULL. A section thus gets
// its title only if it has an option.
static void print_option(const bp_option *option, const char **title)
{
    if (*title)
        printf("\n%s:\n", *title);
    *title = NULL;
    bp_option_text text = bp_help_describe(option);
    bp_help_print_item(text.syntax, text.meaning, OPTION_INDENT);
}

static void print_example(const bp_example *example)
{
    printf("  ballpit %s\n      ", example->line);
    bp_help_wrap(example->purpose, 6, 6);
}

void bp_help_print_command(const bp_command *command)
{
    printf("Usage: ballpit %s %s\n\n", command->name, command->usage);
    bp_help_wrap(command->description, 0, 0);
    const char *title = "Options";
    for (const bp_option *option = command->options; option && option->name; option++)
        print_option(option, &title);
    for (const bp_help_section *section = bp_help_sections; section->title; section++) {
        title = section->title;
        for (const bp_option *option = bp_options_table; option->name; option++)
            if ((option->topic & section->topics) && bp_command_takes(command, option))
                print_option(option, &title);
    }
    if (command->examples)
        printf("\nExamples:\n");
    for (const bp_example *example = command->examples; example && example->line; example++)
        print_example(example);
}

void bp_help_print_program(const char *program, const bp_command *const *commands)
{
    printf("Usage: %s COMMAND [SCENE] [options]\n\n", program);
    bp_help_wrap(bp_help_introduction, 0, 0);
    printf("\nCommands:\n");
    for (const bp_command *const *command = commands; *command; command++)
        bp_help_print_item((*command)->name, (*command)->summary, COMMAND_INDENT);
    printf("\nExamples:\n");
    for (const bp_command *const *command = commands; *command; command++)
        if ((*command)->examples)
            print_example((*command)->examples);
    printf("\n'%s COMMAND --help' lists a command's options, and '%s --version' prints the version.\n", program,
           program);
}
