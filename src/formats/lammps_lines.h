// The lines of a LAMMPS data file, as words without their comments, and the headings that start its sections.
#ifndef BP_FORMATS_LAMMPS_LINES_H
#define BP_FORMATS_LAMMPS_LINES_H

#include "formats/text/reader.h"

typedef struct bp_lammps_lines {
    bp_reader *reader;
    char *words[BP_MAX_COLUMNS]; // of the present line
    size_t count;                // which may be more than were stored; 0 at the end
    const char *comment;
} bp_lammps_lines;

// Moves to the next line that has more than a comment.
bool bp_lammps_lines_next(bp_lammps_lines *lines);

// Moves on as well, and tells whether that line is a row rather than a heading or the end.
bool bp_lammps_lines_next_row(bp_lammps_lines *lines);

// Call it on a heading. LAMMPS skips the next line, whatever it says, and so does this unless it is plainly a row.
void bp_lammps_lines_enter(bp_lammps_lines *lines);

// Whether the line has these words from `place` on, and no more.
bool bp_lammps_lines_say(const bp_lammps_lines *lines, size_t place, const char *phrase);

#endif
