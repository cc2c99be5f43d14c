// Chooses the format of a file, and calls its reader or writer. A file is written in the format of its extension. For
// reading, the format is first guessed from the contents, since a LAMMPS file may have any name and a pipe has none. If
// that fails the extension decides, and the last resort is CSV. A file named .csv is always read as CSV.
#include "formats/format.h"

#include "base/error.h"
#include "engine/checkpoint/encoding.h"
#include "formats/text/reader.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

enum { MIN_LINE_BYTES = 14 }; // the least that a ball takes in a text file, as in "1,0,0,0,0,1,1" and a line end

// The formats, in the order in which they are asked to recognise a file.
static const bp_format *const formats[] = {&bp_csv_format, &bp_lammps_dump_format, &bp_princeton_format,
                                           &bp_xyz_format, &bp_lammps_data_format, NULL};

static bool ends_with(const char *path, const char *extension)
{
    return strlen(path) >= strlen(extension) && bp_words_match(path + strlen(path) - strlen(extension), extension);
}

static const bp_format *find_by_extension(const char *path)
{
    for (const bp_format *const *format = formats; *format; format++)
        for (const char *const *extension = (*format)->extensions; *extension; extension++)
            if (ends_with(path, *extension))
                return *format;
    return NULL;
}

bool bp_format_is_checkpoint_name(const char *path)
{
    return ends_with(path, ".ballpit");
}

bool bp_format_is_scene_name(const char *path)
{
    return ends_with(path, ".ini");
}

bool bp_format_is_trajectory_name(const char *path)
{
    const bp_format *format = find_by_extension(path);
    return format && format->has_frames;
}

// ---- Reading --------------------------------------------------------------------------------------------------------

static bool has_checkpoint_magic(const char *path)
{
    struct stat info;
    FILE *file = stat(path, &info) == 0 && S_ISREG(info.st_mode) ? fopen(path, "rb") : NULL;
    if (!file)
        return false;
    char magic[sizeof BP_CHECKPOINT_MAGIC - 1];
    bool matches = fread(magic, sizeof magic, 1, file) == 1 && memcmp(magic, BP_CHECKPOINT_MAGIC, sizeof magic) == 0;
    (void)fclose(file);
    return matches;
}

bp_file_kind bp_format_kind(const char *path)
{
    if (bp_format_is_checkpoint_name(path) || has_checkpoint_magic(path))
        return BP_FILE_CHECKPOINT;
    return bp_format_is_scene_name(path) ? BP_FILE_SCENE : BP_FILE_BALLS;
}

static const bp_format *find_for_reading(const char *path, const char *head)
{
    char name[BP_PATH_SIZE];
    size_t length = strlen(path) - (ends_with(path, ".gz") ? strlen(".gz") : 0);
    (void)snprintf(name, sizeof name, "%.*s", (int)length, path);
    const bp_format *named = find_by_extension(name);
    for (const bp_format *const *format = formats; *format && named != &bp_csv_format; format++)
        if ((*format)->recognise && (*format)->recognise(head))
            return *format;
    return named ? named : &bp_csv_format;
}

bp_status bp_format_open(bp_reader *reader, const char *path)
{
    const char *head = bp_istream_open(&reader->stream, path) == BP_OK ? bp_istream_head(&reader->stream) : "";
    reader->format = find_for_reading(path, head);
    if (head[strspn(head, " \t\n")] == '\0')
        bp_istream_fail_at(&reader->stream, 0, "the file is empty"); // An earlier error from opening takes precedence.
    return reader->stream.status;
}

bp_status bp_format_read_balls(const char *path, const bp_options *options, const bp_part *part, bp_world **world,
                               char notes[BP_TEXT_SIZE])
{
    *world = NULL;
    bp_reader reader = {.options = options, .part = *part};
    bp_status status = bp_format_open(&reader, path);
    if (status == BP_OK && (status = reader.format->read(&reader)) == BP_OK)
        status = bp_reader_make_world(&reader, world);
    (void)snprintf(notes, BP_TEXT_SIZE, "%s", status == BP_OK ? reader.frame.notes : "");
    bp_reader_close(&reader);
    return status;
}

