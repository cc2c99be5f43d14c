/* ballpit: collides very many balls in two dimensions.
 *
 * Units: any consistent units of length, time and mass. y points up.
 *
 * Errors: a call that can fail returns a bp_status, which is 0 only for BP_OK, and bp_error_message() says why. A
 * rejected call changes nothing, except where bp_world_step says otherwise. A comment such as "Errors: LIMIT" leaves
 * out the prefix BP_ERROR_. Calls without a status cannot fail: for a NULL world they give zero, NaN or BP_NO_BALL. The
 * library never prints, exits or handles signals, though an OpenMP runtime may end the process if the system refuses it
 * a thread.
 *
 * Threads: worlds share nothing, so different threads may use different worlds at once. Calls that take a
 * `const bp_world *` may run concurrently on one world; any other call needs the world to itself.
 *
 * Files: on Windows a path is UTF-8.
 *
 * Precision: positions are kept to about 2^-30 of the box's longer side; velocities, radii and masses as floats.
 *
 * Repeatability: within one release, the same calls give the same bits whatever the threads, instruction set,
 * broadphase (the method of finding pairs) and device.
 *
 * Stability: later releases only add to this header. The structs below will never change their layout.
 */
#ifndef BALLPIT_H
#define BALLPIT_H

#include <stddef.h>
#include <stdint.h>

#define BP_VERSION_MAJOR 1
#define BP_VERSION_MINOR 2
#define BP_VERSION_PATCH 0

#if defined(__GNUC__)
#define BP_API __attribute__((visibility("default")))
#else
#define BP_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors and version ------------------------------------------------------------------------------------------ */

typedef enum bp_status {
    BP_OK = 0,
    BP_ERROR_ARGUMENT = 1,  /* a value is NULL, not finite, out of range or repeated */
    BP_ERROR_MEMORY = 2,    /* memory ran out */
    BP_ERROR_LIMIT = 3,     /* the request is past one of the engine's stated limits */
    BP_ERROR_NOT_FOUND = 4, /* no ball or wall has that id */
    BP_ERROR_IO = 5,        /* a file could not be read or written */
    BP_ERROR_FORMAT = 6,    /* a file is damaged, cut off, or from a later release */
    BP_ERROR_DEVICE = 7,    /* a device is missing, unsuitable, short of memory or lost */
    BP_ERROR_JAMMED = 8     /* a wall has squeezed elastic balls until they have no room */
} bp_status;

/* Describes the calling thread's last failure. Never NULL; valid until that thread's next failure. */
BP_API const char *bp_error_message(void);

/* The version of the library that is running, as "1.2.0". Any thread may call this. */
BP_API const char *bp_version(void);

/* ---- Worlds ------------------------------------------------------------------------------------------------------ */

typedef struct bp_world bp_world;

typedef enum bp_boundary {
    BP_BOUNDARY_WALLS = 0,
    BP_BOUNDARY_PERIODIC = 1,
    BP_BOUNDARY_PERIODIC_X = 2, /* left and right are joined; bottom and top are walls */
    BP_BOUNDARY_PERIODIC_Y = 3
} bp_boundary;

/* Makes an empty world whose box has its lower left corner at (x, y). The box is fixed for the world's life. Its width
 * and height must be between 1e-12 and 1e18. On failure *world is NULL. Errors: ARGUMENT, LIMIT, MEMORY. */
BP_API bp_status bp_world_create(bp_world **world, double x, double y, double width, double height,
                                 bp_boundary boundary);

/* Frees a world and all that it holds. NULL is allowed. */
BP_API void bp_world_destroy(bp_world *world);

/* The box as it was created. Any of the four outputs may be NULL. */
BP_API void bp_world_get_box(const bp_world *world, double *x, double *y, double *width, double *height);
BP_API bp_boundary bp_world_get_boundary(const bp_world *world);

