#include "formats/csv_frames.h"

#include "formats/text/decimal.h"
#include "formats/text/row.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

// ---- Numbered frames ------------------------------------------------------------------------------------------------

// The reader's index has the frames that have been met, but they are rising and distinct only after sort_out.
typedef struct numbers {
    bp_frame_index *index;
    double latest;
    bool mixed; // the rows are not in order of frame
} numbers;

static int compare_places(const void *first, const void *second)
{
    const bp_frame_place *a = first, *b = second;
    if (a->number != b->number)
        return a->number > b->number ? 1 : -1;
    return (a->start.offset > b->start.offset) - (a->start.offset < b->start.offset);
}

// A frame's place comes to reach from its first row to its last, with those of other frames in between.
static void sort_out(const numbers *met)
{
    if (!met->mixed)
        return;
    bp_frame_place *places = met->index->places;
    qsort(places, met->index->count, sizeof *places, compare_places);
    size_t distinct = 1;
    for (size_t i = 1; i < met->index->count; i++) {
        if (places[i].number > places[distinct - 1].number)
            places[distinct++] = places[i];
        places[distinct - 1].last_row = places[i].last_row;
    }
    met->index->count = distinct;
}

static bool next_row(bp_csv_table *rows, double *number)
{
    return bp_csv_table_next(rows) && bp_row_read(rows->reader, rows->splitter->cells, BP_MEANS_FRAME, number) == BP_OK;
}

// Moves to the next row, and makes its frame the latest. While only the index is wanted, it moves on over that frame.
static bool next_numbered(bp_csv_table *rows, numbers *met)
{
    bp_frame_index *index = met->index;
    double number = 0;
    if (!next_row(rows, &number))
        return false;
    if (index->count == 0 || number != met->latest) {
        if (index->count == index->capacity) {
            sort_out(met);
            bp_reader_grow_index(rows->reader);
        }
        met->mixed |= index->count > 0 && number < met->latest;
        met->latest = number;
        if (bp_reader_add_place(rows->reader, (bp_frame_place){.start = rows->start, .number = number}) != BP_OK)
            return false;
    }
    if (rows->reader->indexing)
        bp_csv_table_skip_alike(rows, BP_MEANS_FRAME);
    index->places[index->count - 1].last_row = rows->start.offset;
    return true;
}

// While the rows are in order, all frames but the latest are whole.
static uint64_t count_whole(const numbers *met)
{
    return met->mixed || met->index->count == 0 ? 0 : met->index->count - 1;
}

static void index_numbered(bp_csv_table *rows, numbers *met)
{
    while (next_numbered(rows, met))
        continue;
    sort_out(met);
}

// This takes one pass, so a pipe may be of any length.
static bp_status read_last(bp_csv_table *rows, numbers *met)
{
    for (double highest = -INFINITY; next_numbered(rows, met);) {
        if (met->latest > highest)
            bp_reader_start_over(rows->reader);
        highest = fmax(highest, met->latest);
        if (met->latest == highest)
            bp_row_add(rows->reader, rows->splitter->cells);
    }
    sort_out(met);
    return bp_reader_offer_frame(rows->reader, count_whole(met));
}

// Only the whole file can tell which number is the frame's. A fault that comes after that frame does no harm to it.
static bp_status read_chosen(bp_csv_table *rows, numbers *met, uint64_t frame)
{
    bp_reader *reader = rows->reader;
    if (bp_text_mark(&reader->text) != BP_OK)
        return reader->text.status;
    index_numbered(rows, met);
    if (frame > met->index->count || (reader->text.status != BP_OK && frame > count_whole(met)))
        return bp_reader_offer_frame(reader, count_whole(met));
    if (reader->text.status != BP_OK)
        bp_reader_remark(reader, "took the frames to be in order, and passed over a fault: %s", bp_error_message());
    double wanted = met->index->places[frame - 1].number;
    bp_csv_table_rewind(rows);
    for (double number = 0; next_row(rows, &number) && (met->mixed || number <= wanted);)
        if (number == wanted)
            bp_row_add(reader, rows->splitter->cells);
    return reader->text.status;
}

static bp_status read_numbered(bp_csv_table *rows)
{
    bp_reader *reader = rows->reader;
    numbers met = {.index = &reader->index};
    if (reader->indexing) {
        index_numbered(rows, &met);
        if (reader->text.status != BP_OK)
            reader->index.count = count_whole(&met);
        return reader->text.status;
    }
    bp_status status = reader->typed->frame ? read_chosen(rows, &met, reader->typed->frame) : read_last(rows, &met);
    reader->frames = reader->index.count;
    return status;
}

