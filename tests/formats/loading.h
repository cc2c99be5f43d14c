// Helpers that load a file of a few balls as the command line would, and check the errors for faulty files.
#ifndef BP_TESTS_FORMATS_LOADING_H
#define BP_TESTS_FORMATS_LOADING_H

#include "formats/format.h"
#include "formats/scratch.h"
#include "support/check.h"

enum { MAX_LOADED_BALLS = 16 };

typedef struct loaded {
    bp_status status;
    size_t count;
    bp_ball balls[MAX_LOADED_BALLS]; // in order of id
    double corner[2], side[2];
    bp_boundary boundary;
    uint64_t hash;
    char notes[BP_TEXT_SIZE];
} loaded;

// Loads a file, which may fail. `settings` are options, such as "box=10x10 frame=2".
static inline loaded try_loading(const char *path, const char *settings)
{
    bp_options typed = bp_options_default();
    assert_ok(bp_options_set_all(&typed, settings));
    loaded file = {0};
    bp_world *world = NULL;
    file.status = bp_format_read_balls(path, &typed, &(bp_part){0}, &world, file.notes);
    assert_true((file.status == BP_OK) == (world != NULL));
    if (world) {
        file.count = bp_world_count(world);
        assert_ok(bp_world_read_all(world, file.balls, MAX_LOADED_BALLS));
        bp_world_get_box(world, &file.corner[0], &file.corner[1], &file.side[0], &file.side[1]);
        file.boundary = bp_world_get_boundary(world);
        file.hash = bp_world_hash(world);
    }
    bp_world_destroy(world);
    return file;
}

static inline loaded load(const char *path, const char *settings)
{
    loaded file = try_loading(path, settings);
    assert_ok(file.status);
    return file;
}

// The text of a faulty file, and words that its error message must contain.
typedef struct fault {
    const char *text, *message;
} fault;

static inline void check_faults(const char *name, const fault *faults, size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_refused(try_loading(put_text(name, faults[i].text), "").status, BP_ERROR_FORMAT, faults[i].message);
}

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define assert_noted(file, words) assert_non_null(strstr((file).notes, words))

#endif
