// Gives a test program a temporary folder to work in, and reads and writes small files there.
#ifndef BP_TESTS_FORMATS_SCRATCH_H
#define BP_TESTS_FORMATS_SCRATCH_H

#include <dirent.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char scratch_folder[] = "/tmp/ballpit-test-XXXXXX";

// enter_scratch and leave_scratch are the setup and teardown for cmocka_run_group_tests.
static inline int enter_scratch(void **state)
{
    (void)state;
    return mkdtemp(scratch_folder) ? chdir(scratch_folder) : -1;
}

// Removes the files in the folder, and returns their number.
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

// put_bytes and put_text replace a file, and return its name.
static inline const char *put_bytes(const char *name, const void *bytes, size_t size)
{
    (void)remove(name); // quicker than truncating, which makes some file systems flush the file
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
