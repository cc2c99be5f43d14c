// A folder of its own for a test program to work in, and files put there.
#ifndef BP_TESTS_FORMATS_SCRATCH_H
#define BP_TESTS_FORMATS_SCRATCH_H

#include <dirent.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char scratch_folder[] = "/tmp/ballpit-test-XXXXXX";

// These two suit cmocka_run_group_tests.
static inline int enter_scratch(void **state)
{
    (void)state;
    return mkdtemp(scratch_folder) ? chdir(scratch_folder) : -1;
}

// Counts the files in the folder, and removes them.
static inline size_t empty_scratch(void)
{
    size_t count = 0;
    DIR *folder = opendir(scratch_folder);
    for (struct dirent *entry; folder && (entry = readdir(folder));)
        count += entry->d_name[0] != '.' && remove(entry->d_name) == 0;
    if (folder)
        closedir(folder);
    return count;
}

static inline int leave_scratch(void **state)
{
    (void)state;
    empty_scratch();
    return rmdir(scratch_folder);
}

// These two return the name.
static inline const char *put_bytes(const char *name, const void *bytes, size_t size)
{
    (void)remove(name); // some file systems flush a file that is truncated
    FILE *file = fopen(name, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        abort();
    return name;
}

static inline const char *put_text(const char *name, const char *text)
{
    return put_bytes(name, text, strlen(text));
}

// Reads up to capacity - 1 bytes, terminates them, and returns their number.
static inline size_t get_bytes(const char *name, void *bytes, size_t capacity)
{
    FILE *file = fopen(name, "rb");
    if (!file)
        abort();
    size_t size = fread(bytes, 1, capacity - 1, file);
    ((char *)bytes)[size] = '\0';
    (void)fclose(file);
    return size;
}

#endif
