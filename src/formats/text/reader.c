#include "formats/text/reader.h"

#include "base/error.h"
#include "base/maths.h"
#include "engine/state/boundary.h"
#include "formats/text/cell.h"
#include "formats/text/decimal.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 1024, BYTES_PER_ROW = BP_BYTES_PER_BALL + sizeof(bp_ball) + sizeof(uint64_t) };

void bp_reader_release(bp_reader *reader)
{
    bp_text_close(&reader->text);
    free(reader->balls);
    free(reader->lines);
    free(reader->by_id);
    free(reader->index.places);
}

bp_status bp_reader_restart(bp_reader *reader)
{
    free(reader->by_id);
    reader->by_id = NULL;
    reader->sheet = (bp_sheet){0};
    reader->frames = 0;
    return reader->text.rewindable ? bp_text_seek(&reader->text, (bp_text_place){0}) : reader->text.status;
}

bp_status bp_reader_grow_index(bp_reader *reader)
{
    bp_frame_index *index = &reader->index;
    size_t capacity = 2 * index->count + FIRST_CAPACITY;
    bp_frame_place *places = realloc(index->places, capacity * sizeof *places);
    if (!places)
        return reader->text.status =
                   bp_error_set(BP_ERROR_MEMORY, "%s: out of memory counting its frames", reader->text.path);
    *index = (bp_frame_index){places, index->count, capacity};
    return BP_OK;
}

bp_status bp_reader_add_place(bp_reader *reader, bp_frame_place place)
{
    if (reader->index.count == reader->index.capacity && bp_reader_grow_index(reader) != BP_OK)
        return reader->text.status;
    reader->index.places[reader->index.count++] = place;
    return BP_OK;
}

void bp_reader_read_clock(bp_reader *reader, bp_clock_kind clock, const char *word)
{
    reader->sheet.has_clock[clock] = bp_decimal_read(word, &reader->sheet.clocks[clock], &(char){0});
}

bool bp_reader_heed_header(bp_reader *reader, const bp_column_names *own)
{
    if (*reader->typed->header)
        bp_columns_list(&reader->sheet.columns, own, reader->typed->header);
    return *reader->typed->header;
}

void bp_reader_guess_columns(bp_reader *reader, const bp_column_names *own, const char *list)
{
    bp_columns_list(&reader->sheet.columns, own, list);
    (void)snprintf(reader->sheet.guess, sizeof reader->sheet.guess, "%s", list);
}

bool bp_reader_lacks_radii(const bp_reader *reader)
{
    const bp_columns *columns = &reader->sheet.columns;
    return !bp_columns_have(columns, BP_MEANS_RADIUS) && !bp_columns_have(columns, BP_MEANS_DIAMETER) &&
           !bp_options_given(reader->typed, BP_OPTION_RADIUS);
}

bool bp_reader_lacks_velocities(const bp_reader *reader)
{
    const bp_columns *columns = &reader->sheet.columns;
    return !bp_columns_have(columns, BP_MEANS_VX) && !bp_columns_have(columns, BP_MEANS_MOMENTUM_X) &&
           !reader->sheet.has_velocities;
}

bool bp_reader_lacks_masses(const bp_reader *reader)
{
    const bp_sheet *sheet = &reader->sheet;
    return !bp_columns_have(&sheet->columns, BP_MEANS_MASS) && !bp_columns_have(&sheet->columns, BP_MEANS_DENSITY) &&
           !sheet->has_masses && !bp_options_given(reader->typed, BP_OPTION_MASS);
}

void bp_reader_start_over(bp_reader *reader)
{
    reader->sheet.count = reader->sheet.kept = 0;
    reader->sheet.area = 0;
    reader->sheet.extent = (bp_extent){0};
}

static bp_status refuse_memory(bp_reader *reader)
{
    return reader->text.status = bp_error_set(BP_ERROR_MEMORY, "%s: out of memory after reading %zu balls",
                                              reader->text.path, reader->sheet.count);
}

static size_t most_balls(const bp_part *part)
{
    uint64_t fitting = bp_part_memory(part) / BYTES_PER_ROW;
    return fitting < BP_MAX_BALLS ? fitting : BP_MAX_BALLS;
}