// ---- Clocks ---------------------------------------------------------------------------------------------------------

// Rows in a row that show the same time.
typedef struct run {
    char clock[2 * BP_COLUMN_NAME_SIZE];
    uint64_t rows;
    uint64_t ids; // the sum of their checksums, which is the same in any order
} run;

static bool goes_back(const char *earlier, const char *later)
{
    double times[2];
    char mark = 0;
    return bp_decimal_read(earlier, &times[0], &mark) && bp_decimal_read(later, &times[1], &mark) &&
           times[1] < times[0];
}

// The frames that the clock parts the rows into, each of `length` rows; 0 unless they are alike enough to be frames.
static uint64_t count_runs(bp_csv_table *rows, uint64_t *length)
{
    bool has_ids = bp_columns_have(&rows->reader->sheet.columns, BP_MEANS_ID);
    run first = {0};
    run now = {0};
    for (uint64_t runs = 1;; now.rows++) {
        bool more = bp_csv_table_next(rows);
        const char *clock = more ? bp_csv_table_cell(rows, BP_MEANS_CLOCK) : "";
        if (!more || (now.rows > 0 && strncmp(clock, now.clock, sizeof now.clock - 1) != 0)) {
            first = runs == 1 ? now : first;
            *length = first.rows;
            if (now.rows != first.rows || now.ids != first.ids || (more && now.rows < 2) || goes_back(now.clock, clock))
                return 0;
            if (!more)
                return runs;
            runs++;
            now = (run){0};
        }
        if (now.rows == 0) {
            (void)snprintf(now.clock, sizeof now.clock, "%s", clock);
            if (bp_reader_add_place(rows->reader, (bp_frame_place){.start = rows->start}) != BP_OK)
                return 0;
        }
        rows->reader->index.places[runs - 1].last_row = rows->start.offset;
        const char *id = has_ids ? bp_csv_table_cell(rows, BP_MEANS_ID) : "";
        now.ids += crc32_z(0, (const Bytef *)id, strlen(id));
    }
}

static bp_status read_stretch(bp_csv_table *rows, uint64_t first, uint64_t end)
{
    for (uint64_t row = 0; row < end && bp_csv_table_next(rows); row++)
        if (row >= first)
            bp_row_add(rows->reader, rows->splitter->cells);
    return rows->reader->text.status;
}

static bp_status read_clocked(bp_csv_table *rows)
{
    bp_reader *reader = rows->reader;
    const char *name = reader->sheet.columns.places[BP_MEANS_CLOCK].name;
    uint64_t length = 0;
    if (bp_text_mark(&reader->text) != BP_OK)
        return reader->text.status;
    reader->index.count = reader->frames = count_runs(rows, &length);
    if (reader->text.status != BP_OK || reader->indexing || bp_csv_table_rewind(rows) != BP_OK)
        return reader->text.status;
    if (reader->frames == 0) {
        bp_reader_remark(
            reader, "took all rows as one frame: if the column %s parts frames, name it frame with --header", name);
        return read_stretch(rows, 0, UINT64_MAX);
    }
    if (reader->frames > 1)
        bp_reader_remark(reader, "assumed that the column %s parts frames (see --header)", name);
    uint64_t frame = reader->typed->frame ? reader->typed->frame : reader->frames;
    return read_stretch(rows, (frame - 1) * length, frame * length);
}

// ---- Choosing -------------------------------------------------------------------------------------------------------

static bp_status read_sought(bp_csv_table *rows, const bp_frame_place *place)
{
    bp_reader *reader = rows->reader;
    bool numbered = bp_columns_have(&reader->sheet.columns, BP_MEANS_FRAME);
    double number = place->number;
    bp_text_seek(&reader->text, place->start);
    while (numbered ? next_row(rows, &number) : bp_csv_table_next(rows)) {
        if (number == place->number)
            bp_row_add(reader, rows->splitter->cells);
        if (rows->start.offset >= place->last_row)
            break;
    }
    return reader->text.status;
}

bp_status bp_csv_frames_read(bp_csv_table *rows)
{
    const bp_reader *reader = rows->reader;
    if (reader->sought)
        return read_sought(rows, reader->sought);
    if (bp_columns_have(&reader->sheet.columns, BP_MEANS_FRAME))
        return read_numbered(rows);
    if (bp_columns_have(&reader->sheet.columns, BP_MEANS_CLOCK))
        return read_clocked(rows);
    return reader->indexing ? BP_OK : read_stretch(rows, 0, UINT64_MAX);
}
