// What the columns of a data file's Atoms section are. LAMMPS knows them from its script's atom_style. We have
// --header, or else the comment that LAMMPS writes on the heading, or else only the look of the file.
#ifndef BP_FORMATS_LAMMPS_STYLES_H
#define BP_FORMATS_LAMMPS_STYLES_H

#include "formats/lammps_lines.h"

enum { BP_LAMMPS_IMAGE_FLAGS = 3 }; // columns that any style may have at its end

// What the file has shown before its atoms.
typedef struct bp_lammps_clues {
    uint64_t types; // the highest that there may be
    bool molecules; // it has bonds
    bool masses;    // it has a Masses section, which a style that gives each atom a mass has not
} bp_lammps_clues;

// Call it on the heading. It names the sheet's columns, and leaves the text before the first row.
bp_status bp_lammps_styles_name_columns(bp_lammps_lines *lines, bp_lammps_clues clues);

#endif
