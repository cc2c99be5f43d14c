#include "formats/lammps_styles.h"

#include "formats/text/cell.h"
#include "formats/text/decimal.h"

#include <stdio.h>
#include <string.h>

static const bp_column_names names[] = {{"density", BP_MEANS_DENSITY}, {"mol q mux muy muz", BP_MEANS_NOTHING}, {0}};

// Those before GUESSED are tried on a file that names none.
enum { ATOMIC, CHARGE, MOLECULAR, SPHERE, FULL, GUESSED, HYBRID = GUESSED };

static const struct style {
    const char *names; // parted by spaces
    const char *columns;
} styles[] = {
    [ATOMIC] = {"atomic", "id,type,x,y,z"},
    [CHARGE] = {"charge", "id,type,q,x,y,z"},
    [MOLECULAR] = {"molecular bond angle", "id,mol,type,x,y,z"},
    [SPHERE] = {"sphere granular", "id,type,diameter,density,x,y,z"},
    [FULL] = {"full", "id,mol,type,q,x,y,z"},
    [HYBRID] = {"hybrid", "id,type,x,y,z"},
    {"bpm/sphere", "id,mol,type,diameter,density,x,y,z"},
    {"dipole", "id,type,q,x,y,z,mux,muy,muz"},
    {"body dielectric dpd edpd electron ellipsoid line mdpd meso peri smd sph spin tdpd template tri wavepacket", NULL},
    {0},
};

// An accelerator adds a suffix to a style's name, as in sphere/kk.
static const struct style *find_style(const char *word)
{
    for (const struct style *style = styles; style->names; style++) {
        for (const char *name = style->names; *name; name += strspn(name, " ")) {
            size_t length = strcspn(name, " ");
            if (strncmp(word, name, length) == 0 && strchr("/ \t", word[length]))
                return style;
            name += length;
        }
    }
    return NULL;
}

// A hybrid has the columns of each of its styles in turn, but none twice. LAMMPS itself does not list the styles.
static void add_substyles(char list[BP_IGNORED_SIZE], const char *comment)
{
    for (const struct style *style = NULL;;) {
        comment += strcspn(comment, " \t");
        comment += strspn(comment, " \t");
        if (!(style = find_style(comment)) || !style->columns)
            return;
        for (const char *column = strchr(style->columns, ','); column; column = strchr(column + 1, ',')) {
            char name[BP_COLUMN_NAME_SIZE];
            (void)snprintf(name, sizeof name, "%.*s", 1 + (int)strcspn(column + 1, ","), column);
            if (!strstr(list, name))
                (void)snprintf(list + strlen(list), BP_IGNORED_SIZE - strlen(list), "%s", name);
        }
    }
}

static bool is_type(const char *word, const bp_lammps_clues *clues)
{
    uint64_t type = 0;
    return bp_decimal_read_whole(word, &type) ? type >= 1 && type <= clues->types : !bp_cell_is_number(word);
}

static bool fits(const bp_lammps_lines *row, int style, const bp_lammps_clues *clues)
{
    size_t count = style == ATOMIC ? 5 : style < SPHERE ? 6 : 7;
    if (row->count != count && row->count != count + BP_LAMMPS_IMAGE_FLAGS)
        return false;
    uint64_t whole = 0;
    for (size_t flag = count; flag < row->count; flag++)
        if (!bp_decimal_read_whole(row->words[flag] + (*row->words[flag] == '-'), &whole))
            return false;
    if (style == MOLECULAR || style == FULL)
        return bp_decimal_read_whole(row->words[1], &whole) && is_type(row->words[2], clues);
    return !clues->molecules && is_type(row->words[1], clues) && (style == ATOMIC || bp_cell_is_number(row->words[2]));
}

// The style that fits the most rows. If that is not all of them, reading them will show the fault.
static const struct style *guess_style(bp_lammps_lines *lines, bp_lammps_clues clues)
{
    bp_text *text = &lines->reader->text;
    uint64_t first_line = text->number;
    size_t votes[GUESSED] = {0};
    bool alike = true; // the second and third columns are, so it does not matter which is the type
    if (bp_text_mark(text) != BP_OK)
        return NULL;
    while (bp_lammps_lines_next_row(lines)) {
        for (int style = 0; style < GUESSED; style++)
            votes[style] += fits(lines, style, &clues);
        alike &= lines->count > 2 && strcmp(lines->words[1], lines->words[2]) == 0;
    }
    for (; votes[SPHERE] == votes[FULL] && !clues.masses && lines->count > 0; bp_lammps_lines_next(lines))
        clues.masses = bp_lammps_lines_say(lines, 0, "Masses");
    if (text->status != BP_OK || bp_text_rewind(text) != BP_OK)
        return NULL;

    int best = 0;
    for (int style = 1; style < GUESSED; style++)
        best = votes[style] > votes[best] ? style : best;
    if (best == SPHERE && votes[FULL] == votes[SPHERE] && clues.masses)
        best = FULL;
    if (votes[best] == 0)
        bp_text_fail_at(text, first_line,
                        "the Atoms are of no atom_style that we can tell: name their columns, as in --header %s",
                        styles[SPHERE].columns);
    else if (best == CHARGE && votes[MOLECULAR] == votes[CHARGE] && !alike)
        bp_text_fail_at(text, first_line,
                        "the atom_style could be charge or molecular: choose with --header %s or --header %s",
                        styles[CHARGE].columns, styles[MOLECULAR].columns);
    else
        bp_reader_remark(lines->reader, "assumed atom_style %.*s (see --header)", (int)strcspn(styles[best].names, " "),
                         styles[best].names);
    return text->status == BP_OK ? &styles[best] : NULL;
}

// What follows the known columns of a hybrid belongs to styles that the comment leaves out, or is image flags.
static void pad_hybrid(bp_reader *reader)
{
    bp_columns *columns = &reader->sheet.columns;
    char row[BP_TEXT_SIZE];
    if (!bp_text_next_filled(&reader->text))
        return;
    (void)snprintf(row, sizeof row, "%.*s", (int)strcspn(reader->text.line, "#"), reader->text.line);
    bp_text_hold(&reader->text);
    size_t count = bp_words_split(row, NULL, 0);
    bool listed = strcmp(reader->sheet.guess, styles[HYBRID].columns) != 0;
    if (count <= columns->count || (listed && count == columns->count + BP_LAMMPS_IMAGE_FLAGS))
        return;
    bp_reader_remark(reader, "knew only the columns %s of this hybrid (see --header)", reader->sheet.guess);
    bp_columns_pad(columns, count);
}

bp_status bp_lammps_styles_name_columns(bp_lammps_lines *lines, bp_lammps_clues clues)
{
    bp_reader *reader = lines->reader;
    bool typed = bp_reader_heed_header(reader, names);
    const struct style *style = find_style(lines->comment);
    if (!typed && style && !style->columns)
        return bp_text_fail(&reader->text,
                            "the atom_style is '%.40s', whose atoms are not plain balls: to read it all the same, name "
                            "its columns with --header",
                            lines->comment);
    char list[BP_IGNORED_SIZE];
    (void)snprintf(list, sizeof list, "%s", styles[HYBRID].columns);
    add_substyles(list, lines->comment);
    bp_lammps_lines_enter(lines);
    if (!typed && (style || (style = guess_style(lines, clues)))) {
        bp_reader_guess_columns(reader, names, style == &styles[HYBRID] ? list : style->columns);
        if (style == &styles[HYBRID])
            pad_hybrid(reader);
    }
    return reader->text.status == BP_OK ? bp_columns_check(&reader->sheet.columns, &reader->text) : reader->text.status;
}
