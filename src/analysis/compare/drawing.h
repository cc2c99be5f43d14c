// What the two collision rules are, for a reader who has not met them.
#ifndef BP_ANALYSIS_COMPARE_DRAWING_H
#define BP_ANALYSIS_COMPARE_DRAWING_H

#include <stdio.h>

// Adds to a page two sentences, and a drawing of one glancing blow under each rule.
void bp_drawing_explain_rules(FILE *file);

#endif
