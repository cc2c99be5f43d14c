// Collects the balls that a format's parser finds, picks the frame (the moment of a trajectory) to read, and makes a
// world of the result.
#include "formats/text/reader.h"

#include "base/decimal.h"
#include "base/error.h"
#include "base/maths.h"
#include "engine/build.h"
#include "engine/state/boundary.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// While the world is being filled, each ball takes memory both in the world and in the reader's two lists.
enum { LOADING_BYTES_PER_BALL = BP_BYTES_PER_BALL + sizeof(bp_ball) + sizeof(uint64_t) };

static bool is_given(const bp_reader *reader, bp_option_id option)
{
    return bp_options_given(reader->options, option);
}

static bool has_column(const bp_reader *reader, bp_role role)
{
    return bp_schema_has(&reader->frame.schema, role);
}

static void clear_frame(bp_reader *reader)
{
    reader->frame = (bp_parsed_frame){0};
    bp_reader_clear_balls(reader);
}

void bp_reader_close(bp_reader *reader)
{
    bp_istream_close(&reader->stream);
    free(reader->balls.items);
    free(reader->lines.items);
    free(reader->id_table);
    free(reader->index.items);
}

bp_status bp_reader_restart(bp_reader *reader)
{
    free(reader->id_table);
    reader->id_table = NULL;
    reader->frame_count = 0;
    clear_frame(reader);
    bp_istream *stream = &reader->stream;
    return stream->rewindable ? bp_istream_seek(stream, (bp_istream_position){0}) : stream->status;
}

