// The sections of a data file that have a row for each type: its name, and its mass.
#ifndef BP_FORMATS_LAMMPS_TYPES_H
#define BP_FORMATS_LAMMPS_TYPES_H

#include "formats/lammps_lines.h"

// Zeroed, it has no masses. The caller frees `entries`.
typedef struct bp_lammps_masses {
    struct bp_lammps_mass {
        uint32_t type;
        double mass;
    } * entries;
    size_t count, capacity;
} bp_lammps_masses;

// Each reads the present row of its section.
bp_status bp_lammps_types_read_label(bp_lammps_lines *row);
bp_status bp_lammps_types_read_mass(bp_lammps_lines *row, bp_lammps_masses *masses);

// Gives each ball the mass of its type, unless it has one of its own or from --mass.
bp_status bp_lammps_types_weigh(bp_reader *reader, bp_lammps_masses *masses);

#endif
