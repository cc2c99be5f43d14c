#include "analysis/compare/drawing.h"

#include "report/page.h"

#include <math.h>

#define STRIKER "#0072b2"
#define STRUCK "#e69f00"

enum { PANEL_WIDTH = 260, HEIGHT = 214, RADIUS = 24, SPEED = 76 };

// In the drawing, where y points down.
typedef struct vector {
    double x, y;
} vector;

static const vector NORMAL = {0.766, -0.643}; // from the striker to the ball that it strikes

static void draw_ball(FILE *file, vector centre, vector velocity, const char *colour)
{
    fprintf(file, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%d\" fill=\"%s\"/>\n", centre.x, centre.y, RADIUS, colour);
    double speed = hypot(velocity.x, velocity.y);
    if (speed == 0)
        return;
    fprintf(file,
            "<path transform=\"translate(%.1f %.1f) rotate(%.1f)\" d=\"M0 0H%.1fl-9 -6m9 6l-9 6\" fill=\"none\" "
            "stroke=\"#222\" stroke-width=\"2.5\" stroke-linecap=\"round\" stroke-linejoin=\"round\"/>\n",
            centre.x, centre.y, atan2(velocity.y, velocity.x) / atan(1) * 45, speed);
}

static void draw_panel(FILE *file, int panel, const char *title, const char *caption, vector striker, vector struck)
{
    fprintf(file,
            "<g transform=\"translate(%d)\">\n<rect x=\"4\" width=\"%d\" height=\"%d\" rx=\"10\" fill=\"#f3f5f7\"/>\n"
            "<text x=\"18\" y=\"28\" font-size=\"16\" font-weight=\"bold\">%s</text>\n"
            "<text x=\"18\" y=\"%d\" font-size=\"13\" fill=\"#555\">%s</text>\n",
            panel * PANEL_WIDTH, PANEL_WIDTH - 8, HEIGHT, title, HEIGHT - 14, caption);
    vector first = {100, 124}, second = {first.x + 2 * RADIUS * NORMAL.x, first.y + 2 * RADIUS * NORMAL.y};
    fprintf(file, "<path d=\"M%.1f %.1fl%.1f %.1f\" stroke=\"#888\" stroke-dasharray=\"4 4\"/>\n",
            first.x - 56 * NORMAL.x, first.y - 56 * NORMAL.y, 190 * NORMAL.x, 190 * NORMAL.y);
    draw_ball(file, second, struck, STRUCK);
    draw_ball(file, first, striker, STRIKER);
    fputs("</g>\n", file);
}

void bp_drawing_explain_rules(FILE *file)
{
    bp_page_paragraph(file, "Under the elastic rule, two balls push each other only along the line between their "
                            "centres, as real smooth balls do, and the lighter one is turned the more. Under the swap "
                            "rule, they trade their whole velocities, whatever their masses and wherever they touch.");
    fprintf(file,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %d\" role=\"img\" fill=\"#222\" "
            "style=\"width: 100%%; max-width: 48rem; margin-top: .7rem\">\n"
            "<title>One glancing blow between equal balls, under each rule</title>\n",
            3 * PANEL_WIDTH, HEIGHT);
    vector moving = {SPEED, 0}, still = {0, 0}, given = {SPEED * NORMAL.x * NORMAL.x, SPEED * NORMAL.x * NORMAL.y};
    draw_panel(file, 0, "Before", "A glancing blow on a ball at rest", moving, still);
    draw_panel(file, 1, "After: elastic", "Both move off, at a right angle",
               (vector){moving.x - given.x, moving.y - given.y}, given);
    draw_panel(file, 2, "After: swap", "One stops, and the other goes on", still, moving);
    fputs("</svg>\n", file);
}
