// The functions behind the table of formats. A reader fills a reader's sheet. A writer writes one frame, which is the
// file's `number`th, or 0 when it is to be the only one. A recogniser looks at the opening of a file.
#ifndef BP_FORMATS_DIALECTS_H
#define BP_FORMATS_DIALECTS_H

#include "formats/frame.h"
#include "formats/text/reader.h"

#include <stdio.h>

enum { BP_MAX_EXTENSIONS = 3 };

// A row of that table.
typedef struct bp_format {
    const char *extensions[BP_MAX_EXTENSIONS];
    bool framed; // it can hold a trajectory
    bool (*recognise)(const char *opening);
    bp_status (*read)(bp_reader *reader);
    bp_status (*write)(FILE *file, const bp_frame *frame, uint64_t number);
} bp_format;

// Opens a file of balls, and finds its format. Close the text whether or not this fails.
bp_status bp_format_open_text(bp_text *text, const char *path, const bp_format **format);

bp_status bp_csv_read(bp_reader *reader);
bp_status bp_csv_write(FILE *file, const bp_frame *frame, uint64_t number);

bool bp_lammps_data_recognise(const char *opening);
bp_status bp_lammps_data_read(bp_reader *reader);
bp_status bp_lammps_data_write(FILE *file, const bp_frame *frame, uint64_t number);

bool bp_lammps_dump_recognise(const char *opening);
bp_status bp_lammps_dump_read(bp_reader *reader);
bp_status bp_lammps_dump_write(FILE *file, const bp_frame *frame, uint64_t number);

bool bp_princeton_recognise(const char *opening);
bp_status bp_princeton_read(bp_reader *reader);

bool bp_xyz_recognise(const char *opening);
bp_status bp_xyz_read(bp_reader *reader);
bp_status bp_xyz_write(FILE *file, const bp_frame *frame, uint64_t number);

#endif
