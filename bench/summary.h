// Writes the results of `ballpit bench`: as tables for people, or as JSON or CSV for scripts. The tables leave out
// figures (the named quantities of report/figures.h) that were not measured, while JSON and CSV always hold them all.
// The caller must check for write errors.
#ifndef BP_BENCH_SUMMARY_H
#define BP_BENCH_SUMMARY_H

#include "bench/machine.h"
#include "bench/plan.h"

// The figures whose value in each repeat is saved in the JSON, under "samples", for --baseline to read back.
// BP_FIGURE_COUNT ends the list.
extern const bp_figure_id bp_summary_samples[];

// The columns of a table.
typedef struct bp_summary_columns {
    size_t count;
    bp_figure_id ids[BP_TABLE_MAX_COLUMNS];
} bp_summary_columns;

// Parses a comma-separated list of the keys of figures, which may be empty. Errors: ARGUMENT.
bp_status bp_summary_parse_columns(bp_summary_columns *columns, const char *text);

// Writes the paragraphs that go before the tables, on the machine and the method.
void bp_summary_write_heading(FILE *file, bp_table_format style, const bp_plan *plan, const bp_machine *machine);

// Writes one table of the chosen columns. If none is chosen, it writes a list of all figures for a single variant, or a
// few narrow tables for several. Errors: MEMORY.
bp_status bp_summary_write_tables(FILE *file, bp_table_format style, const bp_plan *plan,
                                  const bp_summary_columns *chosen);

// These print to stdout. Under MPI, every rank must call bp_summary_print_json, which may fail with MEMORY.
bp_status bp_summary_print_json(const bp_plan *plan, const bp_machine *machine);
void bp_summary_print_csv(const bp_plan *plan);

#endif
