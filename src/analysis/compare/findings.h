// Judges the measurements of `ballpit compare` against theory, and puts the outcome into English. The text depends only
// on the measurements: nothing here knows which rule ought to be right.
#ifndef BP_ANALYSIS_COMPARE_FINDINGS_H
#define BP_ANALYSIS_COMPARE_FINDINGS_H

#include "analysis/compare/comparison.h"

enum { BP_FINDING_SIZE = 1024 };

typedef struct bp_findings {
    size_t count;
    char texts[BP_MAX_RULES + 3][BP_FINDING_SIZE];
} bp_findings;

// Returns whether a measured figure (a named quantity, such as the pressure) differs from theory by more than its
// tolerance. A figure that cannot be judged is not a fault.
bool bp_findings_is_fault(const bp_rule_result *result, bp_figure_id figure);

// Returns the paragraphs about one start (initial state): one for each rule, and then, where they apply, one on cost,
// one on diffusion and one on what this start cannot show. They are the "findings" of the JSON output.
bp_findings bp_findings_of_start(const bp_comparison *comparison);

// Returns three sentences about all the starts: which rules were right, which were wrong, and what they cost. They are
// the "verdict" of the JSON output.
bp_findings bp_findings_verdict(const bp_comparison *comparisons, size_t count);

#endif