static bp_status grow(bp_reader *reader)
{
    size_t capacity = FIRST_CAPACITY;
    if (reader->capacity > 0) {
        size_t most = most_balls(&reader->part);
        if (reader->capacity >= most)
            return bp_text_fail(&reader->text, "there are more balls than the %zu that this machine can load", most);
        capacity = 2 * reader->capacity < most ? 2 * reader->capacity : most;
    }
    bp_ball *balls = realloc(reader->balls, capacity * sizeof *balls);
    reader->balls = balls ? balls : reader->balls;
    uint64_t *lines = realloc(reader->lines, capacity * sizeof *lines);
    reader->lines = lines ? lines : reader->lines;
    if (!balls || !lines)
        return refuse_memory(reader);
    reader->capacity = capacity;
    return BP_OK;
}

void bp_reader_widen(bp_extent *extent, const bp_extent *other)
{
    if (extent->largest_radius == 0)
        *extent = *other;
    for (int axis = 0; axis < 2 && other->largest_radius != 0; axis++) {
        extent->low[axis] = bp_maths_min(extent->low[axis], other->low[axis]);
        extent->high[axis] = bp_maths_max(extent->high[axis], other->high[axis]);
    }
    extent->largest_radius = bp_maths_max(extent->largest_radius, other->largest_radius);
}

bp_status bp_reader_add(bp_reader *reader, const bp_ball *ball)
{
    bp_sheet *sheet = &reader->sheet;
    if (sheet->count == BP_MAX_BALLS)
        return bp_text_fail(&reader->text, "there are more balls than the limit of %d", BP_MAX_BALLS);
    double radius = ball->radius;
    bp_reader_widen(&sheet->extent,
                    &(bp_extent){{ball->x - radius, ball->y - radius}, {ball->x + radius, ball->y + radius}, radius});
    sheet->area += BP_PI * radius * radius;
    sheet->lowest_id = sheet->count == 0 || ball->id < sheet->lowest_id ? ball->id : sheet->lowest_id;
    sheet->highest_id = sheet->count == 0 || ball->id > sheet->highest_id ? ball->id : sheet->highest_id;
    sheet->count++;
    if (bp_part_owner(&reader->part, ball->id) != reader->part.index)
        return BP_OK;
    if (sheet->kept == reader->capacity && grow(reader) != BP_OK)
        return reader->text.status;
    reader->balls[sheet->kept] = *ball;
    reader->lines[sheet->kept++] = reader->text.number;
    return BP_OK;
}

bp_status bp_reader_read_count(bp_reader *reader, const char *word, size_t *count)
{
    uint64_t claimed = 0;
    if (!*word || word[strspn(word, "0123456789")])
        return bp_text_fail(&reader->text, "expected the number of balls, not '%.40s'", word);
    if (!bp_decimal_read_whole(word, &claimed) || claimed > BP_MAX_BALLS)
        return bp_text_fail(&reader->text, "it claims %.40s balls, and the limit is %d", word, BP_MAX_BALLS);
    *count = claimed;
    return BP_OK;
}

bp_status bp_reader_read_bounds(bp_reader *reader, int axis, const char *low, const char *high)
{
    double bounds[2];
    if (bp_cell_read_number(reader, low, &bounds[0]) != BP_OK || bp_cell_read_number(reader, high, &bounds[1]) != BP_OK)
        return reader->text.status;
    double side = bounds[1] - bounds[0];
    if (!(side > 0 && isfinite(side)))
        return bp_text_fail(&reader->text, "the box cannot run from %g to %g", bounds[0], bounds[1]);
    // From 0.1 to 64.1 is 64, though the doubles differ by a little less.
    double rounding = bounds[0] == 0 ? 0 : 0x1p-52 * fmax(fabs(bounds[0]), fabs(bounds[1]));
    reader->sheet.corner[axis] = bounds[0];
    reader->sheet.side[axis] = bp_decimal_round(side, rounding);
    reader->sheet.boxed = reader->sheet.side[0] > 0 && reader->sheet.side[1] > 0;
    return BP_OK;
}

bp_status bp_reader_check_tilt(bp_reader *reader, double tilt)
{
    if (tilt == 0)
        return BP_OK;
    return bp_text_fail(&reader->text,
                        "the box is tilted (triclinic) by %g, and ballpit's boxes are rectangles along the axes", tilt);
}