/* Advances the world by `steps` steps of dt. Each step is divided into substeps, in each of which the balls move and
 * collide once. Errors: MEMORY; LIMIT when balls are heaped so deeply on one spot, or are so fast, that the work would
 * be without bound; JAMMED, with the wall's name in the message, when a moving wall leaves elastic balls no room and
 * would speed them up without limit. After an error every ball is still there, finite and in the box, and the world can
 * be stepped again, but the failed step may have been taken only in part. How much was taken may depend on the threads
 * and the broadphase. */
BP_API bp_status bp_world_step(bp_world *world, uint64_t steps);

/* A step may succeed although it could not keep the physics right. Later releases may add warnings. */
typedef enum bp_warning {
    BP_WARNING_OVERLAP = 1, /* balls stay deeply overlapped */
    BP_WARNING_COARSE = 2,  /* a fixed number of substeps is too few for the fastest ball */
    BP_WARNING_GRAVITY = 4, /* never raised, and kept only for compatibility */
    BP_WARNING_CRUSHED = 8  /* a ball is caught between walls with no room for it */
} bp_warning;

/* The warnings of the last call of bp_world_step, one bit each; 0 if there were none. Cannot fail. */
BP_API uint32_t bp_world_warnings(const bp_world *world);

/* Describes one warning, with any remedy; empty for any other value. Never NULL. Any thread may call this. */
BP_API const char *bp_warning_message(bp_warning warning);

/* Writes a checkpoint, which replaces any file at `path` only once it is complete. Errors: ARGUMENT, IO, MEMORY. */
BP_API bp_status bp_world_save(const bp_world *world, const char *path);

/* Makes a world from a checkpoint. It continues bit for bit as the saved one would have. The settings under "How the
 * work is done" are not saved. On failure *world is NULL. Errors: ARGUMENT, IO, FORMAT, LIMIT, MEMORY. */
BP_API bp_status bp_world_load(bp_world **world, const char *path);

/* ---- Physics ------------------------------------------------------------------------------------------------------
 * Each setting may change between steps. Setters fail with ARGUMENT outside the stated range. Getters cannot fail. */

typedef enum bp_mode {
    BP_MODE_ELASTIC = 0, /* the default: balls bounce along the contact normal, with the restitution below */
    BP_MODE_SWAP = 1,    /* the two velocities are swapped; mass and restitution play no part */
    BP_MODE_NONE = 2     /* balls pass through each other */
} bp_mode;

/* How the overlap of two colliding balls is removed. */
typedef enum bp_separation {
    BP_SEPARATION_REWIND = 0, /* the default: go back to the time of first contact, collide there, and fly on */
    BP_SEPARATION_CLASSIC = 1 /* push the balls apart in proportion to their speeds; walls clamp positions */
} bp_separation;

BP_API bp_status bp_world_set_mode(bp_world *world, bp_mode mode);
BP_API bp_mode bp_world_get_mode(const bp_world *world);

BP_API bp_status bp_world_set_separation(bp_world *world, bp_separation separation);
BP_API bp_separation bp_world_get_separation(const bp_world *world);

/* The fraction of the closing speed that survives a collision between balls: 0 to 1, default 1. */
BP_API bp_status bp_world_set_restitution(bp_world *world, double restitution);
BP_API double bp_world_get_restitution(const bp_world *world);

/* The restitution of a collision with a wall: 0 to 1, default 1. */
BP_API bp_status bp_world_set_wall_restitution(bp_world *world, double restitution);
BP_API double bp_world_get_wall_restitution(const bp_world *world);

/* Acceleration, in length per time squared: each at most 1e15 in size, default 0. The outputs may be NULL. */
BP_API bp_status bp_world_set_gravity(bp_world *world, double x, double y);
BP_API void bp_world_get_gravity(const bp_world *world, double *x, double *y);

/* The time that one step covers: 1e-15 to 1e15, default 0.05. */
BP_API bp_status bp_world_set_dt(bp_world *world, double dt);
BP_API double bp_world_get_dt(const bp_world *world);

