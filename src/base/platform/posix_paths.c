// The part of path.h that asks the file system.
#include "base/path.h"
#include "base/platform/posix.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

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

bool bp_path_resolve(char target[BP_PATH_SIZE], const char *path)
{
    if (snprintf(target, BP_PATH_SIZE, "%s", path) >= BP_PATH_SIZE)
        return false;
    for (int links = 0; links < MAX_LINKS; links++) {
        char link[BP_PATH_SIZE] = "";
        ssize_t length = bp_path_descriptor(target) < 0 ? readlink(target, link, sizeof link) : -1;
        if (length <= 0)
            return true;
        size_t kept = link[0] == '/' ? 0 : bp_path_folder_length(target);
        if (kept + (size_t)length >= BP_PATH_SIZE)
            break;
        memcpy(target + kept, link, (size_t)length);
        target[kept + (size_t)length] = '\0';
    }
    return false;
}

static void name_folder(char folder[BP_PATH_SIZE + 1], const char *path)
{
    (void)snprintf(folder, BP_PATH_SIZE + 1, "%.*s.", (int)bp_path_folder_length(path), path);
}

// A file that is yet to be made is known by its folder, and its name there.
bool bp_path_same_file(const char *first, const char *second)
{
    struct stat facts[2];
    if (stat(first, &facts[0]) == 0 && stat(second, &facts[1]) == 0)
        return (S_ISREG(facts[0].st_mode) || S_ISFIFO(facts[0].st_mode)) && facts[0].st_dev == facts[1].st_dev &&
               facts[0].st_ino == facts[1].st_ino;
    char targets[2][BP_PATH_SIZE];
    const char *names[2];
    for (int index = 0; index < 2; index++) {
        char folder[BP_PATH_SIZE + 1];
        if (!bp_path_resolve(targets[index], index ? second : first))
            return false;
        name_folder(folder, targets[index]);
        names[index] = targets[index] + bp_path_folder_length(targets[index]);
        if (!*names[index] || stat(folder, &facts[index]) != 0)
            return false;
    }
    return strcmp(names[0], names[1]) == 0 && facts[0].st_dev == facts[1].st_dev && facts[0].st_ino == facts[1].st_ino;
}

void bp_posix_sync_folder(const char *path)
{
    char folder[BP_PATH_SIZE + 1];
    name_folder(folder, path);
    int descriptor = open(folder, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) {
        (void)fsync(descriptor);
        (void)close(descriptor);
    }
}

bool bp_path_name_spare(char spare[BP_PATH_SIZE], const char *path)
{
    struct stat facts;
    for (int number = 1; bp_path_name_kept(spare, path, number); number++)
        if (lstat(spare, &facts) != 0)
            return true;
    return false;
}
