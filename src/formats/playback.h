// Reads the frames (the states at successive times) of a file of balls in any order, for the viewer. Opening the file
// takes one pass, which notes where each frame starts. After that, reading a frame parses only its own records, and
// memory holds one frame and 32 bytes for each of the others.
//
// A pipe, and text that has to be decompressed or converted, is first copied to a temporary file. One thread at a time
// may use a playback. Errors are those of formats/format.h.
#ifndef BP_FORMATS_PLAYBACK_H
#define BP_FORMATS_PLAYBACK_H

#include "options/options.h"

typedef struct bp_playback bp_playback;

typedef struct bp_playback_frame {
    bp_world *world;          // the caller's to destroy, with default physics; NULL after a failure
    double step, time;        // as the file gives them, or NaN if it does not
    char notes[BP_TEXT_SIZE]; // tells the user what had to be assumed; may be empty
} bp_playback_frame;

// Opens a file. The options box, origin, boundary, header, radius and mass override it. A file that is cut off gives
// its complete frames, whose notes say so. If the file gives no box, all frames share one box that is fitted to their
// balls. In a long file that box is fitted to a sample of the frames, and is enlarged for a frame that reaches outside
// it. On failure *playback is NULL.
bp_status bp_playback_open(bp_playback **playback, const char *path, const bp_options *options);

// Closing NULL does nothing.
void bp_playback_close(bp_playback *playback);

// Returns the number of frames, which is at least 1.
size_t bp_playback_count(const bp_playback *playback);

// Reads the frame at `index`, from 0. After a fault in one frame, the others can still be read.
bp_status bp_playback_read(bp_playback *playback, size_t index, bp_playback_frame *frame);

#endif
