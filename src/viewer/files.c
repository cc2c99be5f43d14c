// The part of files.h that deals with names and folders. It needs only POSIX, so the web page uses it too.
#include "viewer/files.h"

#include "base/atomic_file.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { MAX_LISTED = 4096 }; // further entries of a folder are left out of its listing

bool bp_files_exist(const char *path)
{
    struct stat info;
    return lstat(path, &info) == 0;
}

bool bp_files_is_folder(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

const char *bp_files_base_name(const char *path)
{
    return path + bp_path_folder_length(path);
}

void bp_files_unused_name(char path[BP_PATH_SIZE], const char *stem, const char *ending)
{
    unsigned number = 1;
    do
        snprintf(path, BP_PATH_SIZE, "%.4000s-%04u%.20s", stem, number++, ending);
    while (bp_files_exist(path));
}

void bp_files_autosave_name(char path[BP_PATH_SIZE])
{
    const char *home = getenv("HOME");
    bp_files_unused_name(path, "unsaved", ".ballpit");
    if (!home || bp_atomic_file_check(path, 0) == BP_OK)
        return;
    char stem[BP_PATH_SIZE];
    snprintf(stem, sizeof stem, "%s/unsaved", home);
    bp_files_unused_name(path, stem, ".ballpit");
}

void bp_files_expand_home(char path[BP_PATH_SIZE])
{
    const char *home = getenv("HOME");
    char expanded[BP_PATH_SIZE];
    if (home && strncmp(path, "~/", 2) == 0 &&
        snprintf(expanded, sizeof expanded, "%s%s", home, path + 1) < BP_PATH_SIZE)
        memcpy(path, expanded, sizeof expanded);
}

// Compares two names of a listing for qsort. Only a folder's name has a slash.
static int folders_first(const void *one, const void *other)
{
    int order = (strchr(other, '/') != NULL) - (strchr(one, '/') != NULL);
    return order ? order : strcmp(one, other);
}

static bool is_listed(const char *name, const char *prefix)
{
    static const char *const unreadable[] = {".png", ".gif", ".mp4", ".webm", ".html", ".svg", ".jpg", ".pdf"};
    const char *ending = strrchr(name, '.');
    for (size_t index = 0; ending && index < sizeof unreadable / sizeof *unreadable; index++)
        if (strcasecmp(ending, unreadable[index]) == 0)
            return false;
    return name[0] != '.' && strncmp(name, prefix, strlen(prefix)) == 0 && strlen(name) < BP_FILE_NAME_SIZE - 1;
}

void bp_files_list(bp_folder_listing *listing, const char *folder, const char *prefix)
{
    listing->count = 0;
    if (!listing->names && !(listing->names = calloc(MAX_LISTED, sizeof *listing->names)))
        return;
    if (!*prefix)
        snprintf(listing->names[listing->count++], BP_FILE_NAME_SIZE, "../");
    DIR *entries = opendir(*folder ? folder : ".");
    if (!entries)
        return;
    size_t first = listing->count;
    for (const struct dirent *entry; listing->count < MAX_LISTED && (entry = readdir(entries));) {
        if (!is_listed(entry->d_name, prefix))
            continue;
        char path[BP_PATH_SIZE];
        snprintf(path, sizeof path, "%s%s", folder, entry->d_name);
        snprintf(listing->names[listing->count++], BP_FILE_NAME_SIZE, "%.254s%s", entry->d_name,
                 bp_files_is_folder(path) ? "/" : "");
    }
    closedir(entries);
    qsort(listing->names + first, listing->count - first, sizeof *listing->names, folders_first);
}
