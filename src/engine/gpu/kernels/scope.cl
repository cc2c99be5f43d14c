// What every kernel starts from. All take the same arguments, and gather them in a struct that exists only for the
// compiler: once everything is inlined, a kernel reads just those that it uses.
#include "engine/gpu/layout.h"

#define UNROLLED _Pragma("unroll")
#define LANE ((uint)get_local_id(0))

// For functions that are given a kernel's `group`. If PoCL 3.1 leaves one out of line, that one uses another copy of
// it.
#define INLINED static inline __attribute__((always_inline))

// A kernel may not be given a struct with pointers in it, so the frame travels as plain words.
typedef struct frame_words {
    ulong words[sizeof(bp_gpu_frame) / sizeof(ulong)];
} frame_words;

typedef struct scope {
    bp_gpu_frame frame;
    const bp_substep *substep; // a copy of the frame's, so that a rule which is not inlined puts only that on the stack
    bp_column columns[BP_GPU_COLUMNS];
    __global bp_word *spares[BP_GPU_COLUMNS]; // where a sort puts them
#define MEMBER(type, name) __global type *name;
    BP_GPU_BUFFERS(MEMBER)
} scope;

#define FIELDS(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
#define FIELD_PARAMETERS(field) , __global bp_word *column##field, __global bp_word *spare##field
#define BUFFER_PARAMETER(type, name) , __global type *name
#define TAKE_FIELD(field)                                                                                              \
    all.columns[field].values = column##field;                                                                         \
    all.columns[field].mask = field <= BP_COLUMN_VY || all.frame.varying >> field & 1 ? BP_GPU_NONE : 0;               \
    all.spares[field] = spare##field;
#define TAKE_BUFFER(type, name) all.name = name;

// Begins a kernel, whose body follows. That is given `all`, and a `group` of the type named, which its group shares.
#define KERNEL(name, shared)                                                                                           \
    static void run_##name(const scope *all, __local shared *group);                                                   \
    __kernel __attribute__((reqd_work_group_size(BP_GPU_WIDTH, 1, 1))) void name(                                      \
        frame_words given FIELDS(FIELD_PARAMETERS) BP_GPU_BUFFERS(BUFFER_PARAMETER))                                   \
    {                                                                                                                  \
        __local shared group;                                                                                          \
        union {                                                                                                        \
            frame_words words;                                                                                         \
            bp_gpu_frame frame;                                                                                        \
        } both = {given};                                                                                              \
        bp_substep substep = both.frame.substep;                                                                       \
        substep.lines.surfaces = surfaces;                                                                             \
        substep.lines.segments = segments;                                                                             \
        substep.lines.starts = starts;                                                                                 \
        substep.lines.listings = listings;                                                                             \
        scope all;                                                                                                     \
        all.frame = both.frame;                                                                                        \
        all.substep = &substep;                                                                                        \
        FIELDS(TAKE_FIELD)                                                                                             \
        BP_GPU_BUFFERS(TAKE_BUFFER)                                                                                    \
        run_##name(&all, &group);                                                                                      \
    }                                                                                                                  \
    static void run_##name(const scope *all, __local shared *group)

// Shares the numbers below `count` among all work items, however many were launched.
#define FOR_EACH(index, count)                                                                                         \
    for (uint index = (uint)get_global_id(0); index < (count); index += (uint)get_global_size(0))

// The same among those of one group.
#define FOR_EACH_IN_GROUP(index, count) for (uint index = LANE; index < (count); index += BP_GPU_WIDTH)

static int position_of(const scope *all, uint slot, int axis)
{
    return all->columns[BP_COLUMN_X + axis].values[slot].fixed;
}

static float radius_of(const scope *all, uint slot)
{
    return bp_column_get(&all->columns[BP_COLUMN_RADIUS], slot).real;
}

// A stored position, brought into the box.
static uint wrapped_position(const scope *all, uint slot, int axis)
{
    return bp_box_wrap_stored(&all->substep->box, axis, position_of(all, slot, axis));
}

static uint bucket_of(const bp_gpu_level *level, uint row, uint column)
{
    return level->first + ((row * level->pitch + column) & level->mask);
}

// The first level whose balls are not all smaller than one of this radius.
static uint level_of(const scope *all, float radius)
{
    uint size_class = bp_gpu_size_class(radius, all->frame.smallest_radius);
    uint level = 0;
    while (level + 1 < all->frame.level_count && all->levels[level].size_class < size_class)
        level++;
    return level;
}
