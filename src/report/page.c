// Writes the head, the style sheet, the headings and the paragraphs of an HTML report.
#include "report/page.h"

#include "report/markup.h"

static const char HEAD[] = "<!DOCTYPE html>\n"
                           "<html lang=\"en\">\n"
                           "<meta charset=\"utf-8\">\n"
                           "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                           "<link rel=\"icon\" href=\"data:,\">\n";

// A table that is too wide for the window scrolls inside its own frame, so that the page never scrolls sideways.
static const char STYLE[] =
    "<style>\n"
    "body { font: 16px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 62rem;\n"
    "       margin: 0 auto; padding: 1rem 1rem 3rem }\n"
    "h1, h2, p { overflow-wrap: anywhere }\n"
    "h1 { font-size: 1.7rem; line-height: 1.2 }\n"
    "h2 { font-size: 1.25rem; margin-top: 2.5rem; padding-bottom: .2rem; border-bottom: 2px solid #0072b2 }\n"
    "p { max-width: 48rem; margin: .5rem 0 }\n"
    ".table { overflow-x: auto; margin: 1.2rem 0 }\n"
    "table { border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums }\n"
    "th, td { padding: .25rem .8rem; text-align: right }\n"
    "td { white-space: nowrap }\n"
    "thead th { border-bottom: 1px solid #888; vertical-align: bottom }\n"
    "tbody th { font-weight: normal }\n"
    "th:first-child { text-align: left }\n"
    "tbody tr:nth-child(even) { background: #f3f5f7 }\n"
    ".plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(22rem, 100%), 1fr)); gap: 1rem;\n"
    "         margin: 1.2rem 0 }\n"
    ".plots svg { width: 100%; max-width: 34rem; height: auto; break-inside: avoid }\n"
    "@media (max-width: 30rem) { table { font-size: .8rem } th, td { padding: .25rem .3rem } }\n"
    "</style>\n";

void bp_page_begin(FILE *file, const char *title)
{
    fputs(HEAD, file);
    bp_markup_write_element(file, "title", title);
    fputs(STYLE, file);
    bp_markup_write_element(file, "h1", title);
}

void bp_page_heading(FILE *file, const char *text)
{
    bp_markup_write_element(file, "h2", text);
}

void bp_page_paragraph(FILE *file, const char *text)
{
    bp_markup_write_element(file, "p", text);
}

void bp_page_plots(FILE *file, const bp_plot *plots, size_t count)
{
    fputs("<div class=\"plots\">\n", file);
    for (size_t index = 0; index < count; index++)
        bp_plot_write(file, &plots[index], 1, 1);
    fputs("</div>\n", file);
}

void bp_page_end(FILE *file)
{
    fputs("</html>\n", file);
}
