// The state of reading one file of balls, in any text format. The format's parser takes lines from the stream, fills in
// `frame` and adds balls (decode.h). The balls are collected here, and become a world only at the end, because the box
// may have to be fitted to them. The box, its origin and its boundary come from the options if given there, and
// otherwise from the file. If neither has them, they are assumed. Whatever is assumed goes into the notes for the user.
//
// A frame is the balls at one moment, and a file may hold many. When several processes divide the balls into parts
// (base/part.h), each parses the whole file, but stores only the balls of its part.
#ifndef BP_FORMATS_TEXT_READER_H
#define BP_FORMATS_TEXT_READER_H

#include "base/list.h"
#include "base/part.h"
#include "formats/text/schema.h"
#include "options/options.h"

enum { BP_MAX_TYPE_NAMES = 256, BP_TYPE_NAME_SIZE = 64, BP_READER_NOTES_SIZE = 512 };

// The rectangle round some balls, including their radii. All zeros means no balls.
typedef struct bp_bounding_box {
    double low[2], high[2];
    double largest_radius;
} bp_bounding_box;

// Where a frame is in its file. Only CSV uses the last two members.
typedef struct bp_frame_location {
    bp_istream_position start;
    uint64_t last_record; // the offset of the frame's last record
    double number;        // the value that its records have in the column `frame`
} bp_frame_location;

// What has been read of the current frame, besides the balls themselves.
typedef struct bp_parsed_frame {
    bp_schema schema;
    char assumed_columns[BP_NAME_LIST_SIZE]; // the column names that had to be assumed; may be empty
    size_t count;                            // of balls; this, the ids, bounds and area cover all parts
    uint64_t lowest_id, highest_id;
    bp_bounding_box bounds;
    double area; // the sum of the discs' areas
    bool has_clock[BP_CLOCK_KINDS];
    double clocks[BP_CLOCK_KINDS];
    bool has_box, has_boundary;
    double corner[2], side[2];
    bp_boundary boundary;            // walls, unless the file says otherwise
    uint64_t id_shift, type_shift;   // what was added to every id and type when the file was written
    double z;                        // of the first ball
    bool has_velocities, has_masses; // the file gives these in a section of their own
    bool numeric_types;              // types are numbers rather than names
    bool byte_colours;               // red, green and blue run to 255 rather than 1
    char notes[BP_READER_NOTES_SIZE];
} bp_parsed_frame;

// Set `options` and `part` in a zeroed reader, and then call bp_format_open.
typedef struct bp_reader {
    const bp_options *options;
    bp_part part;
    bp_istream stream;
    const struct bp_format *format;
    bp_parsed_frame frame;
    uint64_t frame_count; // so far; it stays 0 for a file without frames
    const char *surplus;  // a phrase for something, other than columns, that saving over the file would lose; or NULL

    BP_LIST(bp_frame_location) index; // the complete frames so far
    bool indexing;                    // the parser is only to fill the index, and to add no balls
    const bp_frame_location *target;  // if not NULL, the parser is to read only this frame of the index

    BP_LIST(bp_ball) balls;
    BP_LIST(uint64_t) lines; // each ball's line number, for errors that are found later
    uint32_t *id_table;      // a hash table with linear probing: each entry is a ball's index + 1, or 0
    size_t id_table_size;    // a power of two

    size_t type_name_count;
    char type_names[BP_MAX_TYPE_NAMES][BP_TYPE_NAME_SIZE];
    bool types_declared; // the file has listed the names, and may then give a type by name or by number

    bool allow_decimal_comma;
    char decimal_mark;          // '.' or ',', the same throughout the file; 0 until a number has one
    uint64_t decimal_mark_line; // the line of the first number that had a mark
    // That number's text, for as long as every mark so far could be a thousands separator, as in 1,234; else empty.
    char ambiguous_number[BP_COLUMN_NAME_SIZE];
} bp_reader;

// Fails with FORMAT and a message that names the file and the current line. Errors are sticky: see istream.h.
#define bp_reader_fail(reader, ...) bp_istream_fail(&(reader)->stream, __VA_ARGS__)

// Closes the stream, and frees what the reader holds.
void bp_reader_close(bp_reader *reader);

// Goes back to the start of the file, and forgets everything but the index, the names of types and the decimal mark.
bp_status bp_reader_restart(bp_reader *reader);

// Appends a note for the user.
void bp_reader_note(bp_reader *reader, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Sets the schema from --header, and returns whether that option was given.
bool bp_reader_use_header_option(bp_reader *reader, const bp_role_aliases *format_aliases);

// Sets the schema of a file that does not name its columns. An error in a value will then say what was assumed.
void bp_reader_assume_columns(bp_reader *reader, const bp_role_aliases *format_aliases, const char *list);

// Radii or masses are lacking if neither the file nor an option gives them. Velocities are lacking if the file has
// none.
bool bp_reader_lacks_radii(const bp_reader *reader);
bool bp_reader_lacks_masses(const bp_reader *reader);
bool bp_reader_lacks_velocities(const bp_reader *reader);

// ---- Balls

// Counts the ball of the current line, and stores it if the part owns its id. Errors: FORMAT (too many), MEMORY.
bp_status bp_reader_add_ball(bp_reader *reader, const bp_ball *ball);
void bp_reader_clear_balls(bp_reader *reader);

// Enlarges `bounds` to hold `other`.
void bp_reader_merge_bounds(bp_bounding_box *bounds, const bp_bounding_box *other);

// bp_reader_hash_ids builds the table of ids, once all balls have been added, and fails if an id occurs twice.
// bp_reader_find_ball needs that table, and returns NULL for an unknown id.
bp_status bp_reader_hash_ids(bp_reader *reader);
bp_ball *bp_reader_find_ball(const bp_reader *reader, uint64_t id);

// ---- Frames

// Appends a frame to the index. Errors: MEMORY.
bp_status bp_reader_add_location(bp_reader *reader, bp_frame_location location);

// Returns the stream's status. If that is a FORMAT error, and `complete` frames came before it, the message is extended
// to suggest the --frame that reads the last of them.
bp_status bp_reader_suggest_frame(bp_reader *reader, uint64_t complete);

// Reads one frame of a file whose frames follow one another. That is reader->target if it is set, and otherwise the
// frame that --frame picks, by default the last. `read_frame` reads the next frame, or only skips it if it is not
// `wanted`.
bp_status bp_reader_read_frames(bp_reader *reader, bp_status (*read_frame)(bp_reader *reader, bool wanted));

// ---- Finishing

// Checks the balls, completes the notes and makes a world. On failure *world is NULL.
bp_status bp_reader_make_world(bp_reader *reader, bp_world **world);

// Does the same checks and notes for balls that go into a scene, which has its own box.
bp_status bp_reader_finish_balls(bp_reader *reader);

#endif
