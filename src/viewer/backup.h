// Two ways to keep a state of the viewer's worlds in memory, for Undo, Restart and stepping back:
//
//     a backup  is everything: a checkpoint of each world, at 48 bytes a ball
//     a setup   is all that the user can change in a world apart from its balls: the settings and the walls
//
// Restart carries the setup over to the initial balls. In a world too large to back up, Undo keeps only the setup.
#ifndef BP_VIEWER_BACKUP_H
#define BP_VIEWER_BACKUP_H

#include "scene/scene.h"

enum { BP_MAX_BACKUP_BALLS = 300000 }; // the viewer makes no backup of a larger world

// A backup is never changed, so it is shared by counting references.
typedef struct bp_backup {
    size_t references;
    size_t size; // of all the checkpoints, in bytes
    int count;
    struct bp_backup_checkpoint {
        uint8_t *bytes;
        size_t size;
    } checkpoints[];
} bp_backup;

// Backs up starts[i].world for each i below `count`. *backup has one reference, or is NULL after an error. Errors:
// MEMORY, and those of an OpenCL device.
bp_status bp_backup_create(const bp_start *starts, int count, bp_backup **backup);

// These add and drop a reference. Dropping the last one frees the backup. Both do nothing with NULL.
void bp_backup_retain(bp_backup *backup);
void bp_backup_release(bp_backup *backup);

// Makes a new world from checkpoint `index` or, if there is no such checkpoint, from the first. A checkpoint does not
// record the threads, the SIMD level, the broadphase or the device, so those are copied from `like`. The caller
// destroys *world even after an error. Errors: as for bp_backup_create.
bp_status bp_backup_load(const bp_backup *backup, int index, const bp_world *like, bp_world **world);

typedef struct bp_setup {
    bp_mode mode;
    bp_separation separation;
    double restitution, wall_restitution, gravity[2];
    size_t wall_count, line_count;
    bp_wall *walls; // the box's sides and the obstacles, in order of id
    bp_line *lines; // the first wall's lines, then the second's, and so on; the walls' offsets are not added
} bp_setup;

// Copies a world's setup. Errors: MEMORY.
bp_status bp_backup_read_setup(bp_setup *setup, const bp_world *world);
void bp_backup_free_setup(bp_setup *setup);

// Makes a world's settings and walls match a setup, which must come from a world with the same box. A wall that both
// have keeps the phase of its shaking, and also its offset if the setup gives NaN for x. A wall that only the world has
// is removed. A wall that only the setup has is added, with a new id. Unless `applied` is NULL, it gets each of the
// setup's walls with the id and the offset that it now has in the world; it may be setup->walls. Errors: MEMORY.
bp_status bp_backup_apply_setup(const bp_setup *setup, bp_world *world, bp_wall *applied);

#endif
