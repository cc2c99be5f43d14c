// The table of formats. A file is written in the format of its name. It is read in the format that its opening shows,
// since LAMMPS files go by any name and a pipe has none; failing that in the format of its name, and at last as CSV.
#include "formats/format.h"

#include "base/error.h"
#include "engine/checkpoint/encoding.h"
#include "formats/dialects.h"
#include "formats/ini_save.h"
#include "formats/text/settle.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { SHORTEST_ROW = 14 };

static const bp_format formats[] = {
    {{".csv"}, true, NULL, bp_csv_read, bp_csv_write},
    {{".dump", ".lammpstrj"}, true, bp_lammps_dump_recognise, bp_lammps_dump_read, bp_lammps_dump_write},
    {{NULL}, false, bp_princeton_recognise, bp_princeton_read, NULL},
    {{".xyz", ".extxyz"}, true, bp_xyz_recognise, bp_xyz_read, bp_xyz_write},
    {{".data", ".lmp"}, false, bp_lammps_data_recognise, bp_lammps_data_read, bp_lammps_data_write},
};

static const bp_format *const formats_end = formats + sizeof formats / sizeof *formats;
static const bp_format *const csv = formats;

static const char CHECKPOINT_EXTENSION[] = ".ballpit";
static const char SCENE_EXTENSION[] = ".ini";

static bool ends_with(const char *path, const char *extension)
{
    return strlen(path) >= strlen(extension) && strcasecmp(path + strlen(path) - strlen(extension), extension) == 0;
}

static const bp_format *find_by_name(const char *path)
{
    for (const bp_format *format = formats; format < formats_end; format++)
        for (const char *const *extension = format->extensions; *extension; extension++)
            if (ends_with(path, *extension))
                return format;
    return NULL;
}

// ---- Reading --------------------------------------------------------------------------------------------------------

static bool opens_like_checkpoint(const char *path)
{
    struct stat facts;
    FILE *file = stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? fopen(path, "rb") : NULL;
    if (!file)
        return false;
    char opening[sizeof BP_CHECKPOINT_MAGIC - 1];
    bool alike =
        fread(opening, sizeof opening, 1, file) == 1 && memcmp(opening, BP_CHECKPOINT_MAGIC, sizeof opening) == 0;
    (void)fclose(file);
    return alike;
}

bp_file_kind bp_format_kind(const char *path)
{
    if (ends_with(path, CHECKPOINT_EXTENSION) || opens_like_checkpoint(path))
        return BP_FILE_CHECKPOINT;
    return ends_with(path, SCENE_EXTENSION) ? BP_FILE_SCENE : BP_FILE_BALLS;
}

static const bp_format *find_for_reading(const bp_text *text)
{
    char name[BP_PATH_SIZE];
    size_t length = strlen(text->path) - (ends_with(text->path, ".gz") ? strlen(".gz") : 0);
    (void)snprintf(name, sizeof name, "%.*s", (int)length, text->path);
    const bp_format *named = find_by_name(name);
    for (const bp_format *format = formats; format < formats_end && named != csv; format++)
        if (format->recognise && format->recognise(bp_text_opening(text)))
            return format;
    return named ? named : csv;
}

bp_status bp_format_open_text(bp_text *text, const char *path, const bp_format **format)
{
    *format = csv;
    if (bp_text_open(text, path) != BP_OK)
        return text->status;
    const char *opening = bp_text_opening(text);
    if (opening[strspn(opening, " \t\n")] == '\0')
        return bp_text_fail_at(text, 0, "the file is empty");
    *format = find_for_reading(text);
    return BP_OK;
}

static bp_status read_sheet(bp_reader *reader, const char *path, const bp_format **format)
{
    bp_status status = bp_format_open_text(&reader->text, path, format);
    return status == BP_OK ? (*format)->read(reader) : status;
}

bp_status bp_format_read_balls(const char *path, const bp_options *typed, const bp_part *part, bp_world **world,
                               char notes[BP_TEXT_SIZE])
{
    *world = NULL;
    notes[0] = '\0';
    bp_reader reader = {.typed = typed, .part = *part};
    const bp_format *format = NULL;
    bp_status status = read_sheet(&reader, path, &format);
    if (status == BP_OK)
        status = bp_settle_world(&reader, world);
    (void)snprintf(notes, BP_TEXT_SIZE, "%s", status == BP_OK ? reader.sheet.remarks : "");
    bp_reader_release(&reader);
    return status;
}