/* Substeps in each step, up to 100,000,000. The default, 0, chooses the number automatically, from the speeds of balls
 * and walls and from how crowded the balls are. */
BP_API bp_status bp_world_set_substeps(bp_world *world, uint32_t substeps);
BP_API uint32_t bp_world_get_substeps(const bp_world *world);

/* The fraction of its radius by which a ball sinks into a wall before it rebounds: 0 to 0.9, default 0. */
BP_API bp_status bp_world_set_squash(bp_world *world, double squash);
BP_API double bp_world_get_squash(const bp_world *world);

/* A ball is removed at the end of the step in which it has bounced off walls this many times. With the default, 0, no
 * ball is removed. Bounces are counted only while a lifespan is set. */
BP_API bp_status bp_world_set_lifespan(bp_world *world, uint32_t bounces);
BP_API uint32_t bp_world_get_lifespan(const bp_world *world);

/* The speed given, in a random direction, to a ball that BP_MODE_SWAP has stopped dead: 0 to 1e15, default 0. */
BP_API bp_status bp_world_set_nudge(bp_world *world, double speed);
BP_API double bp_world_get_nudge(const bp_world *world);

/* Seeds the random directions of nudges, and the velocities that walls with a temperature give. Default 1. */
BP_API bp_status bp_world_set_seed(bp_world *world, uint64_t seed);
BP_API uint64_t bp_world_get_seed(const bp_world *world);

/* ---- How the work is done -----------------------------------------------------------------------------------------
 * None of these changes a result. Getters return what was set. */

typedef enum bp_simd {
    BP_SIMD_AUTO = 0,
    BP_SIMD_SCALAR = 1,
    BP_SIMD_AVX2 = 2,
    BP_SIMD_AVX512 = 3,
    BP_SIMD_NEON = 4,
    BP_SIMD_WASM = 5 /* WebAssembly's 128-bit vectors */
} bp_simd;

typedef enum bp_broadphase {
    BP_BROADPHASE_AUTO = 0,
    BP_BROADPHASE_GRID = 1,     /* a cell for every place in the occupied region */
    BP_BROADPHASE_HASH = 2,     /* cells only where there are balls */
    BP_BROADPHASE_ALL_PAIRS = 3 /* the reference: tests every pair, on one thread */
} bp_broadphase;

/* Up to 1024 threads. The default, 0, uses as many of OpenMP's threads as make the step faster. Errors: ARGUMENT. */
BP_API bp_status bp_world_set_threads(bp_world *world, int threads);
BP_API int bp_world_get_threads(const bp_world *world);

/* The vector instructions to use. Errors: ARGUMENT, also for an instruction set that this processor lacks. */
BP_API bp_status bp_world_set_simd(bp_world *world, bp_simd simd);
BP_API bp_simd bp_world_get_simd(const bp_world *world);

/* How the pairs that may collide are found. Errors: ARGUMENT. */
BP_API bp_status bp_world_set_broadphase(bp_world *world, bp_broadphase broadphase);
BP_API bp_broadphase bp_world_get_broadphase(const bp_world *world);

/* ---- Devices ------------------------------------------------------------------------------------------------------
 * A world may be stepped by OpenCL, which is loaded only if asked for. The balls then stay on the device between steps:
 * energies, the hash and overlaps are measured there, and any call that reads or edits balls fetches them first.
 *
 * If a device is lost (stops working), the world goes back to the last state that was in main memory, with that state's
 * physics, time and totals. The call that detects the loss, or else the next call that returns a status, fails with
 * DEVICE and does nothing more. */

/* The device is "cpu" (the default); "gpu", the first usable GPU; "opencl:N", device N of the list below, of any kind;
 * or "auto", a GPU while there is one that can hold the world and the world has 200,000 balls or more. It may change
 * between steps, and changes no result. Errors: ARGUMENT, DEVICE, MEMORY. */
