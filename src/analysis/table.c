#include "analysis/table.h"

#include "analysis/markup.h"
#include "analysis/report.h"
#include "analysis/scale.h"

#include <assert.h>
#include <math.h>
#include <stdarg.h>

void bp_table_add(bp_table *table, const char *format, ...)
{
    assert(table->count < BP_TABLE_CELLS && table->columns <= BP_TABLE_COLUMNS);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(table->cells[table->count++], BP_TABLE_CELL_SIZE, format, arguments);
    va_end(arguments);
}

void bp_table_add_number(bp_table *table, double value, int digits)
{
    char text[BP_TABLE_CELL_SIZE] = "-";
    if (fabs(value) >= 1e-3 && fabs(value) < 1e3) // these keep their trailing zeros, so that a column reads evenly
        snprintf(text, sizeof text, "%.*f", (int)fmax(0, digits - 1 - floor(log10(fabs(value)) + 1e-5)), value);
    else if (isfinite(value))
        bp_scale_format(text, sizeof text, value, fabs(value) < 1 && digits > 2 ? 2 : digits);
    bp_table_add(table, "%s", text);
}

void bp_table_print(const bp_table *table, FILE *file)
{
    size_t widths[BP_TABLE_COLUMNS] = {0};
    for (size_t cell = 0; cell < table->count; cell++)
        if (bp_markup_length(table->cells[cell]) > widths[cell % table->columns])
            widths[cell % table->columns] = bp_markup_length(table->cells[cell]);

    for (size_t cell = 0; cell < table->count; cell++) {
        size_t column = cell % table->columns;
        int padding = (int)(widths[column] - bp_markup_length(table->cells[cell]));
        bool left = (table->left_aligned | 1) >> column & 1, last = column + 1 == table->columns;
        fprintf(file, "%*s%s%*s%s", left ? 0 : padding, "", table->cells[cell], left && !last ? padding : 0, "",
                last ? "\n" : "  ");
    }
}

void bp_table_report(const bp_table *table, FILE *file)
{
    const char *cells[BP_TABLE_CELLS];
    for (size_t cell = 0; cell < table->count; cell++)
        cells[cell] = table->cells[cell];
    bp_report_table(file, cells, table->count / table->columns, table->columns);
}
