// A comparison in plain sentences. Each is drawn from the measurements: none knows which rule ought to win.
#ifndef BP_ANALYSIS_COMPARE_FINDINGS_H
#define BP_ANALYSIS_COMPARE_FINDINGS_H

#include "analysis/compare/comparison.h"

enum { BP_FINDING_SIZE = 1024 };

// Whether a measure lies further from theory than chance explains.
bool bp_findings_is_fault(const bp_trial *trial, bp_figure_id measure);

typedef struct bp_findings {
    size_t count;
    char paragraphs[BP_MAX_RULES + 3][BP_FINDING_SIZE];
} bp_findings;

void bp_findings_draw(const bp_comparison *comparison, bp_findings *findings);

// The whole of one or more starts in three sentences: which rules were right, which were wrong, and what they cost.
typedef struct bp_overview {
    char sentences[3][BP_FINDING_SIZE];
} bp_overview;

void bp_findings_sum_up(const bp_comparison *comparisons, size_t count, bp_overview *overview);

#endif