BP_API bp_status bp_world_set_device(bp_world *world, const char *device);
BP_API const char *bp_world_get_device(const bp_world *world);

/* Names what steps the world: "cpu", or a device. A world of up to 32 balls always runs on the CPU, and "auto" looks
 * for a GPU only when a step needs one. Cannot fail. */
BP_API const char *bp_world_device_name(const bp_world *world);

/* OpenCL's devices, numbered from 0. A name lasts as long as the process, and is NULL past the last. Any thread may
 * call these. */
BP_API size_t bp_device_count(void);
BP_API const char *bp_device_name(size_t number);

/* Checks that a device can be used: it must compile the kernels, and step a small world to the same bits as the CPU.
 * The first check in a process may take seconds. If there is no device at all, the message says why. Any thread may
 * call this. Errors: DEVICE, MEMORY. */
BP_API bp_status bp_device_check(size_t number);

/* ---- Balls ------------------------------------------------------------------------------------------------------- */

/* No ball has this id. It stands for a wall in a collision, and for empty space in bp_world_pick. */
#define BP_NO_BALL UINT64_MAX

typedef struct bp_ball {
    double x, y;     /* the centre, which must be inside a walled box; a periodic box wraps it */
    double vx, vy;   /* length per time; each at most 1e15 in size */
    double radius;   /* from 2^-21 of the box's longer side to half its shorter side (a quarter when periodic) */
    double mass;     /* 1e-30 to 1e30 */
    uint64_t id;     /* permanent, and below 2^63 */
    uint32_t colour; /* 0xRRGGBB; 0 leaves the choice to whoever draws it */
    uint32_t type;   /* the caller's own label */
} bp_ball;

/* The number of balls: at most 2,000,000,000, or 16,000,000 where size_t has 32 bits. */
BP_API size_t bp_world_count(const bp_world *world);

/* Adds balls and gives them consecutive ids, higher than any that this world has ever held. A new world starts at 1.
 * The `id` members are not read; the new ids go to `ids` unless it is NULL. Errors: ARGUMENT, LIMIT, MEMORY. */
BP_API bp_status bp_world_add(bp_world *world, const bp_ball *balls, size_t count, uint64_t *ids);

/* Adds balls under the ids that they carry. Errors: ARGUMENT (also for an id in use), LIMIT, MEMORY. */
BP_API bp_status bp_world_add_with_ids(bp_world *world, const bp_ball *balls, size_t count);

/* Removes the balls with these ids. Errors: ARGUMENT (also for an id given twice), NOT_FOUND, MEMORY. */
BP_API bp_status bp_world_remove(bp_world *world, const uint64_t *ids, size_t count);

/* Reads the balls with these ids. Errors: ARGUMENT, MEMORY; NOT_FOUND, which may leave `balls` partly written. */
BP_API bp_status bp_world_read(bp_world *world, const uint64_t *ids, size_t count, bp_ball *balls);

/* Reads every ball, in order of id. Errors: ARGUMENT (also when capacity is below bp_world_count), MEMORY. */
BP_API bp_status bp_world_read_all(bp_world *world, bp_ball *balls, size_t capacity);

/* Lists every id, in order. Errors: ARGUMENT (also when capacity is below bp_world_count). */
BP_API bp_status bp_world_list_ids(const bp_world *world, uint64_t *ids, size_t capacity);

/* For each of `balls`, overwrites the world's ball that has the same id. Errors: ARGUMENT, NOT_FOUND, LIMIT, MEMORY. */
BP_API bp_status bp_world_write(bp_world *world, const bp_ball *balls, size_t count);

/* The id of the ball that covers a point, or BP_NO_BALL. Of several, the one whose centre is nearest. Cannot fail. */
BP_API uint64_t bp_world_pick(const bp_world *world, double x, double y);

/* Count the balls that touch a rectangle or a circle, across the edges of a periodic box too, and write the lowest
 * `capacity` of their ids in order. `ids` may be NULL when capacity is 0. They cannot fail: a region with a negative or
 * NaN size holds no balls. */
