// The table of figures, and how a value of one is written for people. All commands read this table for their text,
// JSON, CSV and pages, so these cannot disagree. A figure that is undefined or was not measured is NaN.
#ifndef BP_REPORT_FIGURES_H
#define BP_REPORT_FIGURES_H

#include "report/figure_list.h"
#include "report/table.h"

#define BP_FIGURE_ID(id, ...) id,
typedef enum bp_figure_id { BP_FIGURE_LIST(BP_FIGURE_ID) BP_FIGURE_COUNT } bp_figure_id;

typedef enum bp_figure_kind {
    BP_KIND_TEXT,
    BP_KIND_TRUTH, // 0 or 1
    BP_KIND_WHOLE,
    BP_KIND_REAL,    // shown to the figure's digits
    BP_KIND_PRECISE, // shown to the seven digits of a float
    BP_KIND_PAIR,    // two such numbers
    BP_KIND_RATE,    // shown as 3.5M
    BP_KIND_SHARE,   // shown in percent
    BP_KIND_CHANGE,  // a share with its sign
    BP_KIND_TINY     // shown as +1.2e-09
} bp_figure_kind;

typedef struct bp_figure {
    const char *key, *label, *unit;
    bp_figure_kind kind;
    int digits;
} bp_figure;

extern const bp_figure bp_figures_table[BP_FIGURE_COUNT];

enum { BP_NUMBER_SIZE = 64, BP_HASH_SIZE = 17 };

// One figure with its value. What a command reports is a list of these, in the order in which they are written.
typedef struct bp_value {
    bp_figure_id id;
    double number, second; // only a PAIR has a second
    const char *text;      // of a TEXT; NULL while it is undefined
    const char *owner;     // a wall or a type, if the figure is of that alone; its column is then OWNER_KEY
} bp_value;

// A number for every figure, for those who gather theirs bit by bit.
typedef struct bp_figures {
    double values[BP_FIGURE_COUNT];
} bp_figures;

// Every figure NaN.
bp_figures bp_figures_unknown(void);

// A quotient, or NaN where it would not be finite.
double bp_figures_ratio(double numerator, double denominator);

// Writes one number of a figure, or "-" if it is not finite.
void bp_figures_format(char text[BP_NUMBER_SIZE], bp_figure_id id, double number);

// Writes a state's hash as every command reports it.
void bp_figures_format_hash(char text[BP_HASH_SIZE], uint64_t hash);

// Add a cell to a table: a figure's label with its unit, or one number of it.
void bp_figures_add_heading(bp_table *table, bp_figure_id id);
void bp_figures_add_cell(bp_table *table, bp_figure_id id, double number);

#endif
