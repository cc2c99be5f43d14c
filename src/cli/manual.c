// `write_manual FILE` writes the man page, in roff, from the same tables as --help. The build runs this program, and
// does not install it.
#include "app/console.h"
#include "cli/help.h"
#include "scene/builtin/builtin.h"

#include <stdio.h>

static const bp_command *const commands[] = {BP_ALL_COMMANDS, NULL};

// Prints text with roff's special characters escaped. A blank line becomes a paragraph break. Each line starts with the
// zero-width \&, so that a leading full stop or quote is not taken for a roff command.
static void print_text(const char *text)
{
    fputs("\\&", stdout);
    for (; *text; text++) {
        if (text[0] == '\n' && text[1] == '\n')
            fputs("\n.PP", stdout);
        else if (*text == '\n')
            fputs("\n\\&", stdout);
        else if (*text == '-')
            fputs("\\-", stdout);
        else if (*text == '\\')
            fputs("\\e", stdout);
        else if (*text == '|') // \: allows a line break in a long list of choices
            fputs("|\\:", stdout);
        else if (*text == '^')
            fputs("\\(ha", stdout);
        else
            putchar(*text);
    }
    putchar('\n');
}

static void print_item(const char *prefix, const char *term, const char *meaning)
{
    printf(".TP\n.B\n%s", prefix);
    print_text(term);
    print_text(meaning);
}

static void print_option(const bp_option *option)
{
    bp_option_text text = bp_help_describe(option);
    print_item("", text.syntax, text.meaning);
}

static void print_command(const bp_command *command)
{
    printf(".SS\nballpit %s ", command->name);
    print_text(command->usage);
    print_text(command->description);
    for (const bp_option *option = command->options; option && option->name; option++)
        print_option(option);
}

static void print_common_options(void)
{
    for (const bp_help_section *section = bp_help_sections; section->title; section++) {
        printf(".SS\n");
        print_text(section->title);
        for (const bp_option *option = bp_options_table; option->name; option++)
            if (option->topic & section->topics)
                print_option(option);
    }
}

int main(int argc, char **argv)
{
    if (argc != 2 || !freopen(argv[1], "w", stdout))
        return BP_EXIT_FAILURE;
    printf(".TH BALLPIT 1 \"\" \"ballpit %s\" \"User Commands\"\n.nh\n.ad l\n", bp_version());
    printf(".SH NAME\nballpit \\- collide very many balls in two dimensions\n");
    printf(".SH SYNOPSIS\n.B ballpit\n.I COMMAND\n.RI [ SCENE ]\n.RI [ options ]\n");
    printf(".SH DESCRIPTION\n");
    print_text(bp_help_introduction);
    printf(".SH COMMANDS\n");
    for (const bp_command *const *command = commands; *command; command++)
        print_command(*command);
    printf(".SH OPTIONS\n");
    print_text("'ballpit COMMAND --help' lists which of these options a command takes.");
    print_common_options();
    printf(".SH SCENES\n");
    for (const bp_builtin *builtin = bp_builtin_table; builtin->name; builtin++)
        print_item("", builtin->name, builtin->summary);
    printf(".SH EXIT STATUS\n");
    print_text("The exit status is 0 for success, 1 for a failure, and 2 for bad usage. Results go to stdout; progress "
               "and warnings go to stderr.");
    printf(".SH EXAMPLES\n");
    for (const bp_command *const *command = commands; *command; command++)
        for (const bp_example *example = (*command)->examples; example && example->line; example++)
            print_item("ballpit ", example->line, example->purpose);
    return bp_console_finish() ? BP_EXIT_OK : BP_EXIT_FAILURE;
}
