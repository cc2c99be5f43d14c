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

// Unlike realpath, this follows a link to a file that does not exist yet. False if the links go on and on.
bool bp_path_follow_links(char path[BP_PATH_SIZE]);

// Makes a rename outlast a power cut. The file is in place already, so a failure here is not reported.
void bp_path_sync_folder(const char *path);

// For a.csv these give a.csv.ballpit-draft, followed by a `number` other than 0, and the first free name of
// a.kept-1.csv, a.kept-2.csv... They are false, with errno set, if the name would be too long.
bool bp_path_name_draft(char draft[BP_PATH_SIZE], const char *path, int number);
bool bp_path_name_spare(char spare[BP_PATH_SIZE], const char *path);

#endif
