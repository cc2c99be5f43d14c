// What a reader has taken from a file so far. Balls wait here until the end, since the box may have to be fitted to
// them, and each keeps its line so that a late complaint can still name the place. A reader that is asked for one part
// of the balls still reads the whole file, but keeps only the balls whose ids that part owns.
#ifndef BP_FORMATS_TEXT_READER_H
#define BP_FORMATS_TEXT_READER_H

#include "base/part.h"
#include "formats/text/columns.h"
#include "options/options.h"

enum { BP_MAX_LABELS = 256, BP_LABEL_SIZE = 64, BP_REMARKS_SIZE = 512 };

// How far some balls reach. All zeros is none.
typedef struct bp_extent {
    double low[2], high[2];
    double largest_radius;
} bp_extent;

// Where a frame is in its file.
typedef struct bp_frame_place {
    bp_text_place start;
    uint64_t last_row; // in CSV: its offset,
    double number;     // and what the frame's rows have in the column frame
} bp_frame_place;

typedef struct bp_frame_index {
    bp_frame_place *places;
    size_t count, capacity;
} bp_frame_index;

// All that is forgotten between frames.
typedef struct bp_sheet {
    bp_columns columns;
    char guess[BP_IGNORED_SIZE]; // their names, where the file does not give them
    size_t count, kept;          // the balls that were met, and those of them that the reader's part owns
    uint64_t lowest_id, highest_id;
    bp_extent extent; // of all of them,
    double area;      // and what they cover
    bool has_clock[BP_CLOCKS];
    double clocks[BP_CLOCKS];
    bool boxed;
    double corner[2], side[2];
    bool has_boundary;
    bp_boundary boundary;            // walls, unless it has one
    uint64_t id_shift, type_shift;   // what the writer added
    double z;                        // of the first ball
    bool has_velocities, has_masses; // from outside the table
    bool numbered_types;             // rather than named ones
    bool byte_colours;               // red, green and blue run to 255 rather than 1
    char remarks[BP_REMARKS_SIZE];
} bp_sheet;

typedef struct bp_reader {
    bp_text text;
    const bp_options *typed;
    bp_part part;
    bp_sheet sheet;
    uint64_t frames;     // how many have been met
    const char *surplus; // names something besides columns that the file holds and a world does not, or is NULL

    bp_frame_index index;         // of the whole frames that have been met
    bool indexing;                // only the index is wanted, and no balls
    const bp_frame_place *sought; // the one frame that is wanted, from that index; or NULL

    bp_ball *balls;
    uint64_t *lines;
    size_t capacity;
    uint32_t *by_id; // open addressing: a ball's place + 1, or 0
    size_t by_id_size;

    size_t label_count; // names of types, in the order that they were met
    char labels[BP_MAX_LABELS][BP_LABEL_SIZE];
    bool labels_listed; // by the file, which may then give a type by its name or by its number

    bool commas_allowed;
    char mark; // the decimal mark, which is the same throughout a file; 0 until one is met
    uint64_t mark_line;
    char doubtful[BP_COLUMN_NAME_SIZE]; // the first number with a mark, until one shows that it does not part thousands
} bp_reader;

// Frees what it holds, and closes its text.
void bp_reader_release(bp_reader *reader);

// Gets ready to read the file once more. The index and the names of types stay.
bp_status bp_reader_restart(bp_reader *reader);

// Makes room in the index for as many places again, and adds one. Errors: MEMORY.
bp_status bp_reader_grow_index(bp_reader *reader);
bp_status bp_reader_add_place(bp_reader *reader, bp_frame_place place);

// Takes the frame's step or time from a word, if that is a number.
void bp_reader_read_clock(bp_reader *reader, bp_clock_kind clock, const char *word);

void bp_reader_widen(bp_extent *extent, const bp_extent *other);

// Names the columns as --header does, if that was typed. Returns whether it was.
bool bp_reader_heed_header(bp_reader *reader, const bp_column_names *own);

// Names the columns of a file that does not, and has any complaint about a cell say so.
void bp_reader_guess_columns(bp_reader *reader, const bp_column_names *own, const char *list);

// Whether neither the file nor an option gives the balls' radii, or masses; and whether the file gives no velocities.
bool bp_reader_lacks_radii(const bp_reader *reader);
bool bp_reader_lacks_masses(const bp_reader *reader);
bool bp_reader_lacks_velocities(const bp_reader *reader);

// Forgets the balls so far, for those of a later frame.
void bp_reader_start_over(bp_reader *reader);

// Notes the ball of the present line, and keeps it if the part owns its id. Errors: FORMAT (too many), MEMORY.
bp_status bp_reader_add(bp_reader *reader, const bp_ball *ball);

// Reads the number of balls that a file announces. Nothing is reserved on its word.
bp_status bp_reader_read_count(bp_reader *reader, const char *word, size_t *count);

// Reads the box along one axis from its lower and upper bounds.
bp_status bp_reader_read_bounds(bp_reader *reader, int axis, const char *low, const char *high);

// Refuses a box whose tilt is not 0.
bp_status bp_reader_check_tilt(bp_reader *reader, double tilt);

void bp_reader_set_periodic(bp_reader *reader, bool along_x, bool along_y);

// Adds to what the user will be told.
void bp_reader_remark(bp_reader *reader, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Once all balls are in: refuses an id that comes twice, and gets ready for bp_reader_find, which may return NULL.
bp_status bp_reader_index(bp_reader *reader);
bp_ball *bp_reader_find(const bp_reader *reader, uint64_t id);

// After a fault that came when so many frames were whole, tells how to read the last of them.
bp_status bp_reader_offer_frame(bp_reader *reader, uint64_t whole);

// Reads the frame that was asked for, or the last, given a function that reads the next frame or only skips it.
bp_status bp_reader_read_frames(bp_reader *reader, bp_status (*read_frame)(bp_reader *reader, bool wanted));

#endif
