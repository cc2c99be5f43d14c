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

void bp_csv_add_text(bp_csv_line *line, const char *owner, const char *key, const char *text, bool guarded)
{
    const char *first = !line->naming ? text : owner ? owner : key;
    bool quoted = strpbrk(first, ",\"\r\n");
    fputs(line->cells++ ? "," : "", line->file);
    fputs(quoted ? "\"" : "", line->file);
    if ((guarded || line->naming) && *first && strchr("=+-@\t\r", *first))
        fputc('\'', line->file);
    write_doubling_quotes(line->file, first);
    if (line->naming && owner)
        fprintf(line->file, "_%s", key);
    fputs(quoted ? "\"" : "", line->file);
}

// A real always has a point or an exponent, so that a reader gives its column one type whatever the run.
static void format_number(char text[BP_NUMBER_SIZE], bp_figure_kind kind, double number)
{
    if (kind == BP_KIND_TRUTH) {
        snprintf(text, BP_NUMBER_SIZE, "%s", number != 0 ? "true" : "false");
        return;
    }
    int length = snprintf(text, BP_NUMBER_SIZE, kind == BP_KIND_WHOLE ? "%.0f" : "%.12g", number);
    if (kind != BP_KIND_WHOLE && !strpbrk(text, ".e"))
        memcpy(text + length, ".0", sizeof ".0");
}

void bp_csv_add(bp_csv_line *line, bp_value value)
{
    const bp_figure *figure = &bp_figures_table[value.id];
    char number[BP_NUMBER_SIZE] = "";
    if (figure->kind != BP_KIND_TEXT && isfinite(value.number))
        format_number(number, figure->kind, value.number);
    bp_csv_add_text(line, value.owner, figure->key, value.text ? value.text : number, value.text != NULL);
}

void bp_csv_end(bp_csv_line *line)
{
    fputc('\n', line->file);
}