void bp_reader_set_periodic(bp_reader *reader, bool along_x, bool along_y)
{
    reader->sheet.has_boundary = true;
    reader->sheet.boundary = bp_boundary_of(along_x, along_y);
}

void bp_reader_remark(bp_reader *reader, const char *format, ...)
{
    char remark[BP_REMARKS_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(remark, sizeof remark, format, arguments);
    va_end(arguments);
    bp_words_make_printable(remark);
    char *remarks = reader->sheet.remarks;
    size_t used = strlen(remarks);
    if (snprintf(remarks + used, BP_REMARKS_SIZE - used, "%s%s", used ? "; " : "", remark) < 0)
        remarks[used] = '\0';
}

// The entry that holds an id, or the empty one that would.
static uint32_t *find_entry(const bp_reader *reader, uint64_t id)
{
    uint64_t scattered = (id ^ id >> 32) * 0x9e3779b97f4a7c15U;
    for (size_t at = scattered >> 32;; at++) {
        uint32_t *entry = &reader->by_id[at & (reader->by_id_size - 1)];
        if (*entry == 0 || reader->balls[*entry - 1].id == id)
            return entry;
    }
}

bp_status bp_reader_index(bp_reader *reader)
{
    if (reader->by_id)
        return BP_OK;
    for (reader->by_id_size = 1; reader->by_id_size < 2 * reader->sheet.kept;)
        reader->by_id_size *= 2;
    if (!(reader->by_id = calloc(reader->by_id_size, sizeof *reader->by_id)))
        return refuse_memory(reader);
    for (size_t i = 0; i < reader->sheet.kept; i++) {
        uint32_t *entry = find_entry(reader, reader->balls[i].id);
        if (*entry)
            return bp_text_fail_at(&reader->text, reader->lines[i],
                                   "id %" PRIu64 " is given twice: it is also on line %" PRIu64,
                                   reader->balls[i].id + reader->sheet.id_shift, reader->lines[*entry - 1]);
        *entry = (uint32_t)i + 1;
    }
    return BP_OK;
}

bp_ball *bp_reader_find(const bp_reader *reader, uint64_t id)
{
    uint32_t entry = *find_entry(reader, id);
    return entry ? &reader->balls[entry - 1] : NULL;
}

bp_status bp_reader_offer_frame(bp_reader *reader, uint64_t whole)
{
    if (reader->text.status != BP_ERROR_FORMAT || whole == 0 || reader->indexing)
        return reader->text.status;
    return bp_error_set(BP_ERROR_FORMAT, "%s (this is frame %" PRIu64 "; --frame %" PRIu64 " reads the one before)",
                        bp_error_message(), whole + 1, whole);
}

// Goes through the frames up to number `last`, or through all for 0. It reads that one, or else every one or none.
static bp_status walk_frames(bp_reader *reader, bp_status (*read_frame)(bp_reader *, bool), uint64_t last, bool every)
{
    bp_text *text = &reader->text;
    for (reader->frames = 0; (last == 0 || reader->frames < last) && bp_text_next_filled(text);) {
        bp_text_hold(text);
        reader->sheet = (bp_sheet){0};
        reader->frames++;
        bp_frame_place place = {.start = bp_text_tell(text)};
        if (read_frame(reader, every || reader->frames == last) != BP_OK)
            return bp_reader_offer_frame(reader, reader->frames - 1);
        if (reader->indexing)
            bp_reader_add_place(reader, place);
    }
    return bp_reader_offer_frame(reader, reader->frames);
}

bp_status bp_reader_read_frames(bp_reader *reader, bp_status (*read_frame)(bp_reader *reader, bool wanted))
{
    if (reader->indexing)
        return walk_frames(reader, read_frame, 0, false);
    if (reader->sought)
        return bp_text_seek(&reader->text, reader->sought->start) == BP_OK ? read_frame(reader, true)
                                                                           : reader->text.status;
    uint64_t wanted = reader->typed->frame;
    // Skipping a frame is many times quicker than reading it, so it pays to count them first.
    if (wanted == 0 && reader->text.rewindable) {
        if (walk_frames(reader, read_frame, 0, false) != BP_OK || bp_text_rewind(&reader->text) != BP_OK)
            return reader->text.status;
        wanted = reader->frames;
    }
    return walk_frames(reader, read_frame, wanted, wanted == 0);
}
