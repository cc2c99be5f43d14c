// Finished comparisons, laid out for people: in the terminal, or as a page.
#ifndef BP_ANALYSIS_COMPARE_PRESENTATION_H
#define BP_ANALYSIS_COMPARE_PRESENTATION_H

#include "analysis/compare/comparison.h"

// Errors: MEMORY. Write errors stay in the stream.
bp_status bp_presentation_print(const bp_comparison *comparisons, size_t count, FILE *file);
bp_status bp_presentation_write_page(const bp_comparison *comparisons, size_t count, const char *title, FILE *file);

#endif
