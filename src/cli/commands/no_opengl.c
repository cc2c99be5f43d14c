// In a build without OpenGL, these stubs replace `ballpit view` and `ballpit render`, and say how to build them.
#include "app/console.h"
#include "cli/command.h"

#include <stdio.h>

#define WHY                                                                                                            \
    "this ballpit was built without OpenGL. Install libglfw3-dev, libegl-dev, libpng-dev, libstb-dev, python3-glad "   \
    "and fonts-dejavu-core, and build again with -DBALLPIT_OPENGL=ON. 'ballpit run' simulates without them."

static int print_not_built(int argc, const char **argv)
{
    (void)argc;
    bp_console_error("%s was not built: " WHY, argv[0]);
    return BP_EXIT_FAILURE;
}

const bp_command bp_view_command = {"view", "[SCENE] [options]", "watch and play (not built)", "Not built: " WHY,
                                    .run = print_not_built};

const bp_command bp_render_command = {"render", "[SCENE] [options] -o FILE.png", "draw a picture (not built)",
                                      "Not built: " WHY, .run = print_not_built};