BP_API size_t bp_world_query_rectangle(const bp_world *world, double x, double y, double width, double height,
                                       uint64_t *ids, size_t capacity);
BP_API size_t bp_world_query_circle(const bp_world *world, double x, double y, double radius, uint64_t *ids,
                                    size_t capacity);

/* ---- All balls at once ---------------------------------------------------------------------------------------------
 * The fastest way to read and write balls: plain arrays with one entry for each ball. */

typedef enum bp_attribute {
    BP_ATTRIBUTE_POSITION = 0, /* two values a ball, x and then y */
    BP_ATTRIBUTE_VELOCITY = 1, /* two values a ball, vx and then vy */
    BP_ATTRIBUTE_RADIUS = 2,   /* one value a ball, as are the next three */
    BP_ATTRIBUTE_MASS = 3,
    BP_ATTRIBUTE_COLOUR = 4,
    BP_ATTRIBUTE_TYPE = 5,              /* a float is exact up to 2^24 */
    BP_ATTRIBUTE_UNWRAPPED_POSITION = 6 /* two values a ball; only after bp_world_set_unwrapping */
} bp_attribute;

/* Nonzero makes each ball count its laps of a periodic box (its periodic image) from now on, up to 2^31 either way.
 * Its unwrapped position is its position plus that many widths or heights of the box. A ball that is added starts with
 * the given position as its unwrapped position. Writing a ball moves its unwrapped position by the change in its
 * position. Counting takes 8 bytes a ball, changes no result and is kept in checkpoints. The default, 0, costs nothing.
 * Errors: ARGUMENT, MEMORY. */
BP_API bp_status bp_world_set_unwrapping(bp_world *world, int unwrapping);
BP_API int bp_world_get_unwrapping(const bp_world *world);

typedef enum bp_order {
    /* As the balls lie in memory, which is fastest. It depends on how the work is done, and stays the same until the
     * world is stepped, its overlaps are measured or listed, or balls are added, removed or moved. */
    BP_ORDER_STORAGE = 0,
    BP_ORDER_ID = 1
} bp_order;

/* Read one attribute of every ball into `values`, and the balls' ids into `ids`. Either may be NULL. The capacity is in
 * balls. Errors: ARGUMENT (also when capacity is below bp_world_count), MEMORY. */
BP_API bp_status bp_world_read_floats(bp_world *world, bp_attribute attribute, bp_order order, float *values,
                                      uint64_t *ids, size_t capacity);
BP_API bp_status bp_world_read_doubles(bp_world *world, bp_attribute attribute, bp_order order, double *values,
                                       uint64_t *ids, size_t capacity);

typedef enum bp_update {
    BP_UPDATE_VELOCITY = 0, /* two values a ball, which replace its velocity */
    BP_UPDATE_KICK = 1      /* two values a ball, which are added to its velocity */
} bp_update;

/* Update every ball. `ids` is the array that was just read in the same order; with BP_ORDER_ID it may be NULL.
 * Errors: ARGUMENT (also when `ids` no longer matches the balls), LIMIT, MEMORY. */
BP_API bp_status bp_world_write_floats(bp_world *world, bp_update update, bp_order order, const float *values,
                                       const uint64_t *ids, size_t count);
BP_API bp_status bp_world_write_doubles(bp_world *world, bp_update update, bp_order order, const double *values,
                                        const uint64_t *ids, size_t count);

/* ---- Walls ----------------------------------------------------------------------------------------------------------
 * A wall is a side of the box or an obstacle: straight lines with one thickness and round ends, which move together.
 * Its mass is infinite. A ball bounces off its nearest point, in every mode, and that counts as a wall collision. A
 * ball that is put inside an obstacle leaves by the nearest way. In a periodic box an obstacle repeats with the box. */

