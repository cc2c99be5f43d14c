#include "report/table.h"

#include "base/error.h"
#include "report/markup.h"
#include "report/page.h"
#include "report/scale.h"

#include <assert.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void bp_table_add(bp_table *table, const char *text)
{
    if (!table->failed && table->count == table->capacity) {
        table->capacity = 2 * table->capacity + 64;
        char **cells = realloc(table->cells, table->capacity * sizeof *cells);
        table->failed = !cells;
        table->cells = cells ? cells : table->cells;
    }
    char *copy = table->failed ? NULL : strdup(text);
    table->failed = !copy;
    if (copy)
        table->cells[table->count++] = copy;
}

void bp_table_add_formatted(bp_table *table, const char *format, ...)
{
    char text[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    bp_table_add(table, text);
}

void bp_table_add_number(bp_table *table, double value, int digits)
{
    char text[32] = "-";
    if (fabs(value) >= 1e-3 && fabs(value) < 1e3) // these keep their trailing zeros, so that a column reads evenly
        snprintf(text, sizeof text, "%.*f", (int)fmax(0, digits - 1 - floor(log10(fabs(value)) + 1e-5)), value);
    else if (isfinite(value))
        bp_scale_format(text, sizeof text, value, fabs(value) < 1 && digits > 2 ? 2 : digits);
    bp_table_add(table, text);
}

static void write_aligned(const bp_table *table, FILE *file)
{
    assert(table->columns <= BP_TABLE_COLUMNS);
    size_t widths[BP_TABLE_COLUMNS] = {0};
    for (size_t cell = 0; cell < table->count; cell++) {
        size_t length = bp_markup_length(table->cells[cell]), *width = &widths[cell % table->columns];
        *width = length > *width ? length : *width;
    }
    for (size_t cell = 0; cell < table->count; cell++) {
        size_t column = cell % table->columns;
        int padding = (int)(widths[column] - bp_markup_length(table->cells[cell]));
        bool last = column + 1 == table->columns;
        if (column == 0 || table->left_aligned >> column & 1)
            fprintf(file, "%s%s%*s", column ? "  " : "", table->cells[cell], last ? 0 : padding, "");
        else
            fprintf(file, "  %*s%s", padding, "", table->cells[cell]);
        if (last)
            fputc('\n', file);
    }
}

static void write_markdown(const bp_table *table, FILE *file)
{
    for (size_t cell = 0; cell < table->count; cell++) {
        fputs("| ", file);
        for (const char *letter = table->cells[cell]; *letter; letter++) {
            if (strchr("\\`*_[]<>|&~$", *letter))
                fputc('\\', file);
            fputc(*letter == '\n' || *letter == '\r' ? ' ' : *letter, file);
        }
        fputs((cell + 1) % table->columns ? " " : " |\n", file);
        if (cell + 1 == table->columns) {
            for (size_t column = 0; column < table->columns; column++)
                fputs(column ? "--:|" : "|---|", file);
            fputc('\n', file);
        }
    }
}

static void write_table(const bp_table *table, FILE *file, bp_style style, const char *title)
{
    if (style == BP_STYLE_HTML) {
        if (title)
            bp_page_heading(file, title);
        bp_page_table(file, (const char *const *)table->cells, table->count / table->columns, table->columns);
        return;
    }
    if (title)
        fprintf(file, style == BP_STYLE_MARKDOWN ? "**%s**\n\n" : "%s\n", title);
    (style == BP_STYLE_MARKDOWN ? write_markdown : write_aligned)(table, file);
    fputc('\n', file);
}

bp_status bp_table_finish(bp_table *table, FILE *file, bp_style style, const char *title)
{
    if (!table->failed)
        write_table(table, file, style, title);
    for (size_t cell = 0; cell < table->count; cell++)
        free(table->cells[cell]);
    free(table->cells);
    return table->failed ? bp_error_set(BP_ERROR_MEMORY, "there is no memory for the table of results") : BP_OK;
}
