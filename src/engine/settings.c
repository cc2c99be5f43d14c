// The setters and getters of a world's settings; ballpit.h gives their meanings and ranges. A setter checks its value,
// and then invalidates whatever depended on the old one. A getter that is given a NULL world returns NaN or zero.
#include "engine/balls.h"
#include "engine/cpu/cpu.h"
#include "engine/reference.h"

// Fails for a NULL world, or for one whose device has been lost.
static bp_status check_world(const bp_world *world)
{
    return world ? bp_balls_check_device(world) : bp_error_set(BP_ERROR_ARGUMENT, "the world is NULL");
}

// Fails if a value is out of range or NaN, or else if check_world fails.
static bp_status check_range(const bp_world *world, const char *name, double value, double low, double high)
{
    if (!(value >= low && value <= high))
        return bp_error_set(BP_ERROR_ARGUMENT, "%s %g must be between %g and %g", name, value, low, high);
    return check_world(world);
}

static bp_status set_restitution(bp_world *world, bool of_walls, double restitution)
{
    bp_status status = check_range(world, of_walls ? "wall restitution" : "restitution", restitution, 0, 1);
    if (status != BP_OK)
        return status;
    // The physics reads a ball's contact history (rules/touch.h) only while some restitution is below 1. When that
    // begins, the histories are cleared, so that the result does not depend on whether they were being kept for
    // display.
    if (!bp_physics_is_lossy(&world->physics) && restitution < 1) {
        if ((status = bp_balls_fetch_and_check(world)) != BP_OK)
            return status;
        bp_store_zero_column(&world->store, BP_COLUMN_TOUCHED);
        bp_balls_changed(world, BP_CHANGED_ORDER);
    }
    if (!of_walls && restitution != world->physics.restitution) // balls that rested on each other may now overlap
        bp_control_allow_depenetration(&world->control);
    *(of_walls ? &world->physics.wall_restitution : &world->physics.restitution) = restitution;
    return BP_OK;
}

bp_status bp_world_set_mode(bp_world *world, bp_mode mode)
{
    bp_status status = check_range(world, "mode", mode, BP_MODE_ELASTIC, BP_MODE_NONE);
    if (status != BP_OK || mode == world->physics.mode)
        return status;
    world->physics.mode = mode;
    bp_control_allow_depenetration(&world->control);
    return BP_OK;
}

bp_mode bp_world_get_mode(const bp_world *world)
{
    return world ? world->physics.mode : BP_MODE_ELASTIC;
}

bp_status bp_world_set_separation(bp_world *world, bp_separation separation)
{
    bp_status status = check_range(world, "separation", separation, BP_SEPARATION_REWIND, BP_SEPARATION_CLASSIC);
    if (status != BP_OK || separation == world->physics.separation)
        return status;
    world->physics.separation = separation;
    bp_control_allow_depenetration(&world->control);
    return BP_OK;
}

bp_separation bp_world_get_separation(const bp_world *world)
{
    return world ? world->physics.separation : BP_SEPARATION_REWIND;
}

bp_status bp_world_set_restitution(bp_world *world, double restitution)
{
    return set_restitution(world, false, restitution);
}

double bp_world_get_restitution(const bp_world *world)
{
    return world ? world->physics.restitution : NAN;
}

bp_status bp_world_set_wall_restitution(bp_world *world, double restitution)
{
    return set_restitution(world, true, restitution);
}

double bp_world_get_wall_restitution(const bp_world *world)
{
    return world ? world->physics.wall_restitution : NAN;
}

bp_status bp_world_set_gravity(bp_world *world, double x, double y)
{
    bp_status status = check_range(world, "gravity", x, -BP_MAX_SPEED, BP_MAX_SPEED);
    if (status != BP_OK || (status = check_range(world, "gravity", y, -BP_MAX_SPEED, BP_MAX_SPEED)) != BP_OK)
        return status;
    world->physics.gravity[0] = x;
    world->physics.gravity[1] = y;
    return BP_OK;
}

void bp_world_get_gravity(const bp_world *world, double *x, double *y)
{
    if (x)
        *x = world ? world->physics.gravity[0] : NAN;
    if (y)
        *y = world ? world->physics.gravity[1] : NAN;
}

bp_status bp_world_set_dt(bp_world *world, double dt)
{
    bp_status status = check_range(world, "dt", dt, BP_MIN_DT, BP_MAX_DT);
    if (status != BP_OK || dt == world->physics.dt)
        return status;
    // Time is counted in steps of dt since an epoch (world.h), so a new dt needs a new epoch.
    world->history.epoch_time = bp_world_time(world);
    world->history.epoch_steps = world->history.totals[BP_TOTAL_STEPS];
    world->physics.dt = dt;
    return BP_OK;
}

double bp_world_get_dt(const bp_world *world)
{
    return world ? world->physics.dt : NAN;
}

bp_status bp_world_set_substeps(bp_world *world, uint32_t substeps)
{
    bp_status status = check_range(world, "substeps", substeps, 0, BP_MAX_SUBSTEPS);
    if (status == BP_OK)
        world->physics.substeps = substeps;
    return status;
}

uint32_t bp_world_get_substeps(const bp_world *world)
{
    return world ? world->physics.substeps : 0;
}

