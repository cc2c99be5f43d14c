// The periodic table. ASE insists that every particle is an element, and may leave its mass to be looked up.
#ifndef BP_FORMATS_TEXT_ELEMENTS_H
#define BP_FORMATS_TEXT_ELEMENTS_H

#include <stdbool.h>
#include <stdint.h>

enum { BP_ELEMENT_COUNT = 119 };

typedef struct bp_element {
    char symbol[4];
    double mass;
} bp_element;

// By atomic number. Number 0 is the placeholder X, of mass 1.
extern const bp_element bp_elements[BP_ELEMENT_COUNT];

bool bp_elements_find(const char *symbol, uint32_t *number);

#endif
