#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40, LONGEST_STEM = 200, LONGEST_EXTENSION = 12 };

size_t bp_path_folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

int bp_path_descriptor(const char *path)
{
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        size_t length = strlen(folders[i]);
        if (strncmp(path, folders[i], length) == 0 && path[length] &&
            path[length + strspn(path + length, "0123456789")] == '\0')
            return (int)strtol(path + length, NULL, 10);
    }
    return -1;
}

bool bp_path_follow_links(char path[BP_PATH_SIZE])
{
    for (int links = 0; links < MAX_LINKS; links++) {
        char link[BP_PATH_SIZE] = "";
        ssize_t length = bp_path_descriptor(path) < 0 ? readlink(path, link, sizeof link) : -1;
        if (length <= 0)
            return true;
        size_t kept = link[0] == '/' ? 0 : bp_path_folder_length(path);
        if (kept + (size_t)length >= BP_PATH_SIZE)
            break;
        memcpy(path + kept, link, (size_t)length);
        path[kept + (size_t)length] = '\0';
    }
    return false;
}

void bp_path_sync_folder(const char *path)
{
    char folder[BP_PATH_SIZE + 1];
    (void)snprintf(folder, sizeof folder, "%.*s.", (int)bp_path_folder_length(path), path);
    int descriptor = open(folder, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) {
        (void)fsync(descriptor);
        (void)close(descriptor);
    }
}

static bool fits(int length)
{
    errno = ENAMETOOLONG;
    return length < BP_PATH_SIZE;
}

bool bp_path_name_draft(char draft[BP_PATH_SIZE], const char *path, int number)
{
    // A precision of 0 prints nothing for 0.
    int stem = (int)bp_path_folder_length(path) + LONGEST_STEM;
    return fits(snprintf(draft, BP_PATH_SIZE, "%.*s.ballpit-draft%.0d", stem, path, number));
}

bool bp_path_name_spare(char spare[BP_PATH_SIZE], const char *path)
{
    size_t folder = bp_path_folder_length(path);
    const char *extension = strrchr(path + folder, '.');
    if (!extension || strlen(extension) > LONGEST_EXTENSION)
        extension = path + strlen(path);
    size_t stem =
        (size_t)(extension - path) < folder + LONGEST_STEM ? (size_t)(extension - path) : folder + LONGEST_STEM;
    struct stat facts;
    for (int number = 1; fits(snprintf(spare, BP_PATH_SIZE, "%.*s.kept-%d%s", (int)stem, path, number, extension));
         number++)
        if (lstat(spare, &facts) != 0)
            return true;
    return false;
}
