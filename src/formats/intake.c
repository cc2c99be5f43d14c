#include "formats/intake.h"

#include "crew/crew.h"
#include "engine/inspect.h"
#include "formats/cell.h"
#include "formats/decimal.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 1024, BYTES_PER_ROW = BP_BYTES_PER_BALL + sizeof(bp_ball) + sizeof(uint64_t) };

void bp_intake_release(bp_intake *intake)
{
    bp_text_close(&intake->text);
    free(intake->balls);
    free(intake->lines);
    free(intake->by_id);
}

static bp_status refuse_memory(bp_intake *intake)
{
    return intake->text.status = bp_error_set(BP_ERROR_MEMORY, "%s: out of memory after reading %zu balls",
                                              intake->text.path, intake->sheet.count);
}

static size_t most_balls(void)
{
    uint64_t fitting = bp_crew_memory() / (uint64_t)bp_crew_size() / BYTES_PER_ROW;
    return fitting < BP_MAX_BALLS ? fitting : BP_MAX_BALLS;
}

static bp_status grow(bp_intake *intake)
{
    size_t capacity = FIRST_CAPACITY;
    if (intake->capacity > 0) {
        size_t most = most_balls();
        if (intake->capacity >= most)
            return bp_text_fail(&intake->text, "there are more balls than the %zu that this machine can load", most);
        capacity = 2 * intake->capacity < most ? 2 * intake->capacity : most;
    }
    bp_ball *balls = realloc(intake->balls, capacity * sizeof *balls);
    intake->balls = balls ? balls : intake->balls;
    uint64_t *lines = realloc(intake->lines, capacity * sizeof *lines);
    intake->lines = lines ? lines : intake->lines;
    if (!balls || !lines)
        return refuse_memory(intake);
    intake->capacity = capacity;
    return BP_OK;
}

static void note_reach(bp_sheet *sheet, const bp_ball *ball)
{
    bool first = sheet->count == 0;
    sheet->largest_radius = first || ball->radius > sheet->largest_radius ? ball->radius : sheet->largest_radius;
    for (int axis = 0; axis < 2; axis++) {
        double low = (axis ? ball->y : ball->x) - ball->radius;
        double high = (axis ? ball->y : ball->x) + ball->radius;
        sheet->low[axis] = first || low < sheet->low[axis] ? low : sheet->low[axis];
        sheet->high[axis] = first || high > sheet->high[axis] ? high : sheet->high[axis];
    }
}

bp_status bp_intake_add(bp_intake *intake, const bp_ball *ball)
{
    bp_sheet *sheet = &intake->sheet;
    if (sheet->count == BP_MAX_BALLS)
        return bp_text_fail(&intake->text, "there are more balls than the limit of %d", BP_MAX_BALLS);
    note_reach(sheet, ball);
    sheet->count++;
    if (bp_crew_keeper(ball->id) != bp_crew_rank())
        return BP_OK;
    if (sheet->kept == intake->capacity && grow(intake) != BP_OK)
        return intake->text.status;
    intake->balls[sheet->kept] = *ball;
    intake->lines[sheet->kept++] = intake->text.number;
    return BP_OK;
}

bp_status bp_intake_read_count(bp_intake *intake, const char *word, size_t *count)
{
    uint64_t claimed = 0;
    if (!*word || word[strspn(word, "0123456789")])
        return bp_text_fail(&intake->text, "expected the number of balls, not '%.40s'", word);
    if (!bp_decimal_read_whole(word, &claimed) || claimed > BP_MAX_BALLS)
        return bp_text_fail(&intake->text, "it claims %.40s balls, and the limit is %d", word, BP_MAX_BALLS);
    *count = claimed;
    return BP_OK;
}

bp_status bp_intake_read_bounds(bp_intake *intake, int axis, const char *low, const char *high)
{
    double bounds[2];
    if (bp_cell_read_number(intake, low, &bounds[0]) != BP_OK || bp_cell_read_number(intake, high, &bounds[1]) != BP_OK)
        return intake->text.status;
    double side = bounds[1] - bounds[0];
    if (!(side > 0 && isfinite(side)))
        return bp_text_fail(&intake->text, "the box cannot run from %g to %g", bounds[0], bounds[1]);
    // From 0.1 to 64.1 is 64, though the doubles differ by a little less.
    double rounding = bounds[0] == 0 ? 0 : 0x1p-52 * fmax(fabs(bounds[0]), fabs(bounds[1]));
    intake->sheet.corner[axis] = bounds[0];
    intake->sheet.side[axis] = bp_decimal_round(side, rounding);
    intake->sheet.boxed = intake->sheet.side[0] > 0 && intake->sheet.side[1] > 0;
    return BP_OK;
}

