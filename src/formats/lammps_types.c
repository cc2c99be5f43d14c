#include "formats/lammps_types.h"

#include "base/error.h"
#include "formats/text/cell.h"

#include <inttypes.h>
#include <stdlib.h>

bp_status bp_lammps_types_read_label(bp_lammps_lines *row)
{
    bp_reader *reader = row->reader;
    uint64_t place = 0;
    if (row->count != 2 || bp_cell_read_whole(reader, row->words[0], 1, UINT32_MAX, &place))
        return bp_text_fail(&reader->text, "expected a type's number, from 1, and its label");
    reader->labels_listed = true;
    const char *complaint = bp_cell_keep_label(reader, row->words[1], place);
    return complaint ? bp_text_fail(&reader->text, "'%.40s' %s", row->words[1], complaint) : BP_OK;
}

bp_status bp_lammps_types_read_mass(bp_lammps_lines *row, bp_lammps_masses *masses)
{
    bp_reader *reader = row->reader;
    struct bp_lammps_mass entry = {0};
    const char *complaint = bp_cell_read_type(reader, row->words[0], &entry.type);
    if (complaint)
        return bp_text_fail(&reader->text, "the type '%.40s' %s", row->words[0], complaint);
    if (bp_cell_read_number(reader, row->words[1], &entry.mass) != BP_OK || row->count != 2)
        return bp_text_fail(&reader->text, "expected a type and its mass");
    if (masses->count == masses->capacity) {
        size_t capacity = 2 * masses->capacity + 16;
        struct bp_lammps_mass *entries = realloc(masses->entries, capacity * sizeof *entries);
        if (!entries)
            return reader->text.status = bp_error_set(BP_ERROR_MEMORY, "%s: out of memory", reader->text.path);
        *masses = (bp_lammps_masses){entries, masses->count, capacity};
    }
    masses->entries[masses->count++] = entry;
    return BP_OK;
}

static int compare_types(const void *a, const void *b)
{
    uint32_t first = ((const struct bp_lammps_mass *)a)->type;
    uint32_t second = ((const struct bp_lammps_mass *)b)->type;
    return (first > second) - (first < second);
}

bp_status bp_lammps_types_weigh(bp_reader *reader, bp_lammps_masses *masses)
{
    if (masses->count == 0 || !bp_reader_lacks_masses(reader))
        return BP_OK;
    reader->sheet.has_masses = true;
    qsort(masses->entries, masses->count, sizeof *masses->entries, compare_types);
    for (size_t i = 0; i < reader->sheet.kept; i++) {
        bp_ball *ball = &reader->balls[i];
        const struct bp_lammps_mass *found = bsearch(&(struct bp_lammps_mass){.type = ball->type}, masses->entries,
                                                     masses->count, sizeof *found, compare_types);
        if (!found)
            return bp_text_fail_at(&reader->text, reader->lines[i], "the Masses section has no type %" PRIu32,
                                   ball->type);
        ball->mass = found->mass;
    }
    return BP_OK;
}
