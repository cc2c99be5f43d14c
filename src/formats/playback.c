#include "formats/playback.h"

#include "base/error.h"
#include "base/path.h"
#include "formats/dialects.h"
#include "formats/text/settle.h"

#include <math.h>
#include <stdlib.h>

// A box is fitted to as many frames as can be read in about a second.
enum { SAMPLED_BALLS = 1000000, SAMPLED_FRAMES = 2000 };

struct bp_playback {
    char path[BP_PATH_SIZE];
    bp_options typed;
    const bp_format *format;
    bp_reader reader;
    bp_extent extent;            // of the sampled frames, if they have no box
    char fault[BP_REMARKS_SIZE]; // that ended the frames, or empty
};

static bp_status read_from_start(bp_playback *playback)
{
    bp_status status = bp_reader_restart(&playback->reader);
    return status == BP_OK ? playback->format->read(&playback->reader) : status;
}

static bp_status index_frames(bp_playback *playback)
{
    bp_reader *reader = &playback->reader;
    bp_status status = BP_OK;
    reader->indexing = true;
    // A carriage return far into the file shows only then that it needs converting, and costs a second pass.
    do {
        reader->index.count = 0;
        if ((status = bp_reader_restart(reader)) != BP_OK || (status = bp_text_make_seekable(&reader->text)) != BP_OK)
            return status;
        status = playback->format->framed ? read_from_start(playback) : BP_OK;
    } while (!bp_text_is_seekable(&reader->text));
    reader->indexing = false;
    if (status != BP_ERROR_FORMAT || reader->index.count == 0)
        return status;
    (void)snprintf(playback->fault, sizeof playback->fault, "%s", bp_error_message());
    return BP_OK;
}

static bp_status read_sheet(bp_playback *playback, size_t index)
{
    bp_reader *reader = &playback->reader;
    reader->sought = reader->index.count > 0 ? &reader->index.places[index] : NULL;
    return read_from_start(playback);
}

static void fit_frames(bp_playback *playback)
{
    const bp_sheet *sheet = &playback->reader.sheet;
    size_t last = bp_playback_count(playback) - 1;
    if (last == 0 || bp_options_given(&playback->typed, BP_OPTION_BOX) || read_sheet(playback, 0) != BP_OK ||
        sheet->boxed)
        return;
    playback->extent = sheet->extent;
    size_t samples = SAMPLED_BALLS / (sheet->count + SAMPLED_BALLS / SAMPLED_FRAMES) + 1;
    samples = samples < last ? samples : last;
    for (size_t sample = 1; sample <= samples; sample++)
        if (read_sheet(playback, sample * last / samples) == BP_OK)
            bp_reader_widen(&playback->extent, &sheet->extent);
}

bp_status bp_playback_open(bp_playback **playback, const char *path, const bp_options *typed)
{
    bp_playback *made = calloc(1, sizeof *made);
    *playback = NULL;
    if (!made)
        return bp_error_set(BP_ERROR_MEMORY, "out of memory opening %s", path);
    (void)snprintf(made->path, sizeof made->path, "%s", path);
    made->typed = *typed;
    made->typed.frame = made->typed.steps = made->typed.warmup = 0; // so balls that cannot fit may still be shown
    bp_options_forget(&made->typed, BP_OPTION_SPEEDS);
    bp_options_forget(&made->typed, BP_OPTION_TEMPERATURE);
    made->reader.typed = &made->typed;
    bp_status status = bp_format_open_text(&made->reader.text, made->path, &made->format);
    if (status != BP_OK || (status = index_frames(made)) != BP_OK) {
        bp_playback_close(made);
        return status;
    }
    fit_frames(made);
    *playback = made;
    return BP_OK;
}

void bp_playback_close(bp_playback *playback)
{
    if (playback)
        bp_reader_release(&playback->reader);
    free(playback);
}

size_t bp_playback_count(const bp_playback *playback)
{
    return playback->reader.index.count > 0 ? playback->reader.index.count : 1;
}

bp_status bp_playback_read(bp_playback *playback, size_t index, bp_playback_frame *frame)
{
    bp_reader *reader = &playback->reader;
    bp_sheet *sheet = &reader->sheet;
    *frame = (bp_playback_frame){.step = NAN, .time = NAN};
    if (index >= bp_playback_count(playback))
        return bp_error_set(BP_ERROR_ARGUMENT, "%s has no frame %zu: it has only %zu", playback->path, index + 1,
                            bp_playback_count(playback));
    bp_status status = read_sheet(playback, index);
    bp_reader_widen(&sheet->extent, &playback->extent);
    if (status != BP_OK || (status = bp_settle_world(reader, &frame->world)) != BP_OK)
        return status;
    if (*playback->fault)
        bp_reader_remark(reader, "left out what follows frame %zu: %s", bp_playback_count(playback), playback->fault);
    frame->step = sheet->has_clock[BP_CLOCK_STEP] ? sheet->clocks[BP_CLOCK_STEP] : NAN;
    frame->time = sheet->has_clock[BP_CLOCK_TIME] ? sheet->clocks[BP_CLOCK_TIME] : NAN;
    (void)snprintf(frame->notes, sizeof frame->notes, "%s", sheet->remarks);
    return BP_OK;
}
