// Shows how to measure a gas. Every ball starts at the same speed, and collisions bring the speeds to Maxwell's
// distribution. In two dimensions that takes the moment ratio <v^4>/<v^2>^2 from 1 to 2. The program then measures the
// pressure from the virial, and compares it with a published equation of state.
#include <ballpit.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 100, COUNT = ROWS * ROWS, SAMPLES = 8, STEPS_PER_SAMPLE = 40, PRESSURE_STEPS = 400 };

static const double pi = 3.14159265358979323846, area_fraction = 0.3;

static void check(bp_status status)
{
    if (status != BP_OK) {
        fprintf(stderr, "%s\n", bp_error_message());
        exit(EXIT_FAILURE);
    }
}

// Fills a square lattice with balls of unit radius and mass. Their speed of sqrt(2) gives kT = 1, and the square of a
// ball's index serves as a random angle.
static void place(bp_ball *balls, double side)
{
    for (int index = 0; index < COUNT; index++) {
        int row = index / ROWS, column = index % ROWS;
        double direction = (double)index * index;
        balls[index] = (bp_ball){.x = side * column / ROWS,
                                 .y = side * row / ROWS,
                                 .vx = sqrt(2) * cos(direction),
                                 .vy = sqrt(2) * sin(direction),
                                 .radius = 1,
                                 .mass = 1};
    }
}

// Returns <v^4>/<v^2>^2.
static double moment_ratio(const bp_ball *balls)
{
    double second = 0, fourth = 0;
    for (int index = 0; index < COUNT; index++) {
        double square = balls[index].vx * balls[index].vx + balls[index].vy * balls[index].vy;
        second += square;
        fourth += square * square;
    }
    return COUNT * fourth / (second * second);
}

// Takes more steps, and returns the compressibility factor Z = PA/NkT over them, for a pressure P and an area A. In two
// dimensions NkT is the kinetic energy, so the virial theorem gives Z = 1 + virial / (2 * time * kinetic energy).
static double compressibility(bp_world *world)
{
    double start = bp_world_measure(world, BP_QUANTITY_TIME), virial = bp_world_measure(world, BP_QUANTITY_VIRIAL);
    check(bp_world_step(world, PRESSURE_STEPS));
    double time = bp_world_measure(world, BP_QUANTITY_TIME) - start;
    virial = bp_world_measure(world, BP_QUANTITY_VIRIAL) - virial;
    return 1 + virial / (2 * time * bp_world_measure(world, BP_QUANTITY_KINETIC_ENERGY));
}

int main(void)
{
    static bp_ball balls[COUNT];
    double side = sqrt(COUNT * pi / area_fraction);
    bp_world *world = NULL;
    place(balls, side);
    check(bp_world_create(&world, 0, 0, side, side, BP_BOUNDARY_PERIODIC));
    check(bp_world_add(world, balls, COUNT, NULL));

    printf("time  collisions a ball  <v^4>/<v^2>^2\n");
    for (int sample = 0; sample <= SAMPLES; sample++) {
        check(bp_world_step(world, sample ? STEPS_PER_SAMPLE : 0));
        check(bp_world_read_all(world, balls, COUNT));
        printf("%4.1f  %17.2f  %13.3f\n", bp_world_measure(world, BP_QUANTITY_TIME),
               2.0 * (double)bp_world_total(world, BP_TOTAL_COLLISIONS) / COUNT, moment_ratio(balls));
    }
    double henderson = (1 + area_fraction * area_fraction / 8) / ((1 - area_fraction) * (1 - area_fraction));
    printf("Z = %.3f; Henderson's equation of state gives %.3f\n", compressibility(world), henderson);
    bp_world_destroy(world);
}