bp_status bp_intake_check_tilt(bp_intake *intake, double tilt)
{
    if (tilt == 0)
        return BP_OK;
    return bp_text_fail(&intake->text,
                        "the box is tilted (triclinic) by %g, and ballpit's boxes are rectangles along the axes", tilt);
}

void bp_intake_set_periodic(bp_intake *intake, bool along_x, bool along_y)
{
    intake->sheet.boundary = along_x != along_y ? BP_FILE_BOUNDARY_MIXED
                             : along_x          ? BP_FILE_BOUNDARY_PERIODIC
                                                : BP_FILE_BOUNDARY_WALLS;
}

void bp_intake_remark(bp_intake *intake, const char *format, ...)
{
    char remark[BP_REMARKS_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(remark, sizeof remark, format, arguments);
    va_end(arguments);
    bp_text_make_printable(remark);
    char *remarks = intake->sheet.remarks;
    size_t used = strlen(remarks);
    if (snprintf(remarks + used, BP_REMARKS_SIZE - used, "%s%s", used ? "; " : "", remark) < 0)
        remarks[used] = '\0';
}

// The entry that holds an id, or the empty one that would.
static uint32_t *find_entry(const bp_intake *intake, uint64_t id)
{
    uint64_t scattered = (id ^ id >> 32) * 0x9e3779b97f4a7c15U;
    for (size_t at = scattered >> 32;; at++) {
        uint32_t *entry = &intake->by_id[at & (intake->by_id_size - 1)];
        if (*entry == 0 || intake->balls[*entry - 1].id == id)
            return entry;
    }
}

bp_status bp_intake_index(bp_intake *intake)
{
    if (intake->by_id)
        return BP_OK;
    for (intake->by_id_size = 1; intake->by_id_size < 2 * intake->sheet.kept;)
        intake->by_id_size *= 2;
    if (!(intake->by_id = calloc(intake->by_id_size, sizeof *intake->by_id)))
        return refuse_memory(intake);
    for (size_t i = 0; i < intake->sheet.kept; i++) {
        uint32_t *entry = find_entry(intake, intake->balls[i].id);
        if (*entry)
            return bp_text_fail_at(&intake->text, intake->lines[i],
                                   "id %" PRIu64 " is given twice: it is also on line %" PRIu64,
                                   intake->balls[i].id + intake->sheet.id_shift, intake->lines[*entry - 1]);
        *entry = (uint32_t)i + 1;
    }
    return BP_OK;
}

bp_ball *bp_intake_find(const bp_intake *intake, uint64_t id)
{
    uint32_t entry = *find_entry(intake, id);
    return entry ? &intake->balls[entry - 1] : NULL;
}

// Goes through the frames up to number `last`, or through all for 0. It reads that one, or else every one or none.
static bp_status walk_frames(bp_intake *intake, bp_status (*read_frame)(bp_intake *, bool), uint64_t last, bool every)
{
    bp_text *text = &intake->text;
    for (intake->frames = 0; (last == 0 || intake->frames < last) && bp_text_next_filled(text);) {
        bp_text_hold(text);
        intake->sheet = (bp_sheet){0};
        intake->frames++;
        if (read_frame(intake, every || intake->frames == last) == BP_ERROR_FORMAT && intake->frames > 1)
            return bp_error_set(BP_ERROR_FORMAT,
                                "%s (this is frame %" PRIu64 "; --frame %" PRIu64 " reads the one before)",
                                bp_error_message(), intake->frames, intake->frames - 1);
    }
    return text->status;
}

bp_status bp_intake_read_frames(bp_intake *intake, bp_status (*read_frame)(bp_intake *intake, bool wanted))
{
    uint64_t wanted = intake->typed->frame;
    // Skipping a frame is many times quicker than reading it, so it pays to count them first.
    if (wanted == 0 && intake->text.rewindable) {
        if (walk_frames(intake, read_frame, 0, false) != BP_OK || bp_text_rewind(&intake->text) != BP_OK)
            return intake->text.status;
        wanted = intake->frames;
    }
    return walk_frames(intake, read_frame, wanted, wanted == 0);
}
