// A libFuzzer target that reads each input as a file with the given EXTENSION. The message of an error must name the
// file. A world that loads must have a finite energy, and a checkpoint that loads must take a step without crashing.
#include "checkpoint/checksums.h"
#include "formats/format.h"
#include "formats/scratch.h"

#include <math.h>

static char path[sizeof scratch_folder + 16];

static void require(bool condition, const char *message)
{
    if (condition)
        return;
    (void)fprintf(stderr, "%s: %s\n", message, bp_error_message());
    abort();
}

static void clean_up(void)
{
    (void)remove(path);
    (void)rmdir(scratch_folder);
}

static bp_status read_balls(size_t variant)
{
    static const char *const settings[] = {"", "", "frame=2", "box=20x20 origin=-5,-5 boundary=periodic radius=1"};
    bp_options typed = bp_options_default();
    require(bp_options_set_all(&typed, settings[variant % 4]) == BP_OK, "options");
    bp_world *world = NULL;
    char notes[BP_TEXT_SIZE];
    bp_status status = bp_format_read_balls(path, &typed, &(bp_part){0}, &world, notes);
    if (status == BP_OK)
        require(isfinite(bp_world_measure(world, BP_QUANTITY_KINETIC_ENERGY)), "the energy is not finite");
    bp_world_destroy(world);
    return status;
}

static bp_status load_checkpoint(void)
{
    bp_world *world = NULL;
    bp_status status = bp_world_load(&world, path);
    if (status == BP_OK && bp_world_set_threads(world, 1) == BP_OK && bp_world_set_substeps(world, 2) == BP_OK)
        (void)bp_world_step(world, 1);
    bp_world_destroy(world);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static bp_scene scene;
    static uint8_t bytes[1 << 16];
    if (!*path) {
        require(mkdtemp(scratch_folder) && atexit(clean_up) == 0, "no scratch folder");
        (void)snprintf(path, sizeof path, "%s/fuzz%s", scratch_folder, EXTENSION);
    }
    size = size < sizeof bytes ? size : sizeof bytes;
    memcpy(bytes, data, size);
    bool checkpoint = strcmp(EXTENSION, ".ballpit") == 0;
    if (checkpoint) // repair the checksums, or almost every input would stop at them
        fix_checksums(bytes, size);
    put_bytes(path, bytes, size);
    bp_status status = checkpoint                       ? load_checkpoint()
                       : strcmp(EXTENSION, ".ini") == 0 ? bp_ini_read(path, &scene)
                                                        : read_balls(size);
    bp_scene_free(&scene);
    require(status == BP_OK || strstr(bp_error_message(), path), "the message does not name the file");
    return 0;
}
