// Collects the cells of a table, and writes them as aligned text, Markdown or HTML.
#include "report/table.h"

#include "base/error.h"
#include "report/markup.h"
#include "report/scale.h"

#include <assert.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void bp_table_add(bp_table *table, const char *text)
{
    char *copy = !table->failed && BP_LIST_RESERVE(NULL, *table, 1) ? strdup(text) : NULL;
    table->failed = !copy;
    if (copy)
        table->items[table->count++] = copy;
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
    if (fabs(value) >= 1e-3 && fabs(value) < 1e3) // keep trailing zeros, so that a column lines up
        snprintf(text, sizeof text, "%.*f", (int)fmax(0, digits - 1 - floor(log10(fabs(value)) + 1e-5)), value);
    else if (isfinite(value))
        bp_scale_format(text, sizeof text, value, fabs(value) < 1 && digits > 2 ? 2 : digits);
    bp_table_add(table, text);
}

static void write_aligned(const bp_table *table, FILE *file)
{
    assert(table->columns <= BP_TABLE_MAX_COLUMNS);
    size_t widths[BP_TABLE_MAX_COLUMNS] = {0};
    for (size_t cell = 0; cell < table->count; cell++) {
        size_t length = bp_markup_length(table->items[cell]), *width = &widths[cell % table->columns];
        *width = length > *width ? length : *width;
    }
    for (size_t cell = 0; cell < table->count; cell++) {
        size_t column = cell % table->columns;
        int padding = (int)(widths[column] - bp_markup_length(table->items[cell]));
        bool last = column + 1 == table->columns;
        if (column == 0 || table->left_aligned >> column & 1)
            fprintf(file, "%s%s%*s", column ? "  " : "", table->items[cell], last ? 0 : padding, "");
        else
            fprintf(file, "  %*s%s", padding, "", table->items[cell]);
        if (last)
            fputc('\n', file);
    }
}

static void write_markdown(const bp_table *table, FILE *file)
{
    for (size_t cell = 0; cell < table->count; cell++) {
        fputs("| ", file);
        for (const char *byte = table->items[cell]; *byte; byte++) {
            if (strchr("\\`*_[]<>|&~$", *byte))
                fputc('\\', file);
            fputc(*byte == '\n' || *byte == '\r' ? ' ' : *byte, file);
        }
        fputs((cell + 1) % table->columns ? " " : " |\n", file);
        if (cell + 1 == table->columns) { // the header row is followed by the row of alignments
            for (size_t column = 0; column < table->columns; column++)
                fputs(column ? "--:|" : "|---|", file);
            fputc('\n', file);
        }
    }
}

static void write_html(const bp_table *table, FILE *file)
{
    fputs("<div class=\"table\"><table><thead>\n", file);
    for (size_t row = 0; row < table->count / table->columns; row++) {
        fputs("<tr>", file);
        for (size_t column = 0; column < table->columns; column++)
            bp_markup_write_element(file, row && column ? "td" : "th", table->items[row * table->columns + column]);
        fputs(row == 0 ? "</tr></thead><tbody>\n" : "</tr>\n", file);
    }
    fputs("</tbody></table></div>\n", file);
}

static void write_table(const bp_table *table, FILE *file, bp_table_format table_format, const char *title)
{
    if (table_format == BP_TABLE_HTML) {
        if (title)
            bp_markup_write_element(file, "h2", title);
        write_html(table, file);
        return;
    }
    if (title)
        fprintf(file, table_format == BP_TABLE_MARKDOWN ? "**%s**\n\n" : "%s\n", title);
    (table_format == BP_TABLE_MARKDOWN ? write_markdown : write_aligned)(table, file);
    fputc('\n', file);
}

bp_status bp_table_finish(bp_table *table, FILE *file, bp_table_format table_format, const char *title)
{
    if (!table->failed)
        write_table(table, file, table_format, title);
    for (size_t cell = 0; cell < table->count; cell++)
        free(table->items[cell]);
    free(table->items);
    return table->failed ? bp_error_set(BP_ERROR_MEMORY, "there is no memory for the table of results") : BP_OK;
}
