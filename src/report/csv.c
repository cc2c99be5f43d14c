// Writes the cells of a CSV line, with quotes where they are needed and with numbers to 12 significant digits.
#include "report/csv.h"

#include <math.h>
#include <string.h>

static void write_doubling_quotes(FILE *file, const char *text)
{
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', file);
        fputc(*text, file);
    }
}

void bp_csv_add_text(bp_csv_line *line, const char *prefix, const char *key, const char *text, bool escape_formula)
{
    // A header's cell starts with the prefix if there is one, and then gets its key further down.
    const char *cell = !line->is_header ? text : prefix ? prefix : key;
    bool quoted = strpbrk(cell, ",\"\r\n");
    fputs(line->cells++ ? "," : "", line->file);
    fputs(quoted ? "\"" : "", line->file);
    if ((escape_formula || line->is_header) && *cell && strchr("=+-@\t\r", *cell))
        fputc('\'', line->file);
    write_doubling_quotes(line->file, cell);
    if (line->is_header && prefix)
        fprintf(line->file, "_%s", key);
    fputs(quoted ? "\"" : "", line->file);
}

// A real number always gets a point or an exponent, so that pandas never reads its column as integers.
static void format_number(char text[BP_NUMBER_SIZE], bp_figure_kind kind, double number)
{
    if (kind == BP_KIND_BOOLEAN) {
        snprintf(text, BP_NUMBER_SIZE, "%s", number != 0 ? "true" : "false");
        return;
    }
    int length = snprintf(text, BP_NUMBER_SIZE, kind == BP_KIND_INTEGER ? "%.0f" : "%.12g", number);
    if (kind != BP_KIND_INTEGER && !strpbrk(text, ".e"))
        memcpy(text + length, ".0", sizeof ".0");
}

void bp_csv_add(bp_csv_line *line, bp_figure_value value)
{
    const bp_figure *figure = &bp_figures_table[value.id];
    char number[BP_NUMBER_SIZE] = "";
    if (figure->kind != BP_KIND_TEXT && isfinite(value.number))
        format_number(number, figure->kind, value.number);
    bp_csv_add_text(line, value.prefix, figure->key, value.text ? value.text : number, value.text != NULL);
}

void bp_csv_end(bp_csv_line *line)
{
    fputc('\n', line->file);
}
