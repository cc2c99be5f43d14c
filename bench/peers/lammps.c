// LAMMPS as an engine of the comparison (peer.h), with one MPI rank for each core. LAMMPS has no hard disks, so each
// world gets one of the two usual substitutes.
//
// Elastic balls use the repulsive part of the Lennard-Jones potential (the WCA potential of Weeks, Chandler and
// Andersen), sized to act like hard disks at the world's temperature. Their neighbour list has a thick skin, and is
// rebuilt at a fixed interval without checking whether it had to be. Inelastic balls, and balls of too many sizes, use
// the granular model: a linear spring with a dashpot, as stiff as the time step allows.
#include "base/maths.h"
#include "bench/peers/settings.h"

#include <lammps/library.h>
#include <mpi.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define DIAMETER_IN_SIGMAS 1.0156 // Barker and Henderson's effective diameter, where kT is epsilon

enum {
    TYPES = 16,       // the atom types among which mixed radii are divided
    SORT_EVERY = 100, // time steps between sorts of the atoms
    CHUNK = 65536     // balls in one MPI call
};

static void *lammps;
static size_t count;
static int stride_steps; // the number of LAMMPS's time steps in BP_PEER_STRIDE steps
static bool settling;    // a pile is still being damped

__attribute__((format(printf, 1, 2))) static void command(const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    lammps_command(lammps, text);
    if (lammps_has_error(lammps)) {
        lammps_get_last_error_message(lammps, text, sizeof text);
        bp_peer_fail(text);
    }
}

static void open_engine(int cores)
{
    int ranks = 0;
    MPI_Init(NULL, NULL);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (ranks != cores)
        bp_peer_fail("LAMMPS needs one rank for each core");
    char *arguments[] = {"lammps", "-screen", "none", "-log", "none", "-nocite", "-suffix", "opt"};
    lammps = lammps_open_no_mpi(sizeof arguments / sizeof *arguments, arguments, NULL);
    if (!lammps)
        bp_peer_fail("LAMMPS did not start");
}

// ---- The balls ------------------------------------------------------------------------------------------------------

static int type_count(const bp_peer_world *world)
{
    return world->largest_radius > world->smallest_radius ? TYPES : 1;
}

// Returns a ball's atom type, from 1 up. LAMMPS has one potential for each pair of types, so the radii are binned into
// types on a logarithmic scale.
static int type_of(const bp_peer_world *world, size_t index)
{
    double place =
        log(world->radii[index] / world->smallest_radius) / log(world->largest_radius / world->smallest_radius);
    return type_count(world) == 1 ? 1 : 1 + (int)fmin(place * TYPES, TYPES - 1);
}

// Finds the mean radius of each type.
static void measure_types(const bp_peer_world *world, double radii[TYPES + 1])
{
    double balls[TYPES + 1] = {0}, sums[TYPES + 1] = {0};
    for (size_t index = 0; index < count; index++) {
        balls[type_of(world, index)]++;
        sums[type_of(world, index)] += world->radii[index];
    }
    for (int type = 1; type <= TYPES; type++)
        radii[type] = balls[type] > 0 ? sums[type] / balls[type] : world->smallest_radius;
}

// Returns the largest radius whose WCA potential is still steep enough for the smallest balls.
static double softest_size(const bp_peer_world *world)
{
    return fmin(1, 2 * world->smallest_radius);
}

// Returns whether the world needs the granular model: if it is inelastic, or if the types fit the radii badly. A ball
// that is much smaller than the mean of its type would start deep inside its neighbours' potential.
static bool is_granular(const bp_peer_world *world)
{
    double radii[TYPES + 1], error = 0;
    measure_types(world, radii);
    for (size_t index = 0; index < count; index++)
        error = fmax(error, fabs(world->radii[index] - radii[type_of(world, index)]));
    return world->restitution < 1 || world->wall_restitution < 1 || error > 0.1 * softest_size(world);
}

// Every rank passes all the balls, and LAMMPS keeps those in the rank's own part of the box.
static void create_atoms(const bp_peer_world *world)
{
    int *ids = bp_peer_allocate(count, sizeof *ids), *types = bp_peer_allocate(count, sizeof *types);
    double(*positions)[3] = bp_peer_allocate(count, sizeof *positions);
    double(*velocities)[3] = bp_peer_allocate(count, sizeof *velocities);
    for (size_t index = 0; index < count; index++) {
        ids[index] = (int)index + 1;
        types[index] = type_of(world, index);
        positions[index][0] = world->balls[index].x;
        positions[index][1] = world->balls[index].y;
        velocities[index][0] = world->balls[index].vx;
        velocities[index][1] = world->balls[index].vy;
    }
    lammps_create_atoms(lammps, (int)count, ids, types, *positions, *velocities, NULL, 0);
    free(ids);
    free(types);
    free(positions);
    free(velocities);
}

