// Operations on file names, and the names of two kinds of file that ballpit makes beside an output. A draft is the
// temporary file of atomic_file.h. A kept file preserves data that would otherwise be overwritten or deleted.
#ifndef BP_BASE_PATH_H
#define BP_BASE_PATH_H

#include <stdbool.h>
#include <stddef.h>

enum { BP_PATH_SIZE = 4096 };

// Returns the length of a path up to and including its last slash, or 0 if it has none.
size_t bp_path_folder_length(const char *path);

// Returns N for /dev/fd/N or /proc/self/fd/N, and -1 for any other path.
int bp_path_descriptor(const char *path);

// Copies `path` to `target`, following symbolic links in its last component. Unlike realpath, it follows a link to a
// file that does not exist yet. Returns false if there are too many links, or the path is too long.
bool bp_path_resolve(char target[BP_PATH_SIZE], const char *path);

// Returns whether two paths lead to the same file or pipe, or would once it was created. A device or an empty path
// never matches.
bool bp_path_same_file(const char *first, const char *second);

// These three return false, with errno set, if the name would be too long. For a.csv they give:
bool bp_path_name_draft(char draft[BP_PATH_SIZE], const char *path, int number); // a.csv.ballpit-draftN (no N for 0)
bool bp_path_name_kept(char kept[BP_PATH_SIZE], const char *path, int number);   // a.kept-N.csv
bool bp_path_name_unused_kept(char kept[BP_PATH_SIZE], const char *path);        // the first a.kept-N.csv not in use

#endif
