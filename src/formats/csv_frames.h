// Which rows of a table make the frame that is wanted. Rows with the same number in the column `frame` make one, in
// whatever order they come. Without that column, a clock may part frames. Failing both, all rows are one frame.
#ifndef BP_FORMATS_CSV_FRAMES_H
#define BP_FORMATS_CSV_FRAMES_H

#include "formats/csv_table.h"

// Adds the balls of that frame, and counts the reader's frames; or only makes its index.
bp_status bp_csv_frames_read(bp_csv_table *rows);

#endif