// The atom style "sphere" gives each atom its own radius and mass. The style "atomic" is cheaper, where it suffices.
static void create_balls(const bp_peer_world *world)
{
    bool spheres = is_granular(world) || world->heaviest > world->lightest;
    command("units lj");
    command("dimension 2");
    command("boundary %c %c p", world->periodic_x ? 'p' : 'f', world->periodic_y ? 'p' : 'f');
    command("atom_style %s", spheres ? "sphere" : "atomic");
    command("atom_modify sort %d 0", SORT_EVERY);
    command("region box block 0 %.17g 0 %.17g -0.5 0.5", world->width, world->height);
    command("create_box %d box", type_count(world));
    create_atoms(world);
    if (!spheres) {
        command("mass * 1");
        return;
    }
    const int *ids = lammps_extract_atom(lammps, "id");
    double *radii = lammps_extract_atom(lammps, "radius"), *masses = lammps_extract_atom(lammps, "rmass");
    for (int atom = lammps_extract_setting(lammps, "nlocal") - 1; atom >= 0; atom--) {
        radii[atom] = world->radii[ids[atom] - 1];
        masses[atom] = world->masses[ids[atom] - 1];
    }
}

// ---- The forces -----------------------------------------------------------------------------------------------------

static double time_step(void)
{
    return BP_PEER_STRIDE * BP_PEER_DT / stride_steps;
}

// Uses the neighbour style "bin" unless some balls are very large. It is twice as fast as "multi" for balls of similar
// size. But its bins are as wide as the largest ball's cutoff, so in a wide range of sizes they are crowded with small
// balls.
static void set_neighbours(const bp_peer_world *world, double skin, int every, bool checked)
{
    command("neighbor %g %s", skin, world->largest_radius > 4 ? "multi" : "bin");
    command("neigh_modify every %d delay 0 check %s one 20000 page 200000", every, checked ? "yes" : "no");
}

// Sets up the WCA potential. All sizes of ball share one steepness, and so one time step, because lj/expand shifts the
// potential outwards instead of scaling it. The steepness is that of a ball of radius `size`, which must be small
// enough for one collision to end before the next begins.
static void make_elastic(const bp_peer_world *world)
{
    double radii[TYPES + 1];
    measure_types(world, radii);
    double energy = fmax(world->temperature, 1e-6), speed = sqrt(energy / world->lightest);
    double free_path = speed / world->collision_rate;
    double size = fmin(softest_size(world), 1.6 * free_path), sigma = 2 * size / DIAMETER_IN_SIGMAS;
    bool shifted = type_count(world) > 1 || size < 1;
    command("pair_style %s %.17g", shifted ? "lj/expand" : "lj/cut", sigma * pow(2, 1.0 / 6));
    if (!shifted)
        command("pair_coeff 1 1 %.17g %.17g", energy, sigma);
    for (int first = 1; first <= type_count(world) && shifted; first++)
        for (int second = first; second <= type_count(world); second++)
            command("pair_coeff %d %d %.17g %.17g %.17g", first, second, energy, sigma,
                    radii[first] + radii[second] - 2 * size);
    command("pair_modify shift yes");

    // In the scene "gas", these constants give 5 time steps for every 4 steps of ballpit, and a skin of 3 that lasts 12
    // time steps. The gas blows up with fewer time steps or fewer rebuilds.
    stride_steps = bp_settings_substeps(5 * speed / size, world->effort);
    double skin = fmin(3.3 * sqrt(free_path), 8);
    set_neighbours(world, skin, (int)fmin(fmax(1, round(skin / (6.25 * speed * time_step()))), 1000), false);
    bp_peer_describe("%s, %.3g substeps", shifted ? "lj/expand" : "lj/cut/opt", (double)stride_steps / BP_PEER_STRIDE);

    double inset = world->smallest_radius;
    if (!world->periodic_x)
        command("fix sides all wall/reflect xlo %.17g xhi %.17g units box", inset, world->width - inset);
    if (!world->periodic_y)
        command("fix ends all wall/reflect ylo %.17g yhi %.17g units box", inset, world->height - inset);
}

