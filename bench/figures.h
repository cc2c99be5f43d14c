// Every figure that a benchmark reports, declared once. The tables, JSON, CSV and the page all read this list, so they
// cannot disagree. A figure that is undefined or was not measured is NaN.
#ifndef BP_BENCH_FIGURES_H
#define BP_BENCH_FIGURES_H

#include "report/table.h"

#include <stdbool.h>
#include <stddef.h>

typedef enum bp_figure_id {
    BP_FIGURE_NAME,
    BP_FIGURE_BUDGET,
    BP_FIGURE_BALLS,
    BP_FIGURE_THREADS,
    BP_FIGURE_SIMD,
    BP_FIGURE_BROADPHASE,
    BP_FIGURE_WARMUP,
    BP_FIGURE_STEPS,
    BP_FIGURE_SUBSTEPS,
    BP_FIGURE_SECONDS,

    BP_FIGURE_NS,
    BP_FIGURE_SPREAD,
    BP_FIGURE_NS_LOWEST,
    BP_FIGURE_NS_HIGHEST,
    BP_FIGURE_NS_SUBSTEP,
    BP_FIGURE_STEP,
    BP_FIGURE_SLOWEST_STEP,
    BP_FIGURE_COLLISION_SPEED,
    BP_FIGURE_TEST_SPEED,
    BP_FIGURE_BYTES,
    BP_FIGURE_ALLOCATIONS,

    BP_FIGURE_FLY, // these five are in the order of bp_phase
    BP_FIGURE_SORT,
    BP_FIGURE_FIND,
    BP_FIGURE_RESOLVE,
    BP_FIGURE_SERIAL,
    BP_FIGURE_SERIAL_SHARE,

    BP_FIGURE_NS_ALONE,
    BP_FIGURE_NS_SEPARATE,
    BP_FIGURE_SPEEDUP,
    BP_FIGURE_EFFICIENCY,

    BP_FIGURE_RANKS, // these four are ballpit-mpi's
    BP_FIGURE_SENT_BYTES,
    BP_FIGURE_MESSAGES,
    BP_FIGURE_REDUCTIONS,

    BP_FIGURE_COLLISIONS,
    BP_FIGURE_THEORY,
    BP_FIGURE_DRIFT,
    BP_FIGURE_HASH,

    BP_FIGURE_COST,
    BP_FIGURE_MAX_COST,
    BP_FIGURE_MIN_SPEEDUP,
    BP_FIGURE_WITHIN_BOUNDS,

    BP_FIGURE_FRAME,
    BP_FIGURE_PLAIN_FRAME,
    BP_FIGURE_FRAME_SPEEDUP,
    BP_FIGURE_FRAME_RATE,

    BP_FIGURE_NS_BASELINE,
    BP_FIGURE_CHANGE,
    BP_FIGURE_NOISE,
    BP_FIGURE_VERDICT,
    BP_FIGURE_SAME_STATE,
    BP_FIGURE_COUNT
} bp_figure_id;

typedef enum bp_figure_kind {
    BP_KIND_TEXT,  // the name or the hash, which a double cannot hold
    BP_KIND_WORD,  // the value stands for a word
    BP_KIND_TRUTH, // 0 or 1
    BP_KIND_WHOLE,
    BP_KIND_REAL,
    BP_KIND_RATE, // shown as 3.5M
    BP_KIND_SHARE,
    BP_KIND_CHANGE, // a share with its sign
    BP_KIND_TINY    // shown as +1.2e-09
} bp_figure_kind;

typedef struct bp_figure {
    const char *key; // in JSON, CSV and --columns
    const char *heading;
    bp_figure_kind kind;
} bp_figure;

extern const bp_figure bp_figures_table[BP_FIGURE_COUNT];

typedef enum bp_verdict { BP_VERDICT_SAME, BP_VERDICT_FASTER, BP_VERDICT_SLOWER } bp_verdict;

enum { BP_LABEL_SIZE = 2048, BP_HASH_SIZE = 17 };

typedef struct bp_figures {
    double values[BP_FIGURE_COUNT];
} bp_figures;

// All that is known of one variant.
typedef struct bp_result {
    char name[BP_LABEL_SIZE];
    char hash[BP_HASH_SIZE]; // in hexadecimal; empty until measured
    bp_figures figures;
} bp_result;

// Every figure NaN.
bp_figures bp_figures_unknown(void);

// A quotient, or NaN where it would not be finite.
double bp_figures_ratio(double numerator, double denominator);

static inline bool bp_figures_is_text(bp_figure_id id)
{
    return bp_figures_table[id].kind == BP_KIND_TEXT || bp_figures_table[id].kind == BP_KIND_WORD;
}

// The text of such a figure; NULL while it is undefined.
const char *bp_figures_text(const bp_result *result, bp_figure_id id);

// Writes a number for people to read, to about three digits, and "-" for NaN.
void bp_figures_format(char *text, size_t size, bp_figure_kind kind, double value);
void bp_figures_add_cell(bp_table *table, bp_figure_kind kind, double value);

#endif
