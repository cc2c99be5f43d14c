#include "engine/checkpoint/fields.h"

#include "base/error.h"
#include "engine/checkpoint/checkpoint.h"

#include <string.h>

// A field as the file has it: a whole number, or the bits of a double.
typedef union word {
    uint64_t whole;
    double real;
} word;

size_t bp_fields_size(const bp_saved_field *table)
{
    size_t size = 0;
    for (; table->name; table++)
        size += BP_CHECKPOINT_WORD;
    return size;
}

uint8_t *bp_fields_pack(const bp_saved_field *table, const void *from, uint8_t *bytes)
{
    for (const bp_saved_field *row = table; row->name; row++, bytes += BP_CHECKPOINT_WORD) {
        const void *member = (const char *)from + row->offset;
        word value;
        if (row->type == BP_AS_UINT32)
            value.whole = *(const uint32_t *)member;
        else if (row->type == BP_AS_FLOAT)
            value.real = *(const float *)member;
        else
            memcpy(&value, member, sizeof value);
        bp_checkpoint_put(bytes, value.whole, BP_CHECKPOINT_WORD);
    }
    return bytes;
}

bp_status bp_fields_unpack(const bp_saved_field *table, const uint8_t *bytes, void *to)
{
    for (const bp_saved_field *row = table; row->name; row++, bytes += BP_CHECKPOINT_WORD) {
        word value = {bp_checkpoint_get(bytes, BP_CHECKPOINT_WORD)};
        double number = row->type >= BP_AS_FLOAT ? value.real : (double)value.whole;
        if (row->minimum != row->maximum && !(number >= row->minimum && number <= row->maximum))
            return bp_error_set(BP_ERROR_FORMAT, "%s cannot be %g", row->name, number);
        void *member = (char *)to + row->offset;
        if (row->type == BP_AS_UINT32)
            *(uint32_t *)member = (uint32_t)value.whole;
        else if (row->type == BP_AS_FLOAT)
            *(float *)member = (float)value.real;
        else
            memcpy(member, &value, sizeof value);
    }
    return BP_OK;
}