void bp_format_find_surplus(const char *path, const bp_options *options, const char *output,
                            char surplus[BP_SURPLUS_SIZE])
{
    bp_options last_frame = *options;
    last_frame.frame = 0;
    bp_reader reader = {.options = &last_frame};
    const bp_schema *schema = &reader.frame.schema;
    surplus[0] = '\0';
    if (bp_format_open(&reader, path) != BP_OK || reader.format->read(&reader) != BP_OK)
        (void)snprintf(surplus, BP_SURPLUS_SIZE, "the part of it that cannot be read");
    else if (reader.frame_count > 1)
        (void)snprintf(surplus, BP_SURPLUS_SIZE, "all but one of its %" PRIu64 " frames", reader.frame_count);
    else if (reader.format != find_by_extension(output))
        (void)snprintf(surplus, BP_SURPLUS_SIZE, "its format, which is not that of the name");
    else if (*schema->ignored || *schema->surplus)
        (void)snprintf(surplus, BP_SURPLUS_SIZE, "columns (%s)", *schema->ignored ? schema->ignored : schema->surplus);
    else if (reader.type_name_count > 0)
        (void)snprintf(surplus, BP_SURPLUS_SIZE, "the names of its types");
    else if (reader.surplus)
        (void)snprintf(surplus, BP_SURPLUS_SIZE, "%s", reader.surplus);
    bp_reader_close(&reader);
}

// ---- Writing --------------------------------------------------------------------------------------------------------

// Finds the format for an output. A device or a descriptor, such as /dev/stdout, has no extension and gets CSV.
static bp_status find_for_writing(const char *path, bool needs_frames, const bp_format **format)
{
    *format = find_by_extension(path);
    if (!*format && strncmp(path, "/dev/", strlen("/dev/")) == 0 && !strchr(path, '.'))
        *format = &bp_csv_format;
    if (*format && (!needs_frames || (*format)->has_frames))
        return BP_OK;
    char known[BP_TEXT_SIZE];
    char *end = known;
    for (const bp_format *const *other = formats; *other; other++)
        for (const char *const *name = (*other)->extensions; *name && (!needs_frames || (*other)->has_frames); name++)
            end = stpcpy(stpcpy(end, " "), *name);
    bp_error_set(BP_ERROR_ARGUMENT, "%s: the extension chooses the format, and must be one of%s %s", path, known,
                 needs_frames ? "for a trajectory" : ".ballpit .ini");
    return BP_ERROR_ARGUMENT;
}

bp_status bp_format_check_output(const char *path, size_t balls)
{
    if (bp_format_is_checkpoint_name(path))
        return bp_atomic_file_check(path, balls * BP_CHECKPOINT_RECORD_SIZE);
    const bp_format *format = NULL;
    bp_status status = bp_format_is_scene_name(path) ? BP_OK : find_for_writing(path, false, &format);
    char name[BP_PATH_SIZE];
    if (bp_format_is_scene_name(path) && (status = bp_ini_balls_path(path, name)) == BP_OK)
        status = bp_atomic_file_check(name, 0);
    return status == BP_OK ? bp_atomic_file_check(path, balls * MIN_LINE_BYTES) : status;
}

bp_status bp_format_save(const char *path, const bp_world *world, const bp_frame *frame)
{
    if (bp_format_is_scene_name(path))
        return bp_ini_save(path, world, frame);
    const bp_format *format = NULL;
    bp_atomic_file output;
    bp_status status = find_for_writing(path, false, &format);
    if (status != BP_OK || (status = bp_atomic_file_open(&output, path)) != BP_OK)
        return status;
    return bp_atomic_file_finish(&output, format->write(output.file, frame));
}

// ---- Trajectories ---------------------------------------------------------------------------------------------------

bp_status bp_trajectory_choose_format(bp_trajectory *trajectory, const char *path)
{
    return find_for_writing(path, true, &trajectory->format);
}

bp_status bp_trajectory_open(bp_trajectory *trajectory, const char *path)
{
    *trajectory = (bp_trajectory){0};
    bp_status status = bp_trajectory_choose_format(trajectory, path);
    return status == BP_OK ? bp_journal_open(&trajectory->journal, path) : status;
}

bool bp_trajectory_has_header(const bp_trajectory *trajectory)
{
    return trajectory->format == &bp_csv_format;
}

bp_status bp_trajectory_add(bp_trajectory *trajectory, const bp_frame *frame)
{
    bp_journal *journal = &trajectory->journal;
    if (journal->committed.entries == 0)
        trajectory->extras = frame->extras;
    bp_frame entry = *frame;
    entry.extras = trajectory->extras;
    entry.number = journal->committed.entries + 1;
    bp_status status = trajectory->format->write(journal->output.file, &entry);
    return status == BP_OK ? bp_journal_commit(journal) : status;
}
