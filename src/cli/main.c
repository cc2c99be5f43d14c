// The program `ballpit`. Each of its commands is a file in commands/.
#include "cli/command.h"

int main(int argc, char **argv)
{
    static const bp_command *const commands[] = {BP_ALL_COMMANDS, NULL};
    return bp_command_main("ballpit", commands, argc, argv);
}
