// A struct as a row of 8-byte words, whatever its members' sizes in memory. One table drives both directions.
#ifndef BP_ENGINE_CHECKPOINT_FIELDS_H
#define BP_ENGINE_CHECKPOINT_FIELDS_H

#include "ballpit.h"

enum { BP_CHECKPOINT_WORD = 8 };

typedef enum bp_storage { BP_AS_UINT32, BP_AS_UINT64, BP_AS_FLOAT, BP_AS_DOUBLE } bp_storage;

// A table of these ends with one that has no name.
typedef struct bp_saved_field {
    const char *name;
    size_t offset;
    bp_storage type;
    double minimum, maximum; // both 0 where a setter is the judge, or any value will do
} bp_saved_field;

size_t bp_fields_size(const bp_saved_field *table);

// Returns the end of what it wrote.
uint8_t *bp_fields_pack(const bp_saved_field *table, const void *from, uint8_t *bytes);

// Errors: FORMAT, for a value out of range.
bp_status bp_fields_unpack(const bp_saved_field *table, const uint8_t *bytes, void *to);

#endif
