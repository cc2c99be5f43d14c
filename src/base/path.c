// The functions of path.h that only work on strings. Those that read the file system are in platform/posix_files.c.
#include "base/path.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

// The most bytes of a file's name that are kept before and after our suffix. The whole name then stays within the 255
// bytes that file systems allow.
enum { MAX_STEM = 200, MAX_EXTENSION = 12 };

size_t bp_path_folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

// Returns how many of a path's first `length` bytes to keep in front of a suffix. A long name is cut between
// characters, because macOS and Windows refuse a name that is not valid UTF-8.
static int stem_length(const char *path, size_t length)
{
    size_t longest = bp_path_folder_length(path) + MAX_STEM;
    if (length <= longest)
        return (int)length;
    for (int back = 0; back < 3 && ((unsigned char)path[longest] & 0xC0) == 0x80; back++)
        longest--;
    return (int)longest;
}

// Checks a result of snprintf. errno is set either way, and means something only on failure.
static bool fits(int length)
{
    errno = ENAMETOOLONG;
    return length < BP_PATH_SIZE;
}

bool bp_path_name_draft(char draft[BP_PATH_SIZE], const char *path, int number)
{
    // %.0d prints nothing for the number 0.
    return fits(snprintf(draft, BP_PATH_SIZE, "%.*s.ballpit-draft%.0d", stem_length(path, strlen(path)), path, number));
}

bool bp_path_name_kept(char kept[BP_PATH_SIZE], const char *path, int number)
{
    const char *extension = strrchr(path + bp_path_folder_length(path), '.');
    if (!extension || strlen(extension) > MAX_EXTENSION)
        extension = path + strlen(path);
    int stem = stem_length(path, (size_t)(extension - path));
    return fits(snprintf(kept, BP_PATH_SIZE, "%.*s.kept-%d%s", stem, path, number, extension));
}
