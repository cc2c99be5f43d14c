// Checkpoints pass from one system to another, under names that are not ASCII. `exchange` saves some in the working
// folder and then checks them; `exchange check` checks those that another system's build has saved there.
#include "engine/random_world.h"
#include "support/check.h"

#include <stdio.h>

enum { BALLS = 150, STEPS = 5, NAME_SIZE = 64 };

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

static void a_saved_world_goes_on_as_one_made_here(void **state)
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
            fail_msg("%s goes on differently", name);
        bp_world_destroy(loaded);
        bp_world_destroy(made);
    }
}

int main(int count, char **arguments)
{
    bool saved = count > 1 && strcmp(arguments[1], "check") == 0;
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_saved_world_goes_on_as_one_made_here)};
    return cmocka_run_group_tests(tests, saved ? NULL : save_worlds, NULL);
}
