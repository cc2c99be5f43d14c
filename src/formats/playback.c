// Reads a file's frames in any order, with one bp_reader. The reader first builds an index of where the frames are, and
// is then pointed at one frame at a time.
#include "formats/playback.h"

#include "base/error.h"
#include "formats/format.h"
#include "formats/text/reader.h"

#include <math.h>
#include <stdlib.h>

// A box is fitted to a sample of at most about this many balls and frames, which takes about a second to read.
enum { SAMPLED_BALLS = 1000000, SAMPLED_FRAMES = 2000 };

struct bp_playback {
    char path[BP_PATH_SIZE];
    bp_options options;
    bp_reader reader;
    bp_bounding_box bounds;           // of the sampled frames, if the file has no box
    char fault[BP_READER_NOTES_SIZE]; // the message of the error that ended the indexing, or empty
};

static bp_status read_from_start(bp_playback *playback)
{
    bp_status status = bp_reader_restart(&playback->reader);
    return status == BP_OK ? playback->reader.format->read(&playback->reader) : status;
}

// Fills the reader's index. A format error after the first complete frame is not a failure: the index just ends there.
static bp_status index_frames(bp_playback *playback)
{
    bp_reader *reader = &playback->reader;
    bp_status status = BP_OK;
    reader->indexing = true;
    // A file may turn out to need converting only when a carriage return is met far into it. It is then indexed again.
    do {
        reader->index.count = 0;
        if ((status = bp_reader_restart(reader)) != BP_OK ||
            (status = bp_istream_make_seekable(&reader->stream)) != BP_OK)
            return status;
        status = reader->format->has_frames ? read_from_start(playback) : BP_OK;
    } while (!bp_istream_is_seekable(&reader->stream));
    reader->indexing = false;
    if (status != BP_ERROR_FORMAT || reader->index.count == 0)
        return status;
    (void)snprintf(playback->fault, sizeof playback->fault, "%s", bp_error_message());
    return BP_OK;
}

// Reads one frame into the reader. A file without frames has an empty index, and is read whole.
static bp_status read_frame(bp_playback *playback, size_t index)
{
    bp_reader *reader = &playback->reader;
    reader->target = reader->index.count > 0 ? &reader->index.items[index] : NULL;
    return read_from_start(playback);
}

// If the frames have no box, finds the bounds of an even sample of them, so that they can all be shown in one box.
static void sample_bounds(bp_playback *playback)
{
    const bp_parsed_frame *parsed = &playback->reader.frame;
    size_t last = bp_playback_count(playback) - 1;
    if (last == 0 || bp_options_given(&playback->options, BP_OPTION_BOX) || read_frame(playback, 0) != BP_OK ||
        parsed->has_box)
        return;
    playback->bounds = parsed->bounds;
    // Each frame is charged its balls plus a fixed overhead, which keeps the sample within both limits.
    size_t samples = SAMPLED_BALLS / (parsed->count + SAMPLED_BALLS / SAMPLED_FRAMES) + 1;
    samples = samples < last ? samples : last;
    for (size_t sample = 1; sample <= samples; sample++)
        if (read_frame(playback, sample * last / samples) == BP_OK)
            bp_reader_merge_bounds(&playback->bounds, &parsed->bounds);
}

bp_status bp_playback_open(bp_playback **playback, const char *path, const bp_options *options)
{
    bp_playback *opened = calloc(1, sizeof *opened);
    *playback = NULL;
    if (!opened)
        return bp_error_set(BP_ERROR_MEMORY, "out of memory opening %s", path);
    (void)snprintf(opened->path, sizeof opened->path, "%s", path);
    opened->options = *options;
    // Setting the steps to 0 makes the reader accept even balls that cannot fit in their box.
    opened->options.frame = opened->options.steps = opened->options.warmup = 0;
    bp_options_clear_given(&opened->options, BP_OPTION_SPEEDS);
    bp_options_clear_given(&opened->options, BP_OPTION_TEMPERATURE);
    opened->reader.options = &opened->options;
    bp_status status = bp_format_open(&opened->reader, opened->path);
    if (status != BP_OK || (status = index_frames(opened)) != BP_OK) {
        bp_playback_close(opened);
        return status;
    }
    sample_bounds(opened);
    *playback = opened;
    return BP_OK;
}

void bp_playback_close(bp_playback *playback)
{
    if (playback)
        bp_reader_close(&playback->reader);
    free(playback);
}

size_t bp_playback_count(const bp_playback *playback)
{
    return playback->reader.index.count > 0 ? playback->reader.index.count : 1;
}

bp_status bp_playback_read(bp_playback *playback, size_t index, bp_playback_frame *frame)
{
    bp_reader *reader = &playback->reader;
    bp_parsed_frame *parsed = &reader->frame;
    *frame = (bp_playback_frame){.step = NAN, .time = NAN};
    if (index >= bp_playback_count(playback))
        return bp_error_set(BP_ERROR_ARGUMENT, "%s has no frame %zu: it has only %zu", playback->path, index + 1,
                            bp_playback_count(playback));
    bp_status status = read_frame(playback, index);
    bp_reader_merge_bounds(&parsed->bounds, &playback->bounds);
    if (status != BP_OK || (status = bp_reader_make_world(reader, &frame->world)) != BP_OK)
        return status;
    if (*playback->fault)
        bp_reader_note(reader, "left out what follows frame %zu: %s", bp_playback_count(playback), playback->fault);
    frame->step = parsed->has_clock[BP_CLOCK_STEP] ? parsed->clocks[BP_CLOCK_STEP] : NAN;
    frame->time = parsed->has_clock[BP_CLOCK_TIME] ? parsed->clocks[BP_CLOCK_TIME] : NAN;
    (void)snprintf(frame->notes, sizeof frame->notes, "%s", parsed->notes);
    return BP_OK;
}
