/* Tests that ballpit.h compiles as C99 and as C++, and that such a program can call the shared library. The header is
 * included first, to show that it needs no other. */
#include <ballpit.h>

#include <stddef.h>

int main(void)
{
    /* ballpit.h promises that these layouts never change. */
    int layouts_hold = sizeof(bp_ball) == 64 && offsetof(bp_ball, radius) == 32 && offsetof(bp_ball, id) == 48 &&
                       offsetof(bp_ball, type) == 60 && sizeof(bp_collision) == 64 && offsetof(bp_collision, x) == 16 &&
                       offsetof(bp_collision, time) == 56;
    bp_world *world = NULL;
    int runs = bp_world_create(&world, 0, 0, 1, 1, BP_BOUNDARY_WALLS) == BP_OK && bp_world_step(world, 1) == BP_OK &&
               bp_world_pick(world, 0, 0) == BP_NO_BALL;
    bp_world_destroy(world);
    return layouts_hold && runs ? 0 : 1;
}
