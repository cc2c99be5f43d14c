#include "cli/help.h"

#include <stdio.h>
#include <string.h>

enum { PAGE_WIDTH = 100, OPTION_INDENT = 32, COMMAND_INDENT = 12 };

const bp_heading bp_help_headings[] = {
    {BP_TOPIC_STEPS | BP_TOPIC_FILES | BP_TOPIC_JSON, "Steps and results"},
    {BP_TOPIC_START, "Balls and box"},
    {BP_TOPIC_PHYSICS, "Physics"},
    {BP_TOPIC_WORK, "How the work is done (none of these changes a result)"},
    {0},
};

const char bp_help_introduction[] =
    "ballpit collides thousands to hundreds of millions of balls in two dimensions, and gives the same bits on any "
    "number of threads.\n\n"
    "SCENE is a built-in name (gas if left out) or a file: a scene (.ini), a checkpoint (.ballpit), or balls as CSV, "
    "LAMMPS data, a LAMMPS dump or extended XYZ. Options override the scene, and mean the same in every command.";

bp_option_text bp_help_describe(const bp_option *option)
{
    char letter[8] = "";
    if (option->letter)
        (void)snprintf(letter, sizeof letter, "-%c, ", option->letter);
    char argument[200];
    bp_option_describe_argument(option, argument, sizeof argument);
    bp_option_text text;
    (void)snprintf(text.form, sizeof text.form, "%s--%s%s%s", letter, option->name, *argument ? " " : "", argument);
    if (option->fallback)
        (void)snprintf(text.meaning, sizeof text.meaning, "%s (default %s)", option->help, option->fallback);
    else
        (void)snprintf(text.meaning, sizeof text.meaning, "%s", option->help);
    return text;
}

void bp_help_wrap(const char *text, int column, int indent)
{
    for (bool fresh = true; *text;) {
        int length = (int)strcspn(text, " \n");
        if (*text == '\n' || (!fresh && column + 1 + length > PAGE_WIDTH)) {
            column = printf("\n%*s", indent, "") - 1;
            fresh = true;
        }
        if (length > 0) {
            column += printf("%s%.*s", fresh ? "" : " ", length, text);
            fresh = false;
        }
        text += length > 0 ? length : 1;
    }
    putchar('\n');
}

void bp_help_entry(const char *term, const char *meaning, int indent)
{
    int column = printf("  %s", term);
    if (column + 2 > indent) {
        putchar('\n');
        column = 0;
    }
    printf("%*s", indent - column, "");
    bp_help_wrap(meaning, indent, indent);
}

// Prints the title above the first option only, so that a heading with no options stays out.
static void print_option(const bp_option *option, const char **title)
{
    if (*title)
        printf("\n%s:\n", *title);
    *title = NULL;
    bp_option_text text = bp_help_describe(option);
    bp_help_entry(text.form, text.meaning, OPTION_INDENT);
}

static void print_example(const bp_example *example)
{
    printf("  ballpit %s\n      ", example->line);
    bp_help_wrap(example->purpose, 6, 6);
}

void bp_help_command(const bp_command *command)
{
    printf("Usage: ballpit %s %s\n\n", command->name, command->usage);
    bp_help_wrap(command->description, 0, 0);
    const char *title = "Options";
    for (const bp_option *option = command->options; option && option->name; option++)
        print_option(option, &title);
    for (const bp_heading *heading = bp_help_headings; heading->title; heading++) {
        title = heading->title;
        for (const bp_option *option = bp_options_table; option->name; option++)
            if ((option->topic & heading->topics) && bp_command_takes(command, option))
                print_option(option, &title);
    }
    if (command->examples)
        printf("\nExamples:\n");
    for (const bp_example *example = command->examples; example && example->line; example++)
        print_example(example);
}

void bp_help_program(const bp_program *program)
{
    printf("Usage: %s COMMAND [SCENE] [options]\n\n", program->name);
    bp_help_wrap(bp_help_introduction, 0, 0);
    printf("\nCommands:\n");
    for (const bp_command *const *command = program->commands; *command; command++)
        bp_help_entry((*command)->name, (*command)->summary, COMMAND_INDENT);
    printf("\nExamples:\n");
    for (const bp_command *const *command = program->commands; *command; command++)
        if ((*command)->examples)
            print_example((*command)->examples);
    printf("\n'%s COMMAND --help' lists a command's options, and '%s --version' prints the version.\n", program->name,
           program->name);
}
