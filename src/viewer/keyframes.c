#include "viewer/keyframes.h"

#include "base/error.h"
#include "base/platform.h"

#include <math.h>
#include <string.h>

// Between keyframes, the steps take this many times as long as making one did, so keyframes slow a run by 3%; and at
// least this many seconds, which is then how long a step back can take.
#define SPACING 30
#define LEAST_SECONDS 0.02

static void drop_oldest(bp_keyframes *keyframes)
{
    for (int pane = 0; pane < BP_MAX_PANES; pane++) {
        bp_world_copy *copy = keyframes->items[0].copies[pane];
        keyframes->size -= copy ? copy->size : 0;
        bp_worlds_release_copy(copy);
    }
    memmove(keyframes->items, keyframes->items + 1, --keyframes->count * sizeof *keyframes->items);
}

// The latest of this timeline that is no later than a step, or failing that the earliest; NULL if it has none.
static const struct bp_keyframe *find(const bp_keyframes *keyframes, unsigned timeline, uint64_t steps)
{
    const struct bp_keyframe *before = NULL, *earliest = NULL;
    for (const struct bp_keyframe *item = keyframes->items; item < keyframes->items + keyframes->count; item++) {
        if (item->timeline != timeline)
            continue;
        if (item->steps <= steps && (!before || item->steps > before->steps))
            before = item;
        if (!earliest || item->steps < earliest->steps)
            earliest = item;
    }
    return before ? before : earliest;
}

static void take(bp_keyframes *keyframes, const bp_worlds *worlds)
{
    double start = bp_platform_seconds();
    struct bp_keyframe made = {worlds->experiment.timeline, worlds->experiment.steps, {NULL}};
    size_t size = 0;
    for (int pane = 0; pane < worlds->pane_count; pane++) {
        if (bp_worlds_copy(worlds->starts[pane].world, &made.copies[pane]) != BP_OK) {
            bp_worlds_release_copy(made.copies[0]);
            return;
        }
        size += made.copies[pane]->size;
    }
    while (keyframes->count > 0 && (keyframes->count == BP_MAX_KEYFRAMES || keyframes->size + size > BP_KEYFRAME_BYTES))
        drop_oldest(keyframes);
    keyframes->items[keyframes->count++] = made;
    keyframes->size += size;
    keyframes->seconds_to_next = fmax(SPACING * (bp_platform_seconds() - start), LEAST_SECONDS);
}

void bp_keyframes_offer(bp_keyframes *keyframes, const bp_worlds *worlds)
{
    const bp_experiment *experiment = &worlds->experiment;
    if (bp_world_count(worlds->starts[0].world) > BP_MAX_COPIED_BALLS || experiment->warmup_left > 0 ||
        experiment->info.frame_count > 0)
        return;
    const struct bp_keyframe *last = find(keyframes, experiment->timeline, experiment->steps);
    if (!last || last->steps > experiment->steps ||
        (keyframes->seconds_to_next <= 0 && last->steps < experiment->steps))
        take(keyframes, worlds);
}

// The timeline whose keyframes lead up to this one.
static unsigned past_of(const bp_keyframes *keyframes, unsigned timeline)
{
    return timeline == keyframes->after_failure ? keyframes->before_failure : timeline;
}

void bp_keyframes_note_step(bp_keyframes *keyframes, const bp_worlds *worlds, unsigned timeline, bool failed)
{
    keyframes->before_failure = past_of(keyframes, timeline);
    keyframes->after_failure = failed ? worlds->experiment.timeline : 0;
}

bool bp_keyframes_can_step_back(const bp_keyframes *keyframes, const bp_worlds *worlds)
{
    const struct bp_keyframe *earliest = find(keyframes, past_of(keyframes, worlds->experiment.timeline), 0);
    return earliest && earliest->steps < worlds->experiment.steps;
}

bp_status bp_keyframes_step_back(bp_keyframes *keyframes, bp_worlds *worlds, uint64_t steps)
{
    bp_experiment *experiment = &worlds->experiment;
    if (!bp_keyframes_can_step_back(keyframes, worlds))
        return bp_error_set(BP_ERROR_NOT_FOUND, "No earlier step is kept");
    uint64_t goal = experiment->steps > steps ? experiment->steps - steps : 0;
    const struct bp_keyframe *from = find(keyframes, past_of(keyframes, experiment->timeline), goal);
    bp_status status = bp_worlds_load(worlds, from->copies);
    if (status != BP_OK)
        return status;
    experiment->timeline = from->timeline;
    experiment->steps = from->steps;

    // A keyframe shortly before the goal makes the next steps back quick, for a key that is held down.
    enum { NEAR = 16 };
    for (bool is_far = goal > from->steps + 2 * (uint64_t)NEAR; experiment->steps < goal && status == BP_OK;) {
        if (is_far && experiment->steps == goal - NEAR)
            take(keyframes, worlds);
        status = bp_worlds_step(worlds);
    }
    return status;
}

void bp_keyframes_free(bp_keyframes *keyframes)
{
    while (keyframes->count > 0)
        drop_oldest(keyframes);
}
