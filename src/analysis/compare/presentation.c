#include "analysis/compare/presentation.h"

#include "analysis/compare/drawing.h"
#include "analysis/compare/findings.h"
#include "report/page.h"

#include <string.h>

enum { LINE_WIDTH = 80 };

static const char *const READING_NOTES[] = {
    "Every rule runs from the same start. Rewind takes an overlapping pair back to the moment of touch; classic shares "
    "the overlap out by speed.",
    "Energy drift and the distance diffused cover the whole run. The errors in momentum and angular momentum are "
    "summed over collisions, as shares of their impulse and of its moment. All else is from the second half of the "
    "run, once the gas has settled.",
    "The rules take turns of a few steps. A ratio of costs is the median over blocks of steps, and the range beside it "
    "is that median's 95% confidence interval.",
    "Speeds are scaled by the root of kT / m, so that every mass should follow one curve. The distance from Maxwell is "
    "the widest gap between the cumulative shares; chance alone leaves about 0.7 over the root of the number of balls.",
    "Z is pressure times area over N kT. Its theory is Kolafa and Rottner's equation of state, and that of the "
    "collision rate is Enskog's. A dash marks a figure that is undefined, or of which theory says nothing.",
};

static void print_paragraph(const char *text, FILE *file)
{
    for (size_t column = 0; *text; text += strspn(text, " ")) {
        size_t word = strcspn(text, " ");
        if (column > 0) {
            bool fits = column + 1 + word <= LINE_WIDTH;
            fputc(fits ? ' ' : '\n', file);
            column = fits ? column + 1 : 0;
        }
        fwrite(text, 1, word, file);
        column += word;
        text += word;
    }
    fputc('\n', file);
}

static void write_overview(const bp_comparison *comparisons, size_t count, FILE *file, bool page)
{
    bp_overview overview;
    bp_findings_sum_up(comparisons, count, &overview);
    char text[sizeof overview.sentences];
    snprintf(text, sizeof text, "%s %s %s", overview.sentences[0], overview.sentences[1], overview.sentences[2]);
    if (page)
        bp_page_paragraph(file, text);
    else
        print_paragraph(text, file);
}

bp_status bp_presentation_print(const bp_comparison *comparisons, size_t count, FILE *file)
{
    write_overview(comparisons, count, file, false);
    for (const bp_comparison *comparison = comparisons; comparison < comparisons + count; comparison++) {
        char description[BP_DESCRIPTION_SIZE];
        bp_comparison_describe(comparison, description);
        fprintf(file, "\n== %s ==\n%s\n\n", comparison->title, description);
        bp_table table;
        bp_comparison_tabulate(comparison, &table);
        if (bp_table_finish(&table, file, BP_STYLE_TEXT, NULL) != BP_OK)
            return BP_ERROR_MEMORY;
        bp_findings findings;
        bp_findings_draw(comparison, &findings);
        for (size_t index = 0; index < findings.count; index++) {
            fputs(index ? "\n" : "", file);
            print_paragraph(findings.paragraphs[index], file);
        }
    }
    return BP_OK;
}

bp_status bp_presentation_write_page(const bp_comparison *comparisons, size_t count, const char *title, FILE *file)
{
    bp_page_begin(file, title);
    write_overview(comparisons, count, file, true);
    bp_drawing_explain_rules(file);
    for (const bp_comparison *comparison = comparisons; comparison < comparisons + count; comparison++) {
        char description[BP_DESCRIPTION_SIZE];
        bp_comparison_describe(comparison, description);
        bp_page_heading(file, comparison->title);
        bp_page_paragraph(file, description);
        bp_findings findings;
        bp_findings_draw(comparison, &findings);
        for (size_t index = 0; index < findings.count; index++)
            bp_page_paragraph(file, findings.paragraphs[index]);
        bp_comparison_report_plots(comparison, file);
        bp_table table;
        bp_comparison_tabulate(comparison, &table);
        if (bp_table_finish(&table, file, BP_STYLE_HTML, NULL) != BP_OK)
            return BP_ERROR_MEMORY;
    }
    bp_page_heading(file, "How to read this");
    for (size_t index = 0; index < sizeof READING_NOTES / sizeof *READING_NOTES; index++)
        bp_page_paragraph(file, READING_NOTES[index]);
    bp_page_end(file);
    return BP_OK;
}
