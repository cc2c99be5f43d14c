// Tests that checkpoints can be moved between systems, under names that are not ASCII. With no argument, the program
// saves some random worlds in the current folder and then checks them. With the argument `check`, it only checks those
// that a build for another system has saved there, as .ci/windows does.
#include "engine/random_world.h"
#include "support/check.h"

#include <stdio.h>

enum { BALLS = 150, STEPS = 5, NAME_SIZE = 64 };

// Returns a seed's world after a few steps, and writes the name of its file to `name`.
static bp_world *make_world(uint64_t seed, char name[NAME_SIZE])
{
    (void)snprintf(name, NAME_SIZE, "größe-шар-球-🎱-%d.ballpit", (int)seed);
    bp_world *world = random_world(seed, BALLS);
    assert_ok(bp_world_step(world, STEPS));
    return world;
}

static int save_worlds(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < KIND_COUNT; seed++) {
        char name[NAME_SIZE];
        bp_world *world = make_world(seed, name);
        assert_ok(bp_world_save(world, name));
        bp_world_destroy(world);
    }
    return 0;
}

static void a_loaded_world_continues_like_one_made_here(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < KIND_COUNT; seed++) {
        char name[NAME_SIZE];
        bp_world *made = make_world(seed, name);
        bp_world *loaded = NULL;
        assert_ok(bp_world_load(&loaded, name));
        assert_ok(bp_world_step(made, STEPS));
        assert_ok(bp_world_step(loaded, STEPS));
        if (bp_world_hash(loaded) != bp_world_hash(made))
            fail_msg("%s continues differently", name);
        bp_world_destroy(loaded);
        bp_world_destroy(made);
    }
}

int main(int count, char **arguments)
{
    bool saved = count > 1 && strcmp(arguments[1], "check") == 0;
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_loaded_world_continues_like_one_made_here)};
    return cmocka_run_group_tests(tests, saved ? NULL : save_worlds, NULL);
}
