// Reads one cell of a file. A cell that is not plainly what is called for is an error, never a zero. These return NULL,
// or the complaint, which reads on from the cell's text: "'abc'" "is not a number".
#ifndef BP_FORMATS_TEXT_CELL_H
#define BP_FORMATS_TEXT_CELL_H

#include "formats/text/reader.h"

bool bp_cell_is_number(const char *cell);

const char *bp_cell_read_real(bp_reader *reader, const char *cell, double *value);

// Also as 7.0 or 7e0, which is how numpy saves a column of whole numbers. `shift` is taken off, and what is left may be
// at most `most`.
const char *bp_cell_read_whole(bp_reader *reader, const char *cell, uint64_t shift, uint64_t most, uint64_t *value);

// Makes the cell the name of type `place` + 1.
const char *bp_cell_keep_label(bp_reader *reader, const char *cell, uint64_t place);

// A number, or a name. Names that the file has not listed are numbered from 1 as they are met.
const char *bp_cell_read_type(bp_reader *reader, const char *cell, uint32_t *type);

// An element's symbol gives its atomic number. Other names are numbered from the end of the periodic table.
const char *bp_cell_read_species(bp_reader *reader, const char *cell, uint32_t *type);

// An empty cell is no colour.
const char *bp_cell_read_colour(const char *cell, uint32_t *colour);

// Reads a real on the present line, outside the table of balls, and fails with the complaint.
bp_status bp_cell_read_number(bp_reader *reader, const char *word, double *value);

#endif
