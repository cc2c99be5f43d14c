// What all the OpenCL kernels share: the KERNEL macro that declares one, loops, and access to the balls.
//
// A launch runs a kernel once for each work item (a GPU thread). Work items come in work groups of BP_GPU_GROUP_SIZE.
// Those of one group share fast __local memory and can wait for one another at a barrier. Different groups cannot wait
// for one another, so within a launch they share changing data only through atomics.
//
// Every kernel takes the same arguments, which layout.h lists, and packs them into a kernel_args for its helper
// functions. Once the helpers are inlined, the compiler can drop the members that the kernel does not use.
//
// The balls are stored as columns (state/columns.h): an array of 32-bit values for each of x, y, vx and so on. A ball's
// index in the columns is its slot.
#include "engine/gpu/layout.h"

#define UNROLLED _Pragma("unroll")
#define LOCAL_ID ((uint)get_local_id(0)) // the work item's index in its group

// Forces inlining, to avoid a bug in PoCL 3.1, an OpenCL driver for CPUs. If a helper that takes __local memory is
// called twice, PoCL may leave the helper out of line, and the helper may then work on a separate copy of that memory.
#define INLINED static inline __attribute__((always_inline))

// The bytes of a bp_gpu_params. That struct contains pointers, which OpenCL 1.2 forbids in a kernel argument, so it is
// passed in this form and converted back by KERNEL.
typedef struct raw_params {
    ulong raw[sizeof(bp_gpu_params) / sizeof(ulong)];
} raw_params;

typedef struct kernel_args {
    bp_gpu_params params;
    // Points to a copy of params.substep in which the pointers to the walls' arrays are valid on the device. The copy
    // is outside this struct, so that a call to a physics function that is not inlined forces only the copy onto the
    // stack.
    const bp_substep *substep;
    bp_column columns[BP_GPU_COLUMNS];         // the balls; a column holds a value for each slot, or one for all
    __global bp_word *scratch[BP_GPU_COLUMNS]; // a second array for each column, which a sort writes to
#define MEMBER(type, name) __global type *name;
    BP_GPU_BUFFERS(MEMBER)
} kernel_args;

// The macros below write the kernel's parameter list, and copy each parameter into `args`. A column's mask is applied
// to a slot before indexing: it is BP_GPU_NONE, which is all ones, if each ball has its own value, and 0 if all share
// one. The columns up to BP_COLUMN_VY (positions and velocities) are never shared, so their masks are constants.
#define COLUMN_IDS(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
#define COLUMN_PARAMETERS(id) , __global bp_word *column##id, __global bp_word *scratch##id
#define BUFFER_PARAMETER(type, name) , __global type *name
#define PACK_COLUMN(id)                                                                                                \
    args.columns[id].values = column##id;                                                                              \
    args.columns[id].mask = id <= BP_COLUMN_VY || args.params.varying >> id & 1 ? BP_GPU_NONE : 0;                     \
    args.scratch[id] = scratch##id;
#define PACK_BUFFER(type, name) args.name = name;

// Declares a kernel, whose body follows in braces. The body sees `args`, and `shared`, which points to the work group's
// uninitialised __local variable of type `shared_type`. A kernel that needs no such variable passes uint as a dummy.
//
// `surfaces`, `segments`, `starts` and `entries` are among the parameters that BP_GPU_BUFFERS declares. They are the
// device's copies of the walls' arrays (rules/lines.h), and replace the host's pointers in the substep.
#define KERNEL(name, shared_type)                                                                                      \
    static void run_##name(const kernel_args *args, __local shared_type *shared);                                      \
    __kernel __attribute__((reqd_work_group_size(BP_GPU_GROUP_SIZE, 1, 1))) void name(                                 \
        raw_params raw COLUMN_IDS(COLUMN_PARAMETERS) BP_GPU_BUFFERS(BUFFER_PARAMETER))                                 \
    {                                                                                                                  \
        __local shared_type shared;                                                                                    \
        union {                                                                                                        \
            raw_params raw;                                                                                            \
            bp_gpu_params params;                                                                                      \
        } cast = {raw};                                                                                                \
        bp_substep substep = cast.params.substep;                                                                      \
        substep.lines.surfaces = surfaces;                                                                             \
        substep.lines.segments = segments;                                                                             \
        substep.lines.starts = starts;                                                                                 \
        substep.lines.entries = entries;                                                                               \
        kernel_args args;                                                                                              \
        args.params = cast.params;                                                                                     \
        args.substep = &substep;                                                                                       \
        COLUMN_IDS(PACK_COLUMN)                                                                                        \
        BP_GPU_BUFFERS(PACK_BUFFER)                                                                                    \
        run_##name(&args, &shared);                                                                                    \
    }                                                                                                                  \
    static void run_##name(const kernel_args *args, __local shared_type *shared)

// A grid-stride loop: it divides the indices below `count` among all the work items, however many were launched.
#define FOR_EACH(index, count)                                                                                         \
    for (uint index = (uint)get_global_id(0); index < (count); index += (uint)get_global_size(0))

// Divides the indices below `count` among the work items of one group.
#define FOR_EACH_IN_GROUP(index, count) for (uint index = LOCAL_ID; index < (count); index += BP_GPU_GROUP_SIZE)

// Returns a ball's fixed-point position as it is stored, which may be a little outside a periodic box.
static int position_of(const kernel_args *args, uint slot, int axis)
{
    return args->columns[BP_COLUMN_X + axis].values[slot].fixed;
}

static float radius_of(const kernel_args *args, uint slot)
{
    return bp_column_get(&args->columns[BP_COLUMN_RADIUS], slot).real;
}

// Returns the bucket, the run of slots after a sort (sort.cl), that holds the balls of one grid cell.
static uint bucket_of(const bp_gpu_level *level, uint cell_y, uint cell_x)
{
    return level->first + ((cell_y * level->pitch + cell_x) & level->mask);
}

// Returns the index of the level (the grid for one size class) that holds balls of this radius.
static uint level_of(const kernel_args *args, float radius)
{
    uint size_class = bp_gpu_size_class(radius, args->params.smallest_radius);
    uint level = 0;
    while (level + 1 < args->params.level_count && args->levels[level].size_class < size_class)
        level++;
    return level;
}
