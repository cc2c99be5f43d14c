// LAMMPS, with one MPI rank for each core. It has no hard disks, so these are the usual stand-in: the repulsive part of
// the Lennard-Jones potential (Weeks, Chandler and Andersen), sized to act like a diameter of 2 at kT = 1. The settings
// are its fastest that keep energy to a few parts in a thousand: the optimised pair style, a long time step, and a wide
// neighbour list that is rebuilt on a fixed beat without checking whether it had to be.
#include "bench/peers/peer.h"

#include <lammps/library.h>
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define TIME_STEP 0.04
#define SKIN 3.0
#define SIGMA (2 / 1.0156) // Barker and Henderson's effective diameter is 1.0156 sigma
enum { REBUILD_EVERY = 12, SORT_EVERY = 100, CHUNK = 65536 };

static void *lammps;
static size_t count;

static void run_script(const char *script)
{
    lammps_commands_string(lammps, script);
    if (lammps_has_error(lammps)) {
        char message[512];
        lammps_get_last_error_message(lammps, message, sizeof message);
        bp_peer_fail(message);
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

// Every rank offers every ball, and LAMMPS keeps those in the rank's own part of the box.
static void create_atoms(const bp_peer_gas *gas)
{
    int *ids = bp_peer_allocate(count, sizeof *ids), *types = bp_peer_allocate(count, sizeof *types);
    double(*positions)[3] = bp_peer_allocate(count, sizeof *positions);
    double(*velocities)[3] = bp_peer_allocate(count, sizeof *velocities);
    for (size_t index = 0; index < count; index++) {
        ids[index] = (int)index + 1;
        types[index] = 1;
        positions[index][0] = gas->balls[index].x;
        positions[index][1] = gas->balls[index].y;
        velocities[index][0] = gas->balls[index].vx;
        velocities[index][1] = gas->balls[index].vy;
    }
    lammps_create_atoms(lammps, (int)count, ids, types, *positions, *velocities, NULL, 0);
    free(ids);
    free(types);
    free(positions);
    free(velocities);
}

static void load(const bp_peer_gas *gas)
{
    count = gas->count;
    char script[1024];
    snprintf(script, sizeof script,
             "units lj\n"
             "dimension 2\n"
             "boundary f f p\n"
             "atom_modify sort %d 0\n"
             "region box block 0 %.17g 0 %.17g -0.5 0.5\n"
             "create_box 1 box\n"
             "mass 1 1\n",
             SORT_EVERY, gas->side, gas->side);
    run_script(script);
    create_atoms(gas);
    snprintf(script, sizeof script,
             "pair_style lj/cut %.17g\n"
             "pair_coeff 1 1 1 %.17g\n"
             "pair_modify shift yes\n"
             "neighbor %g bin\n"
             "neigh_modify every %d delay 0 check no\n"
             "fix flight all nve\n"
             "fix walls all wall/reflect xlo 1 xhi %.17g ylo 1 yhi %.17g units box\n"
             "thermo_style custom step pe\n"
             "thermo_modify norm no\n"
             "timestep %g\n"
             "run 0 post no\n",
             SIGMA * pow(2, 1.0 / 6), SIGMA, SKIN, REBUILD_EVERY, gas->side - 1, gas->side - 1, TIME_STEP);
    run_script(script);
}

static void advance(int steps)
{
    char script[64];
    snprintf(script, sizeof script, "run %ld pre no post no", lround(steps * BP_PEER_DT / TIME_STEP));
    run_script(script);
    MPI_Barrier(MPI_COMM_WORLD);
}

// Each rank fills in its own balls and leaves the others at minus infinity, so the greatest of each number is the true
// one. They are merged a chunk at a time, lest MPI's buffers be counted as LAMMPS's memory.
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

const bp_peer_engine bp_peer = {
    .load = load, .step = advance, .read = read_balls, .open = open_engine, .close = close_engine};