bp_status bp_world_set_squash(bp_world *world, double squash)
{
    bp_status status = check_range(world, "squash", squash, 0, BP_MAX_SQUASH);
    if (status != BP_OK || (status = bp_balls_fetch_and_check(world)) != BP_OK)
        return status;
    bp_balls_changed(world, BP_CHANGED_ORDER); // balls that have sunk into a wall may now jump out of it
    world->physics.squash = squash;
    return BP_OK;
}

double bp_world_get_squash(const bp_world *world)
{
    return world ? world->physics.squash : NAN;
}

bp_status bp_world_set_lifespan(bp_world *world, uint32_t bounces)
{
    bp_status status = check_world(world);
    if (status == BP_OK)
        world->physics.lifespan = bounces;
    return status;
}

uint32_t bp_world_get_lifespan(const bp_world *world)
{
    return world ? world->physics.lifespan : 0;
}

bp_status bp_world_set_nudge(bp_world *world, double speed)
{
    bp_status status = check_range(world, "nudge", speed, 0, BP_MAX_SPEED);
    if (status == BP_OK)
        world->physics.nudge = speed;
    return status;
}

double bp_world_get_nudge(const bp_world *world)
{
    return world ? world->physics.nudge : NAN;
}

bp_status bp_world_set_seed(bp_world *world, uint64_t seed)
{
    bp_status status = check_world(world);
    if (status == BP_OK)
        world->physics.seed = seed;
    return status;
}

uint64_t bp_world_get_seed(const bp_world *world)
{
    return world ? world->physics.seed : 0;
}

bp_status bp_world_set_threads(bp_world *world, int threads)
{
    bp_status status = check_range(world, "threads", threads, 0, BP_MAX_THREADS);
    if (status == BP_OK)
        world->threads = threads;
    return status;
}

int bp_world_get_threads(const bp_world *world)
{
    return world ? world->threads : 0;
}

bp_status bp_world_set_simd(bp_world *world, bp_simd simd)
{
    static const char *const names[] = {"auto", "scalar", "avx2", "avx512", "neon", "wasm"};
    bp_status status = check_range(world, "simd", simd, BP_SIMD_AUTO, BP_SIMD_WASM);
    if (status != BP_OK)
        return status;
    if (!bp_cpu_has_simd(simd))
        return bp_error_set(BP_ERROR_ARGUMENT, "this processor cannot run simd %s: the widest that it has is %s",
                            names[simd], names[bp_cpu_widest_simd()]);
    world->simd = simd;
    return BP_OK;
}

bp_simd bp_world_get_simd(const bp_world *world)
{
    return world ? world->simd : BP_SIMD_AUTO;
}

bp_status bp_world_set_broadphase(bp_world *world, bp_broadphase broadphase)
{
    bp_status status = check_range(world, "broadphase", broadphase, BP_BROADPHASE_AUTO, BP_BROADPHASE_ALL_PAIRS);
    if (status != BP_OK || (status = bp_balls_fetch_and_check(world)) != BP_OK)
        return status;
    world->broadphase = broadphase;
    world->backend = world->host = broadphase == BP_BROADPHASE_ALL_PAIRS ? &bp_reference_backend : &bp_cpu_backend;
    bp_balls_changed(world, BP_CHANGED_ORDER);
    return BP_OK;
}

bp_broadphase bp_world_get_broadphase(const bp_world *world)
{
    return world ? world->broadphase : BP_BROADPHASE_AUTO;
}

bp_status bp_world_set_recording(bp_world *world, int recording)
{
    bp_status status = check_world(world);
    if (status == BP_OK)
        world->recording = recording != 0;
    return status;
}

int bp_world_get_recording(const bp_world *world)
{
    return world ? world->recording : 0;
}

int bp_world_get_unwrapping(const bp_world *world)
{
    return world && bp_store_counts_images(&world->store);
}

bp_status bp_world_set_unwrapping(bp_world *world, int unwrapping)
{
    if (!world)
        return bp_error_set(BP_ERROR_ARGUMENT, "the world is NULL");
    bp_store *store = &world->store;
    if (bp_store_counts_images(store) == (unwrapping != 0))
        return bp_balls_check_device(world);
    bp_status status = bp_balls_fetch_and_check(world);
    if (status != BP_OK)
        return status;
    // Which stored positions lie outside the box depends on the back end, so all are wrapped before counting starts.
    for (size_t slot = 0; slot < store->count; slot++)
        bp_store_wrap(store, &world->box, slot);
    bp_balls_changed(world, BP_CHANGED_ORDER);
    // The world keeps unwrapped positions exactly when the two columns of image counts (laps of the box) have an array
    // with a value for each ball, which is called varying.
    if (unwrapping && bp_store_make_varying(store, BP_COLUMN_IMAGE_X) &&
        bp_store_make_varying(store, BP_COLUMN_IMAGE_Y))
        return BP_OK;
    bp_store_zero_column(store, BP_COLUMN_IMAGE_X);
    bp_store_zero_column(store, BP_COLUMN_IMAGE_Y);
    return unwrapping ? bp_store_out_of_memory("keeping the unwrapped positions of", store->count) : BP_OK;
}
