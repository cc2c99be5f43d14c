#include "cli/program.h"

int main(int argc, char **argv)
{
    return bp_program_main(&bp_ballpit_program, argc, argv);
}
