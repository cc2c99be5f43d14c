#include <ballpit.h>
#include <stdio.h>

int main(void)
{
    bp_ball balls[] = {
        {.x = 2, .y = 5, .vx = 2, .radius = 0.5, .mass = 1},
        {.x = 6, .y = 5, .radius = 0.5, .mass = 3},
    };
    bp_world *world = NULL;
    if (bp_world_create(&world, 0, 0, 20, 10, BP_BOUNDARY_WALLS) || bp_world_add(world, balls, 2, NULL) ||
        bp_world_step(world, 80) || bp_world_read_all(world, balls, 2)) {
        fprintf(stderr, "%s\n", bp_error_message());
        bp_world_destroy(world);
        return 1;
    }
    for (int i = 0; i < 2; i++)
        printf("ball %d is at x = %.2f, moving at %.2f\n", (int)balls[i].id, balls[i].x, balls[i].vx);
    bp_world_destroy(world);
}