void bp_reader_note(bp_reader *reader, const char *format, ...)
{
    char note[BP_READER_NOTES_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(note, sizeof note, format, arguments);
    va_end(arguments);
    bp_words_make_printable(note);
    char *notes = reader->frame.notes;
    size_t used = strlen(notes);
    if (snprintf(notes + used, BP_READER_NOTES_SIZE - used, "%s%s", used ? "; " : "", note) < 0)
        notes[used] = '\0';
}

bool bp_reader_use_header_option(bp_reader *reader, const bp_role_aliases *format_aliases)
{
    if (*reader->options->header)
        bp_schema_parse(&reader->frame.schema, format_aliases, reader->options->header);
    return *reader->options->header;
}

void bp_reader_assume_columns(bp_reader *reader, const bp_role_aliases *format_aliases, const char *list)
{
    bp_schema_parse(&reader->frame.schema, format_aliases, list);
    (void)snprintf(reader->frame.assumed_columns, sizeof reader->frame.assumed_columns, "%s", list);
}

bool bp_reader_lacks_radii(const bp_reader *reader)
{
    return !has_column(reader, BP_ROLE_RADIUS) && !has_column(reader, BP_ROLE_DIAMETER) &&
           !is_given(reader, BP_OPTION_RADIUS);
}

bool bp_reader_lacks_masses(const bp_reader *reader)
{
    return !has_column(reader, BP_ROLE_MASS) && !has_column(reader, BP_ROLE_DENSITY) && !reader->frame.has_masses &&
           !is_given(reader, BP_OPTION_MASS);
}

bool bp_reader_lacks_velocities(const bp_reader *reader)
{
    return !has_column(reader, BP_ROLE_VX) && !has_column(reader, BP_ROLE_MOMENTUM_X) && !reader->frame.has_velocities;
}

// ---- Balls ----------------------------------------------------------------------------------------------------------

static bp_status fail_for_memory(bp_reader *reader)
{
    return reader->stream.status = bp_error_set(BP_ERROR_MEMORY, "%s: out of memory after reading %zu balls",
                                                reader->stream.path, reader->frame.count);
}

// Grows the lists of balls and lines, but not beyond the number that could be loaded. Spare capacity is never touched,
// yet it counts against any limit on address space, and the world will need that space too.
static bp_status grow_balls(bp_reader *reader)
{
    size_t limit = bp_part_memory(&reader->part) / LOADING_BYTES_PER_BALL;
    if (reader->balls.count >= limit)
        return bp_reader_fail(reader, "there are more balls than the %zu that this machine can load", limit);
    if (!BP_LIST_RESERVE(NULL, reader->balls, 1) || !BP_LIST_RESERVE(NULL, reader->lines, 1))
        return fail_for_memory(reader);
    if (reader->balls.capacity > limit) {
        bp_ball *shrunk = realloc(reader->balls.items, limit * sizeof *shrunk);
        reader->balls.items = shrunk ? shrunk : reader->balls.items;
        reader->balls.capacity = limit;
    }
    return BP_OK;
}

bp_status bp_reader_add_ball(bp_reader *reader, const bp_ball *ball)
{
    bp_parsed_frame *frame = &reader->frame;
    if (frame->count == BP_MAX_BALLS)
        return bp_reader_fail(reader, "there are more balls than the limit of %d", BP_MAX_BALLS);
    double radius = ball->radius;
    bp_bounding_box ball_bounds = {{ball->x - radius, ball->y - radius}, {ball->x + radius, ball->y + radius}, radius};
    bp_reader_merge_bounds(&frame->bounds, &ball_bounds);
    frame->area += BP_PI * radius * radius;
    frame->lowest_id = frame->count == 0 || ball->id < frame->lowest_id ? ball->id : frame->lowest_id;
    frame->highest_id = frame->count == 0 || ball->id > frame->highest_id ? ball->id : frame->highest_id;
    frame->count++;
    if (bp_part_owner(&reader->part, ball->id) != reader->part.index)
        return BP_OK;
    bool full = reader->balls.count == reader->balls.capacity || reader->lines.count == reader->lines.capacity;
    if (full && grow_balls(reader) != BP_OK)
        return reader->stream.status;
    reader->balls.items[reader->balls.count++] = *ball;
    reader->lines.items[reader->lines.count++] = reader->stream.line_number;
    return BP_OK;
}

void bp_reader_clear_balls(bp_reader *reader)
{
    reader->frame.count = reader->balls.count = reader->lines.count = 0;
    reader->frame.area = 0;
    reader->frame.bounds = (bp_bounding_box){0};
}

void bp_reader_merge_bounds(bp_bounding_box *bounds, const bp_bounding_box *other)
{
    if (bounds->largest_radius == 0)
        *bounds = *other;
    for (int axis = 0; axis < 2 && other->largest_radius != 0; axis++) {
        bounds->low[axis] = bp_maths_min(bounds->low[axis], other->low[axis]);
        bounds->high[axis] = bp_maths_max(bounds->high[axis], other->high[axis]);
    }
    bounds->largest_radius = bp_maths_max(bounds->largest_radius, other->largest_radius);
}

// Returns the entry of the hash table that holds an id, or the empty entry where it would go.
static uint32_t *find_entry(const bp_reader *reader, uint64_t id)
{
    uint64_t hash = (id ^ id >> 32) * 0x9e3779b97f4a7c15U; // Fibonacci hashing
    for (size_t at = hash >> 32;; at++) {
        uint32_t *entry = &reader->id_table[at & (reader->id_table_size - 1)];
        if (*entry == 0 || reader->balls.items[*entry - 1].id == id)
            return entry;
    }
}

bp_status bp_reader_hash_ids(bp_reader *reader)
{
    if (reader->id_table)
        return BP_OK;
    for (reader->id_table_size = 1; reader->id_table_size < 2 * reader->balls.count;)
        reader->id_table_size *= 2;
    if (!(reader->id_table = calloc(reader->id_table_size, sizeof *reader->id_table)))
        return fail_for_memory(reader);
    for (size_t i = 0; i < reader->balls.count; i++) {
        uint64_t id = reader->balls.items[i].id;
        uint32_t *entry = find_entry(reader, id);
        if (*entry)
            return bp_istream_fail_at(&reader->stream, reader->lines.items[i],
                                      "id %" PRIu64 " is given twice: it is also on line %" PRIu64,
                                      id + reader->frame.id_shift, reader->lines.items[*entry - 1]);
        *entry = (uint32_t)i + 1;
    }
    return BP_OK;
}

bp_ball *bp_reader_find_ball(const bp_reader *reader, uint64_t id)
{
    uint32_t entry = *find_entry(reader, id);
    return entry ? &reader->balls.items[entry - 1] : NULL;
}

// ---- Frames ---------------------------------------------------------------------------------------------------------

bp_status bp_reader_add_location(bp_reader *reader, bp_frame_location location)
{
    if (!BP_LIST_RESERVE(NULL, reader->index, 1))
        return reader->stream.status =
                   bp_error_set(BP_ERROR_MEMORY, "%s: out of memory counting its frames", reader->stream.path);
    reader->index.items[reader->index.count++] = location;
    return BP_OK;
}

bp_status bp_reader_suggest_frame(bp_reader *reader, uint64_t complete)
{
    if (reader->stream.status != BP_ERROR_FORMAT || complete == 0 || reader->indexing)
        return reader->stream.status;
    return bp_error_set(BP_ERROR_FORMAT, "%s (this is frame %" PRIu64 "; --frame %" PRIu64 " reads the one before)",
                        bp_error_message(), complete + 1, complete);
}

// Goes through the frames up to number `stop_at`, or through all if that is 0. Only frame `stop_at` is parsed, unless
// `read_all` is set. Each frame that is parsed replaces the one before.
static bp_status scan_frames(bp_reader *reader, bp_status (*read_frame)(bp_reader *, bool), uint64_t stop_at,
                             bool read_all)
{
    bp_istream *stream = &reader->stream;
    for (reader->frame_count = 0;
         (stop_at == 0 || reader->frame_count < stop_at) && bp_istream_next_nonblank(stream);) {
        bp_istream_unread(stream);
        clear_frame(reader);
        reader->frame_count++;
        bp_frame_location location = {.start = bp_istream_tell(stream)};
        if (read_frame(reader, read_all || reader->frame_count == stop_at) != BP_OK)
            return bp_reader_suggest_frame(reader, reader->frame_count - 1);
        if (reader->indexing)
            bp_reader_add_location(reader, location);
    }
    return bp_reader_suggest_frame(reader, reader->frame_count);
}

bp_status bp_reader_read_frames(bp_reader *reader, bp_status (*read_frame)(bp_reader *reader, bool wanted))
{
    bp_istream *stream = &reader->stream;
    if (reader->indexing)
        return scan_frames(reader, read_frame, 0, false);
    if (reader->target)
        return bp_istream_seek(stream, reader->target->start) == BP_OK ? read_frame(reader, true) : stream->status;
    uint64_t wanted = reader->options->frame;
    // To find the last frame, count the frames first, since skipping a frame is many times quicker than parsing it.
    if (wanted == 0 && stream->rewindable) {
        if (scan_frames(reader, read_frame, 0, false) != BP_OK || bp_istream_rewind(stream) != BP_OK)
            return stream->status;
        wanted = reader->frame_count;
    }
    return scan_frames(reader, read_frame, wanted, wanted == 0);
}

// ---- Finishing ------------------------------------------------------------------------------------------------------

// Appends the notes to the message of an error, which may have been caused by something that was assumed.
static bp_status fail_with_notes(bp_reader *reader)
{
    const char *notes = reader->frame.notes;
    return bp_error_set(reader->stream.status, "%s%s%s", bp_error_message(), *notes ? "; " : "", notes);
}

// Checks that the frame asked for exists, and that its ids are distinct. Ids in rising order need no hash table.
static bp_status check_frame(bp_reader *reader)
{
    uint64_t count = reader->frame_count ? reader->frame_count : 1;
    uint64_t wanted = reader->options->frame;
    if (wanted > count)
        return bp_error_set(BP_ERROR_ARGUMENT, "--frame %" PRIu64 ": %s has only %" PRIu64 " frame%s", wanted,
                            reader->stream.path, count, count == 1 ? "" : "s");
    if (wanted == 0 && count > 1)
        bp_reader_note(reader, "took the last of %" PRIu64 " frames (see --frame)", count);
    for (size_t i = 1; i < reader->balls.count; i++)
        if (reader->balls.items[i].id <= reader->balls.items[i - 1].id)
            return bp_reader_hash_ids(reader) == BP_OK ? BP_OK : fail_with_notes(reader);
    return BP_OK;
}

static void note_defaults(bp_reader *reader)
{
    const bp_schema *schema = &reader->frame.schema;
    if (reader->frame.count > 0) {
        bool has_velocities = !bp_reader_lacks_velocities(reader);
        if (!has_velocities && !is_given(reader, BP_OPTION_SPEEDS) && !is_given(reader, BP_OPTION_TEMPERATURE))
            bp_reader_note(reader, "assumed velocity 0");
        else if (!has_velocities && reader->options->speeds != BP_SPEEDS_REST)
            bp_reader_note(reader, "velocities were drawn at temperature %g", reader->options->temperature);
        if (bp_reader_lacks_radii(reader))
            bp_reader_note(reader, "assumed radius 1");
        else if (schema->radius_is_area && !is_given(reader, BP_OPTION_RADIUS))
            bp_reader_note(reader, "took the radii of discs from the column %s", schema->columns[BP_ROLE_RADIUS].name);
        if (bp_reader_lacks_masses(reader))
            bp_reader_note(reader, "assumed %s",
                           has_column(reader, BP_ROLE_MOMENTUM_X) ? "the masses of the elements" : "mass 1");
        if (*schema->ignored)
            bp_reader_note(reader, "ignored columns: %s", schema->ignored);
    }
    if (reader->stream.unterminated)
        bp_reader_note(reader, "assumed that the last line is whole, though it has no line end");
}

// Wraps the positions into the file's box, if that is periodic along the axis. They may be unwrapped (any number of box
// lengths outside it), and would then be wrong in a different box.
static void wrap_positions(bp_reader *reader, int axis)
{
    const bp_parsed_frame *frame = &reader->frame;
    if (!frame->has_box || !bp_boundary_is_periodic(frame->boundary, axis))
        return;
    for (size_t i = 0; i < reader->balls.count; i++) {
        double *position = axis ? &reader->balls.items[i].y : &reader->balls.items[i].x;
        *position -= floor((*position - frame->corner[axis]) / frame->side[axis]) * frame->side[axis];
    }
}

bp_status bp_reader_finish_balls(bp_reader *reader)
{
    bp_status status = check_frame(reader);
    if (status != BP_OK)
        return status;
    note_defaults(reader);
    for (int axis = 0; axis < 2; axis++)
        wrap_positions(reader, axis);
    return BP_OK;
}

typedef struct world_box {
    double corner[2], side[2];
    bp_boundary boundary;
} world_box;

// Fits a box to the balls, with a margin of one to two times the largest radius. Within that range it picks the numbers
// with the fewest digits, since the user may want to type them.
static void fit_box(bp_reader *reader, world_box *box)
{
    const bp_bounding_box *bounds = &reader->frame.bounds;
    // The radius is rounded as the engine will round it, so that a file and a saved copy of it get the same box.
    double radius = (float)bounds->largest_radius;
    for (int axis = 0; axis < 2; axis++) {
        if (!is_given(reader, BP_OPTION_ORIGIN))
            box->corner[axis] = bp_decimal_round(bounds->low[axis] - 1.5 * radius, 0.5 * radius);
        box->side[axis] =
            bp_decimal_round(fmax(bounds->high[axis] - box->corner[axis], 3 * radius) + 1.5 * radius, 0.5 * radius);
    }
    bp_reader_note(reader, "assumed a box that fits the balls (--box %.15gx%.15g --origin %.15g,%.15g)", box->side[0],
                   box->side[1], box->corner[0], box->corner[1]);
}

static bp_status choose_box(bp_reader *reader, world_box *box)
{
    const bp_parsed_frame *frame = &reader->frame;
    const bp_options *options = reader->options;
    for (int axis = 0; axis < 2; axis++) {
        box->corner[axis] = is_given(reader, BP_OPTION_ORIGIN) ? options->origin[axis] : frame->corner[axis];
        box->side[axis] = is_given(reader, BP_OPTION_BOX) ? options->box[axis] : frame->side[axis];
    }
    if (!frame->has_box && is_given(reader, BP_OPTION_BOX) && !is_given(reader, BP_OPTION_ORIGIN))
        bp_reader_note(reader, "assumed --origin %g,%g", box->corner[0], box->corner[1]);
    if (!frame->has_box && !is_given(reader, BP_OPTION_BOX)) {
        if (frame->count == 0)
            return bp_istream_fail_at(&reader->stream, 0, "it holds no balls, and no box (--box gives one)");
        fit_box(reader, box);
    }

    box->boundary = is_given(reader, BP_OPTION_BOUNDARY) ? options->boundary : frame->boundary;
    if (!frame->has_boundary && !is_given(reader, BP_OPTION_BOUNDARY))
        bp_reader_note(reader, "assumed walls (see --boundary)");
    return BP_OK;
}

// Refuses balls that cannot fit in the box at the radius that we assumed, since their run would be slow and
// meaningless. Balls whose radii the user gave are not refused.
static bp_status check_packing(bp_reader *reader, const world_box *box)
{
    const bp_parsed_frame *frame = &reader->frame;
    const bp_options *options = reader->options;
    double packing = frame->area / (box->side[0] * box->side[1]);
    bool colliding = options->mode != BP_MODE_NONE && options->steps + options->warmup > 0;
    if (!colliding || !bp_reader_lacks_radii(reader) || packing <= BP_CLOSEST_PACKING)
        return BP_OK;
    const char *ignored = frame->schema.ignored;
    char advice[BP_READER_NOTES_SIZE] = "";
    if (*ignored)
        (void)snprintf(advice, sizeof advice,
                       "If the radii or diameters are among the columns that were ignored (%s), "
                       "name all the columns with --header%s%s. ",
                       ignored, *frame->assumed_columns ? ", starting " : "", frame->assumed_columns);
    return bp_istream_fail_at(&reader->stream, 0,
                              "%s, and %zu balls of radius 1 cannot fit in %g by %g: the packing would be %.3g, and "
                              "the limit is %g. %s%s their size with --radius",
                              *ignored ? "no column is known to hold radii" : "it gives no radii", frame->count,
                              box->side[0], box->side[1], packing, BP_CLOSEST_PACKING, advice,
                              *ignored ? "Otherwise give" : "Give");
}

// Adds the balls to the world. If the world refuses them, this looks for the first bad ball, in order to name its line.
static bp_status fill_world(bp_reader *reader, bp_world *world)
{
    size_t count = reader->balls.count;
    bp_status status = bp_build_reserve(world, count);
    if (status != BP_OK || (status = bp_build_add_distinct(world, reader->balls.items, count)) == BP_OK)
        return status;
    for (size_t i = 0; i < count; i++) {
        if (bp_build_check_ball(world, &reader->balls.items[i]) != BP_OK) {
            bp_istream_fail_at(&reader->stream, reader->lines.items[i], "%s", bp_error_message());
            return fail_with_notes(reader);
        }
    }
    return status;
}

bp_status bp_reader_make_world(bp_reader *reader, bp_world **world)
{
    world_box box = {0};
    *world = NULL;
    bp_status status = check_frame(reader);
    if (status != BP_OK || (status = choose_box(reader, &box)) != BP_OK ||
        (status = check_packing(reader, &box)) != BP_OK)
        return status;
    note_defaults(reader);
    // Wrap the positions, unless the world has the same periodic box as the file and so will wrap them itself.
    for (int axis = 0; axis < 2; axis++)
        if (!bp_boundary_is_periodic(box.boundary, axis) || is_given(reader, BP_OPTION_BOX))
            wrap_positions(reader, axis);

    status = bp_world_create(world, box.corner[0], box.corner[1], box.side[0], box.side[1], box.boundary);
    if (status != BP_OK && status != BP_ERROR_MEMORY)
        return bp_istream_fail_at(&reader->stream, 0, "%s", bp_error_message());
    if (status == BP_OK && (status = fill_world(reader, *world)) != BP_OK) {
        bp_world_destroy(*world);
        *world = NULL;
    }
    return status;
}
