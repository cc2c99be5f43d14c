// A frame is one state of a world as the text formats write it: the box, the clock, and the balls in order of id. The
// balls are fetched in chunks through a callback, so they may also come from other processes.
//
// Each number is written as the shortest decimal that reads back as the value in the engine, so a radius of 0.1 stays
// 0.1 although it is stored as a float.
#ifndef BP_FORMATS_FRAME_H
#define BP_FORMATS_FRAME_H

#include "ballpit.h"
#include "base/decimal.h"

#include <stdio.h>

// The facts that decide which optional columns a file gets. The first three are 0 if there are no balls.
typedef struct bp_frame_extras {
    uint64_t lowest_id;
    uint32_t lowest_type, highest_type;
    uint32_t coloured, unwrapped; // each 0 or 1: some ball has a colour; the world keeps unwrapped positions
} bp_frame_extras;

typedef struct bp_frame {
    double corner[2], side[2];
    bool periodic[2];
    double unit;     // the length of one position unit, the step of the engine's fixed-point coordinates
    uint64_t number; // within a trajectory, from 1; 0 for a frame that is saved alone
    uint64_t step;
    double time;
    size_t count;
    bp_frame_extras extras;

    // Fetches `count` balls, starting at index `first` in order of id. A writer makes one or two passes from index 0.
    // If the world keeps unwrapped positions, which continue past a periodic side instead of wrapping around, it gives
    // those.
    bp_status (*read)(void *source, size_t first, size_t count, bp_ball *balls);
    void *source;
} bp_frame;

// A callback that is given a frame, usually in order to write it.
typedef bp_status bp_frame_callback(const bp_frame *frame, void *context);

// Makes a frame from those of a world's balls that this process holds. The world must not change until the frame is
// released. Release the frame even if this call fails. Errors: MEMORY.
bp_status bp_frame_from_world(bp_frame *frame, bp_world *world);
void bp_frame_release(bp_frame *frame);

// How to write a ball as a line of text. As in a printf format, each of these letters in `codes` is replaced by a
// value, and any other character is copied:
//   i    id            t    type                 T      type + type_shift      s    chemical symbol
//   x y  position      X Y  unwrapped position   u v    velocity               p q  momentum
//   r    radius        d    diameter             m      mass                   D    density of a sphere
//   c    #rrggbb, or nothing                     R G B  channels from 0 to 1   C    colour as an integer
typedef struct bp_line_format {
    char codes[128];
    uint64_t id_shift, type_shift; // added to every id, and to the type for T
    const char *suffix;            // appended to each line as it is; may be NULL
    bool inside_box;               // write low <= x < high, since LAMMPS drops an atom that is outside that range
} bp_line_format;

// Appends `codes` to a format, and writes the `names` of those columns to the file's header.
void bp_frame_add_columns(FILE *file, bp_line_format *line, const char *names, const char *codes);

// Writes a line for each ball. It stops early if writing fails, and leaves that error for the flush to report.
bp_status bp_frame_write_balls(FILE *file, const bp_frame *frame, const bp_line_format *line);

// Returns the frame's time as text, without the rounding error in its last bits.
bp_decimal_string bp_frame_time_string(const bp_frame *frame);

#endif