/* The ids of the box's sides. A periodic axis has no sides, so its two ids are not found. */
enum { BP_WALL_LEFT = 0, BP_WALL_RIGHT = 1, BP_WALL_BOTTOM = 2, BP_WALL_TOP = 3 };

/* No wall has this id. */
#define BP_NO_WALL UINT32_MAX

/* A line segment; equal ends make a round peg. An end may lie outside the box, by up to the box's width along x and
 * its height along y. */
typedef struct bp_line {
    double x1, y1, x2, y2;
} bp_line;

/* For a side of the box, only the name, the restitution and the temperature may be changed. */
typedef struct bp_wall {
    uint32_t id;      /* permanent */
    uint32_t lines;   /* the number of its lines; read-only */
    char name[64];    /* the caller's own label, ended by a zero; empty by default */
    double thickness; /* from 0 to the box's longer side */
    double x, y;      /* its offset from where its lines were given, without shaking; a change makes it jump */
    double vx, vy;    /* each at most 1e15 in size */
    double shake_x, shake_y, shake_period; /* of a sine, which restarts when they change; 0 for none */
    double until;       /* the time, as BP_QUANTITY_TIME, at which it stops moving and shaking; default infinite */
    double restitution; /* 0 to 1; default -1, which stands for bp_world_get_wall_restitution */
    double temperature; /* kT, up to 1e30. Above 0, it sends each ball off with a new velocity, seeded by the world's
                           seed */

    /* Read-only totals since the wall was added. The sides keep them only while the world has an obstacle, or a side
     * with a name, a restitution or a temperature. */
    uint64_t collisions;
    double impulse_x, impulse_y; /* the impulse that the balls gave it, resting balls included */
    double work;                 /* the energy that it gave the balls */
} bp_wall;

/* Adds an obstacle at rest. Its id, which is higher than any that this world has had, goes to `id` unless that is NULL.
 * A world may have 1,000,000 lines, in any number of obstacles. Errors: ARGUMENT, LIMIT, MEMORY. */
BP_API bp_status bp_world_add_wall(bp_world *world, const bp_line *lines, size_t count, double thickness, uint32_t *id);

/* Removes an obstacle. Errors: ARGUMENT (also for a side), NOT_FOUND. */
BP_API bp_status bp_world_remove_wall(bp_world *world, uint32_t id);

/* Counts the walls, sides too, and writes the lowest `capacity` of their ids in order. `ids` may be NULL when capacity
 * is 0. Cannot fail. */
BP_API size_t bp_world_list_walls(const bp_world *world, uint32_t *ids, size_t capacity);

/* To name, move or heat a wall: read it, change it and write it. Errors: ARGUMENT, NOT_FOUND. */
BP_API bp_status bp_world_read_wall(const bp_world *world, uint32_t id, bp_wall *wall);
BP_API bp_status bp_world_write_wall(bp_world *world, const bp_wall *wall);

/* Reads an obstacle's lines where they are now. Errors: ARGUMENT (also when capacity is too small), NOT_FOUND. */
BP_API bp_status bp_world_read_wall_lines(const bp_world *world, uint32_t id, bp_line *lines, size_t capacity);

/* ---- Collisions -------------------------------------------------------------------------------------------------- */

typedef struct bp_collision {
    uint64_t first, second;    /* ids, the lower first; second is BP_NO_BALL for a wall */
    double x, y;               /* where they touched */
    double normal_x, normal_y; /* the unit vector from the first ball towards the second, or towards the wall */
    double impulse;            /* the size of the first ball's change of momentum, in mass times length per time */
    double time;               /* of first contact, as BP_QUANTITY_TIME; may be up to 8 substeps before the step */
} bp_collision;

/* Nonzero makes each step keep a list of its collisions. The default, 0, costs nothing. Errors: ARGUMENT. */
BP_API bp_status bp_world_set_recording(bp_world *world, int recording);
BP_API int bp_world_get_recording(const bp_world *world);