void bp_format_find_surplus(const char *path, const bp_options *typed, const char *output,
                            char surplus[BP_SURPLUS_SIZE])
{
    bp_options last_frame = *typed;
    last_frame.frame = 0;
    bp_reader reader = {.typed = &last_frame};
    const bp_format *format = NULL;
    const bp_columns *columns = &reader.sheet.columns;
    surplus[0] = '\0';
    if (read_sheet(&reader, path, &format) != BP_OK)
        (void)snprintf(surplus, BP_SURPLUS_SIZE, "the part of it that cannot be read");
    else if (reader.frames > 1)
        (void)snprintf(surplus, BP_SURPLUS_SIZE, "all but one of its %" PRIu64 " frames", reader.frames);
    else if (format != find_by_name(output))
        (void)snprintf(surplus, BP_SURPLUS_SIZE, "its format, which is not that of the name");
    else if (*columns->ignored || *columns->unused)
        (void)snprintf(surplus, BP_SURPLUS_SIZE, "columns (%s)",
                       *columns->ignored ? columns->ignored : columns->unused);
    else if (reader.label_count > 0)
        (void)snprintf(surplus, BP_SURPLUS_SIZE, "the names of its types");
    else if (reader.surplus)
        (void)snprintf(surplus, BP_SURPLUS_SIZE, "%s", reader.surplus);
    bp_reader_release(&reader);
}

// ---- Writing --------------------------------------------------------------------------------------------------------

// Devices and descriptors have no extension, and get CSV.
static bp_status find_for_writing(const char *path, bool framed, const bp_format **format)
{
    *format = find_by_name(path);
    if (!*format && strncmp(path, "/dev/", strlen("/dev/")) == 0 && !strchr(path, '.'))
        *format = csv;
    if (*format && (!framed || (*format)->framed))
        return BP_OK;
    char known[BP_TEXT_SIZE];
    char *end = known;
    for (const bp_format *other = formats; other < formats_end; other++)
        for (const char *const *extension = other->extensions; *extension && (!framed || other->framed); extension++)
            end = stpcpy(stpcpy(end, " "), *extension);
    bp_error_set(BP_ERROR_ARGUMENT, "%s: the extension chooses the format, and must be one of%s %s", path, known,
                 framed ? "for a trajectory" : ".ballpit .ini");
    return BP_ERROR_ARGUMENT;
}

bool bp_format_saves_checkpoint(const char *path)
{
    return ends_with(path, CHECKPOINT_EXTENSION);
}

bool bp_format_saves_scene(const char *path)
{
    return ends_with(path, SCENE_EXTENSION);
}

bool bp_format_holds_frames(const char *path)
{
    const bp_format *format = find_by_name(path);
    return format && format->framed;
}

bp_status bp_format_check(const char *path, size_t balls)
{
    if (bp_format_saves_checkpoint(path))
        return bp_atomic_file_check(path, balls * BP_CHECKPOINT_RECORD_SIZE);
    const bp_format *format = NULL;
    bp_status status = bp_format_saves_scene(path) ? BP_OK : find_for_writing(path, false, &format);
    char name[BP_PATH_SIZE];
    if (bp_format_saves_scene(path) && (status = bp_ini_name_balls(path, name)) == BP_OK)
        status = bp_atomic_file_check(name, 0);
    return status == BP_OK ? bp_atomic_file_check(path, balls * SHORTEST_ROW) : status;
}

bp_status bp_format_save(const char *path, const bp_world *world, const bp_frame *frame)
{
    if (bp_format_saves_scene(path))
        return bp_ini_save(path, world, frame);
    const bp_format *format = NULL;
    bp_atomic_file output;
    bp_status status = find_for_writing(path, false, &format);
    if (status != BP_OK || (status = bp_atomic_file_open(&output, path)) != BP_OK)
        return status;
    return bp_atomic_file_finish(&output, format->write(output.file, frame, 0));
}

bp_status bp_trajectory_choose(bp_trajectory *trajectory, const char *path)
{
    return find_for_writing(path, true, &trajectory->format);
}

bp_status bp_trajectory_open(bp_trajectory *trajectory, const char *path)
{
    *trajectory = (bp_trajectory){0};
    bp_status status = bp_trajectory_choose(trajectory, path);
    return status == BP_OK ? bp_journal_open(&trajectory->journal, path) : status;
}

bool bp_trajectory_is_headed(const bp_trajectory *trajectory)
{
    return trajectory->format == csv;
}

bp_status bp_trajectory_add(bp_trajectory *trajectory, const bp_frame *frame)
{
    bp_journal *journal = &trajectory->journal;
    if (journal->whole.entries == 0)
        trajectory->extras = frame->extras;
    bp_frame alike = *frame;
    alike.extras = trajectory->extras;
    bp_status status = trajectory->format->write(journal->output.file, &alike, journal->whole.entries + 1);
    return status == BP_OK ? bp_journal_commit(journal) : status;
}