// Returns the damping coefficient gamma_n that gives this restitution to a spring of this angular frequency.
static double dashpot(double frequency, double restitution)
{
    double decrement = log(fmax(restitution, 0.05));
    return -2 * frequency * decrement / hypot(BP_PI, decrement);
}

// Sets up the granular model. The phase of a contact's spring advances by `angle` radians in a time step. A pile gets
// 0.77, because at 0.9 it shakes. A gas gets 0.3, because it needs ten time steps in a bounce for its restitution to be
// right.
static void make_granular(const bp_peer_world *world)
{
    bool pile = world->depth > 0;
    double substeps = pile ? 6.6 * bp_settings_fall_speed(world)
                           : 2 * sqrt(world->temperature / world->lightest) / softest_size(world),
           angle = pile ? 0.77 : 0.3;
    stride_steps = bp_settings_substeps(substeps * BP_PEER_STRIDE, world->effort);
    double frequency = angle / time_step(), stiffness = frequency * frequency * world->lightest / 2;
    command("comm_modify vel yes");
    command("pair_style gran/hooke %.17g 0 %.17g 0 0 0", stiffness, dashpot(sqrt(2 * stiffness), world->restitution));
    command("pair_coeff * *");
    double wall_dashpot = dashpot(sqrt(stiffness), world->wall_restitution);
    if (!world->periodic_x)
        command("fix sides all wall/gran hooke %.17g 0 %.17g 0 0 0 xplane 0 %.17g", stiffness, wall_dashpot,
                world->width);
    if (!world->periodic_y)
        command("fix ends all wall/gran hooke %.17g 0 %.17g 0 0 0 yplane 0 %.17g", stiffness, wall_dashpot,
                world->height);
    set_neighbours(world, pile ? 0.4 : 2, pile ? 8 : 1, true);
    bp_peer_describe("gran/hooke, %.3g substeps", (double)stride_steps / BP_PEER_STRIDE);
}

const char *bp_peer_load_world(const bp_peer_world *world)
{
    if (bp_settings_why_no_grid(world))
        return bp_settings_why_no_grid(world);
    count = world->count;
    create_balls(world);
    command("fix flight all nve");
    if (is_granular(world))
        make_granular(world);
    else
        make_elastic(world);
    double gravity = hypot(world->gravity_x, world->gravity_y);
    if (gravity > 0)
        command("fix weight all gravity %.17g vector %.17g %.17g 0", gravity, world->gravity_x, world->gravity_y);
    settling = world->depth > 0;
    if (settling)
        command("fix settling all viscous %.17g", bp_settings_damping(world) * world->lightest);
    command("thermo_style custom step pe");
    command("thermo_modify norm no lost ignore");
    command("timestep %.17g", time_step());
    command("run 0 post no");
    return NULL;
}

static void advance(int steps)
{
    command("run %ld pre no post no", (long)steps / BP_PEER_STRIDE * stride_steps);
    if (settling) {
        command("unfix settling");
        command("run 0 post no");
        settling = false;
    }
    MPI_Barrier(MPI_COMM_WORLD);
}

// Each rank fills in its own balls and leaves the others at minus infinity, so a maximum over the ranks merges them.
// That is done a chunk at a time, so that MPI's buffers do not add to the measured memory.
static double read_balls(bp_peer_ball *balls)
{
    for (size_t index = 0; index < count; index++)
        balls[index] = (bp_peer_ball){-INFINITY, -INFINITY, -INFINITY, -INFINITY};
    const int *ids = lammps_extract_atom(lammps, "id");
    double **positions = lammps_extract_atom(lammps, "x"), **velocities = lammps_extract_atom(lammps, "v");
    for (int atom = lammps_extract_setting(lammps, "nlocal") - 1; atom >= 0; atom--)
        balls[ids[atom] - 1] =
            (bp_peer_ball){positions[atom][0], positions[atom][1], velocities[atom][0], velocities[atom][1]};
    for (size_t first = 0; first < count; first += CHUNK) {
        int length = count - first < CHUNK ? (int)(count - first) : CHUNK;
        MPI_Allreduce(MPI_IN_PLACE, &balls[first], 4 * length, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    }
    return lammps_get_thermo(lammps, "pe");
}

static bool close_engine(double *bytes)
{
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Allreduce(MPI_IN_PLACE, bytes, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    lammps_close(lammps);
    MPI_Finalize();
    return rank == 0;
}

const bp_peer_engine bp_peer = {.step = advance, .read = read_balls, .open = open_engine, .close = close_engine};