/* The collisions of the last step, by time and then by id; *count gets their number. The list belongs to the world,
 * and lasts until its next step, even if balls are added or removed. Cannot fail. */
BP_API const bp_collision *bp_world_collisions(const bp_world *world, size_t *count);

/* For each of those collisions, the id of the wall that was hit, or BP_NO_WALL. It lasts as long as the list of
 * collisions. Cannot fail. */
BP_API const uint32_t *bp_world_collision_walls(const bp_world *world, size_t *count);

/* ---- Measurements ------------------------------------------------------------------------------------------------ */

typedef enum bp_quantity {
    BP_QUANTITY_TIME = 0, /* since the world was created */
    BP_QUANTITY_KINETIC_ENERGY = 1,
    BP_QUANTITY_POTENTIAL_ENERGY = 2, /* of gravity; zero at the box's lower left corner */
    BP_QUANTITY_MOMENTUM_X = 3,
    BP_QUANTITY_MOMENTUM_Y = 4,
    BP_QUANTITY_VIRIAL = 5 /* the sum, over all collisions and lasting contacts so far, of separation dot impulse */
} bp_quantity;

/* Returns a quantity, or NaN for an unknown one. Energy and momentum take one pass over the balls. */
BP_API double bp_world_measure(const bp_world *world, bp_quantity quantity);

typedef enum bp_total {
    BP_TOTAL_STEPS = 0,
    BP_TOTAL_SUBSTEPS = 1,
    BP_TOTAL_COLLISIONS = 2, /* approaching pairs, each once; a lasting contact does not count */
    BP_TOTAL_WALL_COLLISIONS = 3,
    BP_TOTAL_CROWDED_COLLISIONS = 4, /* inelastic collisions whose balls had both just touched others */
    BP_TOTAL_RETIRED = 5             /* balls removed at the end of their lifespan */
} bp_total;

/* A count since the world was created; 0 for an unknown one. */
BP_API uint64_t bp_world_total(const bp_world *world, bp_total total);

/* Finds the pairs that overlap by more than `threshold`, and gives their number and their mean and greatest depth. All
 * depths are fractions of the pair's smaller radius. Any output may be NULL. Errors: ARGUMENT, LIMIT, MEMORY. */
BP_API bp_status bp_world_measure_overlap(bp_world *world, double threshold, uint64_t *pairs, double *mean,
                                          double *deepest);

/* Sums over the balls whose centres lie in one cell of a field. */
typedef struct bp_cell {
    double count, area, mass, momentum_x, momentum_y, kinetic_energy;
} bp_cell;

/* Measures a field: divides a rectangle into at most 2^24 equal cells, and fills cells[row * columns + column], with
 * row 0 at the bottom. A cell holds its lower and left edges. The rectangle does not wrap round a periodic box. So that
 * the sums are the same in any order, each ball's term is rounded to a precision of 2^-60 N T. Here N is the number of
 * balls, but at least 4096, and T is the largest that the term could be. Errors: ARGUMENT, LIMIT, MEMORY. */
BP_API bp_status bp_world_measure_field(bp_world *world, double x, double y, double width, double height,
                                        size_t columns, size_t rows, bp_cell *cells);

typedef struct bp_overlap {
    uint64_t first, second; /* ids, the lower first */
    double depth;           /* as a fraction of the smaller radius */
} bp_overlap;

/* Lists the pairs that bp_world_measure_overlap would count, each once, in order of id. The list belongs to the world,
 * and lasts until this is called again. Errors: ARGUMENT, LIMIT, MEMORY. */
BP_API bp_status bp_world_list_overlaps(bp_world *world, double threshold, const bp_overlap **pairs, size_t *count);

/* Returns a hash of every ball's id, position, velocity, radius and mass. Equal states have equal hashes.
 * Cannot fail. */
BP_API uint64_t bp_world_hash(const bp_world *world);

#ifdef __cplusplus
}
#endif

#endif
