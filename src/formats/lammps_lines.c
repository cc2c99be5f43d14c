#include "formats/lammps_lines.h"

#include "formats/text/cell.h"

#include <stdio.h>
#include <string.h>

static size_t split(char *line, char **words)
{
    line[strcspn(line, "#")] = '\0';
    return bp_words_split(line, words, BP_MAX_COLUMNS);
}

bool bp_lammps_lines_next(bp_lammps_lines *lines)
{
    bp_text *text = &lines->reader->text;
    for (lines->count = 0; lines->count == 0 && bp_text_next(text);) {
        char *sign = strchr(text->line, '#');
        lines->comment = sign ? bp_words_trim(sign + 1) : "";
        lines->count = split(text->line, lines->words);
    }
    return lines->count > 0;
}

// A row may start with a type's name, but it also holds a number. A fix's section goes by the fix's id, which may be
// any one word.
bool bp_lammps_lines_next_row(bp_lammps_lines *lines)
{
    if (!bp_lammps_lines_next(lines) || lines->count == 1)
        return false;
    for (size_t i = 0; i < lines->count && i < BP_MAX_COLUMNS; i++)
        if (strchr("0123456789+-.", lines->words[i][0]))
            return true;
    return false;
}

void bp_lammps_lines_enter(bp_lammps_lines *lines)
{
    bp_text *text = &lines->reader->text;
    char line[BP_TEXT_SIZE];
    char *words[BP_MAX_COLUMNS];
    if (!bp_text_next(text))
        return;
    (void)snprintf(line, sizeof line, "%s", text->line);
    size_t count = split(line, words);
    if (count > 1 && (bp_cell_is_number(words[count - 1]) || (count == 2 && bp_cell_is_number(words[0]))))
        bp_text_hold(text);
}

bool bp_lammps_lines_say(const bp_lammps_lines *lines, size_t place, const char *phrase)
{
    for (; *phrase; place++) {
        size_t length = strcspn(phrase, " ");
        if (place >= lines->count || strlen(lines->words[place]) != length ||
            memcmp(lines->words[place], phrase, length) != 0)
            return false;
        phrase += length + (phrase[length] == ' ');
    }
    return place == lines->count;
}
