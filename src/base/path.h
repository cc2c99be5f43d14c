// The names of files, and of the files that we keep beside them.
#ifndef BP_BASE_PATH_H
#define BP_BASE_PATH_H

#include <stdbool.h>
#include <stddef.h>

enum { BP_PATH_SIZE = 4096 };

// With its last slash.
size_t bp_path_folder_length(const char *path);

// The open descriptor that a path stands for, or -1.
int bp_path_descriptor(const char *path);

// Copies a path with the links of its last name followed. Unlike realpath, it follows one to a file that does not exist
// yet. False if the links go on and on, or the path is too long.
bool bp_path_resolve(char target[BP_PATH_SIZE], const char *path);

// Whether two paths lead to one file or pipe, or would once it was made. A device, or an empty path, is like no other.
bool bp_path_same_file(const char *first, const char *second);

// For a.csv these give a.csv.ballpit-draft, followed by a `number` other than 0; a.kept-NUMBER.csv; and the first such
// name that is free. They are false, with errno set, if the name would be too long.
bool bp_path_name_draft(char draft[BP_PATH_SIZE], const char *path, int number);
bool bp_path_name_kept(char kept[BP_PATH_SIZE], const char *path, int number);
bool bp_path_name_spare(char spare[BP_PATH_SIZE], const char *path);

#endif
