// A figure is a named quantity that a command reports, such as the energy or the time per step. (It is not a plot.) One
// table gives each figure's key, label and format, and all commands use it for their text, JSON, CSV and HTML, so that
// these agree. A value that is undefined or was not measured is NaN.
#ifndef BP_REPORT_FIGURES_H
#define BP_REPORT_FIGURES_H

#include "report/figure_list.h"
#include "report/table.h"

#define BP_FIGURE_ID(id, ...) id,
typedef enum bp_figure_id { BP_FIGURE_LIST(BP_FIGURE_ID) BP_FIGURE_COUNT } bp_figure_id;

// The type of a figure's value, and how the value is shown to people.
typedef enum bp_figure_kind {
    BP_KIND_TEXT,
    BP_KIND_BOOLEAN, // 0 or 1, shown as "NO" or "yes"
    BP_KIND_INTEGER, // an integer, shown as 1,000,000
    BP_KIND_REAL,    // shown to the figure's number of significant digits
    BP_KIND_PRECISE, // shown to the seven significant digits of a float
    BP_KIND_PAIR,    // two numbers, each shown like BP_KIND_PRECISE
    BP_KIND_RATE,    // shown as 3.5M
    BP_KIND_PERCENT, // a fraction, shown as 12.5%
    BP_KIND_CHANGE,  // a fraction, shown with its sign as +12.5%
    BP_KIND_DRIFT    // a signed number that is usually tiny, shown as +1.2e-09
} bp_figure_kind;

typedef struct bp_figure {
    const char *key, *label, *unit; // see figure_list.h
    bp_figure_kind kind;
    int digits;
} bp_figure;

extern const bp_figure bp_figures_table[BP_FIGURE_COUNT];

enum { BP_NUMBER_SIZE = 64, BP_HASH_SIZE = 17 };

// One figure with its value.
typedef struct bp_figure_value {
    bp_figure_id id;
    double number, second; // only BP_KIND_PAIR uses `second`
    const char *text;      // the value of a BP_KIND_TEXT, or NULL if it is undefined
    const char *prefix;    // the wall or type of ball that the value is about, or NULL; starts its CSV column's name
} bp_figure_value;

// A number for every figure, indexed by bp_figure_id.
typedef struct bp_figure_set {
    double values[BP_FIGURE_COUNT];
} bp_figure_set;

// Returns a set in which every figure is NaN.
bp_figure_set bp_figures_all_nan(void);

// Returns the quotient, or NaN if the quotient is not finite.
double bp_figures_ratio(double numerator, double denominator);

// Formats a number as the figure's kind says, or as "-" if the number is not finite.
void bp_figures_format(char text[BP_NUMBER_SIZE], bp_figure_id id, double number);

// Formats a world's state hash as 16 hexadecimal digits.
void bp_figures_format_hash(char text[BP_HASH_SIZE], uint64_t hash);

// These add one cell to a table: the figure's label with its unit, or a formatted value of the figure.
void bp_figures_add_heading(bp_table *table, bp_figure_id id);
void bp_figures_add_cell(bp_table *table, bp_figure_id id, double number);

#endif
