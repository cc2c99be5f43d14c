// A bookmark is saved as it lies in memory, after the name of the release, and only that release will go on from it.
#include "app/bookmark.h"

#include "engine/checkpoint/checkpoint.h"

typedef struct saved {
    char release[16];
    bp_bookmark bookmark;
} saved;

void bp_bookmark_read(const bp_world *world, bp_bookmark *bookmark)
{
    size_t size = 0;
    const void *bytes = bp_checkpoint_bookmark(world, &size);
    saved copy = {0};
    if (size >= offsetof(saved, bookmark.extras))
        memcpy(&copy, bytes, size < sizeof copy ? size : sizeof copy);
    *bookmark = copy.bookmark;
    if (size != sizeof copy || strncmp(copy.release, bp_version(), sizeof copy.release) != 0)
        bookmark->every = 0;
}

bp_status bp_bookmark_attach(const bp_bookmark *bookmark, bp_world *world)
{
    saved copy = {0};
    (void)snprintf(copy.release, sizeof copy.release, "%s", bp_version());
    memcpy(&copy.bookmark, bookmark, sizeof *bookmark);
    copy.bookmark.log.file = NULL;
    bool wanted = bookmark->files[BP_BOOKMARK_LOG].wanted || bookmark->files[BP_BOOKMARK_TRAJECTORY].wanted;
    return bp_checkpoint_set_bookmark(world, &copy, wanted ? sizeof copy : 0);
}
